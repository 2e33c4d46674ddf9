"""Finds the pattern of a table from its values alone: Grundy values, or 0 for P and 1 for N."""

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from math import log2

from msgspec import Struct

from judge.commands.table.cells import Cells
from judge.commands.table.formulas import Formula, Search
from judge.commands.table.readings import among, one_of
from judge.commands.table.records import Axis, Pattern
from judge.commands.table.terms import Grammar

_LEAST_REPEATS = 8  # cells that must equal the cell one period before
_MOST_LISTED, _MOST_VALUES_LISTED = 12, 40
_LONGEST_DESCRIBED = 10_000

_grammar = lru_cache(maxsize=8)(Grammar)


class Grid(Struct, frozen=True):
    """A table's values, row by row."""

    spans: tuple[range, ...]
    values: list[int]
    beyond: Sequence[tuple[tuple[int, ...], int]] = ()  # some cells further out, each with its value


def find_pattern(
    axes: Sequence[Axis],
    values: list[int],
    grundy: bool,
    wider: Grid | None = None,
    pile_values: Sequence[dict[int, int]] = (),
) -> Pattern | None:
    """The simplest that these cells suggest, among those that hold on all of `wider` too.

    `pile_values` holds the Grundy values of each of `piles_of(axes)` alone.
    """
    axes = [axis for axis in axes if len(axis.span) > 1]
    if not axes:
        return None
    spans = tuple(axis.span for axis in axes)
    tested = wider or Grid(spans, values)
    holds = f"holds up to {reach(axes, tested.spans)}"
    checked, name, first = max(span[-1] for span in tested.spans), axes[0].label, spans[0].start
    if len(axes) == 1 and (cycle := _find_cycle(values, tested.values)):
        skipped, period = cycle
        start = first + skipped if skipped else 0
        *rule, measures = _describe(name, lambda n: values[n - first], first, start, period, grundy)
        return Pattern((*rule, f"{measures}; {holds}"), checked, period, start)
    grammar = _grammar(tuple(axis.label for axis in axes), tuple(map(axes.index, piles_of(axes))), grundy)
    cells = Cells.of(spans, values)
    formula = Search(
        grammar, spans, cells, Cells.of(wider.spans, wider.values, wider.beyond) if wider else cells, grundy
    ).simplest(
        [grammar.xor_of_grundy_values(pile_values)] if pile_values else [],
        list(_stepped(name, first, values, tested.values)) if grundy and len(axes) == 1 else [],
    )
    return formula and Pattern((*formula.lines, *formula.notes, holds), checked)


def reach(axes: Sequence[Axis], spans: Sequence[range]) -> str:
    if len(axes) > 3 and len({span[-1] for span in spans}) == 1:
        return f"{spans[0][-1]} in each range"
    return ", ".join(f"{axis.label} = {span[-1]}" for axis, span in zip(axes, spans, strict=True))


def piles_of(axes: Sequence[Axis]) -> list[Axis]:
    """The ranges within an array if there are several, or else all."""
    entries = [axis for axis in axes if axis.entry is not None]
    return entries if len(entries) > 1 else list(axes)


def proved_pattern(
    name: str, value: Callable[[int], int], start: int, period: int, grundy: bool, checked: int
) -> Pattern:
    *rule, measures = _describe(name, value, 0, start, period, grundy)
    return Pattern((*rule, f"{measures}; proved"), checked, period, start, proved=True)


def _find_cycle(values: list[int], wider: list[int]) -> tuple[int, int] | None:
    """The cells to skip and the period, with the least sum among those that `values` bear out."""
    cycles = []
    for period, repeats in enumerate(_overlaps(wider[::-1])[: len(values)]):
        skipped = len(wider) - period - repeats
        # A short block must show three times, a long one twice; an irregular start needs more evidence.
        needed = max(_LEAST_REPEATS + 4 * bool(skipped), min(2 * period, period + 16), 2 * skipped)
        if period and len(values) - period - skipped >= needed:
            cycles.append((skipped, period))
    return min(cycles, key=sum, default=None)


