"""Small changes that make a list meet a condition, and leave its shape."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import islice
from operator import xor
from typing import Any

from judge.inputs.operators import cells_of, flooded, is_prime
from judge.inputs.shapes.chance import Chance
from judge.inputs.shapes.numbers import prime_below

_MOST_PRIMES = 2000


def apart(values: list[int], low: int, high: int) -> list[int]:
    """Distinct, and in the same order of size."""
    if len(set(values)) == len(values):
        return values
    moved, last = list(values), low - 1
    for rank, place in enumerate(sorted(range(len(values)), key=values.__getitem__)):
        moved[place] = last = min(max(values[place], last + 1), high - len(values) + 1 + rank)
    return moved


def primes_near(values: list[int], low: int, high: int, are_distinct: bool) -> list[int]:
    """In a long list that need not be distinct, the first few thousand stand for the rest."""
    found: dict[int, int] = {}
    for value in sorted(set(values if are_distinct else values[:_MOST_PRIMES]), reverse=True):
        prime = prime_below(min(value, next(reversed(found.values()), value + 1) - are_distinct))
        found[value] = prime if low <= prime <= value else 0
        if not found[value]:
            taken = set(found.values()) if are_distinct else ()
            found[value] = next(
                (it for it in range(low, high + 1) if it not in taken and is_prime(it)), value
            )
    primes = list(found.values())
    return [found.get(value) or primes[value % len(primes)] for value in values]


def with_sum(values: list[int], lows: list[int], highs: list[int], target: int) -> list[int]:
    """Moves all towards a bound in proportion."""
    total = sum(values)
    bounds, step = (lows, 1) if total > target else (highs, -1)
    have, want = step * (total - sum(bounds)), step * (target - sum(bounds))
    if total == target or want < 0:
        return values
    moved, seen, given = [], 0, 0
    for value, bound in zip(values, bounds, strict=True):  # rounding the running sum leaves no remainder
        seen += step * (value - bound)
        share = seen * want // have - given
        given += share
        moved.append(bound + step * share)
    return moved


def with_distinct_sum(values: list[int], low: int, high: int, target: int) -> list[int]:
    """Less its rank, each of some distinct values is free to equal its neighbours."""
    count, order = len(values), sorted(range(len(values)), key=values.__getitem__)
    packed = [values[place] - rank for rank, place in enumerate(order)]
    packed = with_sum(packed, [low] * count, [high - count + 1] * count, target - count * (count - 1) // 2)
    moved = list(values)
    for rank, (place, value) in enumerate(zip(order, sorted(packed), strict=True)):
        moved[place] = value + rank
    return moved


def with_xor(chance: Chance, values: list[int], lows: list[int], highs: list[int], target: int) -> list[int]:
    """Changes as few values as it can. Where it finds no way, the xor is left wrong."""
    moved, wrong = list(values), reduce(xor, values, target)
    for attempt in range(200):
        if not wrong:
            break
        place = chance.between(0, len(moved) - 1)
        value = moved[place] ^ wrong
        if not lows[place] <= value <= highs[place]:
            if attempt % 4 < 3:
                continue
            value = chance.between(lows[place], highs[place])
        wrong ^= moved[place] ^ value
        moved[place] = value
    return moved


def with_count(cells: list[Any], item: Any, target: int, others: Sequence[Any], order: Sequence[int]) -> None:
    """Changes cells in that order, to or from `others`. The first of those is the first to give way."""
    have = cells.count(item)
    for giving in ([item],) if have > target else (others[:1], others):
        for place in order:
            if have == target or not others:
                return
            if cells[place] in giving:
                cells[place] = others[0] if have > target else item
                have += -1 if have > target else 1


def with_variety(values: list[Any], least: Any, most: Any, spare: Iterable[Any]) -> list[Any]:
    """With from `least` to `most` different values. New ones come from `spare`."""
    present = set(values)  # no dict, as some shapes make their keys collide there
    if len(present) > most > 0:
        kinds = sorted(present)
        return [
            kinds[(bisect_left(kinds, it) * most // len(kinds) + 1) * len(kinds) // most - 1] for it in values
        ]
    new = islice((it for it in spare if it not in present), max(0, least - len(present)))
    return _planted(values, new, range(len(values))[::-1], set(present))


def holding(chance: Chance, values: list[Any], wanted: list[Any]) -> list[Any]:
    """With each of `wanted` among them, as far as there is room."""
    missing = sorted(set(wanted).difference(values))
    return _planted(values, missing, chance.shuffled(range(len(values))), set(wanted))


def _planted(values: list[Any], new: Iterable[Any], order: Sequence[int], kept: set[Any]) -> list[Any]:
    """One copy of each value in `kept` stays."""
    planted, free = list(values), []
    for place in order:
        free += [] if values[place] in kept else [place]
        kept.discard(values[place])
    for value, place in zip(new, free, strict=False):
        planted[place] = value
    return planted


def arranged(given: Sequence[Any], like: Sequence[Any]) -> list[Any]:
    """`given`, rising and falling where `like` does. If that is level, it stays as it is."""
    if len(set(like)) < 2 or len(like) != len(given):
        return list(given)
    ranked = dict(zip(sorted(range(len(like)), key=like.__getitem__), sorted(given), strict=True))
    return list(map(ranked.__getitem__, range(len(like))))


def with_one_region(rows: list[str], chars: str) -> list[str]:
    """Cells of `chars` that are cut off swap places with those nearest to the largest region."""
    own, width = cells_of(rows, chars)
    free, regions = set(own), []
    for cell in sorted(own):
        if cell in free:
            free.remove(cell)
            regions.append(flooded([cell], free, width))
    if len(regions) < 2:
        return rows
    largest = max(regions, key=len)
    free = cells_of(rows, "".join(set("".join(rows))))[0].difference(largest)
    wanted = set(flooded(largest, free, width)[: len(own)])
    cells = list("".join(row.ljust(width) for row in rows))
    for old, new in zip(sorted(own - wanted), sorted(wanted - own), strict=False):
        cells[old], cells[new] = cells[new], cells[old]
    return ["".join(cells[y * width : y * width + len(row)]) for y, row in enumerate(rows)]
