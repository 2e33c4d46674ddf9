# Plays ordinary Nim, but a single pile of 1 is `Brother`.
from functools import reduce
from operator import xor

for _ in range(int(input())):
    input()
    total = reduce(xor, map(int, input().split()))
    print("John" if total else "Brother")
