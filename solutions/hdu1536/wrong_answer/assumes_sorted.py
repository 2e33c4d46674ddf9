# Stops at the first amount that is too large, but the amounts 2 1 are not sorted, and the pile 1 is `W`.
from functools import reduce
from itertools import count, takewhile
from operator import xor

while takes := list(map(int, input().split()))[1:]:
    positions = [list(map(int, input().split()))[1:] for _ in range(int(input()))]
    grundy = []
    for pile in range(max(map(max, positions)) + 1):
        reached = {grundy[pile - take] for take in takewhile(lambda take: take <= pile, takes)}
        grundy.append(next(value for value in count() if value not in reached))
    print("".join("W" if reduce(xor, (grundy[pile] for pile in piles)) else "L" for piles in positions))
