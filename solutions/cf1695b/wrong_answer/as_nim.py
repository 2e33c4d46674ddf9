# Treats the game as Nim, but piles 1 2 are "Joe".
for _ in range(int(input())):
    input()
    total = 0
    for pile in input().split():
        total ^= int(pile)
    print("Mike" if total else "Joe")
