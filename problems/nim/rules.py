"""Several piles; a turn takes any number from one."""


def start(a):
    return a


def moves(piles):
    for place, pile in enumerate(piles):
        for left in range(pile):
            yield (*piles[:place], left, *piles[place + 1 :])


def answer(result):
    lines = ["Yes" if result.wins else "No"]
    for piles in result.winning_moves:
        lines += [f"{old} {new}" for old, new in zip(result.position, piles, strict=True) if old != new]
    return "\n".join(lines)
