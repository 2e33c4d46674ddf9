"""One pile of n stones; a turn takes any amount in the set s."""


def start(n, s):
    return n, s


def moves(position):
    n, takes = position
    return [(n - take, takes) for take in takes if take <= n]


def answer(result):
    return "first" if result.wins else "second"


def describe(position):
    return f"n={position[0]}"
