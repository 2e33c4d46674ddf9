"""The mistakes that can be made in one statement or expression."""

import re
from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node

from judge.commands.audit.c.outline import Site
from judge.commands.audit.c.syntax import (
    Code,
    ancestors,
    declared_name,
    descendants,
    field,
    literal,
    operator_of,
)

_OPERATORS = {
    "+": "- *",
    "-": "+",
    "*": "+ /",
    "/": "* %",
    "%": "/",
    "<<": ">>",
    ">>": "<<",
    "&": "|",
    "|": "& ^",
    "^": "| +",
    "&&": "||",
    "||": "&&",
    "and": "or",
    "or": "and",
    "<": "<= >",
    "<=": "< >=",
    ">": ">= <",
    ">=": "> <=",
    "==": "!= <= >=",
    "!=": "== < >",
    "+=": "-= =",
    "-=": "+=",
    "*=": "+=",
    "/=": "*=",
    "%=": "/=",
    "<<=": ">>=",
    ">>=": "<<=",
    "&=": "|=",
    "|=": "&= =",
    "^=": "|=",
    "++": "--",
    "--": "++",
}
_PAIRS = {"floor": "ceil", "lower_bound": "upper_bound", "front": "back", "any_of": "all_of"}
_OPPOSITES = _PAIRS | {second: first for first, second in _PAIRS.items()}
_STREAM = re.compile(r"\"|\b(cin|cout|cerr|clog|endl|is|os|in|out|fin|fout|[io]?ss)\s*(<<|>>|$)")
_RESET = re.compile(r"\b(clear|memset|fill|fill_n|assign|reset)\b|[\w\]]\s*=\s*(0|-1|false)\s*;?$|%=")
_LEAST_INFINITY, _LEAST_SIZE = 10**8, 1000
_TIGHT = ("identifier", "call_expression", "subscript_expression", "field_expression")
_NO_EXPRESSIONS = ("template_argument_list", "sizeof_expression", "type_descriptor", "decltype")


class Edit(Struct, frozen=True):
    node: Node
    text: str  # in its place
    is_classic: bool = False  # a mistake that contestants are known for
    dropped: Node | None = None  # the part of it that is lost, where that says it best


def smaller_infinity(value: float, name: str = "") -> str | None:
    """None for what is no infinity. Only its name tells `inf = 1e9 + 7` from a modulus."""
    is_modulus = value % 10 in (1, 3, 7, 9) and 0 < value < 2 * 10**9 and value != 0x3F3F3F3F
    if abs(value) < _LEAST_INFINITY or (is_modulus and not re.search("(?i)inf|^oo$", name)):
        return None
    return "-" * (value < 0) + ("1000000000" if abs(value) > 1 << 32 else "1000000")


def edits_at(code: Code, site: Site) -> Iterator[Edit]:
    node = site.node
    if site.kind == "statement":
        yield from _of_statement(code, node)
    if site.kind == "bound" or _is_start_of_range(code, node):
        yield from _off_by_one(code, node)
    waiting = [node]
    while waiting:
        part = waiting.pop()
        if part.type == "lambda_expression" or part.type in _NO_EXPRESSIONS:
            continue
        value = code.value(part, by_name=False)
        if value is not None and abs(value) >= _LEAST_SIZE:
            yield from _of_large_number(code, part, value)
            continue
        yield from _other_operators(code, part)
        yield from _other_values(code, part)
        yield from _forgotten(code, part)
        yield from _of_call(code, part)
        if _is_choice(part):
            yield from (Edit(part, truth) for truth in "10")
        if part != node and _is_start_of_range(code, part):
            yield from _off_by_one(code, part)
        waiting += reversed(part.named_children)


def _of_statement(code: Code, node: Node) -> Iterator[Edit]:
    block = node.parent
    is_last = block and block.named_children[-1] == node and block.parent
    ends_function = (
        is_last and block and block.parent and block.parent.type.startswith(("function", "lambda"))
    )
    if not (node.type == "return_statement" and ends_function):
        yield Edit(node, ";", bool(_RESET.search(code[node])))
    if node.type == "continue_statement":
        yield Edit(node, "break;")
    elif node.type == "break_statement" and not any(it.type == "case_statement" for it in ancestors(node)):
        yield Edit(node, "continue;")


