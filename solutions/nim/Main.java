import java.io.*;

// Scanner and System.out take seconds on 200000 cases.
public class Main {
    static final StreamTokenizer in = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int nextInt() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    public static void main(String[] args) throws IOException {
        StringBuilder out = new StringBuilder();
        for (int m = nextInt(); m != 0; m = nextInt()) {
            int[] piles = new int[m];
            int total = 0;
            for (int i = 0; i < m; i++) {
                piles[i] = nextInt();
                total ^= piles[i];
            }
            out.append(total != 0 ? "Yes\n" : "No\n");
            for (int pile : piles) {
                int left = pile ^ total;
                if (left < pile) out.append(pile).append(' ').append(left).append('\n');
            }
        }
        System.out.print(out);
    }
}
