"""A file's values as one flat column a name, so that an expression is worked out for all cases at once."""

from array import array
from collections.abc import Iterator
from itertools import accumulate, chain, pairwise, repeat
from typing import Any, cast

from judge.inputs.expressions import AGGREGATES, OPERATORS, evaluate, is_tree
from judge.inputs.levels import Level, Meanings
from judge.inputs.records import Case, Description, Expr
from judge.inputs.splitting import Split


class Table:
    def __init__(self, description: Description, split: Split) -> None:
        self._description = description
        self._split = split
        self.meanings = Meanings(description.lines, description.domains)
        self.columns: dict[str, Any] = split.columns  # lists, or arrays where they are long
        self.case_count = split.cases
        # Only kinds of line, and the least or greatest of nothing, leave a value absent.
        self._has_gaps = any(line.tags for line in description.lines)

    def groups(self, column: list[Any], level: Level) -> Iterator[list[Any]]:
        """The column cut into its innermost lists."""
        ends = accumulate(self._split.counts[level], initial=0)
        return (column[start:stop] for start, stop in pairwise(ends))

    def spread(self, column: list[Any], source: Level, target: Level) -> list[Any]:
        for depth in range(len(source), len(target)):
            column = list(chain.from_iterable(map(repeat, column, self._split.counts[target[: depth + 1]])))
        return column

    def values(self, expr: Expr, level: Level) -> list[Any]:
        """One for each entry of `level`."""
        if not expr.names:
            return [evaluate(expr, {})] * (sum(self._split.counts[level]) if level else self._split.cases)
        own = self.meanings.level(expr)
        return self.spread(self._own_values(expr, own), own, level)

    def _own_values(self, expr: Expr, level: Level) -> list[Any]:
        if expr.op == "name":
            return cast(list[Any], self.columns[expr.text])
        inner = self.meanings.level(expr.args[-1])
        if expr.op in OPERATORS or (expr.op == "len" and inner == level):
            function = OPERATORS.get(expr.op, len)
            args = [self.values(arg, level) for arg in expr.args]
            if not self._has_gaps:
                return list(map(function, *args))
            if len(args) == 1:
                return [None if a is None else function(a) for a in args[0]]
            return [None if a is None or b is None else function(a, b) for a, b in zip(*args, strict=True)]
        if expr.op == "total":
            return [sum(filter(None, self.values(expr.args[0], inner)))] * self._split.cases
        if expr.op == "tree":
            ends = (self._present(arg, inner) for arg in expr.args[1:])
            return list(map(is_tree, self.values(expr.args[0], level), *ends))
        results = list(map(AGGREGATES[expr.op], self._present(expr.args[0], inner)))
        self._has_gaps = self._has_gaps or None in results
        return results

    def _present(self, expr: Expr, level: Level) -> Iterator[list[Any]]:
        groups = self.groups(self.values(expr, level), level)
        return ([it for it in group if it is not None] for group in groups) if self._has_gaps else groups

    def cases(self) -> list[Case]:
        nested = {}
        for line in self._description.lines:
            if line.tags and line.repeat:
                nested[line.tags] = list(self.groups(self.columns[line.tags], (line.repeat,)))
            for variant in line.variants:
                for field in variant.fields:
                    column, level = self.columns[field.name], self.meanings.levels[field.name]
                    column = column.tolist() if isinstance(column, array) else column
                    for depth in range(len(level), 0, -1):
                        column = list(self.groups(column, level[:depth]))
                        if depth == 2 and line.tags:
                            rows = zip(column, self.columns[line.tags], strict=True)
                            column = [row if tag == variant.tag else None for row, tag in rows]
                    nested[field.name] = column
        return [dict(zip(nested, row, strict=True)) for row in zip(*nested.values(), strict=True)]
