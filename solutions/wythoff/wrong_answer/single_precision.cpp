// Multiplies by the golden ratio in single precision, which fails on 4180 6764.
#include <cstdio>

int main() {
    const float ratio = 1.6180339887f;
    int a, b;
    while (scanf("%d %d", &a, &b) == 2) {
        int smaller = a < b ? a : b, d = a + b - 2 * smaller;
        float product = d * ratio;
        puts(smaller == (int)product ? "0" : "1");
    }
}
