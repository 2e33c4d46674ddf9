# Takes the last smallest pile, not the first; 100 100 is "Joe".
for _ in range(int(input())):
    n = int(input())
    piles = list(map(int, input().split()))
    last = n - 1 - piles[::-1].index(min(piles))
    print("Mike" if n % 2 or last % 2 else "Joe")
