"""Prints cases whose xor is 0 or small, which random piles never are. Arguments: piles a case, seed."""

import random
import sys
from functools import reduce
from operator import xor

m, seed = map(int, sys.argv[1:])
chance = random.Random(seed).random  # the one method whose results Python keeps from version to version
for case in range(min(1000, 200000 // m)):
    piles = [1 + int(chance() * (2**29 - 1)) for _ in range(m - 1)]
    total = 1 + int(chance() * 7) if case % 2 else 0
    print(m)
    print(*piles, reduce(xor, piles, total) or 1)
print(0)
