"""A YAML value that knows its line."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from judge.model import MB, ProblemError

MAX_BYTES = MB
Kind = Literal["text", "list", "mapping"]


class Node(Struct, frozen=True):
    kind: Kind
    file: Path
    line: int
    text: str = ""
    children: tuple["Node", ...] = ()  # a mapping's keys and values alternate
    plain: bool = False  # text without quotes
    inline: bool = False  # a collection in brackets or braces
    rest_of_line: str = ""  # the start of what follows plain text
    # These count what aliases stand for.
    values: int = 1
    characters: int = 0
    depth: int = 0

    @property
    def is_blank(self) -> bool:
        return self.plain and not self.text

    def error(self, message: str) -> ProblemError:
        return ProblemError(message, self.file, self.line)


def parse(text: str, path: Path) -> Node:
    from judge.parsing.nodes import parse_nodes  # PyYAML is slow to import

    return parse_nodes(text, path)
