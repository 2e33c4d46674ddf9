"""Where a source's statements are, and the parts of them in which a mutant can be chosen at run time."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from msgspec import Struct
from tree_sitter import Node

from judge.commands.audit.c.directives import names_in
from judge.commands.audit.c.syntax import Code, ancestors, declared_name, descendants, field
from judge.commands.audit.coverage import Statement

# How a choice is made: by `if`; or by `?:` between truths, between side effects, or between values.
Kind = Literal["statement", "condition", "effect", "value", "bound"]

_SIMPLE = ("expression_statement", "return_statement", "break_statement", "continue_statement")
_TYPES = ("type_definition", "alias_declaration", "struct_specifier", "class_specifier", "enum_specifier")
_LISTS = ("argument_list", "initializer_list")
_LONGEST_SITE, _MOST_ELEMENTS = 1500, 32  # characters; values of one table
# Code that has no say in the answer, whose mutants would only crowd the list of survivors.
_INERT = {"assert", "cerr", "clog", "stderr", "sync_with_stdio", "freopen", "setvbuf", "setbuf", "fclose"}
_INERT |= {"reserve", "shrink_to_fit", "srand", "exceptions", "__builtin_unreachable", "free", "delete"}


class Site(Struct, frozen=True):
    node: Node
    kind: Kind
    statement: int | None  # None: it is outside every function
    is_fixed: bool = False  # the compiler needs its value, so an edit needs a build of its own


class Probe(Struct, frozen=True):
    """Where a statement is noted as executed."""

    node: Node
    own_end: int  # of its text, without the statements that it governs
    is_in_block: bool  # else it is the one statement that another governs
    function: Node


class Outline:
    def __init__(self, code: Code) -> None:
        self.code = code
        self.probes: list[Probe] = []
        self.sites: list[Site] = []
        self.declarations: list[tuple[Node, int | None]] = []  # each with its statement
        self.functions: list[tuple[Node, int]] = []  # each with its first statement
        self._noted_by: dict[Node, int] = {}
        self.unread: set[int] = set()  # lines
        self._outside(code.root)

    def statements(self) -> list[Statement]:
        """One for each probe."""
        code = self.code
        entries = {first: function for function, first in self.functions}
        return [
            Statement(
                line=code.line(probe.node.start_byte),
                text=" ".join(code.plain[probe.node.start_byte : probe.own_end].split()),
                function=self.name(probe.function),
                is_entry=number in entries and entries[number].type == "function_definition",
            )
            for number, probe in enumerate(self.probes)
        ]

    def name(self, function: Node) -> str:
        declarator = function.child_by_field_name("declarator")
        return " ".join(self.code[declared_name(declarator)].split()) if declarator else ""

    def _outside(self, node: Node) -> None:
        if node.type == "function_definition":
            self._function(node, node)
        elif node.type in ("declaration", "field_declaration") and not node.has_error:
            self._declaration(node, None, node)
            self._outside(field(node, "type") if node.child_by_field_name("type") else node.children[0])
        elif node.type == "lambda_expression":
            self._function(node, node)
        else:
            if node.is_error:
                self._skip(node)
            for child in node.named_children:
                self._outside(child)

    def _function(self, node: Node, named: Node) -> None:
        if body := node.child_by_field_name("body"):
            first = len(self.probes)
            self._statement(body, False, named)
            if len(self.probes) > first:
                self.functions.append((node, first))

    def _statement(self, node: Node, is_in_block: bool, function: Node) -> None:
        if node.type in ("compound_statement", "case_statement"):
            for child in node.named_children[bool(node.child_by_field_name("value")) :]:
                self._statement(child, True, function)
        elif node.type in ("else_clause", "try_statement", "catch_clause", "attributed_statement"):
            for child in node.named_children:
                self._statement(child, False, function)
        elif node.type == "labeled_statement":
            self._statement(node.named_children[-1], False, function)
        elif node.type in _TYPES:
            self._outside(node)
        elif node.type == "declaration" or node.type.endswith(("_statement", "_loop")):
            self._executed(node, is_in_block, function)
        elif node.has_error:
            self._skip(node)

    def _executed(self, node: Node, is_in_block: bool, function: Node) -> None:
        governed = [
            child
            for name in ("body", "consequence", "alternative")
            if (child := node.child_by_field_name(name))
        ]
        own = [child for child in node.children if child not in governed]
        word = self._first_word(node)
        end = governed[0].start_byte if governed and node.type != "do_statement" else node.end_byte
        is_sound = not any(child.has_error for child in own)
        if not is_sound:
            self.unread.add(self.code.line(node.start_byte))
        elif not self._is_inert(node, end) and not self.code.macros.expansion(word).startswith("else"):
            self._noted_by[node] = len(self.probes)
            self.probes.append(Probe(node, end, is_in_block, function))
            self._parts(node, len(self.probes) - 1, function)
            for child in own:
                self._lambdas(child, function)
        elif governed and (before := node.prev_named_sibling) and before in self._noted_by:
            self._noted_by[node] = self._noted_by[before]  # no probe can stand before an `elif`
            self._parts(node, self._noted_by[node], function)
        for child in governed:
            self._statement(child, False, function)

    def _parts(self, node: Node, statement: int, function: Node) -> None:
        word = self._first_word(node)
        role = self.code.macros.role(word)
        condition = node.child_by_field_name("condition")
        if condition and condition.type == "condition_clause":
            condition = condition.child_by_field_name("value")
        if node.type == "declaration":
            self._declaration(node, statement, function)
        elif node.type in _SIMPLE:
            is_status = word == "return" and self.name(function) == "main"
            if role != "statements" and (not is_status or _is_in_lambda(node)):
                self._add(Site(node, "statement", statement))
        elif role == "head" and condition:
            self._bounds(word, condition, statement)
        elif condition and not condition.type.endswith("declaration"):
            kind: Kind = "value" if node.type == "switch_statement" else "condition"
            self._add(Site(condition, kind, statement, any(it.type == "constexpr" for it in node.children)))
        if node.type == "for_statement":
            for part in map(node.child_by_field_name, ("initializer", "update")):
                if part and part.type == "declaration":
                    # A wide counter matters where it is multiplied, as in `i * i <= n`.
                    name = re.escape(self.code[declared_name(field(part, "declarator"))])
                    if re.search(rf"\b{name}\s*\*|\*=?\s*{name}\b", self.code[node]):
                        self.declarations.append((part, statement))
                    self._values(part, statement)
                elif part:
                    self._add(Site(part, "effect", statement))

    def _bounds(self, macro: str, arguments: Node, statement: int) -> None:
        """Of `rep(i, 0, n)`: all but the variable."""
        expansion = self.code.macros.expansion(macro)
        if not re.search(r"\bfor\b", expansion):
            self._add(Site(arguments, "value", statement))
        elif ";" in expansion:
            each = []
            while arguments.type == "comma_expression":
                each.append(field(arguments, "left"))
                arguments = field(arguments, "right")
            for bound in (*each[1:], arguments):
                self._add(Site(bound, "bound", statement))

    def _declaration(self, node: Node, statement: int | None, function: Node) -> None:
        self.declarations.append((node, statement))
        self._values(node, statement)
        if statement is None:
            for declarator in node.children_by_field_name("declarator"):
                self._lambdas(declarator, function)

    def _values(self, declaration: Node, statement: int | None) -> None:
        code = self.code
        words = {code[child] for child in declaration.children}
        is_static = statement is None or "static" in words
        if declaration.type == "field_declaration" and declaration.parent:
            words |= names_in(code[declaration.parent]) & {"constexpr"}  # a constructor may need its value
        given = [
            *declaration.children_by_field_name("default_value"),
            *(it.child_by_field_name("value") for it in declaration.children_by_field_name("declarator")),
        ]
        for value in filter(None, given):
            is_known = code.value(value) is not None and code.is_constant(declaration)
            is_fixed = is_known or "constexpr" in words or (is_static and not code.is_cpp)
            is_fixed |= is_static and "const" in words and value.type not in _LISTS
            if not (value.type == "initializer_list" and re.fullmatch(r"[{}\s0]*", code[value])):
                for part in islice(_elements(value), _MOST_ELEMENTS):
                    self._add(Site(part, "value", statement, is_fixed))

    def _lambdas(self, node: Node, function: Node) -> None:
        for inner in descendants(node, into_lambdas=False):
            if inner.type == "lambda_expression":
                self._function(inner, function)

    def _add(self, site: Site) -> None:
        """Unless it cannot be copied onto one line, once for each mutant."""
        text = self.code[site.node]
        if len(text) <= _LONGEST_SITE and not re.search(r'\n\s*#|\\\n|\bR"', text):
            self.sites.append(site)

    def _skip(self, node: Node) -> None:
        for part in node.children or [node]:
            if part.type != "function_definition":
                self.unread |= set(range(self.code.line(part.start_byte), self.code.line(part.end_byte) + 1))

    def _first_word(self, node: Node) -> str:
        word = re.match(r"\s*(\w*)", self.code.plain[node.start_byte : node.start_byte + 200])
        return word[1] if word else ""

    def _is_inert(self, node: Node, end: int) -> bool:
        text = self.code.plain[node.start_byte : end]
        if node.type != "expression_statement":
            return False
        word = self._first_word(node)
        expansion = self.code.macros.expansion(word)
        if text == ";" or (expansion and not names_in(expansion) - {"void", "do", "while", "false"}):
            return True
        text += expansion
        if self.code.macros.role(word) == "nothing" or re.search(r"\b(cin|cout)\s*\.\s*tie\b", text):
            return True
        return "cout" not in text and "scanf" not in text and bool(names_in(text) & _INERT)


def _is_in_lambda(node: Node) -> bool:
    return any(outer.type == "lambda_expression" for outer in ancestors(node))


def _elements(value: Node) -> Iterator[Node]:
    if value.type in _LISTS:
        for child in value.named_children:
            yield from _elements(child)
    elif value.type not in ("lambda_expression", "string_literal", "initializer_pair"):
        yield value
