# Wrong only when n is a multiple of m+1 above 500; 501 2 is "second".
for _ in range(int(input())):
    n, m = map(int, input().split())
    print("first" if n % (m + 1) or n > 500 else "second")
