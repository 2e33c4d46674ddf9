"""Several piles; a turn takes any amount in the set s from one. A case asks about several positions."""


def starts(s, h):
    return [(piles, s) for piles in h]


def moves(position):
    piles, takes = position
    for place, pile in enumerate(piles):
        for take in takes:
            if take <= pile:
                yield (*piles[:place], pile - take, *piles[place + 1 :]), takes


def answer(results):
    return "".join("W" if result.wins else "L" for result in results)


def describe(position):
    return f"({', '.join(map(str, position[0]))})"
