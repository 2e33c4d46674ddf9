"""Bounds, lengths and conditions: text -> Expr. Bad text is a ValueError that gives the fix."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

from judge.inputs import operators
from judge.inputs.operators import MOST_BITS, OPERATORS, UNDEFINED, bits_of
from judge.inputs.records import Expr
from judge.parsing.spelling import quoted, suggestion

NAME = r"[^\W\d]\w*"
KEYWORDS = ("and", "or", "not")
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_MOST_TOKENS = 120
_TOKEN = re.compile(
    rf"""\s*([0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?|{NAME}|"[^"]*"|'[^']*'|[<>=!]=|\*\*|//|&&|\|\||\S)"""
)
_SPELLINGS = {"=": "==", "**": "^", "&&": "and", "||": "or", "≤": "<=", "≥": ">=", "≠": "!="}
_SPELLINGS |= {"×": "*", "·": "*", "⋅": "*", "−": "-"}
_FUNCTIONS = dict.fromkeys(("abs", "total", "sum", "min", "max", "xor", "len", "prime"), "a")
_FUNCTIONS |= dict.fromkeys(("tree", "connected", "acyclic"), "n, u, v")
_FUNCTIONS |= {"reaches": "n, u, v, from, to", "simple": "u, v", "distinct": "x, y", "gcd": "a, b"}
_FUNCTIONS |= {"count": 'row, "S"', "at": "a, i", "alphabet": "s"}
_FUNCTIONS |= {"factorial": "n", "unique": "a", "permutation": "a, b"}
_FUNCTIONS |= dict.fromkeys(("convex", "strictly_convex"), "x, y")
_LEAVES: dict[str, Callable[[str], Any]] = {"int": int, "decimal": Fraction, "text": str}


def evaluate(expr: Expr, scope: Mapping[str, Any]) -> Any:
    """Of single values."""
    return operators.evaluate(
        expr,
        lambda leaf: scope[leaf.text] if leaf.op == "name" else _LEAVES[leaf.op](leaf.text),
        lambda it, args: OPERATORS[it.op](*args),
    )


def constant(expr: Expr) -> Any:
    """Its value, or None if it depends on a name."""
    return None if expr.names else evaluate(expr, {})


def conjuncts(expr: Expr) -> Iterator[Expr]:
    if expr.op == "and":
        for arg in expr.args:
            yield from conjuncts(arg)
    else:
        yield expr


def parse_expression(text: str) -> Expr:
    text = re.sub("[⁰¹²³⁴-⁹]+", lambda raised: f"^{raised[0]}", text)
    tokens = [_SPELLINGS.get(each, each) for each in _TOKEN.findall(unicodedata.normalize("NFKC", text))]
    if len(tokens) > _MOST_TOKENS or tokens.count("(") > 20:
        raise ValueError("it is too long; split it up")
    parser = _Parser(tokens)
    expr = parser.disjunction()
    if parser.ahead:
        fixes = {
            "[": "a name stands for each of its values, so leave out the index, or write `at(a, 1)`",
            ",": "leave it out",
        }
        fix = fixes.get(parser.ahead, "join values with an operator, as in `2*n`")
        raise ValueError(f"{quoted(parser.ahead)} is out of place; {fix}")
    return expr


def _node(op: str, *args: Expr) -> Expr:
    """Folds arithmetic on numbers."""
    expr = Expr(op, args)
    if op not in OPERATORS or op in (*COMPARISONS, *KEYWORDS, "prime", "gcd", "factorial", "at", "alphabet"):
        return expr
    if any(arg.op not in ("int", "decimal") for arg in args):
        return expr
    return _number(evaluate(expr, {}))


def _number(value: Any) -> Expr:
    if value != value or bits_of(value) > MOST_BITS:
        raise ValueError("it divides by zero, takes a root, or is too large; use numbers under 10^1000")
    return Expr("int" if value.denominator == 1 else "decimal", text=str(value))


def tighter(op: str, first: Expr, second: Expr) -> Expr:
    """The `least` or `greatest` of two bounds."""
    return first if first == second else _node(op, first, second)


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self._tokens = tokens[::-1]

    @property
    def ahead(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _take(self, *wanted: str) -> str:
        return self._tokens.pop() if self.ahead in wanted else ""

    def _series(self, operand: Callable[[], Expr], *symbols: str) -> Expr:
        expr = operand()
        while op := self._take(*symbols):
            expr = _node(op, expr, operand())
        return expr

    def disjunction(self) -> Expr:
        return self._series(lambda: self._series(self._comparison, "and"), "or")

    def _comparison(self) -> Expr:
        if self._take("not"):
            return Expr("not", (self._comparison(),))
        left, pairs = self._sum(), []
        is_negated = self._tokens[-2:] == ["in", "not"] and self._take("not")
        if self._take("in"):  # no keyword, as a value may have that name
            found = Expr("in", (left, self._sum()))
            return Expr("not", (found,)) if is_negated else found
        while op := self._take(*COMPARISONS):
            pairs.append(Expr(op, (left, left := self._sum())))
        return reduce(lambda a, b: Expr("and", (a, b)), pairs) if pairs else left

    def _sum(self) -> Expr:
        return self._series(lambda: self._series(self._signed, "*", "/", "//", "%"), "+", "-")

    def _signed(self) -> Expr:
        if sign := self._take("-", "+"):
            return _node("neg", self._signed()) if sign == "-" else self._signed()
        base = self._atom()
        return _node("^", base, self._signed()) if self._take("^") else base

    def _closed(self, expr: Expr) -> Expr:
        if not self._take(")"):
            raise ValueError("a `(` is not closed; add `)`")
        return expr

    def _atom(self) -> Expr:
        if not self._tokens:
            raise ValueError("it ends too soon; add a number or a name")
        token = self._tokens.pop()
        if token == "(":
            return self._closed(self.disjunction())
        if token[0] in "0123456789":
            return _number(UNDEFINED if re.search(r"[eE][-+]?\d{4}|\d{1300}", token) else Fraction(token))
        if token[0] in "'\"" and len(token) > 1:
            return Expr("text", text=token[1:-1])
        if not re.fullmatch(NAME, token) or token in KEYWORDS:
            raise ValueError(f"{quoted(token)} is out of place; a number or a name belongs there")
        return self._closed(self._call(token)) if self._take("(") else Expr("name", text=token)

    def _call(self, function: str) -> Expr:
        if function not in _FUNCTIONS:
            raise ValueError(f"there is no function {quoted(function)}; {suggestion(function, _FUNCTIONS)}")
        args = [self.disjunction()]
        while self._take(","):
            args.append(self.disjunction())
        if function in ("min", "max") and len(args) > 1:
            return reduce(lambda a, b: _node("least" if function == "min" else "greatest", a, b), args)
        if function == "connected" and len(args) == 2 and args[1].op == "text":
            return Expr("region", tuple(args))
        is_free = function == "distinct" or (function, len(args) > 1) in (("count", False), ("at", True))
        if len(args) != _FUNCTIONS[function].count(",") + 1 and not is_free:
            raise ValueError(f"write it as `{function}({_FUNCTIONS[function]})`")
        return _node(function, *args)
