"""What each operator and function of an expression does. Arithmetic is exact."""

# ruff: noqa: B905  (an exported validator runs this under Python 3.8)
from __future__ import annotations

import math
import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

UNDEFINED = math.nan  # of a division by zero or a huge power: no bound or comparison holds for it
MOST_BITS = 4096
_WITNESSES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)  # enough for every number under 10^24


def _divide(a: Any, b: Any) -> Any:
    if not b or a != a or b != b:
        return UNDEFINED
    return a // b if a % b == 0 else Fraction(a, b)


def bits_of(number: Any) -> int:
    return int(max(abs(number.numerator), number.denominator).bit_length())


def _power(base: Any, exponent: Any) -> Any:
    if base != base or exponent != exponent or exponent % 1 or (exponent < 0 and not base):
        return UNDEFINED
    if abs(base) not in (0, 1) and abs(exponent) * bits_of(base) > MOST_BITS:
        return UNDEFINED
    return (base if exponent >= 0 else Fraction(base)) ** int(exponent)


@lru_cache(maxsize=1 << 16)
def is_prime(number: int) -> bool:
    if number < 2 or any(number % small == 0 for small in _WITNESSES):
        return number in _WITNESSES
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    for witness in _WITNESSES:
        power = pow(witness, (number - 1) >> twos, number)
        if power != 1 and all(pow(power, 1 << step, number) != number - 1 for step in range(twos)):
            return False
    return True


def _are_vertices(size: int, starts: Sequence[int], ends: Sequence[int]) -> bool:
    """1..size, or 0..size-1."""
    if not starts:
        return True
    least, greatest = min(min(starts), min(ends)), max(max(starts), max(ends))
    return least >= 0 and greatest <= size - (least == 0)


def is_connected(size: int, starts: Sequence[int], ends: Sequence[int]) -> bool:
    if len(starts) < size - 1 or not _are_vertices(size, starts, ends):
        return False
    leader, parts = list(range(size + 1)), size
    for u, v in zip(starts, ends):
        while leader[u] != u:
            leader[u] = leader[leader[u]]
            u = leader[u]
        while leader[v] != v:
            leader[v] = leader[leader[v]]
            v = leader[v]
        if u != v:
            leader[v], parts = u, parts - 1
    return parts <= 1


def _successors(starts: Sequence[int], ends: Sequence[int]) -> dict[int, list[int]]:
    after = defaultdict(list)
    for u, v in zip(starts, ends):
        after[u].append(v)
    return after


def _is_acyclic(size: int, starts: Sequence[int], ends: Sequence[int]) -> bool:
    after, waiting = _successors(starts, ends), Counter(ends)
    free = [vertex for vertex in after if vertex not in waiting]
    for vertex in free:
        for end in after.pop(vertex, ()):
            waiting[end] -= 1
            if not waiting[end]:
                free.append(end)
    return not after and _are_vertices(size, starts, ends)


def _reaches(size: int, starts: Sequence[int], ends: Sequence[int], source: int, target: int) -> bool:
    after, reached = _successors(starts, ends), [source]
    for vertex in reached:
        reached += after.pop(vertex, ())
    return target in reached and _are_vertices(size, starts, ends)


def flooded(cells: list[int], free: set[int], width: int) -> list[int]:
    """`cells`, then the free ones of a grid that they reach, nearest first. Those leave `free`."""
    for cell in cells:
        for neighbour in (cell + 1, cell + width, cell - 1, cell - width):
            if neighbour in free:
                free.remove(neighbour)
                cells.append(neighbour)
    return cells


def cells_of(rows: Sequence[str], chars: str) -> tuple[set[int], int]:
    """Those that hold one of `chars`, numbered row by row; and a width that keeps the rows apart."""
    width = max(map(len, rows), default=0) + 1
    return {y * width + x for y, row in enumerate(rows) for x, it in enumerate(row) if it in chars}, width


def _is_region(rows: Sequence[str], chars: str) -> bool:
    free, width = cells_of(rows, chars)
    flooded([free.pop()] if free else [], free, width)
    return not free


def _is_convex(xs: Sequence[Any], ys: Sequence[Any], is_strict: bool = False) -> bool:
    """At every point it turns left or goes straight on, and it goes round once."""
    corners = list(zip(*([it if type(it) is int else Fraction(it) for it in axis] for axis in (xs, ys))))
    sides = [(c - a, d - b) for (a, b), (c, d) in zip(corners, corners[1:] + corners[:1])]
    turns = list(zip(sides, sides[1:] + sides[:1]))
    rounds = sum(before < (0, 0) < after for before, after in turns)
    return rounds == 1 and all(
        a * d > b * c or (not is_strict and a * d == b * c and a * c + b * d > 0) for (a, b), (c, d) in turns
    )


