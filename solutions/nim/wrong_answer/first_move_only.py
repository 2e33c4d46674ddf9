# Lists only the first winning move, but piles 1 1 1 have three.
from functools import reduce
from operator import xor

while int(input()):
    piles = list(map(int, input().split()))
    total = reduce(xor, piles)
    print("Yes" if total else "No")
    for pile in piles:
        if pile ^ total < pile:
            print(pile, pile ^ total)
            break
