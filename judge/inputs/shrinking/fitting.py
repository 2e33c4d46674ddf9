"""Mends what an edit broke: lengths, ranges and order."""

import math
from decimal import Decimal
from functools import partial
from typing import Any

from judge.inputs.expressions import broadcast, conjuncts, evaluate
from judge.inputs.records import Case, Description, Domain


def refit(description: Description, edited: Case, at: int = 1 << 60) -> Case:
    """A list or string that is now too long loses its excess from the index `at`. May still be invalid."""
    case = dict(edited)
    try:
        for line in description.lines:
            if line.repeat:
                count = evaluate(line.repeat, case)
                for key in filter(None, (line.tags, *(field.name for field in line.fields))):
                    case[key] = _resized(case[key], count, at)
            for field in line.fields:
                name, domain = field.name, description.domains[field.name]
                if field.length:
                    length = evaluate(field.length, case)
                    if line.repeat:
                        lengths = length if isinstance(length, list) else [length] * len(case[name])
                        case[name] = [_resized(*row, at) for row in zip(case[name], lengths, strict=True)]
                    else:
                        case[name] = _resized(case[name], length, at)
                if domain.kind != "choice":
                    case[name] = _within(domain, case[name], case, at)
                if domain.sorted:
                    case[name] = _in_order(case[name])
    except (ArithmeticError, TypeError, ValueError):  # a bound has no value here
        pass
    _turn_pairs(description, case)
    return case


def _turn_pairs(description: Description, case: Case) -> None:
    """Puts the two ends of an edge or a range back in the order that `u < v` or `l <= r` asks for."""
    columns = [
        {field.name for field in line.fields if not field.length} for line in description.lines if line.repeat
    ]
    for part in (part for condition in description.conditions for part in conjuncts(condition.expr)):
        names = [arg.text for arg in part.args if arg.op == "name"]
        if part.op in ("<", "<=", ">", ">=") and len(names) == 2 and any(it >= set(names) for it in columns):
            low, high = names if "<" in part.op else reversed(names)
            pairs = zip(case[low], case[high], strict=False)
            turned = [(a, b) if a is None or b is None or a <= b else (b, a) for a, b in pairs]
            case[low], case[high] = [a for a, _ in turned], [b for _, b in turned]


def _resized(items: Any, length: Any, at: int) -> Any:
    if items is None or length is None:
        return items
    length = max(0, math.floor(length))
    if len(items) < length <= len(items) + 64:
        return items + items[-1:] * (length - len(items))
    start = min(at, length)
    return items[:start] + items[start + len(items) - length :] if len(items) > length else items


def _within(domain: Domain, value: Any, case: Case, at: int) -> Any:
    low, high = evaluate(domain.low, case), evaluate(domain.high, case)
    if domain.kind == "string":
        return broadcast(lambda text, a, b: _resized(text, min(max(len(text), a), b), at), (value, low, high))
    if type(value) is list and type(low) is type(high) is int and value and set(map(type, value)) == {int}:
        if low <= min(value) and max(value) <= high:
            return value
        if domain.distinct:
            rank = {item: place for place, item in enumerate(sorted(value), low)}
            return [rank[item] for item in value]
        return [low if item < low else high if item > high else item for item in value]
    return broadcast(partial(_clamped, domain.decimals), (value, low, high))


def _clamped(decimals: int, value: Any, low: Any, high: Any) -> Any:
    if low <= value <= high:
        return value
    units = math.ceil(low * 10**decimals) if value < low else math.floor(high * 10**decimals)
    return Decimal(units).scaleb(-decimals) if decimals else units


def _in_order(items: list[Any]) -> list[Any]:
    if any(isinstance(item, list) for item in items):
        return [item and _in_order(item) for item in items]
    rising = iter(sorted(item for item in items if item is not None))
    return [None if item is None else next(rising) for item in items]


def flattened(value: Any) -> list[Any]:
    if not isinstance(value, list):
        return [] if value is None else [value]
    if set(map(type, value)).isdisjoint((list, type(None))):
        return value
    return [leaf for item in value for leaf in flattened(item)]


def refilled(value: Any, leaves: list[Any]) -> Any:
    """`value` with these leaves in place of its own."""
    if flattened(value) is value:
        return leaves
    remaining = iter(leaves)
    return broadcast(lambda _: next(remaining), (value,))
