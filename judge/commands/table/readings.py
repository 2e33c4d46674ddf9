"""The grammar's readings: the ways in which a term's value can give a cell's value."""

import operator
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import log2
from typing import NamedTuple

from judge.commands.table.terms import Term
from judge.parsing.phrases import joined

MOST_MODULUS = 64
MOST_LISTED = 6
_MOST_NAMED = 3
_MOST_MEMBERS, _MOST_IRREGULAR, _LEAST_FORETOLD = 100, 8, 3
SIGNS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
# Coefficients of x[k-1], x[k-2] and so on.
_RECURRENCES = sorted(
    {
        *((factor,) for factor in range(2, 11)),
        *((0, factor) for factor in range(2, 11)),
        *((1, *[0] * gap, 1) for gap in range(10)),
        *(it for order in (2, 3) for it in product(range(-1, 4), repeat=order) if it[-1] and it[0] > 0),
        (3, -3, 1),
        (4, -1),
    },
    key=lambda it: (len(it), sum(map(abs, it)), it),
)


class Reading(NamedTuple):
    cost: float  # the bits that its constants take
    text: str
    value: Callable[[int], int]  # of a cell, from the term's


def among(words: str, grouped: str, modulus: int, residues: Sequence[int]) -> str:
    if modulus == 2:
        return f"{words} is {'odd' if residues[0] else 'even'}"
    return one_of(f"{grouped} mod {modulus}", residues)


def one_of(words: str, options: Sequence[object]) -> str:
    return f"{words} {'=' if len(options) == 1 else 'is'} {joined(options, 'or')}"


def compared(term: Term, sign: str, constant: int) -> str:
    return f" {sign} ".join(term.sides) if term.sides and not constant else f"{term.text} {sign} {constant}"


def outcome_readings(term: Term, by_term: dict[int, int]) -> Iterator[Reading]:
    cold, hot = (sorted(key for key, value in by_term.items() if value == kind) for kind in (0, 1))

    def comparison(sign: str, constant: int) -> Reading:
        text = f"P exactly when {compared(term, sign, constant)}"
        return Reading(min(3, abs(constant)), text, lambda key: not SIGNS[sign](key, constant))

    if len(cold) == 1:
        yield comparison("=", cold[0])
    if len(hot) == 1:
        yield comparison("!=", hot[0])
    if cold[-1] < hot[0]:
        yield comparison("<", 0) if hot[0] == 0 else comparison("<=", cold[-1])
    elif hot[-1] < cold[0]:
        yield comparison(">", 0) if hot[-1] == 0 else comparison(">=", cold[0])
    if 1 < len(cold) <= _MOST_NAMED:
        cost = len(cold) * (1 + log2(len(by_term)))
        yield Reading(cost, f"P exactly when {one_of(term.text, cold)}", lambda key: key not in cold)
    if block := _block(by_term):
        residues = [residue for residue, value in enumerate(block) if not value]
        if len(residues) <= MOST_LISTED:
            text = f"P exactly when {among(term.text, term.grouped, len(block), residues)}"
            yield Reading(len(block), text, lambda key: block[key % len(block)])
    elif len(by_term) >= 2 * min(len(cold), len(hot)) and not term.sides:
        yield from _recurrences(term, min(cold, hot, key=len), int(len(hot) < len(cold)))


def grundy_readings(term: Term, by_term: dict[int, int]) -> Iterator[Reading]:
    key, value = next(iter(by_term.items()))
    shift, mask = value - key, value ^ key
    if all(each - key == shift for key, each in by_term.items()):
        is_sum = term.sides or (" + " in term.text and " mod " not in term.text)
        shifted = f"{term.text if is_sum else term.grouped} {'+' if shift > 0 else '-'} {abs(shift)}"
        yield Reading(
            2 * bool(shift), f"the Grundy value is {shifted if shift else term.text}", shift.__add__
        )
    elif all(each ^ key == mask for key, each in by_term.items()):
        words = term.text if " xor " in term.text else term.grouped
        yield Reading(3, f"the Grundy value is {words} xor {mask}", mask.__xor__)
    if block := _block(by_term):
        residue = f"{term.grouped} mod {len(block)}"
        if block == list(range(len(block))):
            cost, text = 2.0, f"the Grundy value is {residue}"
        else:
            cost = len(block) * log2(max(block) + 1)
            text = f"the Grundy values by {residue} are {' '.join(map(str, block))}"
        yield Reading(cost, text, lambda key: block[key % len(block)])


