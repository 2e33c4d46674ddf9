"""Writes styled lines to a terminal, and plain ones to a pipe."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from typing import TextIO

from judge.model import Diagnostic
from judge.report.text import visible, wrap

Span = tuple[str, str]  # text, and a style such as "bold red"
Line = list[Span]
_CODES = {"bold": 1, "dim": 2, "italic": 3, "reverse": 7} | {
    colour: code for code, colour in enumerate(["red", "green", "yellow", "blue", "magenta", "cyan"], 31)
}


def write_quietly(stream: TextIO, text: str | bytes) -> None:
    """Writes and flushes. A reader that has gone, as in `judge check | head`, is no failure."""
    try:
        if isinstance(text, bytes):
            stream.buffer.write(text)
        else:
            stream.write(text)
        stream.flush()
    except BrokenPipeError:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())


def under_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def without_commands(text: str) -> str:
    """GitHub's runner obeys a line of the log that starts with `::`, or has `##[` anywhere."""
    if not under_github():
        return text
    return re.sub(r"(?m)^( *)::", r"\1\\x3a:", text).replace("##[", "##\\x5b")


class Screen:
    def __init__(self, stream: TextIO, *, plain: bool = False) -> None:
        self.stream = stream
        self.is_terminal = stream.isatty() and os.environ.get("TERM") != "dumb"
        wanted = self.is_terminal or bool(os.environ.get("FORCE_COLOR"))
        self.styled = wanted and not plain and not os.environ.get("NO_COLOR")
        self.ascii_only = "utf" not in (stream.encoding or "utf-8").lower()
        # Python writes UTF-8 in the C locale too; users' text passes, but our own marks stay ASCII.
        self.ascii_marks = self.ascii_only or os.environ.get("LC_ALL") in ("C", "POSIX")
        columns = os.get_terminal_size(stream.fileno()).columns if self.is_terminal else 0
        self.width = max(40, columns or 80)

    def safe(self, text: str) -> str:
        return visible(text, self.ascii_only)

    def paragraph(self, text: str, indent: int = 0, style: str = "") -> Iterator[Line]:
        for line in text.rstrip().replace("\r\n", "\n").split("\n"):
            for part in wrap(self.safe(line.expandtabs(4)), self.width - indent):
                yield [(" " * indent, ""), (part, style)]

    def show(self, lines: Iterable[Line]) -> None:
        cleaned = [[(self.safe(text), style) for text, style in line] for line in lines]
        if cleaned:
            text = _styled(cleaned) if self.styled else _plain(cleaned)
            write_quietly(self.stream, without_commands(text))

    def say(self, *lines: str) -> None:
        """Unstyled and unwrapped."""
        self.show([(line, "")] for line in lines)


def _styled(lines: list[Line]) -> str:
    """Not through rich, whose import would be a fifth of a short command's time."""

    def painted(text: str, style: str) -> str:
        codes = ";".join(str(_CODES[word]) for word in style.split())
        return f"\x1b[{codes}m{text}\x1b[0m" if text and codes else text

    return "".join("".join(painted(*span) for span in line) + "\n" for line in lines)


def _plain(lines: list[Line]) -> str:
    return "".join("".join(text for text, _ in line).rstrip(" ") + "\n" for line in lines)


def show_diagnostics(
    errors: Iterable[Diagnostic], warnings: Iterable[Diagnostic] = (), *, plain: bool = False
) -> None:
    """Writes to stderr, unwrapped, so that editors and grep find `file:line: message` whole."""
    lines: list[Line] = []
    for label, style, diagnostics in (("warning: ", "yellow", warnings), ("error: ", "bold red", errors)):
        for diagnostic in diagnostics:
            first, *rest = str(diagnostic).rstrip().split("\n")
            lines.append([(label, style), (first, "")])
            lines.extend([("  " + line.expandtabs(4), "")] for line in rest)
    Screen(sys.stderr, plain=plain).show(lines)
