"""Candidates with fewer elements, lines, vertices or characters."""

from collections.abc import Iterator
from functools import cached_property, partial

from judge.inputs.expressions import broadcast, conjuncts
from judge.inputs.levels import levels_of
from judge.inputs.records import Case, Description
from judge.inputs.shrinking.fitting import flattened, refilled, refit

_MOST_SPANS = 64  # of one width


def size_names(description: Description) -> list[str]:
    """Those that give the length of an array, a repeat or a string."""
    lengths = [length for level in levels_of(description.lines).values() for length in level]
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
    sizes = size_names(description)
    single = sorted((name for name in sizes if isinstance(case[name], int)), key=lambda name: -case[name])
    if len(single) > 1:
        largest = _Counted(description, case, single[0])
        for most in (1, 2, 3, 5, 10, 30, 100):
            smaller = largest.without(most, case[single[0]])
            for name in single[1:]:
                smaller = refit(description, smaller | {name: min(most, smaller[name])})
            yield smaller
    # In turns, so that the cheap candidates of every size come before the costly ones of any.
    streams = [_cuts(description, case, name) for name in single]
    while streams:
        stream = streams.pop(0)
        if (candidate := next(stream, None)) is not None:
            yield candidate
            streams.append(stream)
    for name in sizes:
        if name not in single:
            lengths = flattened(case[name])
            for place, length in enumerate(lengths):
                for start, stop in spans(length):
                    edited = [*lengths[:place], length - (stop - start), *lengths[place + 1 :]]
                    yield refit(description, case | {name: refilled(case[name], edited)}, start)
    for name, domain in description.domains.items():
        if domain.kind == "string" and domain.low != domain.high:
            texts = flattened(case[name])
            for place, text in enumerate(texts):
                for start, stop in spans(len(text)):
                    edited = [*texts[:place], text[:start] + text[stop:] or text[0], *texts[place + 1 :]]
                    yield refit(description, case | {name: refilled(case[name], edited)})


def _cuts(description: Description, case: Case, size: str) -> Iterator[Case]:
    counted = _Counted(description, case, size)
    for start, stop in spans(case[size]):
        yield counted.without(start, stop)
        if counted.indexes and not counted.ends:  # they may be plain values after all
            yield refit(description, case | {size: case[size] - (stop - start)}, start)


class _Counted:
    """The elements, lines or vertices that one size counts."""

    def __init__(self, description: Description, case: Case, size: str) -> None:
        self._description = description
        self._case = case
        self._size = size
        self._levels = levels_of(description.lines)
        domains = description.domains
        self.indexes = [
            name for name, it in domains.items() if it.kind == "integer" and size in it.high.names
        ]
        parts = (part for condition in description.conditions for part in conjuncts(condition.expr))
        trees = (part.names for part in parts if part.op == "tree" and len(part.names) == 3)
        self.ends: tuple[str, ...] = next(
            (it[1:] for it in trees if it[0] == size and len(self._levels[it[1]]) == 1), ()
        )

    def without(self, start: int, stop: int) -> Case:
        """An index goes on pointing at the same thing."""
        case, size = self._case, self._size
        if start >= stop:
            return case
        edited = case | {size: case[size] - (stop - start)}
        if self.ends and case[size] > 1:
            edited |= self._contracted(start, stop)
        for name in self.indexes:
            domain = self._description.domains[name]
            if domain.distinct and len(flattened(case[name])) == case[size]:
                continue  # `refit` ranks a permutation
            first = start + (domain.low.text != "0")
            edited[name] = broadcast(partial(_shifted, first, stop - start), (edited[name],))
        return refit(self._description, edited, start)

    @cached_property
    def _rooted(self) -> tuple[int, dict[int, tuple[int, int]]]:
        """The least vertex, and for each of the others its parent and the edge to it."""
        starts, ends = (self._case[name] for name in self.ends)
        edges_at: list[list[int]] = [[] for _ in range(len(starts) + 2)]
        for edge, (u, v) in enumerate(zip(starts, ends, strict=True)):
            edges_at[u].append(edge)
            edges_at[v].append(edge)
        root = min(min(starts), min(ends))
        above, order = {}, [root]
        for vertex in order:
            for edge in edges_at[vertex]:
                if (child := starts[edge] + ends[edge] - vertex) not in above and child != root:
                    above[child] = vertex, edge
                    order.append(child)
        return root, above

    def _contracted(self, start: int, stop: int) -> Case:
        """The edges' columns once those vertices have merged into their parents. Labels are not shifted."""
        root, above = self._rooted
        kept = [*range(root, root + start), *range(root + stop, root + self._case[self._size])]
        merged_into = {vertex: vertex for vertex in kept}
        edges = []
        for vertex in kept:
            parent, edge = above.get(vertex, (root, None))
            path = []
            while parent not in merged_into and parent != root:
                path.append(parent)
                parent = above[parent][0]
            # If the root is gone, the first vertex with nothing above it takes its place.
            target = merged_into.setdefault(parent, vertex)
            merged_into |= dict.fromkeys(path, target)
            if edge is not None and target != vertex:
                edges.append(edge)
        edges.sort()
        columns = {
            name: [self._case[name][edge] for edge in edges]
            for name, level in self._levels.items()
            if level[:1] == self._levels[self.ends[0]]
        }
        return columns | {name: [merged_into[vertex] for vertex in columns[name]] for name in self.ends}


def _shifted(first: int, count: int, index: int) -> int:
    return index if index < first else max(first, index - count)


def with_simpler_strings(description: Description, case: Case) -> Iterator[Case]:
    """Characters become earlier ones of `chars`: everywhere, then in ever shorter stretches."""
    strings = {name: it.chars for name, it in description.domains.items() if it.kind == "string"}
    used = {char for name in strings for text in flattened(case[name]) for char in text}
    for char in sorted(used, reverse=True):
        for simpler in dict.fromkeys(early for chars in strings.values() for early in chars[:4]):
            swap = partial(lambda old, new, text: text.replace(old, new), char, simpler)
            yield refit(description, case | {name: broadcast(swap, (case[name],)) for name in strings})
    for name, chars in strings.items():
        texts = flattened(case[name])
        for place, text in enumerate(texts):
            for start, stop in spans(len(text)):
                for char in chars[:2]:
                    plain = text[:start] + char * (stop - start) + text[stop:]
                    edited = refilled(case[name], [*texts[:place], plain, *texts[place + 1 :]])
                    yield refit(description, case | {name: edited})
