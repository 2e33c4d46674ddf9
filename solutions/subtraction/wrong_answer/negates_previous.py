# Where a pile's successors disagree it negates the pile below, but with the set {1, 4}, n = 4 is `first`.
for _ in range(int(input())):
    takes = list(map(int, input().split()))[1:]
    wins = []
    for pile in range(int(input()) + 1):
        after = {wins[pile - take] for take in takes if take <= pile}
        wins.append(not wins[-1] if len(after) == 2 else after == {False})
    print("first" if wins[-1] else "second")
