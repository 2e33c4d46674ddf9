# Multiplies by the golden ratio in doubles, which first fails on 165580140 267914295.
import sys
from math import sqrt

for line in sys.stdin:
    a, b = sorted(map(int, line.split()))
    d = b - a
    print(0 if a == int(d * ((1 + sqrt(5)) / 2)) else 1)
