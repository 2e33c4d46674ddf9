"""One pile of n stones; a turn takes 1 to m of them."""


def start(n, m):
    return n, m


def moves(position):
    n, m = position
    return [(n - take, m) for take in range(1, min(n, m) + 1)]


def answer(result):
    return "first" if result.wins else "second"


def describe(position):
    return "n={} m={}".format(*position)
