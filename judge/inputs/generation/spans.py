"""Interval arithmetic: what an expression may still come to while some of its names are undecided."""

import math
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from judge.inputs.expressions import AGGREGATES, OPERATORS, bounds, evaluate
from judge.inputs.levels import Level
from judge.inputs.records import Domain, Expr

# The least and the greatest; None where nothing is known. A condition lies within (0, 1).
Span = tuple[Any, Any] | None
_MAYBE = (0, 1)
_MOST_BITS = 4096


def exact(value: Any) -> Any:
    return Fraction(value) if isinstance(value, Decimal) else value


def measure(name: str, domain: Domain) -> Expr:
    """What a domain's range bounds: the value, or a string's length."""
    leaf = Expr("name", text=name)
    return Expr("len", (leaf,)) if domain.kind == "string" else leaf


class Spans:
    """A list that is decided stands for the span of its values."""

    def __init__(self, domains: Mapping[str, Domain], levels: Mapping[str, Level], scope: Mapping[str, Any]):
        self._domains = domains
        self._levels = levels
        self._scope = scope
        self._decided: dict[Expr, Span] = {}
        self.supposed: dict[Expr, Span] = {}  # for the value that is being chosen

    def of(self, expr: Expr) -> Span:
        if expr.op == "int":
            return (value := int(expr.text)), value
        if expr.op in OPERATORS:
            return _operation(expr.op, [self.of(arg) for arg in expr.args])
        if expr in self.supposed:
            return self.supposed[expr]
        if expr in self._decided:
            return self._decided[expr]
        if all(name in self._scope for name in expr.names):
            span = self._decided[expr] = _around(evaluate(expr, self._scope))
            return span
        return self._undecided(expr)

    def codes(self, domain: Domain) -> tuple[int, int] | None:
        """The widest that `bounds` may turn out."""
        low, high, scale = self.of(domain.low), self.of(domain.high), 10**domain.decimals
        if low is None or high is None:
            decided = all(name in self._scope for name in (*domain.low.names, *domain.high.names))
            is_single = decided and not any(
                isinstance(evaluate(end, self._scope), list) for end in (domain.low, domain.high)
            )
            return bounds(domain, self._scope) if is_single else None
        return math.ceil(low[0] * scale), math.floor(high[1] * scale)

    def _undecided(self, expr: Expr) -> Span:
        leaf = expr.args[0] if expr.op == "len" else expr
        domain = self._domains.get(leaf.text) if leaf.op == "name" else None
        if domain and expr == measure(leaf.text, domain):
            if domain.kind == "choice":
                return _around(list(domain.options))
            low, high = self.of(domain.low), self.of(domain.high)
            return (low[0], max(low[0], high[1])) if low and high else None
        if expr.op not in AGGREGATES:
            return None
        (inner,) = expr.args
        level = self._level(inner)
        each, count = self.of(inner), self._count(level if expr.op == "total" else level[-1:])
        if expr.op == "len":
            return count
        # A supposed value is that of one element, not of all.
        if level and any(it.names[0] in inner.names and self._levels[it.names[0]] for it in self.supposed):
            return None
        if expr.op in ("min", "max"):
            return each if count and count[0] else None
        if expr.op == "xor" or not (each and count):
            return None
        spread = 0
        if (
            inner.op == "name"
            and self._domains[inner.text].distinct
            and not self._domains[inner.text].decimals
        ):
            spread = count[0] * (count[0] - 1) // 2 if len(level) == 1 else 0
        least, most = _operation("*", [count, each]) or (0, 0)
        return least + spread * (each[0] >= 0), most - spread * (each[1] >= 0)

    def _level(self, expr: Expr) -> Level:
        if expr.op == "name":
            return self._levels.get(expr.text, ())
        deepest = max(map(self._level, expr.args), key=len, default=())
        is_text = expr.op == "len" and getattr(self._domains.get(expr.args[0].text), "kind", "") == "string"
        return deepest if expr.op in OPERATORS or is_text else deepest[:-1]

    def _count(self, level: Level) -> Span:
        count: Span = (1, 1)
        for length in level:
            span = self.of(length)
            count = span and _operation("*", [count, (max(0, math.floor(span[0])), math.floor(span[1]))])
        return count


def _around(value: Any) -> Span:
    if not isinstance(value, list):
        is_number = isinstance(value, int | Decimal)
        return (exact(value), exact(value)) if is_number else None
    if value and set(map(type, value)) <= {int, Decimal}:
        return exact(min(value)), exact(max(value))
    inner = [span for item in value if not isinstance(item, str) and (span := _around(item))]
    return (min(span[0] for span in inner), max(span[1] for span in inner)) if inner else None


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
            if c * (a.bit_length() - 1) > _MOST_BITS:
                return 1 << _MOST_BITS, 1 << 2 * _MOST_BITS
            return (a**c if a else 0), (
                max(b**d, b**c) if d * b.bit_length() <= _MOST_BITS else 1 << 2 * _MOST_BITS
            )
        case _:
            return None
    return min(corners), max(corners)
