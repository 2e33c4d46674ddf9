# Counts the opponent's piles from 0, and so runs off the end of the list.
from functools import reduce
from operator import xor

for _ in range(int(input())):
    input()
    piles = list(map(int, input().split()))
    while any(piles):
        total = reduce(xor, piles)
        place = next(place for place, pile in enumerate(piles) if pile ^ total < pile)
        print(place + 1, piles[place] - (piles[place] ^ total), flush=True)
        piles[place] ^= total
        if any(piles):
            place, taken = map(int, input().split())
            piles[place] -= taken
