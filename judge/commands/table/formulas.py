"""Searches the grammar, simplest first, for a formula that gives every cell of a table.

    formula := rule | for scope, rule; otherwise rule
    rule    := a constant | a reading of a term | a tile that repeats

Some formula fits any small table by chance. So a fit counts only if the cells that it was found on hold
far more information, in bits, than it takes to choose it, and if it then holds on the wider cells too.
"""

import operator
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from math import lgamma, log
from typing import NamedTuple

from judge.commands.table.cells import Cells
from judge.commands.table.readings import (
    MOST_LISTED,
    MOST_MODULUS,
    SIGNS,
    Reading,
    among,
    grundy_readings,
    outcome_readings,
)
from judge.commands.table.terms import Grammar, Term, fold
from judge.parsing.phrases import joined

_SPARE_BITS = 10
_LEAST_OF_A_KIND = 4  # a rule for where P lies must explain this many P cells, and as many N cells
_LEAST_CONSTANT = 16
_SAMPLED = 800  # cells from the corner, and as many from all over
_SCOPE_COST = 4
_MOST_OTHERWISE = 5  # the cost of a rule for the cells outside a scope
_MOST_SCOPED = 9  # the cost of a term within a scope
_PARTIAL_COST = 4  # of saying nothing about the first rows, where a game's end often breaks its rule


class Formula(NamedTuple):
    cost: float
    lines: tuple[str, ...]
    holds: Callable[[Cells], bool]
    notes: tuple[str, ...] = ()


class _Scope(NamedTuple):
    text: str
    terms: tuple[Term, ...]
    test: Callable[..., bool]
    is_border: bool = False

    def mask(self, cells: Cells) -> list[bool]:
        return list(map(self.test, *(cells.column(term) or () for term in self.terms)))


