"""Bulk operations on streams of bytes that can be opened again."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from judge.model import Chunks

WHITESPACE = b" \t\n\r\v\f"


class Parting(NamedTuple):
    """The length of two streams' common prefix, and what follows it in each."""

    offset: int
    left: Iterator[bytes]
    right: Iterator[bytes]


def mismatch(left: Chunks, right: Chunks) -> Parting | None:
    """Where two streams part, or None if they are equal. Equal bytes are never copied."""
    lefts, rights = filter(None, left()), filter(None, right())
    ours = theirs = b""
    offset = i = j = 0
    while True:
        if i == len(ours):
            ours, i = next(lefts, b""), 0
        if j == len(theirs):
            theirs, j = next(rights, b""), 0
        if not ours and not theirs:
            return None
        size = min(len(ours) - i, len(theirs) - j)
        if not size or not ours.startswith(memoryview(theirs)[j : j + size], i):
            same = _common_length(ours[i : i + size], theirs[j : j + size])
            return Parting(
                offset + same, chain([ours[i + same :]], lefts), chain([theirs[j + same :]], rights)
            )
        offset, i, j = offset + size, i + size, j + size


def _common_length(left: bytes, right: bytes) -> int:
    low, high = 0, len(left)
    while low < high:
        middle = (low + high + 1) // 2
        if left[low:middle] == right[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low


def section(source: Chunks, start: int, end: int | None = None) -> Chunks:
    def chunks() -> Iterator[bytes]:
        offset = 0
        for chunk in source():
            if end is not None and offset >= end:
                return
            if piece := chunk[max(start - offset, 0) : None if end is None else end - offset]:
                yield piece
            offset += len(chunk)

    return chunks


def mapped(source: Chunks, change: Callable[[bytes], bytes]) -> Chunks:
    return lambda: map(change, source())


def read(source: Chunks, start: int, end: int) -> bytes:
    return b"".join(section(source, start, end)())


def resume_point(source: Chunks, end: int) -> int:
    """The last whitespace before `end`, or 0: starting there cuts no token and loses no CR of a CRLF."""
    point = offset = 0
    for chunk in section(source, 0, end)():
        last = max(chunk.rfind(byte) for byte in WHITESPACE)
        if last >= 0:
            point = offset + last
        offset += len(chunk)
    return point


def content_end(source: Chunks) -> int:
    """The offset just past the last byte that is not whitespace."""
    end = offset = 0
    for chunk in source():
        if chunk and not chunk.isspace():
            end = offset + len(chunk.rstrip())
        offset += len(chunk)
    return end


def coordinates(source: Chunks, offset: int, separator: bytes) -> tuple[int, int]:
    """How many separators precede `offset`, and how many bytes lie between the last of them and it."""
    count = since = 0
    for chunk in section(source, 0, offset)():
        last = chunk.rfind(separator)
        if last < 0:
            since += len(chunk)
        else:
            count += chunk.count(separator)
            since = len(chunk) - last - 1
    return count, since


def offset_after(source: Chunks, separator: bytes, count: int) -> int:
    """The offset just past the `count`th separator, or the stream's length if it has fewer."""
    offset = 0
    for chunk in source():
        here = chunk.count(separator)
        if here >= count:
            return offset + len(chunk) - len(chunk.split(separator, count)[-1])
        count -= here
        offset += len(chunk)
    return offset
