"""Every case of a description, smallest first."""

import heapq
from contextlib import suppress
from typing import Any

from msgspec import Struct

from judge.inputs.generation.needs import Needs, Unmet, length_of
from judge.inputs.generation.windows import decoded, no_value, own_codes
from judge.inputs.records import Case, Description, Field, Line

_STEPS_A_CASE = 500  # choices, those of cases that turn out invalid included
_LEAST_STEPS = 100_000


class Enumeration(Struct, frozen=True):
    cases: list[Case]
    complete: bool  # False if the limit, or a sea of invalid cases, cut it short


def enumerate_cases(description: Description, limit: int, most_steps: int | None = None) -> Enumeration:
    """A case is a series of choices, each ranked from 0, the simplest. They come by the sum of the ranks."""
    needs = Needs(description)
    shares = {total.share: total.most for total in needs.totals}
    steps = most_steps or max(_LEAST_STEPS, _STEPS_A_CASE * limit)
    cases: list[Case] = []
    # Each series is reached once: by raising, in a smaller one, its last rank that is not 0.
    pending: list[tuple[int, tuple[int, ...]]] = [(0, ())]
    while pending:
        cost, raised = heapq.heappop(pending)
        replay = _Replay(needs, raised, steps)
        with suppress(Unmet, ArithmeticError):
            case = replay.case()
            needs.check(case | shares)
            if len(cases) == limit:
                return Enumeration(cases, False)
            cases.append(case)
        steps -= len(replay.options) + 1
        if steps <= 0:
            return Enumeration(cases, False)
        for place in range(raised[-2] if raised else 0, len(replay.options)):
            is_last = bool(raised) and place == raised[-2]
            rank = raised[-1] + 1 if is_last else 1
            if rank < replay.options[place]:
                heapq.heappush(pending, (cost + 1, (*(raised[:-2] if is_last else raised), place, rank)))
    return Enumeration(cases, True)


class _Replay:
    """`raised` holds a place and a rank for each choice whose rank is not 0."""

    def __init__(self, needs: Needs, raised: tuple[int, ...], most_steps: int) -> None:
        self._needs = needs
        self._ranks = dict(zip(raised[::2], raised[1::2], strict=True))
        self._most_steps = most_steps
        self.options: list[int] = []  # how many each choice had

    def case(self) -> Case:
        case: Case = {}
        for line in self._needs.description.lines:
            if line.repeat:
                self._repeated(line, length_of(line.repeat, case), case)
            else:
                for field in line.variants[0].fields:
                    case[field.name] = self._field(field, case, [])
        return case

    def _choose(self, options: int) -> int:
        if len(self.options) >= self._most_steps:
            raise Unmet("the size", None)
        self.options.append(options)
        return self._ranks.get(len(self.options) - 1, 0)

    def _repeated(self, line: Line, count: int, case: Case) -> None:
        columns: Case = {name: [] for name in (*filter(None, [line.tags]), *(it.name for it in line.fields))}
        for row in range(count):
            variant = line.variants[self._choose(len(line.variants))]
            scope = (
                self._at(case, line.repeat, 0, row) | dict.fromkeys(columns) | {line.tags or "": variant.tag}
            )
            for field in variant.fields:
                scope[field.name] = self._field(field, scope, columns[field.name])
            for name, column in columns.items():
                column.append(scope[name])
        case.update(columns)

    def _at(self, scope: Case, length: object, depth: int, place: int) -> Case:
        """The scope as one element sees it: of each list that lines up with it, its own value."""
        levels = self._needs.levels
        return {
            name: value[place]
            if type(value) is list and levels.get(name, ())[depth : depth + 1] == (length,)
            else value
            for name, value in scope.items()
        }

    def _field(self, field: Field, scope: Case, before: list[Any]) -> Any:
        if not field.length:
            return self._value(field.name, scope, before)
        level, array = self._needs.levels[field.name], list[Any]()
        for place in range(length_of(field.length, scope)):
            array.append(self._value(field.name, self._at(scope, level[-1], len(level) - 1, place), array))
        return array

    def _value(self, name: str, scope: Case, before: list[Any]) -> Any:
        domain = self._needs.domains[name]
        try:
            low, high = own_codes(domain, scope)
        except TypeError:  # a bound from an aggregate of this very line
            low, high = 1, 0
        if low > high:
            raise no_value(name, domain)
        code = _ranked(low, high, self._choose(high - low + 1))
        value = decoded(domain, [code])[0]
        if domain.kind == "string":
            value = "".join([domain.chars[self._choose(len(domain.chars))] for _ in range(code)])
        if domain.distinct and value in before:
            raise no_value(name, domain)
        if domain.sorted and value < next((it for it in reversed(before) if it is not None), value):
            raise no_value(name, domain)
        return value


def _ranked(low: int, high: int, rank: int) -> int:
    """Outward from the value nearest to 0: 0, 1, -1, 2, -2."""
    middle = min(max(0, low), high)
    both = min(middle - low, high - middle)
    if rank <= 2 * both:
        return middle + ((rank + 1) // 2 if rank % 2 else -rank // 2)
    return middle + (rank - both) * (1 if high - middle > both else -1)
