# Where a pile's successors agree it copies their value, but with the set {1}, n = 1 is `first`.
for _ in range(int(input())):
    takes = list(map(int, input().split()))[1:]
    wins = []
    for pile in range(int(input()) + 1):
        after = {wins[pile - take] for take in takes if take <= pile}
        wins.append(after.pop() if len(after) == 1 else bool(after))
    print("first" if wins[-1] else "second")