def _block(by_term: dict[int, int]) -> list[int]:
    """The values by residue, for the least modulus that shows each residue twice; empty if none does."""
    for modulus in range(2, min(MOST_MODULUS, len(by_term) // 2) + 1):
        block: dict[int, int] = {}
        for key, value in by_term.items():
            if block.setdefault(key % modulus, value) != value:
                break
        else:
            seen = Counter(key % modulus for key in by_term)
            if len(seen) == modulus and min(seen.values()) >= 2:
                return [block[residue] for residue in range(modulus)]
    return []


def _recurrences(term: Term, members: list[int], kind: int) -> Iterator[Reading]:
    """Past its first few, each of the members follows from those before it."""
    if not _LEAST_FORETOLD < len(members) <= _MOST_MEMBERS:
        return
    for factors in _RECURRENCES:
        if len(factors) + _LEAST_FORETOLD > len(members):
            return
        constant = members[-1] - _following(factors, members, len(members) - 1)
        given = len(members) - 1
        while (
            given > len(factors) and members[given - 1] == _following(factors, members, given - 1) + constant
        ):
            given -= 1
        if (
            len(members) - given >= _LEAST_FORETOLD + bool(constant)
            and given - len(factors) <= _MOST_IRREGULAR
        ):
            sequence = _Sequence(members[:given], factors, constant)
            steps = map(operator.sub, members[:given], [0, *members])
            cost = (
                1 + sum(map(bool, factors)) + log2(1 + abs(constant)) + sum(log2(1 + abs(it)) for it in steps)
            )
            text = f"{'PN'[kind]} exactly when {term.text} is {sequence}"
            yield Reading(cost, text, sequence.__contains__ if kind else sequence.lacks)


def _following(factors: Sequence[int], members: Sequence[int], at: int) -> int:
    return sum(factor * members[at - back] for back, factor in enumerate(factors, 1))


class _Sequence:
    def __init__(self, first: list[int], factors: tuple[int, ...], constant: int) -> None:
        self._first, self._factors, self._constant = first, factors, constant
        self._members, self._set = first.copy(), set(first)

    def __contains__(self, number: int) -> bool:
        members = self._members
        while members[-1] < number:
            following = _following(self._factors, members, len(members)) + self._constant
            if following <= members[-1]:
                break
            members.append(following)
            self._set.add(following)
        return number in self._set

    def lacks(self, number: int) -> bool:
        return number not in self

    def __str__(self) -> str:
        shown = self._first.copy()
        while len(shown) < max(6, len(self._first) + 2):
            shown.append(_following(self._factors, shown, len(shown)) + self._constant)
        listed = f"{', '.join(map(str, shown))}, ..."
        zero, positive = "0 or " * (shown[0] == 0), shown[shown[0] == 0 :]
        if not self._constant and self._factors == (1, 1) and _is_run(positive, (1, 2, 3, 5, 8, 13, 21, 34)):
            return f"a Fibonacci number: {listed}"
        if not self._constant and len(self._factors) == 1:
            (base,) = self._factors
            if _is_run(positive, [base**power for power in range(9)]):
                return f"{zero}a power of {'two' if base == 2 else base}: {listed}"
        parts = [(factor, f"x[k-{back}]") for back, factor in enumerate(self._factors, 1)] + [
            (self._constant, "")
        ]
        rule = " ".join(
            f"{'+' if factor > 0 else '-'} "
            + (f"{abs(factor)} * {name}" if name and abs(factor) > 1 else name or str(abs(factor)))
            for factor, name in parts
            if factor
        )
        late = f" from {shown[len(self._first)]} on" * (len(self._first) > len(self._factors))
        return f"in {listed} with x[k] = {rule.removeprefix('+ ')}{late}"


def _is_run(numbers: list[int], known: Sequence[int]) -> bool:
    return any(numbers[:5] == list(known[first : first + 5]) for first in range(3))
