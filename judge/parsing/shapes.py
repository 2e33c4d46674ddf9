"""The shape of a YAML file, stated once: it reads the file, and gives its JSON Schema."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from pathlib import Path
from typing import Any, Generic, NamedTuple, Self, TypeVar

from msgspec.structs import replace

from judge.parsing import tree
from judge.parsing.spelling import quoted, squeezed, suggestion
from judge.parsing.text import read_text
from judge.parsing.tree import Kind, Node

T = TypeVar("T")
Schema = dict[str, Any]

_KIND_NAMES = {"text": "a single value", "list": "a list such as `[a, b]`", "mapping": "`key: value` entries"}


class Shape(ABC, Generic[T]):
    kinds: tuple[Kind, ...]
    description = ""
    required: tuple[str, ...] = ()  # the keys that it needs, if it takes a mapping

    def __call__(self, description: str = "") -> Self:
        """The same shape with a description for the schema: `Text("The problem's name")`."""
        described = copy(self)
        described.description = description
        return described

    def read(self, node: Node, name: str) -> T:
        """`name` is what errors call the value. A key with nothing after it is an empty collection."""
        if node.kind not in self.kinds and not node.is_blank:
            wanted = " or ".join(_KIND_NAMES[kind] for kind in self.kinds)
            found = quoted(node.text) if node.kind == "text" else f"a {node.kind}"
            fix = "; if it is text, put it in quotes" if node.inline and "text" in self.kinds else ""
            if self.required and node.kind == "text":
                fix = f"; write it as `{{{', '.join(f'{key}: ...' for key in self.required)}}}`"
            raise node.error(f"{name} takes {wanted}, not {found}{fix}")
        return self._read(node, name)

    def schema(self) -> Schema:
        return self._schema() | ({"description": self.description} if self.description else {})

    @abstractmethod
    def _read(self, node: Node, name: str) -> T: ...

    @abstractmethod
    def _schema(self) -> Schema: ...


def read_yaml(path: Path, shape: Shape[T], parse: Callable[[str, Path], Node] = tree.parse) -> T:
    return shape.read(parse(read_text(path, tree.MAX_BYTES, "YAML file"), path), "this file")


class Scalar(Shape[T]):
    """`parse` refuses a text with a ValueError whose message gives the fix."""

    kinds = ("text",)

    def __init__(self, parse: Callable[[str], T], schema: Schema) -> None:
        self.parse = parse
        self.json_schema = schema

    def _read(self, node: Node, name: str) -> T:
        try:
            return self.parse(node.text.strip())
        except ValueError as error:
            found = f"cannot be {quoted(node.text)}" if node.text else "has no value"
            raise node.error(f"{name} {found}: {error}") from None

    def _schema(self) -> Schema:
        return dict(self.json_schema)


class _Text(Scalar[str]):
    def _read(self, node: Node, name: str) -> str:
        if re.match(r"\s*#[^\s#]| # \d+\s*$" if node.text else r"\s*#(\S|$)", node.rest_of_line):
            whole = (node.text + node.rest_of_line).strip()
            raise node.error(
                f"`#` starts a comment, which would cut {name} short; put the text in quotes, as in "
                f"{quoted(repr(whole))}, or, for a comment, put two spaces before the `#` and one after"
            )
        return node.text


Text = _Text(str, {"type": ["string", "number", "boolean"]})


def choice(options: Mapping[str, T], schema: Schema | None = None) -> Scalar[T]:
    """One of some words, in any letter case."""
    by_spelling = {squeezed(word): value for word, value in options.items()}

    def parse(text: str) -> T:
        if squeezed(text) not in by_spelling:
            raise ValueError(suggestion(text, options))
        return by_spelling[squeezed(text)]

    return Scalar(parse, schema or {"enum": list(options)})


BOOLEAN = choice(
    {"true": True, "false": False, "yes": True, "no": False, "on": True, "off": False, "1": True, "0": False},
    {"type": "boolean"},
)


class ListOf(Shape[list[T]]):
    kinds = ("list",)

    def __init__(self, item: Shape[T]) -> None:
        self.item = item

    def _read(self, node: Node, name: str) -> list[T]:
        return [self.item.read(item, f"an item of {name}") for item in _items(node)]

    def _schema(self) -> Schema:
        return {"type": "array", "items": self.item.schema()}


class MapOf(Shape[dict[str, T]]):
    """Keys of the user's choosing, kept as typed."""

    kinds = ("mapping",)

    def __init__(self, value: Shape[T]) -> None:
        self.value = value

    def _read(self, node: Node, name: str) -> dict[str, T]:
        return {key.text: self.value.read(value, quoted(key.text)) for key, value in _entries(node, str)}

    def _schema(self) -> Schema:
        return {"type": "object", "additionalProperties": self.value.schema()}