def _overlaps(values: list[int]) -> list[int]:
    """For each shift, how far the list agrees with its shifted self (the Z algorithm)."""
    lengths = [0] * len(values)
    left = right = 0
    for shift in range(1, len(values)):
        length = min(right - shift, lengths[shift - left]) if shift < right else 0
        while shift + length < len(values) and values[length] == values[shift + length]:
            length += 1
        lengths[shift] = length
        if shift + length > right:
            left, right = shift, shift + length
    return lengths


def _stepped(name: str, first: int, values: list[int], wider: list[int]) -> Iterator[Formula]:
    """Values that rise by a constant step in each period, so that their differences repeat."""
    cycle = _find_cycle(*(list(map(operator.sub, it[1:], it)) for it in (values, wider)))
    if not cycle:
        return
    skipped, period = cycle
    start, step = first + skipped, values[skipped + period] - values[skipped]
    piles = [start + (residue - start) % period for residue in range(period)]
    if step == period:
        rise, offsets = name, [values[n - first] - n for n in piles]
    else:
        rise = f"{name} // {period}" if period > 1 else name
        rise = rise if step == 1 else f"{step} * ({rise})" if period > 1 else f"{step} * {rise}"
        offsets = [values[n - first] - step * (n // period) for n in piles]
    if len(set(offsets)) == 1:
        rule = f"the Grundy value is {rise}" + f" {'+' if offsets[0] > 0 else '-'} {abs(offsets[0])}" * any(
            offsets
        )
    elif period <= _MOST_VALUES_LISTED:
        rule = (
            f"the Grundy value is {rise} + d, where d by {name} mod {period} is {' '.join(map(str, offsets))}"
        )
    else:
        rule = f"the Grundy value at {name} + {period} is that at {name}, plus {step}"
    lines = (f"for {name} >= {start}, " * bool(skipped) + rule, f"period {period} with a step of {step}")
    yield Formula(3 + 2 * log2(period) + 2 * log2(1 + skipped), lines[: 1 + (period > 1)], lambda _: True)


def _describe(
    name: str, value: Callable[[int], int], first: int, start: int, period: int, grundy: bool
) -> tuple[str, ...]:
    """The rule if it is short, then its measures. `value` is known from `first` to a period past `start`."""
    measures = f"period {period}, pre-period {start}"
    if period > _LONGEST_DESCRIBED:
        return (measures,)
    regular = start or first
    block = [value(regular + (residue - regular) % period) for residue in range(period)]
    cold = [residue for residue, each in enumerate(block) if not each]
    before = range(first, regular) if regular - first <= _LONGEST_DESCRIBED else range(0)
    early = [] if grundy else [n for n in before if not value(n)]
    if period == 1 and block[0] and 0 < len(early) <= _MOST_LISTED:
        return f"P exactly when {one_of(name, early)}", measures
    if period == 1:
        rule = f"every Grundy value is {block[0]}" if grundy else f"every position is {'PN'[block[0]]}"
    elif grundy and block == list(range(period)):
        rule = f"the Grundy value is {name} mod {period}"
    elif grundy and period <= _MOST_VALUES_LISTED:
        rule = f"the Grundy values by {name} mod {period} are {' '.join(map(str, block))}"
    elif not grundy and len(cold) <= _MOST_LISTED:
        rule = f"P exactly when {among(name, name, period, cold)}"
    else:
        return (measures,)
    if not start:
        return rule, measures
    lines = [f"for {name} >= {start}, {rule}"]
    if 0 < len(early) <= 2 * _MOST_LISTED:
        lines.append(f"below that, P exactly when {one_of(name, early)}")
    elif grundy and 0 < len(before) <= 2 * _MOST_VALUES_LISTED:
        lines.append(f"from {name} = {first} up to there, they are {' '.join(str(value(n)) for n in before)}")
    return *lines, measures
