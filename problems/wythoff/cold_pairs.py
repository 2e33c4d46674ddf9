"""Prints losing pairs and their neighbours, which random pairs never are. Arguments: largest value, seed."""

import random
import sys
from math import isqrt

most, seed = map(int, sys.argv[1:])
chance = random.Random(seed).random  # the one method whose results Python keeps from version to version
for _ in range(10**4):
    d = int(chance() * most * 0.3819)
    a = (d + isqrt(5 * d * d)) // 2
    a = max(0, a + (-1, 0, 0, 1)[int(chance() * 4)])
    print(*((a, a + d) if chance() < 0.5 else (a + d, a)))
