#include <cstdio>

// The golden ratio solves x^2 = x + 1, so this is x <= d * ratio, without rounding.
static bool within(long long x, long long d) { return x * x <= x * d + d * d; }

int main() {
    long long a, b;
    while (scanf("%lld %lld", &a, &b) == 2) {
        long long smaller = a < b ? a : b, d = a + b - 2 * smaller;
        puts(within(smaller, d) && !within(smaller + 1, d) ? "0" : "1");
    }
}
