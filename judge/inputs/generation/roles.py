"""What each part of a description is (ranges, a graph, a grid), so that it can be given its hard shapes."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import combinations, pairwise

from msgspec import Struct

from judge.inputs.generation.entries import is_only_numbers
from judge.inputs.generation.needs import Needs
from judge.inputs.terms import GRAPHS, POLYGONS, lists_of, parts_of
from judge.inputs.walk import Step, Term


class Role(Struct, frozen=True):
    """A key of the table of shapes. The first of some columns that are drawn together has all their names."""

    kind: str
    names: tuple[str, ...] = ()
    orders: tuple[bool, ...] = (True, True, True)  # may the first be less than the second, greater, equal?
    conditions: tuple[Term, ...] = ()  # on a graph
    weight: str = ""


class Roles:
    def __init__(self, needs: Needs) -> None:
        self._needs, self._bounds = needs, needs.grammar.bounds
        self.joint: dict[Step, Role] = {}
        self.graphs: dict[str, Role] = {}  # by the name of the number of vertices
        self._taken: set[Step] = set()
        self._rows: dict[object, list[tuple[Step, Step]]] = defaultdict(list)
        for key, home, step in _values(needs.grammar.file.body, (), None, needs.grammar.file):
            if key[0]:
                self._rows[key].append((step, home))
        for finder in (
            self._stated,
            self._parents,
            partial(self._tuples, 3),
            self._pairs,
            partial(self._tuples, 2),
        ):
            for row in self._rows.values():
                finder(row)
        self.single = {name: self._role(name) for name in needs.domains}

    def _add(
        self, kind: str, steps: list[Step], row: list[tuple[Step, Step]], conditions: list[Term]
    ) -> None:
        names, domains = tuple(step.text for step in steps), self._needs.domains
        after = [it for it, _ in row[[it for it, _ in row].index(steps[-1]) + 1 :] if it not in self._taken]
        is_weighted = kind == "graph" and after and domains[after[0].text].kind == "integer"
        orders = self._needs.orders(*names) if len(names) == 2 else (True, True, True)
        role = Role(kind, names, orders, tuple(conditions), after[0].text if is_weighted else "")
        self.joint[steps[0]] = role
        self._taken.update(steps)
        if kind == "graph":
            sizes = self._bounds[names[-1]][1].names or self._needs.terms.named[names[0]].level[-1:]
            self.graphs.setdefault(sizes[0], role)

    def _stated(self, row: list[tuple[Step, Step]]) -> None:
        for (first, _), (second, _) in combinations(row, 2):
            own = [
                it
                for it in self._needs.structures
                if {end.key for end in lists_of(it)} == {first.text, second.text}
            ]
            is_free = self._taken.isdisjoint((first, second)) and self._are_integers(first, second)
            if is_free and any(it.op in GRAPHS for it in own):
                self._add("graph", [first, second], row, own)
            elif is_free and (polygons := [it for it in own if it.op in POLYGONS]):
                self._add(polygons[0].op, [first, second], row, polygons)

    def _parents(self, row: list[tuple[Step, Step]]) -> None:
        trees = [it for it in self._needs.structures if it.op == "tree"]
        for step, _ in row:
            low, high = self._bounds[step.text]
            beside = [
                it
                for tree in trees
                if step.text in (end.key for end in lists_of(tree))
                for it in lists_of(tree)
            ]
            follows_index = any(part.op == "index" for it in (high, *beside) for part in parts_of(it))
            is_free = step not in self._taken and step.text not in self._needs.sizes
            if follows_index and low.op == "constant" and is_free and self._are_integers(step):
                self._add("graph", [step], row, [])

    def _pairs(self, row: list[tuple[Step, Step]]) -> None:
        for (first, home), (second, other) in (*combinations(row, 2), *pairwise(row)):
            steps, names = [first, second], (first.text, second.text)
            if (
                not self._taken.isdisjoint(steps)
                or not self._are_integers(*steps)
                or set(names) & set(self._needs.sizes)
            ):
                continue
            (low, high), (second_low, second_high) = map(self._bounds.__getitem__, names)
            less, more, equal = self._needs.orders(*names)
            sizes = [it for it in (*second_high.names, *high.names) if self._needs.is_single(it)]
            if less == more and self._is_in_a_string(names[0]):
                continue
            are_alike = (low.key, high.key) == (second_low.key, second_high.key)
            are_neighbours = ((first, home), (second, other)) in pairwise(row)
            conditions = [it for it in self._needs.structures if set(it.names) == set(names)]
            sound_like_edges = (
                names[0].lower() in "uaxs" and home.count and home.count.key.lower() in ("m", "e")
            )
            if less != more and not (sizes and not equal and sound_like_edges):
                self._add("ranges", steps, row, [])
            elif any(names[0] in it.names for it in self._needs.limits[names[1]][1]) and less == more:
                continue  # such as a start and a length
            elif (
                are_neighbours and home is other and sizes and (are_alike or less != more) and low.key in "01"
            ):
                self._add("vertex pairs" if sizes[0] in self.graphs else "graph", steps, row, conditions)
            elif are_neighbours and (
                (are_alike and home is other) or ("x" in names[0].lower() and "y" in names[1].lower())
            ):
                self._add("points", steps, row, [])

    def _tuples(self, width: int, row: list[tuple[Step, Step]]) -> None:
        for term in (it for it in self._needs.structures if it.op == "distinct" and len(it.args) >= width):
            steps = [step for step, _ in row if step.text in (arg.key for arg in term.args)]
            are_codes = all(self._needs.domains[it.text].kind != "string" for it in steps)
            if len(steps) == len(term.args) and are_codes and self._taken.isdisjoint(steps):
                self._add("tuples", steps, row, [])

    def _are_integers(self, *steps: Step) -> bool:
        return all(self._needs.domains[it.text].kind in ("integer", "decimal") for it in steps)

    def _is_in_a_string(self, name: str) -> bool:
        """Whether a string's length bounds it."""
        domains = self._needs.domains
        strings = [it for it in domains if domains[it].kind == "string" and self._needs.is_single(it)]
        lengths = {*strings, *(self._bounds[it][0].key for it in strings)}
        return not lengths.isdisjoint(self._bounds[name][1].names) and not self.graphs

    def _role(self, name: str) -> str:
        needs, (low, high) = self._needs, self._bounds[name]
        level, is_single = needs.terms.named[name].level, needs.is_single(name)
        is_vertex = bool(high.names) and high.names[0] in self.graphs and low.key in "01"
        if needs.domains[name].kind == "string":
            return "grid" if low.key == high.key and len(low.level) < len(level) > 1 else "string"
        if name in needs.sizes:
            strings = (
                it for it, domain in needs.domains.items() if domain.kind == "string" and needs.is_single(it)
            )
            is_length = any(self._bounds[it][0].key == name for it in strings)
            return "string length" if is_length else "size" if is_single else "list lengths"
        if is_single:
            return (
                "number" if is_only_numbers(needs.description) else "terminal" if is_vertex else "parameter"
            )
        if any(role.weight == name for role in self.joint.values()):
            return "weights"
        if len(level) > 2 and len(needs.terms.lengths[level].level) < len(level) - 1:
            return "grid"
        if self._is_in_a_string(name):
            return "positions"
        return "mapping" if high.key == level[-1] else "vertices" if is_vertex else "array"


def _values(
    steps: list[Step], level: tuple[str, ...], option: Step | None, home: Step
) -> Iterator[tuple[tuple[tuple[str, ...], Step | None], Step, Step]]:
    """Each with what its row is known by, and with its repeat."""
    for step in steps:
        if step.kind == "value":
            yield (level, option), home, step
        elif step.kind == "repeat":
            yield from _values(step.body, step.level, option, step)
        else:
            yield from _values(step.body, level, step if step.kind == "option" else option, home)
