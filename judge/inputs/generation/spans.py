"""Interval arithmetic: what a term may still come to while some of its names are undecided."""

import math
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from judge.inputs.grammar import Grammar
from judge.inputs.operators import FOLDS, MOST_BITS, OPERATORS, evaluate
from judge.inputs.walk import Frame, Term

# The least and the greatest; None where nothing is known. A condition lies within (0, 1).
Span = tuple[Any, Any] | None
Limits = Mapping[str, tuple[list[Term], list[Term]]]  # each name's lower bounds, and its upper ones
_MAYBE = (0, 1)


def exact(value: Any) -> Any:
    return Fraction(value) if isinstance(value, Decimal) else value


def flattened(value: Any) -> list[Any]:
    if not isinstance(value, list):
        return [] if value is None else [value]
    if set(map(type, value)).isdisjoint((list, type(None))):
        return value
    return [leaf for item in value for leaf in flattened(item)]


def shortest_strings(letters: int, length: int, count: int) -> Iterator[tuple[int, int]]:
    """For `count` different strings of at least that length: each length, and how many take it."""
    while count > 0:
        taken = min(count, letters ** min(length, 64)) if letters > 1 or count < 2000 else count
        yield length, taken
        length, count = length + 1, count - taken


class Spans:
    """A list that is decided in `frame` stands for the span of its values."""

    def __init__(self, grammar: Grammar, limits: Limits, frame: Frame | None = None) -> None:
        self._grammar, self._limits, self._frame = grammar, limits, frame
        self._decided: dict[str, Span] = {}
        self.supposed: dict[str, Span] = {}  # by name, for a value that is being chosen
        self.is_uniform = False  # whether that is supposed of all of a list's values, or only of one

    def of(self, term: Term) -> Span:
        span: Span = evaluate(term, self._operand, self._apply)
        return span

    def of_name(self, name: str) -> Span:
        """Of its value, or of a string's length."""
        options: Any = self._grammar.description.domains[name].options
        if options:
            return None if isinstance(options[0], str) else (min(options), max(options))
        lows, highs = ([span for it in ends if (span := self.of(it))] for ends in self._limits[name])
        if not (lows and highs):
            return None
        return (low := max(span[0] for span in lows)), max(low, min(span[1] for span in highs))

    def _apply(self, term: Term, args: list[Span]) -> Span:
        if term.op not in ("length", "occurrences", "letters"):
            return _operation(term.op, args)
        string = term.args[0]
        domain = self._grammar.description.domains.get(string.key)
        if not (domain and domain.kind == "string" and (length := args[0])):
            return None
        if term.op == "letters":
            return min(1, length[0]), min(len(domain.chars), length[1])
        return length if term.op == "length" else (0, length[1])

    def _operand(self, term: Term) -> Span:
        if term.op == "constant":
            return None if term.kind == "text" or term.value != term.value else (term.value, term.value)
        if term.op in ("whole", "members"):
            return None
        if term.key in self.supposed:
            return self.supposed[term.key]
        if term.key not in self._decided and (values := self._values(term)) is not None:
            self._decided[term.key] = self._around(term, values)
        return self._decided[term.key] if term.key in self._decided else self._undecided(term)

    def _values(self, term: Term) -> list[Any] | None:
        frame = self._frame
        if term.op == "mean":
            return self._values(term.args[0])
        while frame and frame.level != term.level[: len(frame.level)]:
            frame = frame.parent
        try:
            return flattened(frame.value(term)) if frame and all(map(frame.has, term.names)) else None
        except KeyError:  # an aggregate of the very list that is being drawn
            return None

    def _around(self, term: Term, values: list[Any]) -> Span:
        if values and isinstance(values[0], str):
            domain = self._grammar.description.domains[term.names[0]]
            values = list(map(len, values)) if domain.kind == "string" else []
        if values and term.op == "mean":
            values = [-(-sum(values) // len(values))]
        return (exact(min(values)), exact(max(values))) if values else None

    def _undecided(self, term: Term) -> Span:
        if term.op == "name":
            return self.of_name(term.key) if term.key in self._limits else None
        if term.op == "mean":
            return self.of(term.args[0])
        if term.op == "index":
            length = self.of(term.args[0])
            return length and (1, max(1, length[1]))
        if term.op not in (*FOLDS, "unique") or not term.level:
            return None
        (inner,) = term.args
        each, length = self.of(inner), self.of(self._grammar.terms.lengths[inner.level])
        count = length and (max(0, math.floor(length[0])), max(0, math.floor(length[1])))
        if count and inner.has_gaps:
            count = 0, count[1]
        if term.op == "len":
            return count
        if term.op == "unique":
            room = each[1] - each[0] + 1 if each and inner.kind == "integer" else math.inf
            return count and (
                min(1, count[0]),
                min(count[1], room if not self.supposed.get(inner.key) else math.inf),
            )
        named = self._grammar.terms.named
        if not self.is_uniform and any(it in inner.names and named[it].level[1:] for it in self.supposed):
            return None
        if term.op in ("min", "max"):
            return each if count and count[0] else None
        if term.op == "xor" or not (each and count):
            return None
        domain = self._grammar.description.domains.get(inner.args[0].key) if inner.op == "length" else None
        if domain and domain.distinct:
            lengths = shortest_strings(len(domain.chars), math.ceil(each[0]), count[0])
            return sum(length * taken for length, taken in lengths), count[1] * each[1]
        domain = self._grammar.description.domains.get(inner.key)
        spread = count[0] * (count[0] - 1) // 2 if domain and domain.distinct and not domain.decimals else 0
        least, most = _operation("*", [count, each]) or (0, 0)
        return least + spread * (each[0] >= 0), most - spread * (each[1] >= 0)


def _operation(op: str, args: list[Span]) -> Span:
    if op in ("and", "or", "not"):
        a, b = args[0] or _MAYBE, args[-1] or _MAYBE
        if op == "not":
            return 1 - a[1], 1 - a[0]
        pick = min if op == "and" else max
        return pick(a[0], b[0]), pick(a[1], b[1])
    first, second = args[0], args[-1]
    if first is None or second is None:
        return None
    (a, b), (c, d) = first, second
    match op:
        case "<" | "<=":
            return OPERATORS[op](b, c), OPERATORS[op](a, d)
        case ">" | ">=":
            return OPERATORS[op](a, d), OPERATORS[op](b, c)
        case "==":
            return a == b == c == d, a <= d and c <= b
        case "!=":
            return b < c or d < a, not a == b == c == d
        case "exact":
            return first
        case "+" | "least" | "greatest":
            return OPERATORS[op](a, c), OPERATORS[op](b, d)
        case "-":
            return a - d, b - c
        case "neg":
            return -b, -a
        case "abs":
            return max(a, -b, 0), max(-a, b)
        case "*":
            corners = [a * c, a * d, b * c, b * d]
        case "/" | "//" if not c <= 0 <= d:
            corners = [x // y if op == "//" or x % y == 0 else Fraction(x, y) for x in first for y in second]
        case "%" if c > 0:
            return (a % c, b % c) if c == d and a // c == b // c else (0, d)
        case "^" if min(a, c) >= 0 and {type(x) for x in (a, b, c, d)} == {int}:
            if c * (a.bit_length() - 1) > MOST_BITS:
                return 1 << MOST_BITS, 1 << 2 * MOST_BITS
            return (a**c if a else 0), (
                max(b**d, b**c) if d * b.bit_length() <= MOST_BITS else 1 << 2 * MOST_BITS
            )
        case _:
            return None
    return min(corners), max(corners)
