for _ in range(int(input())):
    n = int(input())
    piles = list(map(int, input().split()))
    print("Mike" if n % 2 or piles.index(min(piles)) % 2 else "Joe")
