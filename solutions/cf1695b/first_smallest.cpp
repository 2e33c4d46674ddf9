#include <cstdio>

int main() {
    int cases;
    scanf("%d", &cases);
    while (cases--) {
        int n, piles[50], smallest = 0;
        scanf("%d", &n);
        for (int i = 0; i < n; i++) {
            scanf("%d", &piles[i]);
            if (piles[i] < piles[smallest]) smallest = i;
        }
        puts(n % 2 || smallest % 2 ? "Mike" : "Joe");
    }
}
