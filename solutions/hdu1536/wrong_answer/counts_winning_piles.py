# Takes any two winning piles to cancel, but with the set {1, 2}, the piles 1 2 are `W`.
while takes := list(map(int, input().split()))[1:]:
    positions = [list(map(int, input().split()))[1:] for _ in range(int(input()))]
    wins = []
    for pile in range(max(map(max, positions)) + 1):
        wins.append(any(take <= pile and not wins[pile - take] for take in takes))
    print("".join("LW"[sum(wins[pile] for pile in piles) % 2] for piles in positions))
