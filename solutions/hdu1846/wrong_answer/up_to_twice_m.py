# Believes that every n in m+1..2m loses, but 4 2 is "first".
for _ in range(int(input())):
    n, m = map(int, input().split())
    print("second" if m < n <= 2 * m or n % (m + 1) == 0 else "first")
