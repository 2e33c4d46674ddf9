"""Several piles; a turn takes any number from one."""


def start(a):
    return a


def moves(piles):
    for place, pile in enumerate(piles):
        for left in range(pile):
            yield (*piles[:place], left, *piles[place + 1 :])


def answer(result):
    for piles in result.winning_moves:
        for place, (old, new) in enumerate(zip(result.position, piles, strict=True), 1):
            if old != new:
                return f"{place} {old - new}"
    return "0"
