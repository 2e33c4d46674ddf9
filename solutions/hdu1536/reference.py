while takes := [int(word) for word in input().split()[1:]]:
    positions = [[int(word) for word in input().split()[1:]] for _ in range(int(input()))]
    grundy = []
    for pile in range(max(map(max, positions)) + 1):
        reached = {grundy[pile - take] for take in takes if take <= pile}
        value = 0
        while value in reached:
            value += 1
        grundy.append(value)
    letters = ""
    for piles in positions:
        total = 0
        for pile in piles:
            total ^= grundy[pile]
        letters += "W" if total else "L"
    print(letters)
