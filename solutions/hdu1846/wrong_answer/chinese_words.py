# Has the right rule, but prints Chinese words for "first" and "second".
for _ in range(int(input())):
    n, m = map(int, input().split())
    print("先手赢" if n % (m + 1) else "先手输")