def _other_operators(code: Code, node: Node) -> Iterator[Edit]:
    sign = operator_of(node)
    if node.type not in ("binary_expression", "assignment_expression", "update_expression"):
        return
    if sign in ("<<", ">>") and _is_stream(code, node):
        return
    parent, place = node.parent, field(node, "operator")
    if parent and parent.type == "for_statement" and sign in ("++", "--", "+=", "-="):
        return  # it would only run away
    has_text = any(it.type == "string_literal" for it in node.named_children)
    before, after = code.plain[place.start_byte - 1], code.plain[place.end_byte]
    for other in () if has_text and sign not in ("==", "!=") else _OPERATORS.get(sign, "").split():
        would_merge = node.type != "update_expression" and (before in "+-" or after in "+-*&")
        yield Edit(place, f" {other} " if would_merge else other)


def _is_stream(code: Code, node: Node) -> bool:
    while node.parent and operator_of(node.parent) in ("<<", ">>"):
        node = node.parent
    return bool(_STREAM.search(code[node])) or bool(
        node.parent and node.parent.type == "expression_statement"
    )


def _other_values(code: Code, node: Node) -> Iterator[Edit]:
    text = code[node]
    if node.type in ("true", "false") and text.islower():
        yield Edit(node, "false" if node.type == "true" else "true")
    elif node.type == "number_literal" and (number := literal(text)) is not None:
        yield from _other_numbers(code, node, number)
    elif node.type == "char_literal" and re.fullmatch(r"'[!-%(-Z^-}]'", text):
        yield Edit(node, f"'{chr(ord(text[1]) + 1)}'")
    elif node.type == "string_literal" and re.search(r"\w", re.sub(r"\\.|%[\d.]*\w+", "", text)):
        is_read = any(re.search("scanf|^fopen$", code.called(it)) for it in ancestors(node))
        yield from () if is_read else [Edit(node, re.sub(r'((\\n)?")$', r"?\1", text, count=1))]


def _other_numbers(code: Code, node: Node, number: float) -> Iterator[Edit]:
    text = code[node]
    if not re.fullmatch(r"[-+]?(0[xX]\w+|[\d']+[uUlL]*)", text):
        others = (number * 2, number / 2) if abs(number) > 1e-4 else (number * 1e4 or 1,)
        yield from (Edit(node, repr(float(other))) for other in others)
        return
    suffix = text[len(text.rstrip("uUlL")) :]
    if "l" in suffix.lower() and (parent := node.parent):
        sign = operator_of(parent)
        widens = sign in ("<<", "+") or (sign == "*" and number != 1)  # `1LL *` is lost whole
        if widens or code.called(parent.parent or parent) == "accumulate":
            yield Edit(node, text.rstrip("uUlL"), True)
    follows_minus = code.plain[node.start_byte - 1] in "+-"
    for other in (number + 1, number - 1):
        yield Edit(node, f"({other}{suffix})" if other < 0 and follows_minus else f"{other}{suffix}")


