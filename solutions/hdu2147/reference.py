while True:
    n, m = map(int, input().split())
    if not n:
        break
    print("What a pity!" if n % 2 and m % 2 else "Wonderful!")
