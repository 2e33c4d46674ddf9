"""Several piles; a turn takes any number from one, and whoever takes the last loses."""

MISERE = True


def start(a):
    return a


def moves(piles):
    return [
        (*piles[:place], left, *piles[place + 1 :])
        for place, pile in enumerate(piles)
        for left in range(pile)
    ]


def answer(result):
    return "John" if result.wins else "Brother"
