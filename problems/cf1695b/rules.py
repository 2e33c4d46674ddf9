"""A position lists the piles round the circle, starting with the one to take from now."""


def start(a):
    return a


def moves(piles):
    return [(*piles[1:], left) for left in range(piles[0])]


def answer(result):
    return "Mike" if result.wins else "Joe"
