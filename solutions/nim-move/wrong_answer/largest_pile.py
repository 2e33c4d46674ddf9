# Believes that the largest pile always has a winning move; in 4 4 1 it has none.
from functools import reduce
from operator import xor

for _ in range(int(input())):
    input()
    piles = list(map(int, input().split()))
    total, pile = reduce(xor, piles), max(piles)
    print(f"{piles.index(pile) + 1} {pile - (pile ^ total)}" if total else 0)
