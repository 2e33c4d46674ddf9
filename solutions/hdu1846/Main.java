import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        for (int cases = in.nextInt(); cases > 0; cases--) {
            int n = in.nextInt();
            int m = in.nextInt();
            System.out.println(n % (m + 1) != 0 ? "first" : "second");
        }
    }
}
