"""Every case of a description, smallest first."""

import heapq
from contextlib import suppress
from typing import Any

from msgspec import Struct

from judge.inputs.generation.drawing import checked_usage
from judge.inputs.generation.needs import Needs, Unmet
from judge.inputs.generation.strings import all_match, conforming
from judge.inputs.generation.windows import Window, decoded, each_row, limits_in, no_value
from judge.inputs.grammar import frame_of
from judge.inputs.records import Case, Description
from judge.inputs.walk import Broken, Frame, Source, Step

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
    has_patterns = any(domain.pattern for domain in description.domains.values())
    found: dict[object, Case] = {}
    # Each series is reached once: by raising, in a smaller one, its last rank that is not 0.
    pending: list[tuple[int, tuple[int, ...]]] = [(0, ())]
    while pending:
        cost, raised = heapq.heappop(pending)
        ranked, frame = _Ranked(needs, raised, steps), frame_of(shares)
        with suppress(Unmet, Broken, ArithmeticError):
            case = needs.grammar.case(ranked, frame)
            if needs.totals or description.cases.terminator:
                checked_usage(needs, case, frame)
            if len(found) == limit:
                return Enumeration(list(found.values()), False)
            found[repr(case) if has_patterns else raised] = case  # several strings conform to the same one
        steps -= len(ranked.options) + 1
        if steps <= 0 or ranked.is_cut_short:
            return Enumeration(list(found.values()), False)
        for place in range(raised[-2] if raised else 0, len(ranked.options)):
            is_last = bool(raised) and place == raised[-2]
            rank = raised[-1] + 1 if is_last else 1
            if rank < ranked.options[place]:
                heapq.heappush(pending, (cost + 1, (*(raised[:-2] if is_last else raised), place, rank)))
    return Enumeration(list(found.values()), True)


class _Ranked(Source):
    """`raised` holds a place and a rank for each choice whose rank is not 0."""

    def __init__(self, needs: Needs, raised: tuple[int, ...], most_steps: int) -> None:
        self._needs, self._most_steps = needs, most_steps
        self._ranks = dict(zip(raised[::2], raised[1::2], strict=True))
        self.options: list[int] = []  # how many each choice had
        self.is_cut_short = False

    def _choose(self, options: int) -> int:
        self.options.append(options)
        return self._ranks.get(len(self.options) - 1, 0)

    def _afford(self, choices: int) -> int:
        if len(self.options) + choices > self._most_steps:
            self.is_cut_short = True
            raise Unmet("the size", None)
        return choices

    def column(self, step: Step, frame: Frame) -> list[Any]:
        name, rows = step.text, range(self._afford(frame.size))
        if step.kind == "choice":
            return [step.body[self._choose(len(step.body))].text for _ in rows]
        domain = self._needs.domains[name]
        try:
            ends = limits_in(frame, domain, self._needs.limits[name])
        except KeyError:  # a bound from an aggregate of this very repeat
            ends = Window(self._needs, name, frame).widest()
        is_ordered = (domain.distinct or domain.sorted) and domain.kind != "string" and len(frame.sizes) == 1
        is_rising = domain.sorted and not domain.descending
        codes: list[int] = []
        for low, high in zip(*(each_row(end, frame.size) for end in ends), strict=True):
            low = max(low, codes[-1] + domain.distinct) if is_ordered and is_rising and codes else low
            if low > high:
                raise no_value(name, domain)
            code = _ranked(low, high, self._choose(high - low + 1))
            if is_ordered and domain.distinct and code in codes:
                raise no_value(name, domain)
            codes.append(code)
        if domain.kind != "string":
            return decoded(domain, codes)
        chars = domain.chars
        strings = ["".join(chars[self._choose(len(chars))] for _ in range(self._afford(it))) for it in codes]
        if domain.pattern and not all_match(domain, strings := conforming(domain, strings)):
            raise no_value(name, domain)
        return strings


def _ranked(low: int, high: int, rank: int) -> int:
    """Outward from the value nearest to 0: 0, 1, -1, 2, -2."""
    middle = min(max(0, low), high)
    both = min(middle - low, high - middle)
    if rank <= 2 * both:
        return middle + ((rank + 1) // 2 if rank % 2 else -rank // 2)
    return middle + (rank - both) * (1 if high - middle > both else -1)
