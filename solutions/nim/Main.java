import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        for (int m = in.nextInt(); m != 0; m = in.nextInt()) {
            int[] piles = new int[m];
            int total = 0;
            for (int i = 0; i < m; i++) {
                piles[i] = in.nextInt();
                total ^= piles[i];
            }
            System.out.println(total != 0 ? "Yes" : "No");
            for (int pile : piles) {
                int left = pile ^ total;
                if (left < pile) System.out.println(pile + " " + left);
            }
        }
    }
}
