"""The source that draws a case, name by name, so that each choice leaves a way to finish."""

import math
from bisect import bisect_left
from collections import Counter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from judge.inputs.cases import render
from judge.inputs.generation import strings
from judge.inputs.generation.columns import Column
from judge.inputs.generation.joint import Edges, without_repeats
from judge.inputs.generation.matching import matched
from judge.inputs.generation.needs import SIZE, Needs, Unmet, need_of
from judge.inputs.generation.roles import Role, Roles
from judge.inputs.generation.spans import flattened
from judge.inputs.generation.windows import Window, decoded, no_value
from judge.inputs.grammar import frame_of
from judge.inputs.records import Case, Cases
from judge.inputs.replaying import is_sound
from judge.inputs.shapes import numbers
from judge.inputs.shapes.chance import Chance
from judge.inputs.shapes.graphs import DENSITY, random_graph
from judge.inputs.shapes.slot import Shape, Slot, name_of
from judge.inputs.shapes.table import LEANS, SHAPES
from judge.inputs.terms import CASE, GRAPHS, POLYGONS
from judge.inputs.walk import Broken, Frame, Rule, Source, Step

_MOST_WINDOWS = 4096
_TRUSTED = 20_000  # edges; a smaller tree is checked, though it was built as one
_OWN_SHAPES = ("graph", "ranges", "points", "string", "grid", "kinds of query")
_SHY = (numbers.minimum, numbers.maximum, numbers.edges)  # a file of these is about bounds, and nothing else


class Style(Struct, frozen=True):
    """Each name takes one of these shapes: from `sizes` if the case's size depends on it."""

    sizes: tuple[Shape, ...]
    values: tuple[Shape, ...] = ()
    turn: int | None = None  # a large file's place in the table of shapes, which is used if `values` is empty
    reach: int = 0  # if set, every size is near this, so that a grid is square and a graph is dense
    keeps_labels: bool = False  # of a graph's vertices, for conditions that shuffling would break


