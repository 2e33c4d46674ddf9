"""A description's rules, rearranged for building cases: into bounds, goals for lists, and the rest."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from judge.inputs.generation.spans import Spans
from judge.inputs.grammar import grammar_of
from judge.inputs.operators import FOLDS, OPERATORS, STRUCTURES, evaluate
from judge.inputs.records import Description, nodes_of
from judge.inputs.shapes.pairs import most_corners
from judge.inputs.terms import CASE, POLYGONS, applied, lists_of, literal, parts_of
from judge.inputs.walk import Frame, Rule, Step, Term
from judge.parsing.spelling import quoted

SIZE = "#size"  # no name in `format` starts so
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
VARIETIES = ("alphabet", "letters", "unique")  # goals on which values occur, and not on their size
_MOST_BOUNDS = 8


class Need(Struct, frozen=True):
    term: Term
    what: str
    line: int | None
    is_implied: bool = False


class Unmet(Exception):
    def __init__(self, what: str, line: int | None) -> None:
        self.what, self.line = what, line


def need_of(rule: Rule) -> Need:
    what = f"the values of {quoted(rule.name)}" if rule.name else f"the condition {quoted(rule.text)}"
    return Need(rule.term, "that no length is negative" if rule.kind == "length" else what, rule.line or None)


class Total(Struct, frozen=True):
    """`total(...) <= most`. Each case is given a share of it, under the name `share`."""

    term: Term
    most: Any
    share: str


class Goal(Struct, frozen=True):
    """`function(a) op other`, for each list of `a` at `level`. A count has its `item`."""

    function: str
    level: tuple[str, ...]
    op: str
    other: Term
    item: Term | None = None
    modulus: Term | None = None


def loose(op: str, *given: Term | int) -> Term:
    """For `Spans` alone, which does not mind whether lists line up."""
    args = [it if isinstance(it, Term) else literal(it) for it in given]
    return reduce(lambda a, b: Term(op, "", (), (a, b), (*a.names, *b.names)), args)


def _variable(name: str) -> Term:
    return Term("name", name, CASE)


class Needs:
    def __init__(self, description: Description) -> None:
        self.description, self.domains = description, description.domains
        self.grammar = grammar_of(description)
        self.terms = self.grammar.terms
        self.limits = {name: self._declared(name) for name in self.domains}
        self.stated: list[Need] = []  # on one case
        self.totals: list[Total] = []
        self.on_file: list[Need] = []  # only a whole file can be held to these
        self.closing: dict[str, list[Need]] = {name: [] for name in self.domains}  # by the last name in them
        self.goals: dict[str, list[Goal]] = {name: [] for name in self.domains}
        self.options: dict[str, list[Any]] = {name: [] for name in self.domains}  # those that hold the name
        for node, around in nodes_of(description.format):
            if node.kind == "value":
                self.options[node.text] += [it for it in around if it.kind == "option"][-1:]
        for rule in self.grammar.rules:
            if rule.kind == "condition":
                self._state(need_of(rule))
        self.structures = [need.term for need in self.stated if need.term.op in STRUCTURES]
        self._eliminate([*self.stated, *self._implied()])
        self.size = self._size(self.grammar.file.body)
        self.size_need = Need(loose("<=", self.size, _variable(SIZE)), "the cap on a file's size", None)
        needs = [*(need for needs in self.closing.values() for need in needs), self.size_need]
        reach = [(need, self._reach(need.term)) for need in needs if need.term.op not in STRUCTURES]
        self.bearing = {name: [need for need, names in reach if name in names] for name in self.domains}
        self.context = {
            name: sorted(self._reach(term).union(*(names for _, names in reach if name in names)))
            for name, term in self.terms.named.items()
        }
        sizes = set(self.size.names)
        for name in reversed(self.domains):  # in `(l r)[q]` with `l: 1..n`, n is a size too
            if name in sizes or self.terms.named[name].level != CASE:
                sizes.update(it for it in self.grammar.bounds[name][1].names if self.is_single(it))
        self.sizes = [name for name in self.domains if name in sizes]

    def spans(self, frame: Frame | None = None) -> Spans:
        return Spans(self.grammar, self.limits, frame)

    def is_single(self, name: str) -> bool:
        return self.terms.named[name].level == CASE

    def orders(self, first: str, second: str) -> tuple[bool, ...]:
        """Whether the first may be less than the second, greater, and equal."""
        rules = [it.term for it in self.grammar.rules if set(it.term.names) == {first, second}]
        plain = [
            it for it in rules if all(part.op in (*OPERATORS, "name", "constant") for part in parts_of(it))
        ]

        def allows(scope: dict[str, int]) -> bool:
            with suppress(ArithmeticError, TypeError):
                return all(
                    evaluate(
                        it, lambda leaf: scope.get(leaf.key, leaf.value), lambda t, a: OPERATORS[t.op](*a)
                    )
                    for it in plain
                    if it.op in MIRRORED and all(len(arg.names) == 1 for arg in it.args)
                )
            return True

        return tuple(allows({first: a, second: b}) for a, b in ((1, 12), (12, 1), (6, 6)))

    def _declared(self, name: str) -> tuple[list[Term], list[Term]]:
        def split(op: str, term: Term) -> list[Term]:
            return [part for arg in term.args for part in split(op, arg)] if term.op == op else [term]

        low, high = self.grammar.bounds[name]
        floor = [literal(int(name not in self.grammar.may_be_empty))] * (self.domains[name].kind == "string")
        return [*split("greatest", low), *floor], split("least", high)

    def _state(self, need: Need) -> None:
        term = need.term
        if all(part.level or not part.names for part in parts_of(term)):
            self.stated.append(need)
            return
        op, (total, most) = term.op, (term.args[0], term.args[-1])
        if op in MIRRORED and total.op == "constant":
            op, total, most = MIRRORED[op], most, total
        addends = list(_addends(total))
        is_limit = op in ("<", "<=", "==") and most.op == "constant" and all(it.op == "sum" for it in addends)
        if is_limit := is_limit and not any(it.level for it in addends):
            each = reduce(lambda a, b: applied("+", a, b), (it.args[0] for it in addends))
            self.totals.append(Total(each, most.value - (op == "<"), f"#total{len(self.totals)}"))
            self.stated.append(replace(need, term=applied("<=", each, _variable(self.totals[-1].share))))
        if not is_limit or op == "==":
            self.on_file.append(need)

    def _implied(self) -> Iterator[Need]:
        """What an earlier value must leave room for."""
        for length in self.terms.lengths.values():
            yield Need(applied(">=", length, 0), "that no length is negative", None, True)
        for need in (it for it in self.stated if it.term.op == "in"):
            item, listed = need.term.args[0], need.term.args[1].args[0]
            domain = self.domains.get(item.key)
            least = self.terms.lengths[item.level] if domain and domain.distinct else 1
            if least != 1 or (len(item.level) < len(listed.level) and not item.has_gaps):
                room = applied("<=", least, self.terms.lengths[listed.level])
                yield replace(need, term=room, is_implied=True)
        wanted = [need_of(rule) for rule in self.grammar.rules if rule.kind == "distinct"]
        for need in (*wanted, *(it for it in self.stated if it.term.op in STRUCTURES)):
            with suppress(ValueError):  # the bounds differ from row to row
                yield from (replace(need, term=it, is_implied=True) for it in self._room_for(need.term))

    def _room_for(self, term: Term) -> Iterator[Term]:
        lists = lists_of(term)
        count = self.terms.lengths[lists[0].level]
        if term.op in ("tree", "connected") and not lists[0].has_gaps:
            yield applied("==" if term.op == "tree" else ">=", count, applied("-", term.args[0], 1))
        if term.op == "acyclic":
            yield applied("or", applied(">", term.args[0], 1), applied("<", count, 1))
        if term.op == "reaches":
            yield applied("or", applied("==", *term.args[3:]), applied(">", count, 0))
        if term.op not in ("simple", "distinct", *POLYGONS) or any(
            it.op != "name" or it.has_gaps for it in lists
        ):
            return
        rooms = [self._capacity(it.key) for it in lists]
        if term.op in POLYGONS:
            yield applied(">=", count, 3)
            if all(it.op == "constant" for it in rooms):
                yield applied("<=", count, most_corners(int(min(it.value for it in rooms)) - 1))
            return
        room = reduce(lambda a, b: applied("*", a, b), rooms)
        if len(lists) == 2:
            less, more, equal = self.orders(lists[0].key, lists[1].key)
            is_acyclic = any(
                it.op == "acyclic" and set(it.names) >= set(term.names) for it in self.structures
            )
            if term.op == "simple" or is_acyclic:
                less, more, equal = True, False, False
            if not (less and more and equal):
                size = self._capacity(*(it.key for it in lists))
                pairs = applied("//", applied("*", size, applied("-", size, 1)), 2)
                room = applied("+", applied("*", pairs, less + more), applied("*", size, int(equal)))
        if len(room.level) < len(lists[0].level):
            yield applied("<=", count, room)

    def _capacity(self, *names: str) -> Term:
        """How many values they have between them, at most."""
        domain = self.domains[names[0]]
        if domain.kind == "choice":
            return literal(len(domain.options))
        ends = [
            [it for name in names if not set((it := self.grammar.bounds[name][end]).names) & set(names)]
            for end in (0, 1)
        ]
        low, high = (
            reduce(lambda a, b: a if a.key == b.key else applied(op, a, b), its)
            for op, its in zip(("least", "greatest"), ends, strict=True)
        )
        if domain.kind != "string" or (base := len(domain.chars)) == 1:
            return applied("+", applied("*", applied("-", high, low), 10**domain.decimals), 1)
        longer = applied("^", base, applied("+", applied("least", high, 64), 1))
        return applied("//", applied("-", longer, applied("^", base, applied("least", low, 64))), base - 1)

    def _eliminate(self, pending: list[Need]) -> None:
        """From the last name to the first: `l + k <= n` bounds k by `n - l`, so l must leave room for k."""
        order = list(self.domains)
        for name in reversed(order):
            own = [it for it in pending if it.term.names and max(it.term.names, key=order.index) == name]
            for need in own:
                if (need.is_implied and self._is_sure(need.term)) or self._is_bound(name, need.term):
                    continue
                self.closing[name].append(need)
                self.goals[name] += self._goals(name, need.term)
            cause = next((it for it in own if not it.is_implied), None)
            what, line = (
                (cause.what, cause.line)
                if cause
                else (f"the values of {quoted(name)}", self.domains[name].line)
            )
            pending += [Need(it, what, line, True) for it in self._gaps(name)]

    def _is_sure(self, term: Term) -> bool:
        return bool((self.spans().of(term) or (0, 0))[0])

    def _gaps(self, name: str) -> Iterator[Term]:
        """That its bounds leave a value, unless its list is empty."""
        level, (lows, highs) = self.terms.named[name].level, self.limits[name]
        for low, high in ((low, high) for low in lows for high in highs if low.key != high.key):
            term = applied("<=", low, high)
            if any(part.op == "index" for part in parts_of(term)):
                continue
            for depth in range(max(1, len(term.level)), len(level)):
                if not self._is_sure(applied(">=", length := self.terms.lengths[level[: depth + 1]], 1)):
                    term = applied("or", term, applied("<", length, 1))
            yield term

    def _is_bound(self, name: str, term: Term) -> bool:
        measure, domain = self.terms.measure(name), self.domains[name]
        others = (set(self.options[it]) for it in term.names if self.options[it])
        if domain.kind == "choice" or term.level != measure.level or term.op == "!=":
            return False
        if not all(self.options[name] and set(self.options[name]) <= it for it in others):
            return False
        if not (solved := self._isolated(measure, term)) or (
            len(solved[0]) == 1 and solved[1].kind != "integer"
        ):
            return False
        op, bound = solved
        if len(op) == 1:
            unit = literal(Fraction(1, 10**domain.decimals) if domain.decimals else 1)
            bound = applied("+" if op == ">" else "-", bound, unit)
        for ends, other in zip(self.limits[name], "<>", strict=True):
            if op[0] != other and len(ends) < _MOST_BOUNDS and all(it.key != bound.key for it in ends):
                ends.append(bound)
        return max(map(len, self.limits[name])) < _MOST_BOUNDS

    def _isolated(self, target: Term, term: Term) -> tuple[str, Term] | None:
        """The comparison as `target op bound`."""
        if term.op not in MIRRORED:
            return None
        name, op, (left, right) = target.names[0], term.op, term.args
        if name in right.names:
            op, left, right = MIRRORED[op], right, left
        if op in ("<", ">") and left.kind == right.kind == "integer":
            op, right = f"{op}=", applied("-" if op == "<" else "+", right, 1)
        while name not in right.names:
            if left.key == target.key:
                return op, right
            if left.op == "exact":
                left = left.args[0]
                continue
            if left.op not in ("+", "-", "*"):
                break
            is_first = name in left.args[0].names
            mine, other = left.args if is_first else left.args[::-1]
            if left.op == "*" and not self._is_sure(applied(">", other, 0)):
                break
            if left.op == "-" and not is_first:
                op, right = MIRRORED[op], applied("-", other, right)
            else:
                right = applied({"+": "-", "-": "+", "*": "/"}[left.op], right, other)
            left = mine
        return None

    def _goals(self, name: str, term: Term) -> Iterator[Goal]:
        measure = self.terms.measure(name)
        for fold in (it for it in parts_of(term) if it.op in FOLDS and it.op != "len" and name in it.names):
            inner = fold
            while inner.op in (fold.op, "exact"):
                inner = inner.args[0]
            item = inner.args[-1] if inner.op in ("occurrences", "==") and inner.args[0].key == name else None
            if inner.key != measure.key and not (item and fold.op == "sum"):
                continue
            goal = Goal("count" if item else fold.op, fold.level, "==", term.args[-1], item)
            if solved := self._isolated(fold, term):
                yield replace(goal, op=solved[0], other=solved[1])
            elif term.op == "==" and term.args[0].op == "%" and term.args[0].args[0] is fold and not item:
                yield replace(goal, modulus=term.args[0].args[1])
            elif term.op == "==" and item and fold in term.args:
                yield replace(goal, function="equal counts")
        if term.op == "==" and term.args[0].op == "%" and term.args[0].args[0].key == name:
            yield Goal("each", measure.level, "==", term.args[1], modulus=term.args[0].args[1])
        for part in (it for it in parts_of(term) if it.op in VARIETIES and it.args[0].key == name):
            if (solved := self._isolated(part, term)) and (
                part.op != "alphabet" or solved[0] in ("<=", "==")
            ):
                yield Goal(part.op, part.level, *solved)
        if term.op == "prime" and term.args[0].key == name:
            yield Goal("prime", measure.level, "==", term)

    def _size(self, steps: list[Step]) -> Term:
        """Values in all, with each list as long as the mean of its kind."""
        sizes: list[Term | int] = [0]
        for step in steps:
            if step.kind == "value" and self.domains[step.text].kind == "string":
                sizes.append(loose("//", loose("+", self._mean(self.terms.named[step.text]), 3), 4))
            elif step.kind == "choice":
                sizes.append(loose("greatest", *(self._size(option.body) for option in step.body)))
            elif step.body:
                sizes.append(loose("*", self._size(step.body), self._mean(step.count or literal(1))))
            else:
                sizes.append(1)
        fixed = sum(it for it in sizes if isinstance(it, int))
        return loose("+", *([fixed] if fixed else []), *(it for it in sizes if isinstance(it, Term)))

    def _mean(self, term: Term) -> Term:
        if term.op == "index":
            return loose("//", loose("+", self._mean(term.args[0]), 2), 2)
        if len(term.level) < 2:
            return term
        if term.op in OPERATORS and term.op != "length":
            return Term(term.op, "", (), tuple(map(self._mean, term.args)), term.names)
        return Term("mean", f"mean {term.key}", term.level, (term,), term.names)

    def _reach(self, term: Term) -> set[str]:
        """Its names, and those that their bounds and the lengths of its lists depend on."""
        found = {it.key for it in parts_of(term) if it.op == "name"}
        folded = (it.args[0].level for it in parts_of(term) if it.op in (*FOLDS, "unique"))
        found.update(name for level in folded if level[1:] for name in self.terms.lengths[level].names)
        for name in reversed(self.domains):
            for end in (end for ends in self.limits[name] for end in ends) if name in found else ():
                found |= self._reach(end) if name not in end.names else set()
        return found


def _addends(term: Term) -> Iterator[Term]:
    if term.op == "+":
        for arg in term.args:
            yield from _addends(arg)
    else:
        yield term
