# Believes that a board one cell wide is always a win, but 3 1 is "What a pity!".
while True:
    n, m = map(int, input().split())
    if not n:
        break
    print("What a pity!" if min(n, m) > 1 and n % 2 and m % 2 else "Wonderful!")
