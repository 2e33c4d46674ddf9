"""The mistakes that can be made in types, sizes and constants. Each needs a build of its own."""

import re
from collections.abc import Collection, Iterator

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from judge.commands.audit.c.directives import Macro, names_in
from judge.commands.audit.c.edits import smaller_infinity
from judge.commands.audit.c.outline import Outline
from judge.commands.audit.c.syntax import ancestors, declared_name, descendants, field

Splice = tuple[int, int, str]  # the text to stand from one offset to another

_TYPE_NAMES = ("sized_type_specifier", "primitive_type", "type_identifier", "qualified_identifier")
_CONVERSION = re.compile(r"%%|%(\*?)[-+ #\d.]*(ll|l|L|I64|hh?|z)?(\[\^?.[^]]*\]|\w)")
_LOOPS = ("while_statement", "for_statement", "if_statement")  # a macro's loop is read as an `if`
_LEAST_SIZE = 16
_SCOPES = {"translation_unit", "compound_statement", "field_declaration_list", "function_definition"}
_SCOPES |= {"lambda_expression", "for_statement", "declaration"}  # a prototype has parameters too
_LENGTHS = {"long long": "ll", "double": "l"}
_PRINTED = {"lld": "(long long)(", "I64d": "(long long)(", "ld": "(long)(", "Lf": "(long double)("}
_OF_ANY_TWO_TYPES = {
    "min": "([](auto _l, auto _r) { return _r < _l ? _r : _l; })",
    "max": "([](auto _l, auto _r) { return _l < _r ? _r : _l; })",
}


class Change(Struct, frozen=True):
    shown: tuple[int, int]  # the text to show it in
    splice: Splice
    statement: int | None
    rank: int  # the lowest are tried first
    knock_on: tuple[Splice, ...] = ()  # what its author would have written to go with it
    number: float | None = None