class Drawer(Source):
    def __init__(self, needs: Needs, chance: Chance) -> None:
        self._needs, self._chance, self._roles = needs, chance, Roles(needs)
        self._ends: dict[Any, tuple[int, int, bool]] = {}
        self._peers = Counter(self._roles.single.values())
        self._peers["string length"] += sum(
            it.kind == "string" and needs.is_single(name) and it.low != it.high
            for name, it in needs.domains.items()
        )
        self.capped = False
        self.shapes: dict[str, None] = {}  # the names of those that the last case took

    def case(self, style: Style, shares: Case) -> tuple[Case, Case]:
        """The case, and how much it takes of the size and of each total. Raises Unmet."""
        self._style, self.shapes, self._is_doubtful = style, {}, False
        self._places: Counter[str] = Counter()
        self._slot = Slot(self._chance, 0, 0, singles=[])
        self._vertices: list[int] = []
        self._planned: dict[str, list[int]] = {}  # codes that were drawn with an earlier name's
        self._shared: dict[str, list[Any]] = {}  # values for all the options that hold a name
        self._built: set[str] = set()  # the keys of `tree` conditions that hold by construction
        frame = frame_of(shares)
        try:
            case = self._needs.grammar.case(self, frame)
            if self._is_doubtful and not is_sound(self._needs.description, case):
                raise Unmet("the conditions on each line together", None)
            return case, checked_usage(self._needs, case, frame)
        except Broken as broken:
            need = need_of(broken.rule)
            raise Unmet(need.what, need.line) from None
        except ArithmeticError:
            raise Unmet("a bound or condition that cannot be worked out", None) from None

    def guarantees(self, rule: Rule) -> bool:
        return rule.term.key in self._built and not self._is_doubtful

    def column(self, step: Step, frame: Frame) -> list[Any]:
        name, needs = step.text, self._needs
        if step.kind == "choice":
            shape = self._shape("kinds of query") or numbers.random
            return [step.body[it].text for it in shape(self._for("kinds", 0, len(step.body) - 1, frame.size))]
        domain = needs.domains[name]
        if len(needs.options[name]) > 1 and (domain.distinct or domain.sorted or needs.goals[name]):
            return self._from_shared(step, frame)
        return self._values(step, frame)

    def _from_shared(self, step: Step, frame: Frame) -> list[Any]:
        """Order and sums hold along the whole column, whichever options its values stand in."""
        outer, name = frame.parent, step.text
        if outer is None or outer.level != frame.level:
            return self._values(step, frame)
        if name not in self._shared:
            tags = [
                it for key, it in outer.values.items() if key[0] == "#" and key in self._needs.grammar.keys
            ][-1]
            having = {option.text for option in self._needs.options[name]}
            rows = [tag in having for tag in tags]
            drawn = iter(self._values(Step("value", name), Frame(frame.level, rows, outer)))
            self._shared[name] = [next(drawn) if row else None for row in rows]
        return list(frame.inherited(self._shared[name], False)) if outer.size > 1 else self._shared[name][:]

    def _shape(self, role: str) -> Shape | None:
        style, chance, table = self._style, self._chance, SHAPES.get(role)
        if table and not style.values and style.turn is not None:
            if (shape := table[style.turn % len(table)]) and role != "string length":
                self.shapes[name_of(shape)] = None
            return shape
        if table and role in _OWN_SHAPES and style.values[0] not in _SHY and chance.one_in(2):
            return chance.pick(table)
        return None

    def _plain(self, role: str) -> Shape:
        style = self._style
        if role in ("size", "list lengths", "string length"):
            table = SHAPES.get(role) if style.turn is not None and not style.values else None
            return (table and table[(style.turn or 0) % len(table)]) or self._chance.pick(style.sizes)
        if role == "vertices" and not self._vertices:
            role = "array"
        return self._shape(role) or (
            self._chance.pick(style.values) if style.values else self._plain("array")
        )

    def _for(self, role: str, low: int, high: int, count: int, is_distinct: bool = False) -> Slot:
        place = self._places[role]
        self._places[role] += 1
        slot, pool = self._slot, self._vertices if role in ("vertices", "vertex pairs") else self._slot.pool
        peers = self._peers[role] or 1
        return Slot(
            self._chance, low, high, count, place, peers, is_distinct, slot.singles, pool, text=slot.text
        )

    def _values(self, step: Step, frame: Frame) -> list[Any]:
        name, needs = step.text, self._needs
        domain, role = needs.domains[name], self._roles.single[name]
        column = Column(needs, self._chance, name, frame)
        if step in self._roles.joint and domain.kind != "string":
            self._plan(self._roles.joint[step], column, frame)
        if (planned := self._planned.pop(name, None)) and len(planned) == frame.size:
            codes = column.fitted(list(planned), is_planned=True)
        elif domain.kind == "string":
            own = "string length" if frame.level == CASE else "list lengths"
            codes = self._codes(name, own if domain.low != domain.high else "size", column, frame)
        else:
            codes = self._codes(name, role, column, frame)
        if domain.kind == "string":
            values = self._strings(name, role, column, codes)
        else:
            values = decoded(domain, codes)
            if needs.closing[name]:
                others = decoded(
                    domain, [it for it in range(column.low, column.low + 9) if it <= column.high]
                )
                values = column.pinned(column.counted(values, others, not self._style.values), others)
                values = matched(column, values)
            values = column.repaired(values)
            if frame.level != CASE and role in ("array", "mapping") and planned is None:
                self._slot.pool = codes
            elif role in ("number", "parameter") or (role == "size" and self._style.values):
                self._slot.singles = [*self._slot.singles, codes[0]]
        self._is_doubtful |= column.has_changed_others
        if planned and values != planned:
            self._built.clear()
        return values

    def _codes(self, name: str, role: str, column: Column, frame: Frame) -> list[int]:
        low, high = self._window(name, frame, column.low, column.high)
        style, shape, is_size = self._style, self._plain(role), name in self._needs.sizes
        if is_size and style.reach:
            top = min(high, low + style.reach)
            low, high, shape = (low + top) // 2 if frame.level == CASE else low, top, numbers.random
        elif is_size and style.turn is not None and shape is numbers.one_long:
            high = min(column.high, low + (high - low) * frame.size)
        elif is_size and style.turn is not None:
            low, high = self._leaning(name, frame, low, high)
        if frame.level == CASE:
            (code,) = shape(self._for(role, low, high, 1))
            if low < code < high and self._needs.bearing[name] not in ([], [self._needs.size_need]):
                code = Window(self._needs, name, frame).nearest(code, high, 1)
            return column.fitted([code])
        slot = self._for(role, low, high, frame.size, column.is_distinct and role == self._roles.single[name])
        if role == "grid":
            slot.width = max(frame.sizes)
        parts = (
            column.lists()
            if slot.is_distinct or (role != "grid" and frame.size > 20 * len(frame.sizes))
            else []
        )
        if len(parts) < 2:
            return column.fitted(shape(slot))
        sizes = (part.stop - part.start for part in parts)
        return column.fitted([code for size in sizes if size for code in shape(replace(slot, count=size))])

    def _window(self, name: str, frame: Frame, low: int, high: int) -> tuple[int, int]:
        if not self._needs.bearing[name]:
            return low, high
        root = frame
        while root.parent:
            root = root.parent
        context = self._needs.context[name]
        key: Any = (
            name,
            low,
            high,
            *(root.values[it][0] if it in root.values else frame.has(it) and [] for it in context),
        )
        if list in map(type, key):
            ends: Any = Window(self._needs, name, frame).ends(low, high)
        elif not (ends := self._ends.get(key)):
            if len(self._ends) > _MOST_WINDOWS:
                self._ends.clear()
            ends = self._ends[key] = Window(self._needs, name, frame).ends(low, high)
        self.capped |= ends[2]
        return ends[0], ends[1]

    def _leaning(self, name: str, frame: Frame, low: int, high: int) -> tuple[int, int]:
        """In a large file: leaves room for the sizes that follow, and suits the graph's shape."""
        needs, turn, spans = self._needs, self._style.turn or 0, self._needs.spans(frame)
        lean = LEANS[turn % len(LEANS)]
        later = needs.sizes[needs.sizes.index(name) + 1 :]
        rivals = {it: span for it in later if (span := spans.of_name(it))}
        budgets = [it.term for it in (*needs.stated, needs.size_need) if it.term.op in ("<", "<=")]
        budgets = [it for it in budgets if not it.args[1].names]
        spans.is_uniform = True

        def is_too_much(value: int) -> bool:
            spans.supposed = {name: (value, value)}
            for rival, (least, most) in rivals.items():
                spans.supposed[rival] = (most if lean == "last" else max(least, min(most, value)),) * 2
            return any(not (spans.of(it) or (1, 1))[1] for it in budgets)

        is_plain = needs.domains[name].kind in ("integer", "string") and high < 1 << 60
        if rivals and lean != "first" and is_plain and is_too_much(high):
            fair = max(low, low + bisect_left(range(low, high), True, key=is_too_much) - 1)
            self.capped |= not (spans.of(needs.size_need.term) or (1, 1))[1]
            high = math.isqrt(max(0, fair * high)) if lean == "uneven" and fair > 0 else fair
        shape = SHAPES["graph"][turn % len(SHAPES["graph"])]
        for size, role in self._roles.graphs.items() if is_plain and frame.level == CASE else ():
            spans.supposed, count = {}, needs.terms.lengths[needs.terms.named[role.names[0]].level]
            if size in count.names or size not in needs.domains or needs.domains[size].kind != "integer":
                continue
            if name == size and DENSITY.get(shape) == 0:
                high = min(high, max(low, math.isqrt(2 * int((spans.of(count) or (0, 0))[1])) + 2))
            if (
                name == size
                and DENSITY.get(shape) == 2
                and any(it.op == "connected" for it in role.conditions)
            ):
                high = min(high, max(low, int((spans.of(count) or (0, 0))[1]) // 2 + 1))
            if name == count.key and DENSITY.get(shape) == 1 and frame.has(size):
                high = min(high, max(low, frame.values[size][0] - 1))
        return low, high

    def _strings(self, name: str, role: str, column: Column, lengths: list[int]) -> list[Any]:
        domain = self._needs.domains[name]
        slot = self._for(role, column.low, column.high, 1)
        slot.letters = strings.letters_of(domain, column.alphabet(), column.rare_items(), role == "grid")

        def drawn(shape: Shape, lengths: list[int]) -> list[str]:
            return strings.strings_of(
                shape, slot, strings.lengths_for(domain, lengths, column.low, column.high)
            )

        values = column.counted(drawn(self._plain(role), lengths), list(slot.letters), not self._style.values)
        values = column.pinned(values, list(slot.letters))
        values = strings.conforming(domain, values)
        for part in column.lists() if column.is_distinct or domain.sorted else ():
            if column.is_distinct:
                values[part] = strings.made_distinct(domain, slot, values[part])
            values[part] = domain.in_order(values[part])
        values = matched(column, values)
        values = column.repaired(
            values, lambda codes: strings.conforming(domain, drawn(numbers.random, codes))
        )
        if domain.pattern and not strings.all_match(domain, values):
            raise no_value(name, domain)
        self._slot.text = self._slot.text or values[0]
        return values

    def _plan(self, role: Role, column: Column, frame: Frame) -> None:
        """Draws the columns of a role at once, a list at a time."""
        needs, kind = self._needs, role.kind
        shape = self._shape(kind) if kind != "vertex pairs" or self._vertices else None
        is_unique = any(it.op == "distinct" and set(it.names) == set(role.names) for it in needs.structures)
        if shape is None and not (is_unique or role.conditions or (kind == "graph" and not role.names[1:])):
            return
        ends = [(column.low, column.high), *(self._hull(name, frame) for name in role.names[1:])]
        slot = self._for(kind, min(low for low, _ in ends), max(high for _, high in ends), frame.size)
        columns: list[list[int]] = [[] for _ in (*role.names, role.weight)]
        for part in (it for it in column.lists() if it.stop > it.start):
            slot.count = part.stop - part.start
            if kind == "graph":
                drawn = self._graph(role, shape, slot, frame, part.start)
            elif kind in POLYGONS:
                drawn = self._polygon(role, shape, slot, ends)
            else:
                plain = self._chance.pick(self._style.values) if self._style.values else self._plain("array")
                drawn = list(shape(slot)) if shape else [plain(replace(slot, low=a, high=b)) for a, b in ends]
                drawn = drawn[::-1] if role.orders[:2] == (False, True) else drawn
            if is_unique and not role.conditions and kind != "graph":
                drawn = without_repeats(
                    self._chance, drawn, list(ends), lambda row: _is_allowed(role, row, ends)
                )
            if len(drawn[0]) != slot.count:
                cause = next(it for it in needs.stated if set(role.names) <= set(it.term.names))
                raise Unmet(cause.what, cause.line)
            for whole, own in zip(columns, drawn, strict=False):
                whole += own
        self._planned |= dict(zip((*role.names, role.weight), columns, strict=True))

    def _polygon(
        self, role: Role, shape: Shape | None, slot: Slot, ends: list[tuple[int, int]]
    ) -> list[list[int]]:
        """In the greatest square that both ranges allow."""
        low, width = ends[0][0], min(high - low for low, high in ends)
        if width < 1 or not (shape := shape or self._chance.pick(SHAPES[role.kind])):
            return [[], []]
        firsts, seconds = shape(replace(slot, low=low, high=low + width))
        step = 1 if role.conditions[0].args[0].names == role.names[:1] else -1
        return [firsts[::step], [it - low + ends[1][0] for it in seconds[::step]]]

    def _hull(self, name: str, frame: Frame) -> tuple[int, int]:
        options = self._needs.domains[name].options
        return (0, len(options) - 1) if options else Window(self._needs, name, frame).widest()

    def _graph(self, role: Role, shape: Shape | None, slot: Slot, frame: Frame, row: int) -> list[list[int]]:
        if not role.names[1:]:  # parents
            self._vertices = list(range(slot.low, slot.low + slot.count + 1))
            parents = (shape or random_graph)(replace(slot, low=0, high=slot.count)).parents
            return [[slot.low + parent for parent in parents]]
        slot, routes = replace(slot, low=max(0, slot.low)), []
        stated = [it for it in role.conditions if it.op in GRAPHS and it.op != "simple"]
        size = stated[0].args[0] if stated else self._needs.grammar.bounds[role.names[1]][1]
        if is_sized := all(map(frame.has, size.names)) and len(size.level) < len(frame.level):
            slot.low = min(slot.low, 1) if stated else slot.low
            slot.high = int(frame.column(size)[row]) + (slot.low - 1) * bool(stated)
        if slot.high < slot.low:
            raise no_value(role.names[0], self._needs.domains[role.names[0]])
        for term in (it for it in stated if it.op == "reaches"):
            route = []
            for end, usual in zip(term.args[3:], (slot.low, slot.high), strict=True):
                if all(map(frame.has, end.names)):
                    route.append(frame.column(end)[row])
                else:  # it is read after the edges
                    usual = usual if self._style.turn else self._chance.between(slot.low, slot.high)
                    route.append(self._planned.setdefault(end.key, [usual])[0])
            if not all(slot.low <= it <= slot.high for it in route):
                raise no_value(role.names[0], self._needs.domains[role.names[0]])
            routes.append(tuple(route[:: 1 if term.args[1].key == role.names[0] else -1]))
        slot.heaviest = max(1, self._hull(role.weight, frame)[1]) if role.weight else 1
        edges = Edges(role, slot, routes, self._style.keeps_labels)
        columns = edges.draw(shape)
        self._vertices = edges.labels[: slot.count + 1]
        if len(role.conditions) == 1 and stated and slot.count == slot.high - slot.low > _TRUSTED:
            self._built.update(it.key for it in stated if it.op == "tree" and is_sized)
        return columns


def _is_allowed(role: Role, row: tuple[int, ...], ends: list[tuple[int, int]]) -> bool:
    in_order = role.orders[0 if row[0] < row[1] else 1 if row[0] > row[1] else 2]
    return in_order and all(low <= value <= high for value, (low, high) in zip(row, ends, strict=True))


def checked_usage(needs: Needs, case: Case, frame: Frame) -> Case:
    """How much it takes of the size and of each total. Raises Unmet if no file can hold it."""
    ending, first = needs.description.cases.terminator.split(), next(iter(case.values()))
    if ending and (type(first) is not int or str(first) in ending):
        words = render(replace(needs.description, cases=Cases()), [case]).split(maxsplit=len(ending))
        if words[: len(ending)] == ending[: len(words)]:
            raise Unmet("that no case is the `until` line", None)
    used = usage(needs, case, frame)
    for total in needs.totals:
        if used[total.share] > frame.values[total.share][0]:
            cause = next(it for it in needs.stated if it.term.key.endswith(f"{total.share})"))
            raise Unmet(cause.what, cause.line)
    return used


def usage(needs: Needs, case: Case, frame: Frame) -> Case:
    size = sum(_size(case[name]) for name in needs.domains)
    return {SIZE: size} | {total.share: frame.column(total.term)[0] or 0 for total in needs.totals}


def _size(value: Any) -> int:
    if type(value) is list and value and type(value[0]) is type(value[-1]) is int:
        return len(value)
    leaves = flattened(value)
    return sum((len(it) + 3) // 4 for it in leaves) if leaves and type(leaves[0]) is str else len(leaves)
