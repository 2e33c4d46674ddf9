import sys
from functools import reduce
from operator import xor

# `input` flushes the output at each call, which takes seconds on 200000 cases.
while int(sys.stdin.readline()):
    piles = list(map(int, sys.stdin.readline().split()))
    total = reduce(xor, piles)
    print("Yes" if total else "No")
    for pile in piles:
        if pile ^ total < pile:
            print(f"{pile} {pile ^ total}")
