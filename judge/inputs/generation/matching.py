"""Meets the conditions on what a whole list holds: `in`, `permutation`, `unique`, and `connected` cells."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from itertools import chain, cycle, islice
from typing import Any

from judge.inputs.generation import fitting
from judge.inputs.generation.columns import Column, lists_in
from judge.inputs.generation.spans import flattened
from judge.inputs.generation.windows import decoded
from judge.inputs.walk import Term


def matched(column: Column, values: list[Any]) -> list[Any]:
    """Where it finds no way, the condition is left to fail."""
    name, domain = column.name, column.domain
    for goal in (it for it in column.goals if it.function in ("letters", "unique") and it.op != "!="):
        for part, least, most, _ in column.targets(goal, 1):
            if goal.function == "letters":
                text = values[part.start]
                values[part] = ["".join(fitting.with_variety(list(text), least, most, domain.chars))]
            else:
                spare = (decoded(domain, [it])[0] for it in range(column.low, column.high + 1))
                values[part] = domain.in_order(fitting.with_variety(values[part], least, most, spare))
    for most in _room_ahead(column):
        if len(set(values)) > most:
            values = list(islice(cycle(list(dict.fromkeys(values))[:most]), len(values)))
    for term in (it.term for it in column.needs.closing[name]):
        first, last = term.args[0], term.args[-1]
        other = last if first.key == name else first
        if term.op == "anagram" and name in (first.key, last.key):
            pairs = zip(column.frame.column(other), values, strict=True)
            values = ["".join(fitting.arranged(given or like, like)) for given, like in pairs]
        elif term.op == "permutation" and name in (first.key, last.key):
            for part, given in _beside(column, other):
                if len(given) == part.stop - part.start:
                    values[part] = domain.in_order(fitting.arranged(given, values[part]))
        elif term.op == "in" and last.args[0].key == name:
            for part, given in _beside(column, first):
                values[part] = domain.in_order(fitting.holding(column.chance, values[part], given))
        elif term.op == "in" and first.key == name:
            _pick(column, values, last)
        elif term.op == "region":
            for part in column.lists():
                values[part] = fitting.with_one_region(values[part], last.value)
    return values


def _room_ahead(column: Column) -> Iterator[int]:
    """The greatest length of each later list that must hold these values."""
    needs = column.needs
    for term in (it.term for it in needs.stated if it.term.op == "in" and it.term.args[0].key == column.name):
        listed = term.args[1].args[0]
        span = needs.spans(column.frame).of(needs.terms.lengths[listed.level])
        if span and span[1] >= 1 and not all(map(column.frame.has, listed.names)):
            yield int(span[1])


def _beside(column: Column, term: Term) -> list[tuple[slice, list[Any]]]:
    """Each of the column's lists, and the values that an earlier name has there."""
    outer, parts = lists_in(column.frame, column.frame.level[:-1])
    try:
        return list(zip(parts, map(flattened, outer.column(term)), strict=True))
    except KeyError:  # it stands on the same lines
        return [(part, flattened(column.frame.column(term)[part])) for part in parts]


def _pick(column: Column, values: list[Any], members: Term) -> None:
    """Each value moves to the nearest member, so that the shape stays."""
    domain, ordered = column.domain, cache(sorted)
    try:
        pools = column.frame.column(members)
    except KeyError:
        lists = _beside(column, members.args[0])
        pools = list(chain.from_iterable([frozenset(it)] * (part.stop - part.start) for part, it in lists))
    for part in column.lists():
        own = [
            ordered(pool) if pool else [value] for pool, value in zip(pools[part], values[part], strict=True)
        ]
        places = list(map(bisect_left, own, values[part]))
        if column.is_distinct and own and len(own) <= len(own[0]):
            places = fitting.apart([min(it, len(own[0]) - 1) for it in places], 0, len(own[0]) - 1)
        values[part] = domain.in_order(
            [pool[min(it, len(pool) - 1)] for pool, it in zip(own, places, strict=True)]
        )
