"""A C or C++ source as a syntax tree, and what its parts mean as far as syntax tells."""

import operator
import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

from judge.commands.audit.c.directives import Macros, without_directives

_GRAMMAR = Language(tree_sitter_cpp.language())  # it reads C as well
_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "<<": lambda left, right: int(left) << min(int(right), 128),
}
_LIMITS = {
    "INT_MAX|INT32_MAX|.*limits<(int|signed|int32_t)>::max.*": 2**31 - 1,
    "INT_MIN|INT32_MIN|.*limits<(int|signed|int32_t)>::(min|lowest).*": -(2**31),
    r"U?L?LONG_MAX|LONG_LONG_MAX|U?INT64_MAX|L?DBL_MAX|INFINITY|.*limits<\w+>::(max|infinity).*": 2**63 - 1,
    r"L?LONG_MIN|LONG_LONG_MIN|INT64_MIN|.*limits<(?!\w*double|float)\w+>::(min|lowest).*": -(2**63),
}
_NARROWER = {
    "(signed |unsigned )?long( long)?( int)?|(std::)?u?int(_fast)?64_t|__int64": "int",
    "(unsigned )?__u?int128(_t)?": "long long",
    "long double": "double",
    "double": "float",
}
_NAMES_IN_C = re.compile(r"\b(new|delete|class|this|try|catch|throw|template|operator|friend|using)\b")
_MOST_DEPTH = 12  # of one name for another


def parse(code: str) -> Node:
    """One byte for each character, so that a node's offsets are those in the text."""
    return Parser(_GRAMMAR).parse(re.sub(r"[^\0-\x7f]", "_", code).encode()).root_node


def field(node: Node, name: str) -> Node:
    child = node.child_by_field_name(name)
    assert child is not None
    return child


def operator_of(node: Node | None) -> str:
    sign = node.child_by_field_name("operator") if node else None
    return sign.type if sign else ""


def descendants(node: Node, *, into_lambdas: bool = True) -> Iterator[Node]:
    """It and all below it, in the order of the text."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if into_lambdas or node.type != "lambda_expression":
            waiting += reversed(node.named_children)


def ancestors(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        yield (node := parent)


def declared_name(declarator: Node) -> Node:
    """The `a` of `*a[10] = {}`."""
    while declarator.type.endswith("declarator") and declarator.named_children:
        declarator = declarator.child_by_field_name("declarator") or declarator.named_children[0]
    return declarator


class Code:
    def __init__(self, text: str, plain: str, headers: Iterable[str] = (), is_cpp: bool = True) -> None:
        """`plain` is `text` with blanks for its comments, and for the branches of `#if` that are skipped."""
        self.text, self.plain, self.is_cpp = text, plain, is_cpp
        self.macros = Macros(plain, headers)
        shown = self.macros.disguised(without_directives(plain))
        self.root = parse(shown if is_cpp else _NAMES_IN_C.sub(lambda it: it[0].upper(), shown))
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self.aliases: dict[str, Node] = {}  # the type that each names
        self.constants: dict[str, Node] = {}  # the value of each
        for node in descendants(self.root):
            if not node.has_error:
                self._note(node)

    def __getitem__(self, node: Node) -> str:
        return self.plain[node.start_byte : node.end_byte]

    def line(self, offset: int) -> int:
        return bisect(self._line_starts, offset)

    def word_before(self, offset: int) -> str:
        return "".join(re.findall(r"(\w+)\s*$", self.plain[max(0, offset - 80) : offset]))

    def called(self, node: Node) -> str:
        """The bare name of the function or method that it calls, or ""."""
        if node.type != "call_expression":
            return ""
        name = re.search(r"(\w+)\s*(<.*>)?$", self[field(node, "function")], re.DOTALL)
        return name[1] if name else ""

    def is_constant(self, declaration: Node) -> bool:
        return any(self[it] in ("const", "constexpr") for it in declaration.children)

    def narrower(self, type_name: str) -> str | None:
        """The type of half the size, for one that is chosen for its size."""
        type_name = " ".join(type_name.split())
        int_macro = self.macros.by_name.get("int")
        for _ in range(_MOST_DEPTH):
            for pattern, narrow in _NARROWER.items():
                if re.fullmatch(pattern, type_name):
                    narrow = "signed" if narrow == "int" and int_macro else narrow
                    return "unsigned" if re.match("(std::)?u(?!nsigned __)", type_name) else narrow
            if (macro := self.macros.by_name.get(type_name)) and not macro.takes_arguments:
                type_name = " ".join(macro.body.split())
            elif type_name in self.aliases:
                type_name = " ".join(self[self.aliases[type_name]].split())
            else:
                break
        return None

    def value(self, node: Node, *, by_name: bool = True, depth: int = 0) -> float | None:
        """Of a number as people write one: 1e9 + 7, 1LL << 60, LLONG_MAX; `by_name`, of constants too."""
        text = (node.text or b"").decode()
        inner = node.named_children
        if depth > _MOST_DEPTH or node.has_error:
            return None
        if node.type == "number_literal":
            return literal(text)
        if node.type in ("identifier", "call_expression"):
            bare = "".join(text.split())
            for pattern, limit in _LIMITS.items():
                if re.fullmatch(pattern, bare):
                    return limit
            named = self.definition(text) if by_name else None
            return self.value(named, depth=depth + 1) if named else None
        if node.type not in ("parenthesized_expression", "cast_expression") and not operator_of(node):
            return None
        right = self.value(inner[-1], by_name=by_name, depth=depth + 1)
        if right is None or not operator_of(node):
            return right
        left = self.value(inner[0], by_name=by_name, depth=depth + 1) if len(inner) == 2 else 0
        if left is not None and (operation := _ARITHMETIC.get(operator_of(node))):
            with suppress(ArithmeticError, ValueError):
                return operation(left, right)
        return None

    def definition(self, name: str) -> Node | None:
        """What a constant or a macro stands for. A macro's node is from a tree of its own."""
        macro = self.macros.by_name.get(name)
        if macro is None or macro.takes_arguments:
            return self.constants.get(name)
        root = parse(f"int _ = {macro.body};")
        return None if root.has_error else field(field(root.children[0], "declarator"), "value")

    def _note(self, node: Node) -> None:
        if node.type == "type_definition":
            self.aliases[self[field(node, "declarator")]] = field(node, "type")
        elif node.type == "alias_declaration":
            self.aliases[self[field(node, "name")]] = field(node, "type")
        elif node.type == "declaration" and self.is_constant(node):
            for declarator in node.children_by_field_name("declarator"):
                if value := declarator.child_by_field_name("value"):
                    self.constants[self[declared_name(declarator)]] = value


def literal(text: str) -> float | None:
    """An int, unless it has a fraction."""
    text = text.replace("'", "").lower()
    with suppress(ValueError, OverflowError):
        if whole := re.fullmatch(r"([-+]?(?:0x[\da-f]+|0b[01]+|\d+))[ulz]*", text):
            return int(whole[1], 8 if re.fullmatch(r"[-+]?0\d+", whole[1]) else 0)
        number = float(text.rstrip("fl"))
        return int(number) if number == int(number) else number
    return None
