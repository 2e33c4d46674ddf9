# Answers one case and ignores C.
input()
n, m = map(int, input().split())
print("first" if n % (m + 1) else "second")