def _is_rearranged(first: Iterable[Any], second: Iterable[Any]) -> bool:
    return sorted(first) == sorted(second)  # a Counter takes minutes on keys that are made to collide


def _first_repeat(rows: Iterable[Any]) -> int:
    seen = set()
    for place, row in enumerate(rows):
        if row in seen:
            return place
        seen.add(row)
    return 0


def _undirected(starts: Sequence[int], ends: Sequence[int]) -> list[Any]:
    return [(u, v) if u < v else (v, u) for u, v in zip(starts, ends)]


def _first_fall(values: Sequence[Any]) -> int:
    return list(map(operator.le, values, values[1:])).index(False) + 1


def _first_rise(values: Sequence[Any]) -> int:
    return list(map(operator.ge, values, values[1:])).index(False) + 1


def _first_bad_edge(starts: Sequence[int], ends: Sequence[int]) -> int:
    loops = (place for place, (u, v) in enumerate(zip(starts, ends)) if u == v)
    return next(loops, _first_repeat(_undirected(starts, ends)))


def _is_distinct(*columns: Sequence[Any]) -> bool:
    return len(set(zip(*columns) if columns[1:] else columns[0])) == len(columns[0])


# Of single values.
OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "//": lambda a, b: a // b if b else UNDEFINED,
    "%": lambda a, b: a % b if b else UNDEFINED,
    "^": _power,
    "neg": operator.neg,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "and": operator.and_,
    "or": operator.or_,
    "not": operator.not_,
    "abs": abs,
    "least": lambda a, b: b if a != a or b < a else a,  # so that `min(2^n, 10^9)` holds for any n
    "greatest": max,
    "gcd": math.gcd,
    "prime": is_prime,
    "factorial": lambda n: math.factorial(n) if 0 <= n <= MOST_BITS // 9 else UNDEFINED,
    "in": lambda item, members: item in members,
    "region": _is_region,
    "anagram": _is_rearranged,
    "letters": lambda text: len(set(text)),
    "exact": Fraction,
    "length": len,
    "occurrences": str.count,
    "alphabet": lambda text, chars: max(map(chars.find, set(text)), default=-1) + 1,
    "at": lambda items, position: items[position - 1] if 1 <= position <= len(items) else None,
}
# Of a list. Each can be worked out a piece of the list at a time.
FOLDS: dict[str, Callable[..., Any]] = {
    "sum": sum,
    "min": lambda values: min(values, default=None),
    "max": lambda values: max(values, default=None),
    "xor": lambda values: reduce(operator.xor, values, 0),
    "len": len,
}
# Conditions on whole lists.
STRUCTURES: dict[str, Callable[..., Any]] = {
    "tree": lambda size, starts, ends: len(starts) == size - 1 and is_connected(size, starts, ends),
    "connected": is_connected,
    "acyclic": _is_acyclic,
    "reaches": _reaches,
    "simple": lambda u, v: not any(map(operator.eq, u, v)) and _is_distinct(_undirected(u, v)),
    "distinct": _is_distinct,
    "convex": _is_convex,
    "strictly_convex": lambda xs, ys: _is_convex(xs, ys, is_strict=True),
    "permutation": _is_rearranged,
    "sorted": lambda values: not any(map(operator.gt, values, values[1:])),
    "descending": lambda values: not any(map(operator.lt, values, values[1:])),
}
# Where one of those does not hold, the first place at which that shows.
CULPRITS: dict[str, Callable[..., int]] = {
    "simple": _first_bad_edge,
    "distinct": lambda *columns: _first_repeat(zip(*columns)),
    "sorted": _first_fall,
    "descending": _first_rise,
}
FUNCTIONS: dict[str, Any] = {
    **OPERATORS,
    **FOLDS,
    **STRUCTURES,
    "whole": tuple,  # which, unlike a list, is one value
    "members": frozenset,
    "unique": lambda values: len(set(values)),
    "index": lambda length, _: list(range(1, math.floor(length) + 1)),
}


def evaluate(expr: Any, operand: Callable[[Any], Any], apply: Callable[[Any, list[Any]], Any]) -> Any:
    """The operators at the top of an expression, over whatever `operand` makes of the rest."""
    if expr.op not in OPERATORS:
        return operand(expr)
    return apply(expr, [evaluate(arg, operand, apply) for arg in expr.args])