class Record(Shape[dict[str, Any]]):
    """Known keys, matched leniently. Reads as a dict of those that are present."""

    kinds = ("mapping",)

    def __init__(self, fields: Mapping[str, Shape[Any]], required: Iterable[str] = ()) -> None:
        self.fields = fields
        self.required = tuple(required)

    def _read(self, node: Node, name: str) -> dict[str, Any]:
        by_spelling = {squeezed(field): field for field in self.fields}
        values = {}
        for key, value in _entries(node, squeezed):
            field = by_spelling.get(squeezed(key.text))
            if field is None:
                raise key.error(f"unknown key {quoted(key.text)}; {suggestion(key.text, self.fields)}")
            values[field] = self.fields[field].read(value, f"`{field}`")
        for field in self.required:
            if field not in values:
                options = " or ".join(f"`{it}`" for it in self.fields[field].schema().get("enum", ()))
                raise node.error(f"{name} needs the key `{field}`; add it{f', as {options}' * bool(options)}")
        return values

    def _schema(self) -> Schema:
        properties = {field: shape.schema() for field, shape in self.fields.items()}
        required = {"required": list(self.required)} if self.required else {}
        return {"type": "object", "properties": properties, "additionalProperties": False, **required}


class Either(Shape[Any]):
    """The first of the shapes that takes the node's kind: text, list or mapping."""

    def __init__(self, *shapes: Shape[Any]) -> None:
        self.shapes = shapes
        self.kinds = tuple(kind for shape in shapes for kind in shape.kinds)
        self.required = tuple(key for shape in shapes for key in shape.required)

    def _read(self, node: Node, name: str) -> Any:
        return next((shape for shape in self.shapes if node.kind in shape.kinds), self.shapes[0]).read(
            node, name
        )

    def _schema(self) -> Schema:
        return {"anyOf": [shape.schema() for shape in self.shapes]}


class AtLine(NamedTuple, Generic[T]):
    value: T
    line: int


class Located(Shape[AtLine[T]]):
    """A value with its line, for errors that only a later step can find."""

    def __init__(self, shape: Shape[T]) -> None:
        self.shape = shape
        self.kinds = shape.kinds
        self.required = shape.required

    def _read(self, node: Node, name: str) -> AtLine[T]:
        return AtLine(self.shape.read(node, name), node.line)

    def _schema(self) -> Schema:
        return self.shape.schema()


def _items(node: Node) -> list[Node]:
    """Joins again what YAML splits at the commas of `[tree(n, u, v)]`."""
    groups: list[list[Node]] = []
    unclosed = 0
    for item in node.children:
        joinable = node.inline and item.plain
        if unclosed > 0 and not joinable:
            break
        if unclosed <= 0:
            groups.append([])
            unclosed = 0
        groups[-1].append(item)
        if joinable:
            unclosed += item.text.count("(") - item.text.count(")")
    if unclosed > 0:
        raise groups[-1][0].error("a `(` in this list is not closed; close it, or put the item in quotes")
    return [replace(group[0], text=", ".join(item.text for item in group)) for group in groups]


def _entries(node: Node, identity: Callable[[str], str]) -> Iterator[tuple[Node, Node]]:
    first_lines: dict[str, int] = {}
    for key, value in zip(node.children[::2], node.children[1::2], strict=True):
        if key.kind != "text":
            raise key.error(f"a key must be a name, not a {key.kind}; if this is text, put it in quotes")
        if node.inline and key.plain and value.is_blank and not key.rest_of_line.lstrip().startswith(":"):
            key, value = _split_entry(key)
        if identity(key.text) in first_lines:
            line = first_lines[identity(key.text)]
            raise key.error(f"the key {quoted(key.text)} is already on line {line}; keep one of them")
        first_lines[identity(key.text)] = key.line
        yield key, value


def _split_entry(key: Node) -> tuple[Node, Node]:
    """To YAML, `{n:1..50}` is a key with no value."""
    parts = re.split("[:：]", key.text, maxsplit=1)
    if len(parts) == 1:
        raise key.error(
            f"{quoted(key.text)} is not `key: value`; between braces, put a value that has a comma in quotes"
        )
    return replace(key, text=parts[0].strip()), replace(key, text=parts[1].strip())