class Search:
    def __init__(
        self, grammar: Grammar, spans: Sequence[range], cells: Cells, wider: Cells, grundy: bool
    ) -> None:
        """`cells` are those of `spans`, and lie within `wider`."""
        self._grammar, self._spans, self._grundy = grammar, spans, grundy
        self._cells, self._wider = cells, wider
        counts = Counter(cells.values)
        self._size = counts.total()
        self._uncommon = self._size - max(counts.values())
        self._bits = (lgamma(self._size + 1) - sum(lgamma(count + 1) for count in counts.values())) / log(2)
        self._budget = self._bits - _SPARE_BITS
        self._best: Formula | None = None

    def simplest(self, extra_terms: Sequence[Term] = (), extra: Sequence[Formula] = ()) -> Formula | None:
        if self._uncommon < _LEAST_OF_A_KIND:
            return next((it for it in self._nearly_constant() if it.holds(self._wider)), None)
        sample = self._cells.nearest(_SAMPLED, _SAMPLED)
        self._try([*extra, *self._tilings()])
        for term in sorted([*self._grammar.terms, *extra_terms], key=lambda term: term.cost):
            if term.cost > self._budget:
                break
            self._try(self._rules(term, sample))
        for scope in self._scopes():
            self._try(self._scoped(scope, sample))
        return self._best

    def _try(self, formulas: Sequence[Formula] | Iterator[Formula]) -> None:
        for formula in formulas:
            if formula.cost < self._budget and formula.holds(self._cells) and formula.holds(self._wider):
                self._best, self._budget = formula, formula.cost

    def _rules(self, term: Term, cells: Cells) -> Iterator[Formula]:
        if cells.probe.by(term) and (by_term := cells.by(term)):
            for reading in (grundy_readings if self._grundy else outcome_readings)(term, by_term):
                yield _rule(term, reading)

    def _rules_within(self, cells: Cells, most: float) -> Iterator[Formula]:
        if len(set(cells.values)) == 1:
            yield self._constant(cells.values[0])
            return
        for term in self._grammar.terms:
            if term.cost > min(most, self._budget - _SCOPE_COST):
                return
            yield from self._rules(term, cells)

    def _constant(self, value: int) -> Formula:
        text = f"every Grundy value is {value}" if self._grundy else f"every position is {'PN'[value]}"
        return Formula(0, (text,), lambda cells: set(cells.values) <= {value})

    def _nearly_constant(self) -> Iterator[Formula]:
        """For several ranges: in one, this is a period."""
        cells, names = self._cells, [value.text for value in self._grammar.values]
        if len(names) == 1 or self._size < _LEAST_CONSTANT:
            return
        if not self._uncommon:
            yield self._constant(cells.values[0])
        elif not self._grundy and self._wider is not cells:
            kind = int(2 * sum(cells.values) < self._size)

            def points(cells: Cells) -> list[tuple[int, ...]]:
                return list(zip(*cells.where(map(kind.__eq__, cells.values)).columns, strict=True))

            text = f"{'PN'[kind]} exactly when ({', '.join(names)}) is {joined(points(cells), 'or')}"
            yield Formula(0, (text,), lambda wider: points(wider) == points(cells))

    def _scopes(self) -> Iterator[_Scope]:
        grammar, values = self._grammar, tuple(self._grammar.values)
        borders = []
        for skipped in (1, 2):
            firsts = [span.start + skipped for span in self._spans]
            text = " and ".join(f"{it.text} >= {first}" for it, first in zip(values, firsts, strict=True))
            borders.append(_Scope(text, values, _at_least(firsts), is_border=True))
        others = [
            _Scope(f"{word} {term.text}", (term,), _has_parity(parity))
            for term in (*values[:3], *[fold("+", values)] * (len(values) > 1))
            for parity, word in enumerate(("even", "odd"))
        ]
        if len(values) > 1:
            least, greatest = grammar.least, grammar.greatest
            others += [_Scope(f"{greatest.text} >= {size}", (greatest,), size.__le__) for size in (1, 2, 3)]
            others += [
                _Scope(f"{it.text} >= {span.start + 1}", (it,), span.start.__lt__)
                for it, span in zip(values[:3], self._spans, strict=False)
            ]
            for first, second in combinations(values, 2) if len(values) <= 3 else [(least, greatest)]:
                others += [
                    _Scope(f"{first.text} {sign} {second.text}", (first, second), test)
                    for sign, test in SIGNS.items()
                    if sign != "="
                ]
        yield from (*borders, *others)
        yield from (_both(borders[0], other) for other in others if len(values) == 2)

    def _scoped(self, scope: _Scope, cells: Cells) -> Iterator[Formula]:
        cost = _SCOPE_COST * (1 if scope.is_border else 1 + scope.text.count(" and ") / 2)
        mask = scope.mask(cells)
        if cost >= self._budget or all(mask) or sum(mask) < _LEAST_CONSTANT:
            return

        def on(cells: Cells, inside: bool) -> Cells:
            return cells.where(map(inside.__eq__, scope.mask(cells)))

        rules = self._rules_within(on(cells, False), _MOST_OTHERWISE)
        outside = on(self._wider, False) if (found := sorted(rules, key=lambda it: it.cost)) else cells
        otherwise = next((rule for rule in found if rule.holds(outside)), None)
        if otherwise is None and not scope.is_border:
            return
        inside = on(cells, True)
        if otherwise is None and len(inside.values) - max(Counter(inside.values).values()) < _LEAST_OF_A_KIND:
            return
        cost += otherwise.cost if otherwise else _PARTIAL_COST + self._bits * (1 - sum(mask) / len(mask))
        for rule in self._rules_within(inside, self._budget - cost if scope.is_border else _MOST_SCOPED):
            yield Formula(
                cost + rule.cost,
                (
                    f"for {scope.text}, {rule.lines[0]}",
                    *([f"otherwise {otherwise.lines[0]}"] if otherwise else []),
                ),
                lambda cells, rule=rule: rule.holds(on(cells, True)),  # type: ignore[misc]
                tuple(dict.fromkeys([*rule.notes, *(otherwise.notes if otherwise else ())])),
            )

    def _tilings(self) -> Iterator[Formula]:
        """The table is one tile, repeated in both directions."""
        if len(self._spans) != 2:
            return
        values, width = self._cells.values, len(self._spans[1])
        rows = [values[at : at + width] for at in range(0, len(values), width)]
        down, across = _line_period(rows), _line_period(list(zip(*rows, strict=True)))
        if down < 2 or across < 2:
            return
        x, y = (value.text for value in self._grammar.values)
        tile = {
            (self._spans[0][i] % down, self._spans[1][j] % across): rows[i][j]
            for i in range(down)
            for j in range(across)
        }
        cold = sorted(at for at, value in tile.items() if not value)
        xs, ys = (sorted({pair[side] for pair in cold}) for side in (0, 1))
        cost = down * across * self._bits / self._size
        if not self._grundy and len(cold) == len(xs) * len(ys) and max(len(xs), len(ys)) <= MOST_LISTED:
            text = f"P exactly when {among(x, x, down, xs)} and {among(y, y, across, ys)}"
            if down == across == 2 and xs == ys:
                cost, text = 0, f"P exactly when {x} and {y} are both {'odd' if xs[0] else 'even'}"
        elif not self._grundy and len(cold) <= MOST_LISTED:
            cost += 2
            text = f"P exactly when ({x} mod {down}, {y} mod {across}) is {joined(cold, 'or')}"
        else:
            cost, text = cost + 4, f"the table repeats with period {down} in {x} and period {across} in {y}"

        def holds(cells: Cells) -> bool:
            return all(
                tile[a % down, b % across] == it
                for a, b, it in zip(*cells.columns, cells.values, strict=True)
            )

        yield Formula(cost, (text,), holds)


def _rule(term: Term, reading: Reading) -> Formula:
    def holds(cells: Cells) -> bool:
        column = cells.column(term)
        return column is not None and all(map(operator.eq, map(reading.value, column), cells.values))

    return Formula(term.cost + reading.cost, (reading.text,), holds, term.notes)


def _at_least(firsts: list[int]) -> Callable[..., bool]:
    return lambda *at: all(map(operator.ge, at, firsts))


def _has_parity(parity: int) -> Callable[[int], bool]:
    return lambda number: number % 2 == parity


def _both(first: _Scope, second: _Scope) -> _Scope:
    def test(*at: int) -> bool:
        return first.test(*at[: len(first.terms)]) and second.test(*at[len(first.terms) :])

    return _Scope(f"{first.text} and {second.text}", first.terms + second.terms, test)


def _line_period(lines: Sequence[Sequence[int]]) -> int:
    """0 unless the lines repeat at least twice over."""
    periods = range(1, min(MOST_MODULUS, len(lines) // 2) + 1)
    return next((period for period in periods if all(map(operator.eq, lines, lines[period:]))), 0)
