# Empties the largest pile, which wins only by luck.
for _ in range(int(input())):
    input()
    piles = list(map(int, input().split()))
    while any(piles):
        place = piles.index(max(piles))
        print(place + 1, piles[place], flush=True)
        piles[place] = 0
        if any(piles):
            place, taken = map(int, input().split())
            piles[place - 1] -= taken
