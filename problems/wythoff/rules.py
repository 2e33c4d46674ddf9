"""Two piles; a turn takes any number from one, or the same number from both."""


def start(a, b):
    return a, b


def moves(position):
    a, b = position
    from_first = [(left, b) for left in range(a)]
    from_second = [(a, left) for left in range(b)]
    from_both = [(a - take, b - take) for take in range(1, min(a, b) + 1)]
    return from_first + from_second + from_both


def answer(result):
    return 1 if result.wins else 0
