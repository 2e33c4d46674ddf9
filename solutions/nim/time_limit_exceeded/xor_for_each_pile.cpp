// Works out the xor of the other piles afresh for each pile: 4 * 10^10 steps at 200000 piles.
#include <cstdio>

static int piles[200000];

int main() {
    int m;
    while (scanf("%d", &m) == 1 && m != 0) {
        for (int i = 0; i < m; i++) scanf("%d", &piles[i]);
        bool wins = false;
        for (int i = 0; i < m; i++) {
            int others = 0;
            for (int j = 0; j < m; j++)
                if (j != i) others ^= piles[j];
            if (others >= piles[i]) continue;
            if (!wins) puts("Yes");
            wins = true;
            printf("%d %d\n", piles[i], others);
        }
        if (!wins) puts("No");
    }
}
