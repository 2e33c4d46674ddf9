from functools import reduce
from operator import xor

for _ in range(int(input())):
    n = int(input())
    piles = list(map(int, input().split()))
    wins = n % 2 == 0 if max(piles) == 1 else reduce(xor, piles) != 0
    print("John" if wins else "Brother")
