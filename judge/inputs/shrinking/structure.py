"""Candidates with fewer elements, lines, vertices or characters."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, partial
from operator import methodcaller
from typing import Any

from judge.inputs.generation.spans import flattened
from judge.inputs.grammar import grammar_of
from judge.inputs.records import Case, Description
from judge.inputs.shrinking.repairs import fitted, mapped
from judge.inputs.terms import GRAPHS, lists_of, parts_of

_MOST_SPANS = 64  # of one width


def refilled(value: Any, leaves: list[Any]) -> Any:
    """`value` with these leaves in place of its own."""
    if flattened(value) is value:
        return leaves
    remaining = iter(leaves)
    return mapped(lambda _: next(remaining), value)


def size_names(description: Description) -> list[str]:
    """Those that give the length of an array, a repeat or a string."""
    lengths = [length for lengths in description.lengths.values() for length in lengths]
    lengths += [it.high for it in description.domains.values() if it.kind == "string" and it.low == it.high]
    named = {name for length in lengths for name in length.names}
    return [name for name, it in description.domains.items() if name in named and it.kind == "integer"]


def spans(length: int) -> Iterator[tuple[int, int]]:
    """Stretches to remove: first those that leave little, which are also the cheapest to try."""
    yield 0, length
    kept = 1
    while kept < length / 2:
        yield kept, length
        yield 0, length - kept
        kept = kept + 1 if kept < 4 else kept * 2
    width = (length + 1) // 2
    while width:
        step = 1 if length <= 12 else width * -(-length // (width * _MOST_SPANS))
        yield from ((start, min(start + width, length)) for start in range(0, length, step))
        width = width - 1 if width <= 4 else (width + 1) // 2


def shorter(description: Description, case: Case) -> Iterator[Case]:
    sizes = list(dict.fromkeys([*size_names(description), *_vertex_counts(description)]))
    single = sorted((name for name in sizes if isinstance(case[name], int)), key=lambda name: -case[name])
    if len(single) > 1:
        largest = _Counted(description, case, single[0], ())
        for most in (1, 2, 3, 5, 10, 30, 100):
            smaller = largest.without(most, case[single[0]])
            for name in single[1:]:
                smaller = fitted(description, smaller | {name: min(most, smaller[name])})
            yield smaller
    # In turns, so that the cheap candidates of every size come before the costly ones of any.
    streams = [_Counted(description, case, name, ()).cuts() for name in single]
    while streams:
        stream = streams.pop(0)
        if (candidate := next(stream, None)) is not None:
            yield candidate
            streams.append(stream)
    for name in sizes:
        for path in _paths(case[name]) if name not in single else ():
            yield from _Counted(description, case, name, path).cuts()
    for name, domain in description.domains.items():
        if domain.kind == "string" and domain.low != domain.high:
            texts = flattened(case[name])
            for place, text in enumerate(texts):
                for start, stop in spans(len(text)):
                    edited = [*texts[:place], text[:start] + text[stop:], *texts[place + 1 :]]
                    yield fitted(description, case | {name: refilled(case[name], edited)})


def _vertex_counts(description: Description) -> Iterator[str]:
    grammar = grammar_of(description)
    ends = (end for rule in grammar.rules if rule.term.op in GRAPHS for end in lists_of(rule.term))
    counts = (name for end in ends if end.op == "name" for name in grammar.bounds[end.key][1].names)
    return (name for name in counts if description.domains[name].kind == "integer")


def _paths(value: Any) -> Iterator[tuple[int, ...]]:
    if type(value) is list:
        yield from ((place, *path) for place, inner in enumerate(value) for path in _paths(inner))
    elif value is not None:
        yield ()


def _with(value: Any, path: tuple[int, ...], new: Any) -> Any:
    return [*value[: path[0]], _with(value[path[0]], path[1:], new), *value[path[0] + 1 :]] if path else new


class _Counted:
    """The elements, lines or vertices that one size counts. `path` leads to its row."""

    def __init__(self, description: Description, case: Case, size: str, path: tuple[int, ...]) -> None:
        grammar = grammar_of(description)
        self._description, self._case, self._size, self._path = description, case, size, path
        self._lengths, depth = description.lengths, len(path)
        self._row = {key: case[key] for key, it in self._lengths.items() if it[:depth] == self._lengths[size]}
        for place in path:
            self._row = {key: value and value[place] for key, value in self._row.items()}
        self._indexes = [
            name
            for name, (_, high) in grammar.bounds.items()
            if name in self._row and description.domains[name].kind == "integer" and size in high.names
        ]
        graphs = [
            part for rule in grammar.rules for part in parts_of(rule.term) if part.op in (*GRAPHS, "distinct")
        ]
        ends = (tuple(it.key for it in lists_of(graph)) for graph in graphs if graph.op != "distinct")
        own = (it for it in ends if set(it) <= set(self._indexes) and len(self._lengths[it[0]]) == depth + 1)
        self._ends: tuple[str, ...] = next(own, ())
        self._ops = {graph.op for graph in graphs if set(self._ends) <= set(graph.names)}

    def cuts(self) -> Iterator[Case]:
        size = self._row[self._size]
        for start, stop in spans(size):
            yield self.without(start, stop)
            if self._indexes and "tree" not in self._ops:  # they may be plain values after all
                yield self._edited({self._size: size - (stop - start)}, start)

    def _edited(self, row: Case, at: int) -> Case:
        changed = {key: _with(self._case[key], self._path, value) for key, value in row.items()}
        return fitted(self._description, self._case | changed, at)

    def without(self, start: int, stop: int) -> Case:
        """An index goes on pointing at the same thing."""
        size = self._row[self._size]
        if start >= stop:
            return self._case
        row = self._row | {self._size: size - (stop - start)}
        if self._ends and stop - start < size and all(None not in (row[it] or [None]) for it in self._ends):
            row |= self._contracted(start, stop, row)
        for name in self._indexes:
            domain = self._description.domains[name]
            if not (domain.distinct and len(flattened(row[name])) == size):  # `refit` ranks a permutation
                row[name] = mapped(
                    partial(_shifted, start + (domain.low.text != "0"), stop - start), row[name]
                )
        return self._edited(row, start)

    @cached_property
    def _neighbours(self) -> dict[int, list[int]]:
        neighbours = defaultdict(list)
        for u, v in zip(*(self._row[name] for name in self._ends), strict=True):
            neighbours[u].append(v)
            neighbours[v].append(u)
        return neighbours

    def _contracted(self, start: int, stop: int, row: Case) -> Case:
        """The columns once those vertices have merged into their neighbours. Labels are not shifted."""
        first = int(self._description.domains[self._ends[0]].low.text != "0" or 0 not in self._neighbours)
        order = [it for it in self._neighbours if not first + start <= it < first + stop]
        merged_into = {vertex: vertex for vertex in order}
        for vertex in order:
            for other in self._neighbours[vertex]:
                if other not in merged_into:
                    merged_into[other] = merged_into[vertex]
                    order.append(other)
        edges: dict[object, int] = {}
        for edge, (u, v) in enumerate(zip(*(row[name] for name in self._ends), strict=True)):
            if u in merged_into and (u == v) == ((ends := (merged_into[u], merged_into[v]))[0] == ends[1]):
                key = frozenset(ends) if "simple" in self._ops else ends if "distinct" in self._ops else edge
                edges.setdefault(key, edge)
        lengths = self._lengths[self._ends[0]]
        columns = {
            key: [value[edge] for edge in edges.values()]
            for key, value in row.items()
            if value
            and self._lengths[key][: len(lengths)] == lengths
            and self._lengths[key] != self._lengths[self._size]
        }
        vertices = (
            it
            for it in self._indexes
            if it in self._ends or (type(row[it]) is int and it not in lengths[-1].names)
        )
        columns |= {it: mapped(lambda v: merged_into.get(v, v), (row | columns)[it]) for it in vertices}
        return columns | ({lengths[-1].text: len(edges)} if lengths[-1].text in row else {})


def _shifted(first: int, count: int, index: int) -> int:
    return index if index < first else max(first, index - count)


def with_simpler_strings(description: Description, case: Case) -> Iterator[Case]:
    """Characters become earlier ones of `chars`: everywhere, then in ever shorter stretches."""
    strings = {name: it.chars for name, it in description.domains.items() if it.kind == "string"}
    used = {char for name in strings for text in flattened(case[name]) for char in text}
    for char in sorted(used, reverse=True):
        for simpler in dict.fromkeys(early for chars in strings.values() for early in chars[:4]):
            swap = methodcaller("replace", char, simpler)
            yield fitted(description, case | {name: mapped(swap, case[name]) for name in strings})
    for name, chars in strings.items():
        texts = flattened(case[name])
        for place, text in enumerate(texts):
            for start, stop in spans(len(text)):
                for char in chars[:2]:
                    plain = text[:start] + char * (stop - start) + text[stop:]
                    edited = refilled(case[name], [*texts[:place], plain, *texts[place + 1 :]])
                    yield fitted(description, case | {name: edited})
