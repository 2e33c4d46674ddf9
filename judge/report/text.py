"""Makes users' text safe to show, and fits it to a width."""

import re
import unicodedata
from collections.abc import Iterator

_SHORT_ESCAPES = {"\t": "\\t", "\n": "\\n", "\r": "\\r", "\0": "\\0"}
_UNUSUAL = re.compile(r"[^ -~]")
# Unicode calls these letters or marks, but they draw nothing.
_BLANK = re.compile("[\u034f\u115f\u1160\u2800\u3164\ufe00-\ufe0f\uffa0]")
_UNDECODED = re.compile("[\ud800-\udfff]")


def escape(character: str) -> str:
    code = ord(character)
    if 0xDC80 <= code <= 0xDCFF:  # a byte that was not UTF-8
        return f"\\x{code - 0xDC00:02x}"
    if code < 0x80:
        return _SHORT_ESCAPES.get(character, f"\\x{code:02x}")
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def visible(text: str, ascii_only: bool = False) -> str:
    """One line, in which whatever would be unseen or would steer a terminal is an escape."""

    def shown(match: re.Match[str]) -> str:
        character = match[0]
        if ascii_only:
            return "..." if character == "…" else escape(character)
        return character if character.isprintable() and not _BLANK.match(character) else escape(character)

    return _UNUSUAL.sub(shown, text)


def bounded(text: str, limit: int = 10_000) -> str:
    """Text for a report file: encodable as UTF-8, and cut with a mark when it is long."""
    if len(text) > limit:
        text = f"{text[:limit]}… [cut: {len(text) - limit} more characters]"
    return _UNDECODED.sub(lambda match: escape(match[0]), text)


def width(text: str) -> int:
    """How many terminal cells the text fills."""
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(character) else 2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
    )


def pad(text: str, cells: int) -> str:
    return text + " " * (cells - width(text))


def head(text: str, cells: int) -> str:
    """The longest start of the text that fits."""
    for index, character in enumerate(text):
        cells -= width(character)
        if cells < 0:
            return text[:index]
    return text


def clip_end(text: str, cells: int) -> str:
    return text if width(text) <= cells else head(text, cells - 3) + "..."


def clip_start(text: str, cells: int) -> str:
    return clip_end(text[::-1], cells)[::-1]


def wrap(text: str, cells: int) -> Iterator[str]:
    """Breaks a line at blanks, and inside a word only if no line could hold it, as with Chinese."""
    while (start := head(text, max(cells, 2))) != text:
        line, _, _ = text[: len(start) + 1].rpartition(" ")
        rest = text[len(line) + 1 :]
        if not line.strip() or width(rest.partition(" ")[0]) > cells:
            line, rest = start, text[len(start) :]
        yield line
        text = rest
    yield text
