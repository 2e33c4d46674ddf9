// Moves in the last pile that wins, where the reference takes the first: the checker accepts both.
#include <cstdio>

int main() {
    int cases, n, piles[1001];
    scanf("%d", &cases);
    while (cases--) {
        int total = 0;
        scanf("%d", &n);
        for (int i = 1; i <= n; i++) {
            scanf("%d", &piles[i]);
            total ^= piles[i];
        }
        while (n && (piles[n] ^ total) >= piles[n]) n--;
        if (n) printf("%d %d\n", n, piles[n] - (piles[n] ^ total));
        else puts("0");
    }
}
