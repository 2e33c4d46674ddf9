// Fills the whole table of winning cells again for every case.
#include <cstdio>

static bool wins[2001][2001];

int main() {
    int n, m;
    while (scanf("%d %d", &n, &m) == 2 && n != 0) {
        for (int i = 1; i <= n; i++)
            for (int j = 1; j <= m; j++)
                wins[i][j] = (i > 1 && !wins[i - 1][j]) || (j > 1 && !wins[i][j - 1]) ||
                             (i > 1 && j > 1 && !wins[i - 1][j - 1]);
        puts(wins[n][m] ? "Wonderful!" : "What a pity!");
    }
}
