#include <cstdio>

static int piles[200000];

int main() {
    int m;
    while (scanf("%d", &m) == 1 && m != 0) {
        int total = 0;
        for (int i = 0; i < m; i++) {
            scanf("%d", &piles[i]);
            total ^= piles[i];
        }
        puts(total ? "Yes" : "No");
        for (int i = 0; i < m; i++) {
            int left = piles[i] ^ total;
            if (left < piles[i]) printf("%d %d\n", piles[i], left);
        }
    }
}