def _of_large_number(code: Code, node: Node, value: float) -> Iterator[Edit]:
    parent = node.parent
    is_divisor = operator_of(parent) in ("%", "%=")
    is_size = parent and parent.type == "argument_list" and parent.named_children[0] == node
    if not is_divisor and (smaller := smaller_infinity(value)):
        yield Edit(node, f" {smaller}" if code.plain[node.start_byte - 1] == "-" else smaller, True)
    elif is_size and parent and parent.parent and parent.parent.type == "init_declarator":
        yield Edit(node, str(int(value) // 2), True)
    elif isinstance(value, int):
        yield from (Edit(node, str(value + step)) for step in (1, -1))


def _forgotten(code: Code, node: Node) -> Iterator[Edit]:
    """The expression with something left out: a sign, a modulus, a condition, a widening."""
    sign, parts = operator_of(node), node.named_children
    if node.type == "unary_expression" and sign != "+":
        yield Edit(node, code[parts[0]])
    elif sign == "%" or (sign == "%=" and parts[0].type == "parenthesized_expression"):  # (a += b) %= MOD
        yield Edit(node, code[parts[0]], True)
    elif node.type == "comma_expression" and _is_series(node):
        first, rest = parts
        yield Edit(node, code[rest], bool(_RESET.search(code[first])), first)
        if rest.type != "comma_expression":
            yield Edit(node, code[first], bool(_RESET.search(code[rest])), rest)
    elif node.type == "binary_expression" and sign in ("&&", "||", "and", "or"):
        yield from (Edit(node, code[part]) for part in parts)
    elif node.type == "binary_expression" and sign == "*":
        for one, other in (parts, parts[::-1]):
            if re.fullmatch(r"1(u?ll?u?|\.0*l?)|\([\w ]+\) ?1", code[one], re.IGNORECASE):
                yield Edit(node, code[other], True)
    elif node.type == "cast_expression" and code.narrower(code[parts[0]]):
        yield Edit(node, code[parts[1]], True)


def _is_series(node: Node) -> bool:
    """Commas that stand for semicolons, as in `g[i].clear(), d[i] = 0;`."""
    return next(it for it in ancestors(node) if it.type != "comma_expression").type == "expression_statement"


def _of_call(code: Code, node: Node) -> Iterator[Edit]:
    if not (name := code.called(node)):
        if node.type == "call_expression":
            yield from _uncast(code, node)
        return
    function, arguments = field(node, "function"), field(node, "arguments").named_children
    if other := _opposite(code, name):
        yield Edit(function, re.sub(rf"\b{name}\b(?!.*\b{name}\b)", other, code[function]))
    if (name in ("min", "max") and len(arguments) == 2) or (re.fullmatch("(f|l|ll)?abs", name) and arguments):
        yield from (Edit(node, _tight(code, argument)) for argument in arguments)
    if name == "memset" and len(arguments) == 3 and code.value(arguments[1]) in (0x3F, 0x7F, 0x3F3F3F3F):
        yield Edit(arguments[1], "1", True)
    yield from _uncast(code, node)


def _opposite(code: Code, name: str) -> str | None:
    swapped = re.sub("min|max", lambda it: "max" if it[0] == "min" else "min", name)
    is_standard = re.fullmatch("f?(min|max)(_element)?", name)
    if swapped != name and (is_standard or re.search(rf"\b{swapped}\s*\(", code.plain)):
        return swapped
    return _OPPOSITES.get(name)


def _uncast(code: Code, call: Node) -> Iterator[Edit]:
    """`ll(a)`, `(ll)(a)` and `static_cast<ll>(a)`."""
    arguments = field(call, "arguments").named_children
    type_name = re.sub(r"^static_cast\s*<|^\(|[>)]$", "", code[field(call, "function")])
    if len(arguments) == 1 and code.narrower(type_name):
        yield Edit(call, _tight(code, arguments[0]), True)


def _is_choice(node: Node) -> bool:
    """The condition of an `if` or a `?:`."""
    if node.parent and node.parent.type == "condition_clause":
        node = node.parent
    parent = node.parent
    is_branch = parent and parent.type in ("if_statement", "conditional_expression")
    return bool(parent and is_branch and parent.child_by_field_name("condition") == node)


def _is_start_of_range(code: Code, node: Node) -> bool:
    """The `l` of `for (int i = l;`, the `mid` of `hi = mid` under `while (lo < hi)`, or a range to sort."""
    parent = node.parent
    if parent is None or node.type not in (*_TIGHT, "binary_expression"):
        return False
    if parent.type == "argument_list":
        is_sorted = code.called(parent.parent or parent) in ("sort", "reverse", "stable_sort")
        return is_sorted and len(parent.named_children) > 1 and node in parent.named_children[:2]
    if parent.type == "init_declarator" and field(parent, "declarator") != node:
        name, statement = declared_name(parent), parent.parent
    elif operator_of(parent) == "=" and field(parent, "right") == node:
        name, statement = field(parent, "left"), parent
    else:
        return False
    if node.type == "binary_expression" or statement is None or statement.parent is None:
        return False
    if statement.parent.type == "for_statement":
        return "auto" not in code[statement]
    around = (*ancestors(statement), *statement.parent.named_children)
    tests = (field(it, "condition") for it in around if it.type == "while_statement")
    compared = (it for test in tests for it in descendants(test) if operator_of(it) in ("<", "<=", ">", ">="))
    return any(code[name] in re.findall(r"\w+", code[it]) for it in compared)


def _off_by_one(code: Code, node: Node) -> Iterator[Edit]:
    ends_in_number = operator_of(node) in ("+", "-") and node.named_children[-1].type == "number_literal"
    if node.type != "number_literal" and not ends_in_number:
        text = code[node] if operator_of(node) in ("+", "-", "*", "/") else _tight(code, node)
        yield from (Edit(node, f"{text} {sign} 1") for sign in "+-")


def _tight(code: Code, node: Node) -> str:
    is_tight = node.type in (*_TIGHT, "parenthesized_expression") or code[node].isalnum()
    return code[node] if is_tight else f"({code[node]})"
