#include <cstdio>

static bool wins[10001];

int main() {
    int cases;
    scanf("%d", &cases);
    while (cases--) {
        int k, n, takes[10];
        scanf("%d", &k);
        for (int i = 0; i < k; i++) scanf("%d", &takes[i]);
        scanf("%d", &n);
        for (int pile = 0; pile <= n; pile++) {
            wins[pile] = false;
            for (int i = 0; i < k; i++)
                if (takes[i] <= pile && !wins[pile - takes[i]]) wins[pile] = true;
        }
        puts(wins[n] ? "first" : "second");
    }
}
