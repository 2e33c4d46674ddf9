// Never flushes, so its first move stays in the buffer while it waits for the reply.
#include <cstdio>

int main() {
    int games, n, piles[11];
    scanf("%d", &games);
    while (games--) {
        int stones = 0, total = 0;
        scanf("%d", &n);
        for (int i = 1; i <= n; i++) {
            scanf("%d", &piles[i]);
            stones += piles[i];
            total ^= piles[i];
        }
        for (bool mine = true; stones; mine = !mine) {
            int place = n, taken;
            if (mine) {
                while ((piles[place] ^ total) >= piles[place]) place--;
                taken = piles[place] - (piles[place] ^ total);
                printf("%d %d\n", place, taken);
            } else if (scanf("%d %d", &place, &taken) != 2) {
                return 0;
            }
            total ^= piles[place] ^ (piles[place] - taken);
            piles[place] -= taken;
            stones -= taken;
        }
    }
}
