# Rounds the golden ratio to 1.618, which fails on 377 610.
import sys

for line in sys.stdin:
    a, b = sorted(map(int, line.split()))
    d = b - a
    print(0 if a == int(d * 1.618) else 1)
