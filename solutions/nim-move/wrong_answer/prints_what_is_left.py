# Prints how many stones the move leaves, not how many it takes.
from functools import reduce
from operator import xor

for _ in range(int(input())):
    input()
    piles = list(map(int, input().split()))
    total = reduce(xor, piles)
    for place, pile in enumerate(piles, 1):
        if pile ^ total < pile:
            print(place, pile ^ total)
            break
    else:
        print(0)
