"""YAML -> a bounded tree of text, lists and mappings that know their line."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from judge.model import ProblemError
from judge.parsing.phrases import megabytes
from judge.parsing.spelling import quoted
from judge.parsing.tree import MAX_BYTES, Node

MAX_DEPTH = 32
MAX_VALUES = 50_000

_TOO_DEEP = f"this is nested over the limit of {MAX_DEPTH} levels"
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_LINE_BREAK = re.compile("[\n\r\x85\u2028\u2029]")
_ENTRY = re.compile(r"( *)([A-Za-z_][\w+ -]{0,40})(?:：|:(?!//))\s*(.*)")


def parse_nodes(text: str, path: Path) -> Node:
    # Indents pasted from a web page are not spaces to YAML, and would move a key to the top level.
    text = re.sub("(?m)^[ \xa0\u3000]+", lambda indent: " " * len(indent[0]), text)
    lines = _LINE_BREAK.split(text)
    try:
        root = _Composer(path, lines).document()
        if root.kind != "text":
            return root
    except (yaml.YAMLError, ProblemError):
        pass
    lines = list(_fixed(lines))
    try:
        return _Composer(path, lines).document()
    except yaml.YAMLError as error:
        raise _syntax_error(error, path, lines) from None


def _fixed(lines: list[str]) -> Iterator[str]:
    """Rewrites the typos that have one meaning: `key：value`, `key:value` and `title: a: b`."""
    block_indent = None
    for line in lines:
        indent = len(line) - len(line.lstrip(" "))
        if block_indent is not None and (indent > block_indent or not line.strip()):
            yield line
            continue
        block_indent = indent if re.search(r"[:：-]\s*[|>][+-]?\s*(#|$)", line) else None
        if entry := _ENTRY.fullmatch(line):
            value = entry[3].strip()
            if value[:1].isalnum() and re.search(r":(\s|$)", value) and not re.search(r"\s#", value):
                value = _in_quotes(value)
            line = f"{entry[1]}{entry[2]}: {value}"
        yield line


def _in_quotes(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _syntax_error(error: yaml.YAMLError, path: Path, lines: list[str]) -> ProblemError:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        control = re.compile("[\0-\b\v\f\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
        number = next((number for number, line in enumerate(lines, 1) if control.search(line)), None)
        return ProblemError("this has a control character; save the file as plain UTF-8 text", path, number)
    mark = error.problem_mark
    if error.context_mark and re.search("flow|quoted|simple key", error.context or ""):
        mark = error.context_mark  # where the unfinished thing began
    index = min(mark.line, len(lines) - 1)
    line, problem = lines[index], error.problem or ""
    if "nesting depth" in problem:  # libyaml looks ahead, and may reach its own limit first
        return ProblemError(_TOO_DEEP, path, index + 1)
    entry = _ENTRY.fullmatch(line)
    if line.startswith("```"):
        fix = "remove the ``` lines, which belong to Markdown"
    elif re.search(r"[{\[][^}\]]*#", line):
        fix = "`#` starts a comment; put the value that holds it in quotes, as in `'#.'`"
    elif re.match(r" *\t", line) or line[mark.column : mark.column + 1] == "\t":
        fix = "YAML does not allow a tab here; use spaces"
    elif entry and entry[3] and mark.column >= entry.start(3):
        fix = f"if the value is text, put it in quotes: {quoted(f'{entry[2]}: {_in_quotes(entry[3])}')}"
        if entry[3][0] in "[{":
            fix = f"close each bracket, and quote any item that holds one of # [ ] {{ }} : ,; or {fix}"
    else:
        fix = "write each entry as `key: value`, indented as far as the entries beside it"
    return ProblemError(f"not valid YAML ({problem}); {fix}", path, index + 1)


class _Composer:
    """Works from events, as `yaml.compose` has no bound on depth or aliases."""

    def __init__(self, path: Path, lines: list[str]) -> None:
        self.path = path
        self.lines = lines
        self.events = yaml.parse("\n".join(lines), Loader=_LOADER)
        self.anchors: dict[str, Node] = {}
        self.unused_anchors: dict[str, Node] = {}

    def document(self) -> Node:
        roots = [
            self.node(next(self.events), 0)
            for event in self.events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
        roots = [root for root in roots if not root.is_blank]
        if len(roots) > 1:
            raise roots[1].error("a second YAML document starts here; remove the `---` above it")
        for name, node in self.unused_anchors.items():
            raise node.error(f"YAML drops {quoted('&' + name)} as an anchor; put the value in quotes")
        return roots[0] if roots else Node("text", self.path, 1, plain=True)

    def node(self, event: Any, depth: int) -> Node:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise ProblemError("`*` starts a YAML alias; put the value in quotes", self.path, line)
            self.unused_anchors.pop(event.anchor, None)
            node = self.anchors[event.anchor]
            self.check_depth(depth + node.depth, line)
            return node
        if event.tag:
            raise ProblemError("`!` starts a YAML tag; put the value in quotes", self.path, line)
        node = self.text(event) if isinstance(event, yaml.ScalarEvent) else self.collection(event, depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = self.unused_anchors[event.anchor] = node
        return node

    def check_depth(self, depth: int, line: int) -> None:
        if depth > MAX_DEPTH:
            raise ProblemError(_TOO_DEEP, self.path, line)

    def text(self, event: Any) -> Node:
        start, end = event.start_mark, event.end_mark
        if event.style == ">":
            body = self.lines[start.line + 1 : end.line + bool(end.column)]
            folded = sum(bool(line.strip()) for line in body) > 1
        else:
            folded = event.style != "|" and end.line > start.line
        if folded:
            message = (
                "YAML would join the lines of this value into one; write it on one line, "
                "or put `|` after the key's colon and indent the lines below it"
            )
            raise ProblemError(message, self.path, start.line + 1)
        plain = not event.style
        rest = (
            self.lines[end.line][end.column : end.column + 60] if plain and end.line < len(self.lines) else ""
        )
        return Node(
            "text",
            self.path,
            start.line + 1,
            event.value,
            plain=plain,
            rest_of_line=rest,
            characters=len(event.value),
        )

    def collection(self, start: Any, depth: int) -> Node:
        line = start.start_mark.line + 1
        self.check_depth(depth, line)
        children = []
        values, characters = 1, 0
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            children.append(child := self.node(event, depth))
            values += child.values
            characters += child.characters
            if values > MAX_VALUES or characters > MAX_BYTES:
                limit = f"{MAX_VALUES} values or {megabytes(MAX_BYTES)}"
                raise ProblemError(
                    f"with its aliases written out, this is over the limit of {limit}", self.path, line
                )
        return Node(
            "list" if isinstance(start, yaml.SequenceStartEvent) else "mapping",
            self.path,
            line,
            children=tuple(children),
            inline=bool(start.flow_style),
            values=values,
            characters=characters,
            depth=1 + max((child.depth for child in children), default=0),
        )
