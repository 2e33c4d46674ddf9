"""Candidates with smaller values, and the order that says what is smaller."""

from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from itertools import combinations
from random import Random
from typing import Any

from judge.inputs.generation.spans import exact, flattened
from judge.inputs.records import Case, Description, Domain
from judge.inputs.shrinking.repairs import fitted
from judge.inputs.shrinking.structure import refilled, size_names, spans

_FEW = 12  # values, among which every pair is worth trying


def _encoded(domain: Domain, value: Any) -> list[int]:
    """Integers that are nearer to zero for a simpler value."""
    leaves = flattened(value)
    if domain.kind == "string":
        return list(map(domain.chars.find, "".join(leaves)))
    if domain.kind == "choice":
        return list(map(domain.options.index, leaves))
    return [int(exact(leaf) * 10**domain.decimals) for leaf in leaves] if domain.decimals else leaves


def _decoded(domain: Domain, numbers: list[int]) -> list[Any]:
    if domain.kind == "choice":
        return [domain.options[min(number, len(domain.options) - 1)] for number in numbers]
    return [Decimal(f"{number}e-{domain.decimals}") for number in numbers] if domain.decimals else numbers


def weight(description: Description, case: Case) -> tuple[int, ...]:
    """Fewer values come first, then a smaller greatest one, then a smaller sum."""
    numbers: list[int] = []
    for name, domain in description.domains.items():
        numbers += _encoded(domain, case[name])
    sizes = list(map(abs, numbers))
    return len(sizes), max(sizes, default=0), sum(sizes), -sum(numbers), *sizes


class Numbers:
    """A case's numbers and choices in one row. Lengths are left out: they change with what they count."""

    def __init__(self, description: Description, case: Case) -> None:
        self._description = description
        self._case = case
        self._slots: dict[str, range] = {}
        self.values: list[int] = []
        sizes = size_names(description)
        for name, domain in description.domains.items():
            if domain.kind != "string" and name not in sizes:
                start = len(self.values)
                self.values += _encoded(domain, case[name])
                self._slots[name] = range(start, len(self.values))
        self.free = range(len(self.values))

    def changed(self, magnitudes: Mapping[int, int]) -> Case:
        values = self.values.copy()
        for slot, magnitude in magnitudes.items():
            values[slot] = max(magnitude, 0) * (-1 if values[slot] < 0 else 1)
        return self._holding(values)

    def _holding(self, values: list[int]) -> Case:
        edited = dict(self._case)
        for name, slots in self._slots.items():
            leaves = _decoded(self._description.domains[name], values[slots.start : slots.stop])
            edited[name] = refilled(edited[name], leaves)
        return fitted(self._description, edited)

    def _groups(self) -> list[tuple[int, ...]]:
        """All values; those with one upper bound, such as an edge's two ends; those of each name."""
        by_bound: dict[object, list[int]] = {}
        for name, slots in self._slots.items():
            by_bound.setdefault(self._description.domains[name].high, []).extend(slots)
        groups = (self.free, *by_bound.values(), *self._slots.values())
        return [group for group in dict.fromkeys(map(tuple, groups)) if group]

    def lowered_together(self) -> Iterator[Case]:
        for group in self._groups():
            sizes = [abs(self.values[slot]) for slot in group]
            for lower in _lowerings(sorted(set(sizes))):
                yield self.changed(dict(zip(group, map(lower, sizes), strict=True)))
        yield self._holding(list(map(abs, self.values)))
        for start, stop in spans(len(self.values)):
            yield self.changed(dict.fromkeys(range(start, stop), 0))

    def neighbours(self) -> Iterator[Case]:
        """One value, all that are equal, or a pair, a little or a lot lower."""
        sizes = list(map(abs, self.values))
        equal: dict[int, list[int]] = {}
        for slot, size in enumerate(sizes):
            equal.setdefault(size, []).append(slot)
        for size, slots in equal.items():
            for target in _below(size):
                yield self.changed(dict.fromkeys(slots, target))
                if len(slots) > 1:
                    yield from (self.changed({slot: target}) for slot in slots[:_FEW])
        for slot in self.free[:200]:
            if self.values[slot] < 0:
                yield self._holding([*self.values[:slot], sizes[slot], *self.values[slot + 1 :]])
        for a, b in combinations(self.free[:_FEW], 2):
            least = min(sizes[a], sizes[b])
            yield self.changed({a: sizes[b], b: sizes[a]})
            for step in _steps(least):
                yield self.changed({a: sizes[a] - step, b: sizes[b] - step})
            for bit in _bits(sizes[a] | sizes[b])[:4]:
                yield self.changed({a: sizes[a] ^ bit, b: sizes[b] ^ bit})

    def guesses(self, random: Random) -> Iterator[Case]:
        """Endless: some values are drawn afresh, near their own size or on any smaller scale."""
        sizes = list(map(abs, self.values))
        greatest = max(sizes, default=0)
        while greatest > 1:
            scale = min(greatest, 2 << random.randrange(greatest.bit_length()))
            share, drawn = random.choice((0.5, 1)), {}
            for slot in self.free:
                if random.random() < share:
                    near = sizes[slot] - random.randint(0, min(scale, sizes[slot]))
                    drawn[slot] = near if random.random() < 0.4 else random.randint(0, scale)
            yield self.changed(drawn)


def _bits(number: int) -> list[int]:
    return [1 << place for place in reversed(range(number.bit_length())) if number >> place & 1]


def _steps(size: int) -> list[int]:
    halves = (size >> shift for shift in range(size.bit_length()))
    return [step for step in dict.fromkeys((size, size - 1, *halves)) if step > 0]


def _below(size: int) -> list[int]:
    round_numbers = (size - size % 10**digits for digits in range(1, len(str(size))))
    nearby = (size - step for step in (*_steps(size), *_bits(size), *range(1, 11)))
    return sorted({each for each in (*range(11), *round_numbers, *nearby) if 0 <= each < size})


def _lowerings(distinct: list[int]) -> Iterator[Callable[[int], int]]:
    """Each keeps something that a bug may need: order, ties, differences, ratios, or some bits."""
    rank = {size: place for place, size in enumerate(distinct)}
    yield lambda _: 0
    yield rank.__getitem__
    yield lambda size: rank[size] + 1
    width = distinct[-1].bit_length()
    amounts = sorted({*range(1, min(width, 4)), *(width >> shift for shift in (1, 2)), width - 2, width - 1})
    for amount in (amount for amount in amounts if amount > 0):
        yield ((1 << amount) - 1).__and__
        yield (width - amount).__rrshift__
    for step in _steps(distinct[0]):
        yield step.__rsub__
    yield from (divisor.__rfloordiv__ for divisor in (10, 3))
    if len(distinct) <= _FEW:
        for place in range(width):
            yield _dropping_bit(place)
            yield (~(1 << place)).__and__


def _dropping_bit(place: int) -> Callable[[int], int]:
    return lambda size: size >> (place + 1) << place | size & ((1 << place) - 1)
