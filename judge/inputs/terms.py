"""Expr -> Term: how often each part of an expression occurs in a file, and whether it makes sense."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from judge.inputs.expressions import COMPARISONS, KEYWORDS, constant
from judge.inputs.operators import FOLDS, OPERATORS, STRUCTURES
from judge.inputs.records import Description, Domain, Expr, Node
from judge.inputs.walk import Term
from judge.parsing.spelling import quoted, suggestion

Level = tuple[str, ...]
CASE: Level = ("#cases",)
INDEX = "index"
GRAPHS = ("tree", "connected", "acyclic", "reaches", "simple")
_ON_INTEGERS = ("xor", "gcd", "prime", "factorial", *GRAPHS)
POLYGONS = ("convex", "strictly_convex")
_ON_ANY = ("len", "in", "members", "unique")
_ON_STRINGS = {"unique": "letters", "permutation": "anagram"}


def literal(value: Any) -> Term:
    kind = "text" if isinstance(value, str) else "decimal" if isinstance(value, Fraction) else "integer"
    kind = "condition" if isinstance(value, bool) else kind
    return Term("constant", f'"{value}"' if kind == "text" else str(value), kind=kind, value=value)


def parts_of(term: Term) -> Iterator[Term]:
    """Innermost first."""
    for arg in term.args:
        yield from parts_of(arg)
    yield term


def conjuncts_of(term: Term) -> list[Term]:
    return [part for arg in term.args for part in conjuncts_of(arg)] if term.op == "and" else [term]


def lists_of(structure: Term) -> tuple[Term, ...]:
    """Of a graph, the ends of its edges."""
    return tuple(arg for arg in structure.args if len(arg.level) > len(structure.level))


def applied(op: str, *given: Term | int, key: str = "") -> Term:
    """Raises ValueError if it makes no sense."""
    args = tuple(arg if isinstance(arg, Term) else literal(arg) for arg in given)
    level = max((arg.level for arg in args), key=len)
    if any(arg.level != level[: len(arg.level)] for arg in args):
        raise ValueError("it mixes arrays of different lengths; take `sum`, `min` or `max` of one")
    kind = args[0].kind if op in ("at", "whole", "members") else _kind(op, {arg.kind for arg in args})
    if not key:
        keys = [arg.key for arg in args]
        key = f"{op}({', '.join(keys)})" if op[0].isalpha() else f"({f' {op} '.join(keys)})"
    if op not in (*COMPARISONS, *STRUCTURES, *_ON_ANY, "exact"):  # a Decimal would round
        args = tuple(applied("exact", it) if it.op == "name" and it.kind == "decimal" else it for it in args)
    if op in OPERATORS and all(arg.op == "constant" for arg in args):
        return literal(OPERATORS[op](*(arg.value for arg in args)))
    names = tuple(dict.fromkeys(name for arg in args for name in arg.names))
    has_gaps = op in ("min", "max", "at") or any(arg.has_gaps for arg in args)
    return Term(op, key, level if op in OPERATORS else level[:-1], args, names, kind, has_gaps)


def _kind(op: str, kinds: set[str]) -> str:
    if op in KEYWORDS and kinds != {"condition"}:
        raise ValueError(f"`{op}` takes conditions; compare each value, as in `a != 0`")
    if op in ("len", "length", "occurrences", "alphabet", "unique", "letters"):
        return "integer"
    if (
        "text" in kinds
        and op not in ("distinct", "sorted", "descending")
        and (op not in (*COMPARISONS, "in", "permutation", "anagram", "region") or len(kinds) > 1)
    ):
        raise ValueError("it uses text as a number; take `len(s)`, or compare it with text in quotes")
    if op in _ON_INTEGERS and "decimal" in kinds:
        raise ValueError(f"`{op}` takes integers; leave out the decimals")
    if op in (*KEYWORDS, *COMPARISONS, *STRUCTURES, "prime", "in", "anagram", "region"):
        return "condition"
    return "decimal" if "decimal" in kinds or op == "/" else "integer"


class Terms:
    """The names of one description, as they are declared. Raises ValueError."""

    def __init__(self, description: Description) -> None:
        self._description = description
        self.named: dict[str, Term] = {}
        self.lengths: dict[Level, Term] = {}
        self._groups: dict[str, int] = {}  # a name -> the depth of its case, or its group of several lines

    def declare(self, name: str, level: Level, around: tuple[Node, ...]) -> Term:
        domain = self._description.domains[name]
        is_text = domain.kind == "string" or (domain.kind == "choice" and isinstance(domain.options[0], str))
        kind = "text" if is_text else "decimal" if domain.kind == "decimal" else "integer"
        repeats = [node for node in around if node.count]
        self._groups[name] = max((at for at, it in enumerate(repeats, 2) if it.text), default=1)
        has_gaps = any(node.kind == "option" for node in around)
        self.named[name] = Term("name", name, level, (), (name,), kind, has_gaps)
        return self.named[name]

    def measure(self, name: str) -> Term:
        """What the name's range bounds: its value, or a string's length."""
        term = self.named[name]
        return applied("length", term, key=f"len({name})") if self._is_string(term) else term

    def index(self, level: Level) -> Term:
        if level == CASE:
            return Term("index", f"{INDEX}@", level)
        args = self.lengths[level], self.index(level[:-1])
        key, names = f"{INDEX}@{list(self.lengths).index(level)}", (*args[0].names, *args[1].names)
        return Term("index", key, level, args, names, has_gaps=args[0].has_gaps or args[1].has_gaps)

    def number(self, expr: Expr, level: Level, what: str) -> Term:
        """A bound or a length, for something at `level`."""
        term = self.term(expr, level)
        if term.kind not in ("integer", "decimal"):
            raise ValueError("that is not a number; write a number, or take `len` of a string")
        if term.level != level[: len(term.level)]:
            many = quoted(next(it.key for it in parts_of(term) if it.level == term.level))
            raise ValueError(f"{many} is many values, and {what} is one; take its `min`, `max` or `sum`")
        if "total(" in term.key:
            raise ValueError("`total` is known only at the end of the file; say this under `require`")
        return term

    def bounds(self, domain: Domain, level: Level) -> tuple[Term, Term]:
        return self.number(domain.low, level, "a bound"), self.number(domain.high, level, "a bound")

    def condition(self, expr: Expr) -> Term:
        return self.term(expr, self._level_beside_index([expr], None))

    def _level_beside_index(self, exprs: list[Expr], otherwise: Level | None) -> Level | None:
        """`index` counts along the innermost list of the names that stand with it."""
        if INDEX in self._description.domains or not any(INDEX in expr.names for expr in exprs):
            return otherwise
        terms = [self.term(expr, None) for expr in exprs]
        if max(len(it.level) for it in terms) < 2:  # as in `at(a, index) < at(a, index + 1)`
            terms += [part.args[0] for term in terms for part in parts_of(term) if part.op == "whole"]
        return max((it.level for it in terms), key=len)

    def term(self, expr: Expr, level: Level | None) -> Term:
        """`index` counts along `level`."""
        if expr.op == "name":
            return self._name(expr.text, level)
        if not expr.args:
            return literal(constant(expr))
        if expr.op not in OPERATORS:
            level = self._level_beside_index(list(expr.args), level)
        args = [self.term(arg, level) for arg in expr.args]
        first, key = args[0], f"{expr.op}({', '.join(arg.key for arg in args)})"
        if expr.op == "len" and first.kind == "text":
            return applied("length", first, key=key)
        if expr.op == "total":
            first = first if first.level or first.kind == "text" else applied("*", first, self.index(CASE))
            if first.kind == "text":
                raise ValueError("`total` adds up a number over the cases; write it as in `total(len(s))`")
            return self._summed(first, int(self._description.cases.kind == "single"), key)
        if expr.op in ("at", "alphabet"):
            return self._looked_into(expr.op, args, key)
        if expr.op == "count":
            return self._count(args, key)
        if expr.op == "in":
            if len(args[1].level) < 2:
                raise ValueError(
                    '`in` looks in an array or a column; for a string, write `count(s, "a") > 0`'
                )
            return applied("in", first, applied("members", args[1]))
        if expr.op == "region":
            if not self._is_string(first) or len(first.level) < 2:
                raise ValueError(
                    "with characters, `connected` takes a grid; write it as `(row)[h]` in `format`"
                )
            self._check_chars(first.key, args[1].value)
            return applied("region", applied("whole", first), args[1])
        if expr.op in _ON_STRINGS and all(map(self._is_string, args)):
            return applied(_ON_STRINGS[expr.op], *args, key=key)
        if expr.op in STRUCTURES:
            self._check_structure(expr.op, args)
        elif expr.op in (*FOLDS, "unique") and len(first.level) < 2:
            raise ValueError(f"`{expr.op}` takes an array or a column; `total` sums over a file's cases")
        return applied(expr.op, *args)

    def _is_string(self, term: Term) -> bool:
        return term.op == "name" and self._description.domains[term.key].kind == "string"

    def _check_chars(self, name: str, chars: str) -> None:
        if stray := set(chars) - set(self._description.domains[name].chars):
            raise ValueError(f"{quoted(name)} never holds {quoted(min(stray))}; add it to `chars`")

    def _name(self, name: str, level: Level | None) -> Term:
        known = self._description.domains
        if name in self.named:
            return self.named[name]
        if name in known:
            raise ValueError(f"{quoted(name)} is not read before it; say this under `require`")
        if name != INDEX:
            fix = f"the position is `{INDEX}`" if name in ("i", "j") else suggestion(name, known)
            raise ValueError(f"`format` has no {quoted(name)}; {fix}")
        if level is None:
            return Term("index", INDEX, names=(INDEX,))
        if len(level) < 2:
            raise ValueError(f"`{INDEX}` is a position in a repeat or an array; use it with a name in one")
        return self.index(level)

    def _summed(self, term: Term, depth: int, key: str) -> Term:
        if len(term.level) == depth:
            return applied("+", term, 0, key=key) if term.kind == "condition" else term
        while len(term.level) > depth:
            term = applied("sum", term, key=key if len(term.level) == depth + 1 else "")
        return term

    def _count(self, args: list[Term], key: str) -> Term:
        counted = args[0]
        domain = self._description.domains.get(counted.key)
        if len(args) > 1 and domain and domain.kind == "string":
            if args[1].kind != "text" or args[1].value == "":
                raise ValueError('a string holds characters; put one in quotes, as in `count(s, "1")`')
            self._check_chars(counted.key, args[1].value or "")
            counted = applied("occurrences", *args)
        elif len(args) > 1:
            counted = applied("==", *args)
        elif counted.kind != "condition":
            raise ValueError("say what to count, as in `count(a, 0)` or `count(a > 0)`")
        depth = max((self._groups.get(name, 1) for name in counted.names), default=1)
        if counted.op != "occurrences":  # a single value in a group is counted along the group
            depth = min(depth, len(counted.level) - 1)
            if depth < 1:
                raise ValueError("`count` takes a string, an array or a grid; compare a single value")
        return self._summed(counted, min(depth, len(counted.level)), key)

    def _looked_into(self, op: str, args: list[Term], key: str) -> Term:
        """`at` goes through a name's lists, outermost first, and then a string's characters."""
        (term, *positions), domain = args, self._description.domains.get(args[0].key)
        is_string = domain is not None and domain.kind == "string"
        if op == "alphabet" and domain and is_string:
            return applied(op, term, literal(domain.chars), key=key)
        lists = min(len(positions), len(term.level) - self._groups.get(term.key, 1))
        lists += not (lists or is_string) and len(term.level) > 1
        if (
            not domain
            or not 0 < len(positions) <= lists + is_string
            or any(it.kind != "integer" for it in positions)
        ):
            example = "`alphabet(s) <= k`" if op == "alphabet" else "`at(a, 1)` or `at(row, y, x)`"
            raise ValueError(f"`{op}` looks into a name's values; write it as in {example}")
        for _ in range(len(term.level) - self._groups[term.key] or lists):
            term = applied("whole", term)
        if len(positions) < len(args[0].level) - len(term.level):
            raise ValueError("`at` takes a position in each list; write it as in `at(a, y, x)`")
        for position in positions[:-1]:
            term = applied(op, term, position)
        return applied(op, term, positions[-1], key=key)

    def _check_structure(self, op: str, args: list[Term]) -> None:
        lists = args[1:3] if op in GRAPHS and op != "simple" else args
        depth = len(lists[0].level)
        singles = [] if lists is args else [args[0], *args[3:]]
        if depth < 2 or any(it.level != lists[0].level for it in lists):
            example = "`(x y)[n]`" if op not in GRAPHS else "`(u v)[n-1]`" if op == "tree" else "`(u v)[m]`"
            raise ValueError(f"`{op}` takes columns of one length; write them as {example} in `format`")
        if any(len(it.level) >= depth for it in singles):
            raise ValueError(f"in `{op}`, only the ends of the edges are columns; give the others one value")
        if op == "tree" and lists[0].level[-1] == args[0].key:
            raise ValueError("a tree has one edge fewer than vertices; write the edges as `(u v)[n-1]`")
