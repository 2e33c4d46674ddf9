#include <cstdio>

int main() {
    int cases;
    scanf("%d", &cases);
    while (cases--) {
        int n, pile, total = 0;
        bool only_ones = true;
        scanf("%d", &n);
        while (n--) {
            scanf("%d", &pile);
            total ^= pile;
            if (pile > 1) only_ones = false;
        }
        puts((total == 0) == only_ones ? "John" : "Brother");
    }
}
