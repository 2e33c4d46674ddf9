for _ in range(int(input())):
    reach = sum(1 << int(take) for take in input().split()[1:])
    winning = 0  # bit i: the pile i above the current one can move to a losing pile
    for _ in range(int(input())):
        if not winning & 1:
            winning |= reach
        winning >>= 1
    print("first" if winning & 1 else "second")
