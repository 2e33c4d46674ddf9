# Takes the loser of ordinary Nim to win, but a single pile of 2 is `John`.
from functools import reduce
from operator import xor

for _ in range(int(input())):
    input()
    total = reduce(xor, map(int, input().split()))
    print("Brother" if total else "John")
