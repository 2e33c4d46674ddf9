"""Runs of integers, and trees, in the shapes that break solutions."""

from array import array
from collections.abc import Sequence
from functools import reduce
from operator import xor
from typing import Literal

from judge.inputs.generation.chance import Chance

Pattern = Literal[
    "low", "high", "edges", "tiny", "ties", "constant", "random", "scaled", "related", "rising", "falling"
]
Edges = tuple[Sequence[int], Sequence[int]]  # the starts and the ends; a pair for each takes far more memory
TreeShape = Literal["random", "path", "star", "caterpillar", "binary", "deep"]
TREE_SHAPES: tuple[TreeShape, ...] = ("random", "path", "star", "caterpillar", "binary", "deep")


def one_value(chance: Chance, pattern: Pattern, low: int, high: int, earlier: Sequence[int]) -> int:
    """`earlier` holds the values just before it, which it may equal, divide or nearly equal."""
    if earlier and pattern in ("ties", "constant", "related") and not chance.one_in(5):
        other = chance.pick(earlier)
        value = _related(chance, other, low, high) if pattern == "related" else other
        if low <= value <= high:
            return value
    return run_of(chance, "scaled" if pattern == "related" and chance.one_in(2) else pattern, low, high, 1)[0]


def run_of(chance: Chance, pattern: Pattern, low: int, high: int, count: int) -> list[int]:
    match pattern:
        case "low" | "high":
            return [low if pattern == "low" else high] * count
        case "edges":
            edges = (low, low, high, high, low + 1, high - 1, 0, 1, -1)
            return chance.picks([edge for edge in edges if low <= edge <= high], count)
        case "tiny":
            start = max(low, min(-2, high - 4))
            return chance.many(start, min(high, start + 4), count)
        case "ties":
            return chance.picks(chance.many(low, high, chance.between(2, 3)), count)
        case "constant":
            return [chance.between(low, high)] * count
        case "scaled":
            middle, reach = min(max(0, low), high), 1 << chance.between(1, (high - low + 1).bit_length())
            return chance.many(max(low, middle - reach), min(high, middle + reach), count)
        case "related":
            base = run_of(chance, chance.pick(("random", "scaled")), low, high, 1)[0]
            kin = [_related(chance, base, low, high) for _ in range(min(count, 50))]
            return chance.picks([base, *(value for value in kin if low <= value <= high)], count)
        case "rising" | "falling":
            return sorted(chance.many(low, high, count), reverse=pattern == "falling")
    return chance.many(low, high, count)


def distinct_run(chance: Chance, pattern: Pattern, low: int, high: int, count: int) -> list[int]:
    if pattern in ("low", "tiny", "high"):
        start = high - count + 1 if pattern == "high" else low
        packed = range(start, start + count)
        return chance.shuffled(packed) if pattern == "tiny" else list(packed)
    if pattern in ("scaled", "ties", "related"):
        high = min(high, low + count - 1 + chance.magnitude(high - low))
    values = chance.distinct(low, high, count)
    return sorted(values, reverse=pattern == "falling") if pattern in ("rising", "falling") else values


def _related(chance: Chance, other: int, low: int, high: int) -> int:
    """It may fall outside the range."""
    step = max(1, abs(other) + chance.pick((0, 0, 1, 1, -1)))
    nudge = chance.pick((0, 0, 0, 1, -1))
    match chance.between(0, 4):
        case 0:
            return other + nudge
        case 1 | 2:
            return step * chance.between(min(low // step + 1, high // step), high // step) + nudge
        case 3:
            return low + high - other + nudge
    start = 1 + chance.magnitude(30)
    divisor = next((each for each in range(start, start + 30) if other % each == 0), 1)
    return chance.pick((other // divisor, other // divisor, divisor)) + chance.pick((0, 0, -1, -1, 1))


def with_sum(values: list[int], low: int, high: int, target: int, apart: bool) -> list[int]:
    """Moves all towards a bound in proportion, so that the pattern survives. `apart` keeps them distinct."""
    if apart:  # less its rank, each of a distinct run is free to equal its neighbours
        count, order = len(values), sorted(range(len(values)), key=values.__getitem__)
        packed = [values[place] - rank for rank, place in enumerate(order)]
        packed = with_sum(packed, low, high - count + 1, target - count * (count - 1) // 2, False)
        moved = list(values)
        for rank, (place, value) in enumerate(zip(order, sorted(packed), strict=True)):
            moved[place] = value + rank
        return moved
    total = sum(values)
    bound, step = (low, 1) if total > target else (high, -1)
    have, want = step * (total - bound * len(values)), step * (target - bound * len(values))
    if total == target or want < 0:
        return values
    moved, seen, given = [], 0, 0
    for value in values:  # rounding the running sum leaves no remainder
        seen += step * (value - bound)
        share = seen * want // have - given
        given += share
        moved.append(bound + step * share)
    return moved


def with_xor(chance: Chance, values: list[int], low: int, high: int, target: int) -> list[int]:
    """Changes as few values as it can. Where it finds no way, the xor is left wrong."""
    moved, wrong = list(values), reduce(xor, values, target)
    for attempt in range(200 if values else 0):
        if not wrong:
            break
        place = chance.between(0, len(moved) - 1)
        value = moved[place] ^ wrong
        if not low <= value <= high:
            if attempt % 4 < 3:
                continue
            value = chance.between(low, high)
        wrong ^= moved[place] ^ value
        moved[place] = value
    return moved


def tree_edges(chance: Chance, shape: TreeShape, count: int, first: int) -> Edges:
    """`count` edges, parent first, on the nodes from `first`. Each parent is less than its child."""
    spine = (count + 1) // 2

    def parent(child: int) -> int:
        match shape:
            case "path":
                return child - 1
            case "star":
                return 0
            case "caterpillar":
                return child - 1 if child <= spine else chance.between(0, spine)
            case "binary":
                return (child - 1) // 2
        return chance.between(max(0, child - 3) if shape == "deep" else 0, child - 1)

    return array("i", (first + parent(child) for child in range(1, count + 1))), range(
        first + 1, first + count + 1
    )


def relabelled(chance: Chance, edges: Edges, first: int) -> Edges:
    """The same tree with its nodes, its edges and their ends in random order."""
    count = len(edges[0])
    label = array("i", chance.shuffled(range(first, first + count + 1)))
    flips = chance.many(0, 1, count)
    order = chance.shuffled(range(count))
    starts, ends = (
        array("i", (label[edges[flip ^ end][edge] - first] for edge, flip in zip(order, flips, strict=True)))
        for end in (0, 1)
    )
    return starts, ends