class Declarations:
    def __init__(self, outline: Outline, executed: Collection[int]) -> None:
        self._outline, self._code = outline, outline.code
        self._executed = executed
        self._nodes = list(descendants(self._code.root))
        self._calls = [(name, it) for it in self._nodes if (name := self._code.called(it))]
        self._typed = [it for it in self._nodes if all(map(it.child_by_field_name, ("type", "declarator")))]
        self.used = self._used_names()
        sizes = (
            it.child_by_field_name("size") if it.type == "array_declarator" else it
            for it in self._nodes
            if it.type in ("array_declarator", "template_argument_list")
        )
        self._size_names = {name for size in sizes if size for name in names_in(self._code[size])}
        self._size_names |= set(re.findall(r">\s*\w+\s*\(\s*(\w+)", self._code.plain))  # vector<int> a(N)

    def is_live(self, node: Node, statement: int | None) -> bool:
        """Whether the tests execute it or, outside a function, code that uses what it declares."""
        if statement is not None:
            return statement in self._executed
        for outer in (node, *ancestors(node)):
            name = outer.child_by_field_name("name") if outer.type.endswith("_specifier") else None
            if outer.type in ("init_declarator", "array_declarator"):
                name = declared_name(outer)
            elif outer.type.endswith("declaration") and not self._declared(outer) & self.used:
                return False
            if name and self._code[name] not in self.used:
                return False
        return True

    def changes(self) -> Iterator[Change]:
        code = self._code
        for macro in code.macros.by_name.values():
            if macro.start >= 0 and not macro.takes_arguments and macro.name in self.used:
                yield from self._of_macro(macro)
        for name, type_node in code.aliases.items():
            if name in self.used and type_node.parent:
                yield from self._narrowed(type_node.parent, type_node, None, self._declared_as(name), 0)
        for node, statement in self._outline.declarations:
            if self.is_live(node, statement):
                yield from self._of_declaration(node, statement)
        for function, first in self._outline.functions:
            if first in self._executed and self._outline.name(function) != "main":
                yield from self._of_signature(function, first)

    def _used_names(self) -> set[str]:
        code, outline = self._code, self._outline
        meanings = [({it.name}, it.body) for it in code.macros.by_name.values()]
        meanings += [({name}, code[it]) for name, it in code.aliases.items()]
        for node, statement in outline.declarations:
            declarators = node.children_by_field_name("declarator") if statement is None else []
            body = node.parent if node.type == "field_declaration" else None
            if owner := body and body.parent and body.parent.child_by_field_name("name"):
                meanings.append(({code[owner]}, code[node]))
            elif declarators:
                meanings += [({code[declared_name(it)]}, code[it]) for it in declarators]
                meanings.append(
                    (self._declared(node), code.plain[node.start_byte : declarators[0].start_byte])
                )
        texts = [
            code.plain[it.node.start_byte : it.own_end]
            for it in map(outline.probes.__getitem__, self._executed)
        ]
        texts += [
            code.plain[function.start_byte : field(function, "body").start_byte]
            for function, first in outline.functions
            if first in self._executed
        ]
        used = names_in(" ".join(texts))
        while reached := [text for names, text in meanings if names & used]:
            meanings = [(names, text) for names, text in meanings if not names & used]
            used |= names_in(" ".join(reached))
        return used

    def _declared(self, node: Node) -> set[str]:
        return {self._code[declared_name(it)] for it in node.children_by_field_name("declarator")}

    def _declared_as(self, alias: str) -> list[Node]:
        """Also by way of other names, as `vector<ll>` may have."""
        code, names = self._code, {alias}
        meanings = {name: code[it] for name, it in code.aliases.items()}
        meanings |= {it.name: it.body for it in code.macros.by_name.values() if not it.takes_arguments}
        while more := {name for name, text in meanings.items() if names_in(text) & names} - names:
            names |= more
        return [it for it in self._typed if names & names_in(code[field(it, "type")])]

    def _of_macro(self, macro: Macro) -> Iterator[Change]:
        code, shown = self._code, (macro.start, macro.end)
        if narrow := code.narrower(macro.body):
            knock_on = self._knock_on(self._declared_as(macro.name), narrow)
            splice = (macro.body_start, macro.end, narrow)
            yield Change(shown, (*shown, "") if macro.name == "int" else splice, None, 0, knock_on)
        elif (definition := code.definition(macro.name)) and (value := code.value(definition)) is not None:
            other, rank = self._other_constant(macro.name, value)
            yield Change(shown, (macro.body_start, macro.end, other), None, rank, number=value)

    def _other_constant(self, name: str, value: float) -> tuple[str, int]:
        if name in self._size_names and value >= _LEAST_SIZE:
            return str(int(value) // 2), 0
        is_divisor = re.search(rf"%=?\s*{name}\b", self._code.plain)
        if not is_divisor and (smaller := smaller_infinity(value, name)):
            return smaller, 0
        if isinstance(value, int):
            return str(value - 1 if name in self._size_names else value + 1), 2
        return f"{value * (1e4 if abs(value) < 1e-4 else 2):g}", 2

    def _of_declaration(self, node: Node, statement: int | None) -> Iterator[Change]:
        code, shown = self._code, (node.start_byte, node.end_byte)
        type_node, names = node.child_by_field_name("type"), self._declared(node)
        if type_node is None:
            return
        declarators = [it for it in node.children_by_field_name("declarator") if self.is_live(it, statement)]
        if code.is_constant(node):
            for declarator in declarators:
                given = declarator.child_by_field_name("value")
                if given and (value := code.value(given)) is not None:
                    other, rank = self._other_constant(code[declared_name(declarator)], value)
                    place = (declarator.start_byte, declarator.end_byte)
                    yield Change(place, (given.start_byte, given.end_byte, other), statement, rank, (), value)
        elif statement is not None or node.type == "field_declaration" or not self._is_prototype(node):
            grows = any(re.search(rf"\b{re.escape(it)}\b(\[.*\])?\s*[-+*]=", code.plain) for it in names)
            yield from self._narrowed(node, type_node, statement, [node], 0 if grows else 1)
        for part in (type_node, *declarators):
            yield from self._smaller_arrays(part, statement)
        if statement is not None and self._is_state_of_a_case(node):
            yield Change(shown, (node.start_byte, node.start_byte, "static "), statement, 0)

    def _is_prototype(self, node: Node) -> bool:
        return all(it.type == "function_declarator" for it in node.children_by_field_name("declarator"))

    def _of_signature(self, function: Node, first: int) -> Iterator[Change]:
        """Its prototypes change with it."""
        parts, name = _signature(function), {self._outline.name(function)}
        prototypes = [
            _signature(it)
            for it in self._typed
            if it.type == "declaration" and self._is_prototype(it) and self._declared(it) == name
        ]
        for place, part in enumerate(parts):
            if not part.child_by_field_name("type") or (place and "&" in self._code[part]):
                continue
            twins = [field(it[place], "type") for it in prototypes if len(it) == len(parts)]
            shown = part.byte_range if place else (part.start_byte, field(part, "declarator").end_byte)
            for change in self._narrowed(part, field(part, "type"), first, [part], 2 if place else 1):
                more = tuple(it.splice for twin in twins for it in self._narrowed(twin, twin, first, [], 0))
                yield replace(change, shown=shown, knock_on=change.knock_on + more)

    def _narrowed(
        self, node: Node, type_node: Node, statement: int | None, narrowed: list[Node], rank: int
    ) -> Iterator[Change]:
        """One change, of every wide type in it that is the same as the first."""
        code = self._code
        if type_node.child_by_field_name("body"):
            return
        wide: list[Node] = []
        for part in descendants(type_node):
            is_inside = wide and part.end_byte <= wide[-1].end_byte
            if part.type in _TYPE_NAMES and not is_inside and code.narrower(code[part]):
                wide.append(part)
        if wide and (narrow := code.narrower(code[wide[0]])):
            start, end = wide[0].start_byte, wide[-1].end_byte
            text = re.sub(rf"\b{re.escape(code[wide[0]])}\b", narrow, code.plain[start:end])
            knock_on = self._knock_on(narrowed, narrow)
            yield Change((node.start_byte, node.end_byte), (start, end, text), statement, rank, knock_on)

    def _knock_on(self, narrowed: Collection[Node], narrow: str) -> tuple[Splice, ...]:
        """Keeps `scanf`, `printf`, `min` and `max` right for these declarations: only the range is lost."""
        code, is_real = self._code, narrow in ("float", "double")
        names = {name for it in narrowed for name in self._declared(it)}
        own = {*code.macros.by_name, *(self._outline.name(it) for it, _ in self._outline.functions)}
        splices: list[Splice] = []
        for name, call in self._calls:
            function, arguments = field(call, "function"), field(call, "arguments").named_children
            if name in ("min", "max") and len(arguments) == 2 and names & names_in(code[call]):
                if code[function] in (name, f"std::{name}") and name not in own:
                    splices.append((*function.byte_range, _OF_ANY_TWO_TYPES[name]))
            elif re.fullmatch("[fs]?(scanf|printf)", name):
                for place, conversion, argument in self._conversions(arguments):
                    if "printf" in name:
                        if conversion in _PRINTED and names & names_in(code[argument]):
                            splices.append((argument.start_byte, argument.start_byte, _PRINTED[conversion]))
                            splices.append((argument.end_byte, argument.end_byte, ")"))
                    elif conversion.endswith("f") == is_real and self._read_into(argument) in narrowed:
                        splices.append((*place, _LENGTHS.get(narrow, "")))
        return tuple(splices)

    def _conversions(self, arguments: list[Node]) -> Iterator[tuple[tuple[int, int], str, Node]]:
        """Of each that has a length, as `%lld` has: where that is, it with "d" or "f", and the argument."""
        place = next((at for at, it in enumerate(arguments) if it.type == "string_literal"), None)
        if place is None:
            return
        start, text = arguments[place].start_byte, self._code[arguments[place]]
        conversions = [it for it in _CONVERSION.finditer(text) if it[0] != "%%" and not it[1]]
        for it, argument in zip(conversions, arguments[place + 1 :], strict=False):
            if it[2]:
                yield (start + it.start(2), start + it.end(2)), it[2] + "fd"[it[3] in "diuxXo"], argument

    def _read_into(self, argument: Node) -> Node | None:
        """The declaration of the `a` in `&a[i]`, `a + i` or `&p[i].a`. Other scopes may have an `a` too."""
        code = self._code
        for name in descendants(argument):
            if name.type == "identifier":
                break
            if name.type == "field_expression":
                member = code[field(name, "field")]
                for it in self._typed:
                    if it.type == "field_declaration" and member in self._declared(it):
                        return it
        named = [it for it in reversed(self._typed) if code[name] in self._declared(it)]
        for scope in ancestors(name):
            for it in named:
                is_known = (
                    field(it, "declarator").end_byte <= name.start_byte or it.type == "field_declaration"
                )
                if is_known and scope == next((up for up in ancestors(it) if up.type in _SCOPES), None):
                    is_element = it.type == "for_range_loop" and code[field(it, "type")] == "auto"
                    return self._read_into(field(it, "right")) if is_element else it
        return None

    def _smaller_arrays(self, node: Node, statement: int | None) -> Iterator[Change]:
        code = self._code
        for part in descendants(node, into_lambdas=False):
            size = part.child_by_field_name("size") if part.type == "array_declarator" else None
            if part.type == "template_argument_list" and part.named_children:
                size = part.named_children[-1]
            # A size that is only a name shrinks with the constant of that name.
            is_own = size and (not names_in(code[size]) or re.search(r"\*|<<", code[size]))
            if size and is_own and (value := code.value(size) or 0) >= _LEAST_SIZE:
                shown = node if part.type == "array_declarator" else part.parent or part
                splice = (size.start_byte, size.end_byte, str(int(value) // 2))
                yield Change((shown.start_byte, shown.end_byte), splice, statement, 0, number=value // 2)

    def _is_state_of_a_case(self, node: Node) -> bool:
        """A fresh count or container in the loop over the cases, or in the function that this calls."""
        code = self._code
        block = node.parent
        if (
            not block
            or block.type == "for_statement"
            or not (owner := block.parent)
            or code.is_constant(node)
        ):
            return False
        if owner.type == "function_definition":
            own_name = self._outline.name(owner)
            loops = [ancestors(call) for name, call in self._calls if name == own_name]
            is_per_case = any(self._is_loop_over_cases(it) for around in loops for it in around)
        else:
            is_per_case = self._is_loop_over_cases(owner)
        kind = code[field(node, "type")]
        is_container = re.search(r"<|\bstring$", code[code.aliases[kind]] if kind in code.aliases else kind)
        values = [it.child_by_field_name("value") for it in node.children_by_field_name("declarator")]
        starts_known = [code.value(it) is not None or not names_in(code[it]) for it in values if it]
        is_fresh = all(starts_known) if starts_known else bool(is_container)
        return is_per_case and is_fresh and "static" not in names_in(code[node])

    def _is_loop_over_cases(self, node: Node) -> bool:
        """Any loop directly in `main` may be."""
        if node.type not in _LOOPS or (node.type == "if_statement" and self._code[node].startswith("if")):
            return False
        function = node.parent and node.parent.parent
        return bool(
            function and function.type == "function_definition" and self._outline.name(function) == "main"
        )


def _signature(function: Node) -> list[Node]:
    """It, for the type that it returns, and its parameters."""
    declarator = function.child_by_field_name("declarator")
    parts = descendants(declarator) if declarator else ()
    return [
        function,
        *(it for it in parts if it.type in ("parameter_declaration", "optional_parameter_declaration")),
    ]
