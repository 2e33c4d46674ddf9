"""Bytes in any common encoding and line ending -> text with LF."""

import codecs
import math
import os
import re
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from judge.model import GBK, NO_ANSWER, ProblemError
from judge.parsing.phrases import megabytes

CHUNK_BYTES = 256 << 10
_SMALL_BYTES = 64 << 10
BYTES = "bytes"  # the encoding of a file that is used exactly as it is
_RAW = "ascii"  # fits no legacy text, which so passes through
_LEGACY = (GBK, "cp1252", "cp1251", "cp932")
# Any bytes decode as UTF-16, so without a BOM they must come out as lines of text.
_LINES = re.compile(r"[ -~]+|(?=.*[\r\n])[^\0-\b\x0e-\x1f\u0a00\u0d00]+", re.DOTALL)


def decode(data: bytes) -> str:
    text = _as_utf8(data.removeprefix(codecs.BOM_UTF8), _LEGACY).decode(errors="replace")
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def read_text(path: Path, limit_bytes: int, what: str) -> str:
    """`what` names the kind of file in errors, such as "spec"."""
    return decode(read_bytes(path, limit_bytes, what))


def read_bytes(path: Path, limit_bytes: int, what: str) -> bytes:
    with _opened(path, what) as file:
        data = file.read(limit_bytes + 1)
    if len(data) > limit_bytes:
        limit = megabytes(limit_bytes)
        raise ProblemError(f"this {what} is over the limit of {limit}; is it the right file?", path)
    return data


def clean_chunks(path: Path, encoding: str = GBK) -> Iterator[bytes]:
    """A test file as UTF-8 with LF and a final newline. Bytes in neither Unicode nor `encoding` are kept."""
    if path == NO_ANSWER:
        return
    if plain := _small_and_clean(path):
        yield plain
        return
    with _opened(path, "test file") as file:
        if encoding == BYTES:
            yield from iter(lambda: file.read(CHUNK_BYTES), b"")
            return
        last = b"\n"
        for chunk in _with_line_feeds(_utf8_chunks(file, encoding)):
            if chunk:
                yield (last := chunk)
        if not last.endswith(b"\n"):
            yield b"\n"


def whole_text(path: Path, encoding: str = GBK) -> str:
    """Of a test file."""
    text = ""
    for piece in codecs.iterdecode(clean_chunks(path, encoding), "utf-8", "replace"):
        text += piece  # CPython grows it in place, where `join` would hold the file twice
    return text


def is_plain_utf8(path: Path) -> bool:
    """Whether `clean_chunks` changes nothing in it but the ends of lines."""
    try:
        pieces = codecs.iterdecode(clean_chunks(path, BYTES), "utf-8")
        return not any("\0" in piece or piece.startswith("\ufeff") for piece in pieces)
    except UnicodeError:
        return False


def other_encodings(*paths: Path) -> Sequence[str]:
    """What else `clean_chunks` could take these test files for: nothing, if they are Unicode."""
    is_unicode = all(_is_utf8(chunk) for path in paths for chunk in clean_chunks(path, _RAW))
    return () if is_unicode else (_RAW, *_LEGACY[1:])


def _small_and_clean(path: Path) -> bytes:
    """Most tests are, and take a third of the system calls this way. Nothing, for any other file."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode) or status.st_size > _SMALL_BYTES:
            return b""
        descriptor = os.open(path, os.O_RDONLY)
        try:
            data = os.read(descriptor, status.st_size + 1)
        finally:
            os.close(descriptor)
    except OSError:
        return b""
    is_whole = len(data) == status.st_size and data.endswith(b"\n")
    return data if is_whole and data.isascii() and b"\r" not in data and b"\0" not in data else b""


@contextmanager
def _opened(path: Path, what: str) -> Iterator[BinaryIO]:
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise ProblemError(f"this {what} must be a regular file, not a folder, pipe or device", path)
        with open(path, "rb") as file:
            yield file
    except OSError as error:
        raise ProblemError(f"cannot read this {what}: {error.strerror}", path) from None


def _is_utf8(data: bytes) -> bool:
    return b"\0" not in data and (data.isascii() or data.decode(errors="ignore").encode() == data)


def _as_utf8(data: bytes, legacy: Sequence[str]) -> bytes:
    if _is_utf8(data):
        return data
    from charset_normalizer import from_bytes

    encodings = ["utf_16", "utf_32", *(["utf_16_le", "utf_16_be"] if b"\0" in data else legacy)]
    matches = from_bytes(data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    # A few Chinese words also look like any 8-bit text, so a clean reading as GBK wins.
    for match in sorted(matches, key=lambda it: it.encoding != GBK or it.chaos >= 0.05):
        if match.bom or match.encoding in legacy or _LINES.fullmatch(str(match)):
            return str(match).removeprefix("\ufeff").encode()
    return data


def _utf8_chunks(file: BinaryIO, encoding: str) -> Iterator[bytes]:
    if file.read(3) != codecs.BOM_UTF8:
        file.seek(0)
    while chunk := file.read(CHUNK_BYTES):
        if not chunk.isascii() or b"\0" in chunk:
            chunk += file.readline()  # so that no character is cut in two
            chunk = chunk if _is_utf8(chunk) else _as_utf8(chunk + file.read(), [encoding])
        yield chunk


def _with_line_feeds(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """A lone CR ends a line only where no LF has been seen."""
    held = b""
    seen_line_feed = False
    for chunk in chunks:
        chunk, held = held + chunk, b""
        seen_line_feed = seen_line_feed or b"\n" in chunk
        if b"\r" in chunk:
            if chunk.endswith(b"\r"):
                chunk, held = chunk[:-1], b"\r"
            chunk = chunk.replace(b"\r\n" if seen_line_feed else b"\r", b"\n")
        yield chunk
    if held:
        yield b"\n"
