#include <cstdio>

int main() {
    int n, m;
    while (scanf("%d %d", &n, &m) == 2 && n != 0) {
        puts(n % 2 && m % 2 ? "What a pity!" : "Wonderful!");
    }
}
