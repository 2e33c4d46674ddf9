"""One case, drawn name by name so that each choice leaves a way to finish."""

import math
from collections.abc import Iterator
from itertools import compress
from typing import Any, Literal

from msgspec import Struct

from judge.inputs.expressions import evaluate
from judge.inputs.generation.chance import Chance
from judge.inputs.generation.columns import Column
from judge.inputs.generation.needs import Needs, Unmet, holds, length_of
from judge.inputs.generation.patterns import (
    TREE_SHAPES,
    Edges,
    Pattern,
    TreeShape,
    one_value,
    relabelled,
    tree_edges,
)
from judge.inputs.generation.strings import strings_of
from judge.inputs.generation.windows import Window, decoded, no_value
from judge.inputs.records import Case, Field, Line

_MOST_WINDOWS = 4096


class Style(Struct, frozen=True):
    """Each name takes one of these patterns: from `sizes` if the case's size depends on it."""

    sizes: tuple[Pattern, ...]
    values: tuple[Pattern, ...]
    trees: tuple[TreeShape, ...] = TREE_SHAPES
    first_size: Literal["any", "root", "least"] = "any"  # of two that a condition plays against each other
    reach: int = 0  # if set, every size is near this, so that a grid is square and a graph is dense


class Drawer:
    def __init__(self, needs: Needs, chance: Chance) -> None:
        self._needs = needs
        self._chance = chance
        self._ends: dict[object, tuple[int, int, bool]] = {}
        self._style = Style(("random",), ("random",))
        self._patterns: dict[str, Pattern] = {}
        self._earlier: list[int] = []
        rivals = ([it for it in needs.sizes if it in need.expr.names] for need in needs.stated)
        self._first_size = next((names[0] for names in rivals if len(names) > 1), None)
        # In `n*m <= 10^6` a small n makes room; in `m <= n*(n-1)/2` it takes room away.
        sides = (side.names for need in needs.stated for side in need.expr.args)
        self._trades = any(
            self._first_size in side and len(set(side) & set(needs.sizes)) > 1 for side in sides
        )
        self.capped = False

    def case(self, style: Style, shares: Case) -> Case:
        """The result holds the `shares` too. Raises Unmet."""
        self._style, self._earlier = style, []
        self._patterns = {name: self._chance.pick(style.values) for name in self._needs.domains}
        scope = dict(shares)
        try:
            for line in self._needs.description.lines:
                if line.repeat:
                    self._repeated(line, length_of(line.repeat, scope), scope)
                    continue
                for field in line.variants[0].fields:
                    if not field.length:
                        scope[field.name] = self._single(field.name, scope)
                    elif field.name not in scope:
                        scope[field.name] = self._list(field.name, scope, length_of(field.length, scope))
            self._needs.check(scope)
        except ArithmeticError:
            raise Unmet("a bound or condition that cannot be worked out", None) from None
        return scope

    def _pattern(self, name: str) -> Pattern:
        return self._chance.pick(self._style.sizes) if name in self._needs.sizes else self._patterns[name]

    def _window(self, name: str, scope: Case) -> tuple[int, int]:
        context = tuple(map(scope.get, self._needs.context[name]))
        if list in map(type, context):
            ends = Window(self._needs, name, scope).ends
        elif (ends := self._ends.get((name, context), (1, 0, False)))[:2] == (1, 0):
            if len(self._ends) > _MOST_WINDOWS:
                self._ends.clear()
            ends = self._ends[name, context] = Window(self._needs, name, scope).ends
        self.capped |= ends[2]
        return ends[:2]

    def _single(self, name: str, scope: Case) -> Any:
        domain, chance = self._needs.domains[name], self._chance
        low, high = self._window(name, scope)
        lean = self._style.first_size if name == self._first_size else "any"
        if lean == "root" or (lean == "least" and self._trades):
            code = low if lean == "least" else max(low, math.isqrt(max(0, high)))
        elif self._style.reach and name in self._needs.sizes:
            top = min(high, low + self._style.reach)
            code = chance.between((low + top) // 2, top)
        else:
            code = one_value(chance, self._pattern(name), low, high, self._earlier[-3:])
        if low < code < high and name in self._needs.gappy:
            window = Window(self._needs, name, scope)
            code = window.nearest(code, high, 1)
        if domain.kind == "string":
            return strings_of(chance, self._patterns[name], domain.chars, [code])[0]
        self._earlier.append(code)
        return decoded(domain, [code])[0]

    def _list(self, name: str, scope: Case, count: int, shared_by: int = 1) -> list[Any]:
        if not count:
            return []
        for need in self._needs.stated:
            ends = [arg.text for arg in need.expr.args[1:] if arg.op == "name" and arg.text not in scope]
            if (
                need.expr.op == "tree"
                and name in ends
                and len(set(ends)) == 2
                and name not in self._needs.tagged
            ):
                self._tree(sorted(ends, key=name.__ne__), scope, count)
                return list(scope[name])
        column = Column(self._needs, self._chance, name, scope, count)
        return column.draw(self._pattern(name), self._patterns[name], *self._window(name, scope), shared_by)

    def _tree(self, names: list[str], scope: Case, count: int) -> None:
        """Fills both columns, in the most scrambled form that their ranges and conditions allow."""
        needs, chance = self._needs, self._chance
        spans = [needs.spans(scope).codes(needs.domains[name]) or (1, 1) for name in names]
        first = 0 if min(spans)[0] <= 0 else 1
        plain = tree_edges(chance, chance.pick(self._style.trees), count, first)
        for edges in _forms(chance, plain, first):
            scope.update(zip(names, map(list, edges), strict=True))
            known = [it for it in needs.stated if it.expr.op != "tree" and set(it.expr.names) <= scope.keys()]
            if all(Column(needs, chance, name, scope, count).fits(scope[name]) for name in names) and all(
                holds(evaluate(need.expr, scope)) for need in known
            ):
                return
        raise no_value(names[0], needs.domains[names[0]])

    def _repeated(self, line: Line, count: int, scope: Case) -> None:
        tags = [variant.tag for variant in line.variants]
        if line.tags:
            lopsided = [*tags, *[self._chance.pick(tags)] * 8 * self._chance.one_in(3)]
            scope[line.tags] = self._chance.picks(lopsided, count)
        for field in line.fields:
            if field.name in scope:  # the other end of a tree's edges
                continue
            if not line.tags:
                scope[field.name] = self._column(field, scope, count)
                continue
            having = [variant.tag for variant in line.variants if field in variant.fields]
            present = [tag in having for tag in scope[line.tags]]
            part = {
                name: list(compress(value, present)) if self._is_in(name, line) else value
                for name, value in scope.items()
            }
            drawn = iter(self._column(field, part, sum(present)))
            scope[field.name] = [next(drawn) if is_here else None for is_here in present]

    def _is_in(self, name: str, line: Line) -> bool:
        return self._needs.levels.get(name, ())[:1] == (line.repeat,)

    def _column(self, field: Field, scope: Case, count: int) -> list[Any]:
        if not field.length:
            return self._list(field.name, scope, count)
        levels = self._needs.levels
        lined_up = [name for name in scope if levels.get(name, ())[:1] == levels[field.name][:1]]
        arrays = []
        for row in range(count):
            own = scope | {name: scope[name][row] for name in lined_up}
            arrays.append(self._list(field.name, own, length_of(field.length, own), count))
        return arrays


def _forms(chance: Chance, plain: Edges, first: int) -> Iterator[Edges]:
    yield (mixed := relabelled(chance, plain, first))
    lesser, greater = (list(map(pick, *mixed)) for pick in (min, max))
    yield from ((lesser, greater), (greater, lesser), plain, plain[::-1])
