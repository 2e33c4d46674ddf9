"""A broken rule, in words."""

# ruff: noqa: B905  (an exported validator runs this under Python 3.8)
from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

from judge.inputs.operators import CULPRITS, OPERATORS, STRUCTURES
from judge.inputs.walk import LISTS, Frame, Rule, Term, first_false, without_gaps


def _plain(value: Any) -> str:
    if isinstance(value, (int, Fraction)) and (value.denominator > 1 or abs(value.numerator) > 10**60):
        value = Decimal(value.numerator) / value.denominator
    return "".join(it if it.isprintable() else ascii(it)[1:-1] for it in str(value)[:60])


def shown(value: Any) -> str:
    more = "…" * (isinstance(value, str) and len(value) > 60)
    return f"`{_plain(value)}{more}`"


def explained(rule: Rule, frame: Frame) -> tuple[str, tuple[str, ...], int]:
    """The message, and the level and row that it is about. The frame has one row."""
    term = rule.term
    path = ([0] if rule.kind == "length" else first_false(frame.value(term))) or [0]

    def at(part: Term) -> Any:
        value = frame.value(part)
        for place in path[: max(1, len(part.level) - len(frame.level) + 1)]:
            value = value[place] if type(value) in LISTS else value
        return value

    facts = {re.sub(r"@\d*", "", part.key): at(part) for part in _operands(term)}
    level, row = (term.level[: len(frame.level) + 1], path[1]) if path[1:] else (("",), 0)
    if term.op in STRUCTURES and not path[1:]:
        level = max((arg.level for arg in term.args), key=len)
    if term.op in CULPRITS:
        columns = [at(arg) for arg in term.args]
        present = [place for place, values in enumerate(zip(*columns)) if None not in values]
        culprit = CULPRITS[term.op](*without_gaps(columns))
        row = row if path[1:] else present[culprit]
        facts = {arg.key: column[present[culprit]] for arg, column in zip(term.args, columns)}
        if rule.kind == "distinct":
            return (
                f"`{rule.name}` is {shown(facts[rule.name])} a second time, but must be `distinct`",
                level,
                row,
            )
        if rule.kind in ("sorted", "descending"):
            before = shown(columns[0][present[culprit - 1]])
            return (
                f"`{rule.name}` is {shown(facts[rule.name])} after {before}, but must be `{rule.kind}`",
                level,
                row,
            )
    if rule.kind in ("low", "high"):
        limit, measure = term.args if rule.kind == "low" else term.args[::-1]
        subject = f"`{rule.name}`" if measure.op == "name" else f"the length of `{rule.name}`"
        side = "under the least" if rule.kind == "low" else "over the greatest"
        return (
            f"{subject} is {_plain(at(measure))}, {side} allowed, {_plain(at(limit))} ({shown(rule.text)})",
            level,
            row,
        )
    values = ", ".join(f"{label} = {_plain(value)}" for label, value in facts.items())
    if rule.kind == "length":
        return f"{values} gives a length that no file can have", level, row
    return f"{shown(rule.text)} does not hold{', as ' * bool(values)}{values}", level, row


def _operands(term: Term) -> list[Term]:
    """The parts whose values explain it."""
    if term.op in STRUCTURES:
        return [part for arg in term.args if len(arg.level) <= len(term.level) for part in _operands(arg)]
    if term.op in OPERATORS and term.op not in ("length", "occurrences", "alphabet", "letters", "at"):
        return [part for arg in term.args for part in _operands(arg)]
    return [] if term.op in ("constant", "members", "whole") else [term]
