#include <cstdio>

static int grundy[10001];

int main() {
    int k, m, takes[100];
    while (scanf("%d", &k) == 1 && k != 0) {
        for (int i = 0; i < k; i++) scanf("%d", &takes[i]);
        for (int pile = 0; pile <= 10000; pile++) {
            bool reached[102] = {};
            for (int i = 0; i < k; i++)
                if (takes[i] <= pile) reached[grundy[pile - takes[i]]] = true;
            grundy[pile] = 0;
            while (reached[grundy[pile]]) grundy[pile]++;
        }
        scanf("%d", &m);
        while (m--) {
            int piles, pile, total = 0;
            scanf("%d", &piles);
            while (piles--) {
                scanf("%d", &pile);
                total ^= grundy[pile];
            }
            putchar(total ? 'W' : 'L');
        }
        putchar('\n');
    }
}
