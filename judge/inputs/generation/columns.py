"""One name's values in one frame, fitted to its bounds and conditions after a shape has drawn them."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import accumulate, chain, compress, pairwise, repeat
from operator import not_
from typing import Any

from judge.inputs.generation import fitting
from judge.inputs.generation.needs import VARIETIES, Goal, Needs, Unmet
from judge.inputs.generation.spans import exact, shortest_strings
from judge.inputs.generation.windows import Window, decoded, each_row, limits_in, no_value
from judge.inputs.shapes.chance import Chance
from judge.inputs.terms import CASE
from judge.inputs.walk import Frame, Term, cut

_REDRAWS = 40


def lists_in(frame: Frame, level: tuple[str, ...]) -> tuple[Frame, list[slice]]:
    """The frame at that level, and which of these rows lie within each of its own."""
    sizes, outer = frame.sizes, frame.parent
    while outer and outer.parent and outer.level != level:
        sizes, outer = list(map(sum, cut(sizes, outer.sizes))), outer.parent
    return outer or frame, [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]


class Column:
    def __init__(self, needs: Needs, chance: Chance, name: str, frame: Frame) -> None:
        self.needs, self.chance, self.name, self.frame = needs, chance, name, frame
        self.domain, self.goals = needs.domains[name], needs.goals[name]
        own = [
            it for it in needs.structures if it.op == "distinct" and it.names == (name,) == (it.args[0].key,)
        ]
        self.is_distinct = self.domain.distinct or bool(own)
        self.has_changed_others = False
        try:
            self._lows, self._highs = limits_in(frame, self.domain, needs.limits[name])
        except KeyError:  # a bound from an aggregate of this very repeat
            self._lows, self._highs = Window(needs, name, frame).widest()
        self._is_even = type(self._lows) is type(self._highs) is int
        if not self._is_even:
            self._lows, self._highs = (list(each_row(it, frame.size)) for it in (self._lows, self._highs))
            for source, row in self._copies(list(map(int.__gt__, self._lows, self._highs))):
                self._lows[row], self._highs[row] = self._lows[source], self._highs[source]
        self.low, self.high = (
            (self._lows, self._highs) if self._is_even else (min(self._lows), max(self._highs))
        )
        if self.low > self.high:
            raise no_value(name, self.domain)

    def lists(self) -> list[slice]:
        return lists_in(self.frame, self.frame.level[:-1])[1]

    def fitted(self, codes: list[int], is_planned: bool = False) -> list[int]:
        """Codes from `low` to `high` -> codes that keep to each row's bounds, to order, and to goals."""
        domain, low, high = self.domain, self.low, self.high
        is_number = domain.kind != "string"
        if is_planned and not low <= min(codes) <= max(codes) <= high:
            codes = [min(max(code, low), high) for code in codes]
        for part in self.lists() if is_number and (self.is_distinct or domain.sorted) else ():
            if self.is_distinct and part.stop - part.start > high - low + 1:
                raise no_value(self.name, domain)
            values = fitting.apart(codes[part], low, high) if self.is_distinct else codes[part]
            codes[part] = domain.in_order(values)
        if not self._is_even:
            clamps = is_planned or domain.sorted
            codes = [
                code if a <= code <= b
                else min(max(code, a), b) if clamps or code in (low, high)
                else a + code % (b - a + 1)
                for code, a, b in zip(codes, self._lows, self._highs, strict=True)
            ]  # fmt: skip
        if self.goals:
            lows, highs = (list(each_row(it, len(codes))) for it in (self._lows, self._highs))
            for part in self.lists() if self.is_distinct and not is_number else ():
                self._leave_room(codes, lows, range(part.start, part.stop))
            for goal in sorted(
                self.goals, key=lambda it: (it.function not in ("min", "max"), bool(it.modulus))
            ):
                if goal.function == "prime" and domain.kind == "integer":
                    codes = self._primes(codes)
                elif goal.item is None and goal.function not in VARIETIES and domain.kind != "choice":
                    self._meet(goal, codes, lows, highs)
        return codes

    def _leave_room(self, lengths: list[int], lows: list[int], rows: range) -> None:
        """Only so many strings of each length can differ, so a bound on their sum must not cut more down."""
        shortest = shortest_strings(len(self.domain.chars), self.low, len(rows))
        floors = chain.from_iterable(repeat(*it) for it in shortest)
        for row, floor in zip(sorted(rows, key=lengths.__getitem__), floors, strict=True):
            lows[row] = max(lows[row], min(floor, self.high))
            lengths[row] = max(lengths[row], lows[row])

    def targets(self, goal: Goal, scale: int) -> Iterator[tuple[slice, Any, Any, Any]]:
        """Each list, the least and the most that its aggregate may be, and the item or modulus."""
        outer, parts = (
            (self.frame, []) if goal.level == self.frame.level else lists_in(self.frame, goal.level)
        )
        parts = parts or [slice(row, row + 1) for row in range(outer.size)]
        try:
            others = [0] * outer.size if goal.function == "equal counts" else outer.column(goal.other)
            extras = (
                outer.column(goal.item or goal.modulus or goal.other) if goal.item or goal.modulus else others
            )
        except KeyError:
            return
        for part, other, extra in zip(parts, others, extras, strict=True):
            if (
                part.stop > part.start
                and isinstance(other := exact(other), int | Fraction)
                and type(extra) is not list
            ):
                least = math.floor(other * scale) + 1 if goal.op == ">" else math.ceil(other * scale)
                most = math.ceil(other * scale) - 1 if goal.op == "<" else math.floor(other * scale)
                yield (
                    part,
                    -math.inf if goal.op[0] == "<" else least,
                    math.inf if goal.op[0] == ">" else most,
                    extra,
                )

    def _meet(self, goal: Goal, codes: list[int], lows: list[int], highs: list[int]) -> None:
        """`lows` and `highs` are narrowed, so that a later goal leaves this one met."""
        for part, least, most, modulus in self.targets(goal, 10**self.domain.decimals):
            values, low, high = codes[part], lows[part], highs[part]
            if goal.modulus and type(modulus) is int and modulus > 0:
                target = sum(values) - (sum(values) - least) % modulus
                floor = sum(low) + self.is_distinct * len(values) * (len(values) - 1) // 2
                values = self._summing(values, low, high, target + modulus * (target < floor))
            elif goal.function == "xor":
                if goal.op != "!=":
                    values = fitting.with_xor(self.chance, values, low, high, max(0, least))
                elif values == fitting.with_xor(self.chance, values, low, high, least):
                    values[-1] += 1 if values[-1] < high[-1] else -(values[-1] > low[-1])
            elif goal.op == "!=" or goal.modulus:
                continue
            elif goal.function == "sum":
                values = self._summing(values, low, high, min(max(sum(values), least), most))
            else:
                values = self._with_extreme(goal.function == "min", values, low, high, least, most)
            codes[part], lows[part], highs[part] = (
                self.domain.in_order(values),
                low,
                high,
            )

    def _primes(self, codes: list[int]) -> list[int]:
        if not self.is_distinct:
            return fitting.primes_near(codes, self.low, self.high, False)
        primes = (fitting.primes_near(codes[part], self.low, self.high, True) for part in self.lists())
        return list(chain.from_iterable(map(self.domain.in_order, primes)))

    def _summing(self, values: list[int], lows: list[int], highs: list[int], target: int) -> list[int]:
        if self.is_distinct and self.domain.kind != "string":
            return fitting.with_distinct_sum(values, min(lows), max(highs), target)
        return fitting.with_sum(values, lows, highs, target)

    def _with_extreme(
        self, is_min: bool, values: list[int], lows: list[int], highs: list[int], least: Any, most: Any
    ) -> list[int]:
        """One side bounds every value. The other is for one of them to reach."""
        if is_min:
            lows[:] = [min(max(low, least), high) for low, high in zip(lows, highs, strict=True)]
        else:
            highs[:] = [max(min(high, most), low) for low, high in zip(lows, highs, strict=True)]
        values = list(map(min, map(max, values, lows), highs))
        if self.is_distinct and self.domain.kind != "string":
            values = fitting.apart(values, min(lows), max(highs))
        place = values.index(min(values) if is_min else max(values))
        if is_min:
            highs[place] = max(min(highs[place], most), lows[place])
        else:
            lows[place] = min(max(lows[place], least), highs[place])
        values[place] = min(max(values[place], lows[place]), highs[place])
        return values

    def alphabet(self) -> int:
        """How many of a string's characters may be used."""
        limits = (it[2] for goal in self.goals if goal.function == "alphabet" for it in self.targets(goal, 1))
        return max(1, min(limits, default=len(self.domain.chars)))

    def pinned(self, values: list[Any], others: list[Any]) -> list[Any]:
        """Meets conditions such as `at(row, 1, 1) == "."`, on a whole case."""
        root, frame = (
            lists_in(self.frame, CASE)[0] if self.frame.level != CASE else self.frame,
            self.frame,
        )
        for term in (it.term for it in self.needs.closing[self.name] if it.term.level == CASE):
            inner, positions = term.args[0], list[Term]()
            while inner.op in ("at", "whole", "exact"):
                inner, positions = inner.args[0], [*inner.args[1:], *positions]
            is_pin = term.op in ("==", "!=") and positions and inner.key == self.name and len(frame.level) < 4
            if not is_pin or any(self.name in it.names for it in (*positions, term.args[1])):
                continue
            *places, wanted = (root.column(it)[0] for it in (*positions, term.args[1]))
            if None in (*places, wanted) or min(places) < 1:
                continue
            depth = len(frame.level) - 1
            row = sum(frame.sizes[: places[0] - 1]) * (depth == 2) + (places[depth - 1] - 1 if depth else 0)
            if row < len(values):
                place = places[depth] - 1 if places[depth:] else None
                now = values[row] if place is None else values[row][place : place + 1]
                if term.op == "!=":
                    wanted = next((it for it in (now, *others) if it != wanted), now)
                if place is not None and len(now) == len(wanted) == 1:
                    values[row] = values[row][:place] + wanted + values[row][place + 1 :]
                elif place is None and (
                    wanted in others or (self.domain.kind == "integer" and type(wanted) is int)
                ):
                    values[row] = wanted
        return values

    def rare_items(self) -> set[Any]:
        """Those that a `count` keeps to a few, such as a maze's start."""
        counts = (it for goal in self.goals if goal.function == "count" for it in self.targets(goal, 1))
        return {item for _, _, most, item in counts if most <= 3}

    def counted(self, values: list[Any], others: list[Any], is_far: bool) -> list[Any]:
        """With `is_far`, the items that must be added go to opposite ends, as a start and a goal would."""
        goals = [goal for goal in self.goals if goal.item and goal.op != "!="]
        items = list(dict.fromkeys(item for goal in goals for *_, item in self.targets(goal, 1)))
        is_text = self.domain.kind == "string"
        for turn, goal in enumerate(goals):
            for part, least, most, item in self.targets(goal, 1):
                cells = list("".join(values[part])) if is_text else values[part]
                if goal.function == "equal counts":
                    least = most = (
                        sum(map(cells.count, items)) // len(items) if turn == 0 else cells.count(items[0])
                    )
                if (target := min(max(cells.count(item), least), most)) == cells.count(item):
                    continue
                places = range(len(cells))
                order = (
                    places[:: -1 if turn % 2 else 1]
                    if is_far and target <= 3
                    else self.chance.shuffled(places)
                )
                spare = [it for it in others if it not in items] or [it for it in others if it != item]
                fitting.with_count(cells, item, target, spare, order)
                values[part] = map("".join, cut(cells, list(map(len, values[part])))) if is_text else cells
        return values

    def repaired(
        self, values: list[Any], redraw: Callable[[list[int]], list[Any]] | None = None
    ) -> list[Any]:
        """Draws again the rows that break a condition, and at last copies sound rows over them."""
        frame, chance = self.frame, self.chance
        closing = [it for it in self.needs.closing[self.name] if it.term.level == frame.level]
        tuples = [it for it in self.needs.closing[self.name] if it.term.op == "distinct" and it.term.args[1:]]
        if not closing and not tuples:
            return values
        failing, budget = [True] * frame.size, 4 * frame.size + 400
        for attempt in range(_REDRAWS):
            checked = [True] * frame.size if self.is_distinct or self.domain.sorted else failing
            failing = self._failing([it.term for it in closing], values, checked)
            for need in tuples:
                failing = list(map(max, failing, self._repeats(need.term, values)))
            rows = list(compress(range(frame.size), failing))
            if (
                not rows
                or (budget := budget - len(rows)) < 0
                or attempt == _REDRAWS - 1
                or self.domain.sorted
            ):
                break
            if self.is_distinct:  # a swap keeps them distinct
                for part in self.lists():
                    for row in compress(range(part.start, part.stop), failing[part]):
                        other = chance.between(part.start, part.stop - 1)
                        values[row], values[other] = values[other], values[row]
                continue
            ends = [
                (self.low, self.high) if self._is_even else (self._lows[it], self._highs[it]) for it in rows
            ]
            codes = [max(self.low, min(self.high, self._guess(attempt, *it))) for it in ends]
            for row, value in zip(
                rows, redraw(codes) if redraw else decoded(self.domain, codes), strict=True
            ):
                values[row] = value
        if any(failing) and (all(failing) or self.is_distinct or self.domain.sorted or tuples):
            need = next(
                (it for it in closing if any(self._failing([it.term], values, failing))),
                (closing + tuples)[-1],
            )
            raise Unmet(need.what, need.line)
        for source, row in self._copies(failing):
            values[row] = values[source]
        return values

    def _guess(self, attempt: int, low: int, high: int) -> int:
        if attempt in (2, 3):
            return low if attempt == 2 else high
        middle = min(max(0, low), high)
        reach = self.chance.magnitude(high - low) if attempt % 2 else high - low
        return self.chance.between(max(low, middle - reach), min(high, middle + reach))

    def _failing(self, terms: list[Term], values: list[Any], rows: list[bool]) -> list[bool]:
        trial = Frame(self.frame.level, rows, self.frame)
        trial.values[self.name] = list(compress(values, rows))
        results = []
        for term in terms:
            try:
                results.append([it is not False for it in trial.column(term)])
            except KeyError:  # it looks at the whole list, or at another kind of line
                continue
        failed = map(not_, map(all, zip(*results, strict=True)))
        return [row and next(failed, False) for row in rows]

    def _repeats(self, term: Term, values: list[Any]) -> Iterator[bool]:
        trial = Frame(self.frame.level, [1] * self.frame.size, self.frame)
        trial.values[self.name] = values
        try:
            rows = list(zip(*map(trial.column, term.args), strict=True))
        except KeyError:
            rows = list(zip(range(trial.size)))
        seen: Any = ((rows[part], {}) for part in self.lists())
        return chain.from_iterable(
            [first.setdefault(row, at) != at for at, row in enumerate(own)] for own, first in seen
        )

    def _copies(self, failing: list[bool]) -> Iterator[tuple[int, int]]:
        """For each failing row, a sound one of the same list, whose earlier values it has been given."""
        columns = [column for key, column in self.frame.values.items() if key in self.needs.domains]
        for part in self.lists() if any(failing) else ():
            rows = range(part.start, part.stop)
            sound = [row for row in rows if not failing[row]]
            for row in compress(rows, failing[part]):
                if not sound:
                    raise no_value(self.name, self.domain)
                self.has_changed_others, source = True, self.chance.pick(sound)
                for column in columns:
                    if type(column) is list:
                        column[row] = column[source]
                yield source, row
