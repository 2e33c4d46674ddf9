"""A place in a stream, with the part of its line that a person needs to see."""

import codecs
from typing import NamedTuple

from judge.compare.streams import coordinates, read, section
from judge.model import Chunks

BYTES_BEFORE = 60
BYTES_AFTER = 100
LONGEST_CHARACTER = 4


class Spot(NamedTuple):
    line: int
    line_start: int
    offset: int
    before: bytes  # the line up to the place, or the end of that
    after: bytes  # the line from the place on, or the start of that
    cut_after: bool
    past_end: bool  # the stream has no such line

    def shown(self) -> tuple[str | None, int]:
        """The line as text, and the index of the place in it."""
        if self.past_end:
            return None, 0
        cut_before = len(self.before) < self.offset - self.line_start
        before = "…" * cut_before + self.before.decode(errors="backslashreplace")
        return before + self.after.decode(errors="backslashreplace") + "…" * self.cut_after, len(before)


def spot_at(source: Chunks, offset: int) -> Spot:
    """The place of the character that holds the byte at `offset`."""
    lines, column = coordinates(source, offset, b"\n")
    reach = min(column, BYTES_BEFORE + LONGEST_CHARACTER)
    window = read(source, offset - reach, offset + BYTES_AFTER + LONGEST_CHARACTER)
    text, newline, _ = window.partition(b"\n")
    if newline:
        text = text.removesuffix(b"\r")
    at = _character_start(text, reach)
    first = _character_start(text, max(reach - BYTES_BEFORE, 0))
    last = _character_start(text, reach + BYTES_AFTER)
    return Spot(
        lines + 1,
        offset - column,
        offset - reach + at,
        text[first:at],
        text[at:last],
        last < len(text),
        not window,
    )


def _character_start(text: bytes, at: int) -> int:
    for start in range(max(at - LONGEST_CHARACTER + 1, 0), min(at, len(text))):
        character = text[start : start + LONGEST_CHARACTER].decode(errors="surrogateescape")[0]
        if start + len(character.encode(errors="surrogateescape")) > at:
            return start
    return at


def column_of(source: Chunks, spot: Spot) -> int:
    """In characters, from 1. A byte that is not UTF-8 counts as one."""
    pieces = codecs.iterdecode(section(source, spot.line_start, spot.offset)(), "utf-8", "surrogateescape")
    return sum(map(len, pieces)) + 1
