"""After an edit, makes the other values follow, so that the conditions between them hold again."""

from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from judge.inputs.generation.fitting import arranged
from judge.inputs.grammar import frame_of, grammar_of
from judge.inputs.operators import OPERATORS
from judge.inputs.records import Case, Description
from judge.inputs.replaying import refit
from judge.inputs.walk import Term, broadcast

_DEEPEST = 99


def mapped(function: Callable[..., Any], *values: Any) -> Any:
    return broadcast(lambda *args: None if None in args else function(*args), values, _DEEPEST)


def fitted(description: Description, edited: Case, at: int = 1 << 60) -> Case:
    """Refitted to its lengths and bounds too. May still be invalid."""
    case = dict(refit(description, edited, at))
    for term in (rule.term for rule in grammar_of(description).rules if rule.kind == "condition"):
        with suppress(ArithmeticError, TypeError, ValueError):
            case |= _repairs(term, case) if term.level else {}
    return case


def _repairs(term: Term, case: Case) -> Case:
    first, last = term.args[0], term.args[-1]
    are_names = first.op == last.op == "name"
    if term.op in ("<", "<=", ">", ">=") and are_names and first.level == last.level and term.level[1:]:
        low, high = (it.key for it in term.args[:: 1 if "<" in term.op else -1])
        pairs = case[low], case[high]
        return {
            low: broadcast(lambda a, b: a if None in (a, b) else min(a, b), pairs, _DEEPEST),
            high: broadcast(lambda a, b: b if None in (a, b) else max(a, b), pairs, _DEEPEST),
        }
    if term.op == "permutation" and are_names:
        return {last.key: broadcast(arranged, (case[first.key], case[last.key]), len(term.level) - 1)}
    if term.op == "anagram":
        return {last.key: mapped(lambda *both: "".join(arranged(*both)), case[first.key], case[last.key])}
    if term.op == "in" and first.op == "name" and len(first.level) >= len(last.level):
        pools = mapped(cache(lambda it: tuple(sorted(it))), _value(last, case))
        return {first.key: mapped(_nearest, case[first.key], pools)}
    for name, total in ((first, last), (last, first)) if term.op == "==" else ():
        is_of_a_list = total.args and (total.op not in OPERATORS or total.op in ("letters", "occurrences"))
        if (
            name.op == "name"
            and name.kind == total.kind == "integer"
            and is_of_a_list
            and total.op != "index"
        ):
            is_whole = name.level == total.level and not (name.has_gaps or total.has_gaps)
            return {name.key: _value(total, case)} if is_whole else {}
    return {}


def _value(term: Term, case: Case) -> Any:
    return frame_of(case).column(term)[0]


def _nearest(value: Any, pool: tuple[Any, ...]) -> Any:
    return pool[min(bisect_left(pool, value), len(pool) - 1)] if pool else value
