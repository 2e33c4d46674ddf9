"""JSON Lines, read a line at a time. A bad line does not stop the rest."""

import codecs
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from judge.model import MB, ProblemError
from judge.parsing.phrases import megabytes
from judge.parsing.text import decode

_NOT_UTF8 = re.compile("[\udc80-\udcff]")


class Number(str):
    """A JSON number as it was written: an id or an answer may have any number of digits."""


class BadLine(Exception):
    """What is wrong with one line. The reader of the lines knows its number."""


_DECODER = json.JSONDecoder(parse_int=Number, parse_float=Number, strict=False)


class Row:
    def __init__(self, value: object, what: str = "this line") -> None:
        if not isinstance(value, dict):
            raise BadLine(f"{what} must be a JSON object, in braces")
        self.fields: dict[str, Any] = value

    def has(self, key: str) -> bool:
        return self.fields.get(key) not in (None, "")

    def text(self, key: str, default: str | None = None, *, numbers: bool = True) -> str:
        value = self.fields.get(key)
        if value is None and default is not None:
            return default
        if value is None:
            raise BadLine(f"`{key}` is {'null' if key in self.fields else 'missing'}; give it a string")
        if not isinstance(value, str) or (isinstance(value, Number) and not numbers):
            raise BadLine(f"`{key}` must be a string")
        return value.encode(errors="replace").decode()  # JSON allows half of a surrogate pair


def parse_row(text: str, what: str = "this line") -> Row:
    try:
        return Row(_DECODER.decode(text), what)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise BadLine(f"{what} is not valid JSON ({cause} at column {error.colno})") from None
    except RecursionError:
        raise BadLine(f"{what} nests too deep") from None


def read_rows(path: Path, longest: int) -> Iterator[tuple[int, Row | BadLine]]:
    """Each line that is not blank, with its number. The file may be gzipped."""
    is_first = True
    for number, line in enumerate(_lines(path, longest), 1):
        if line is None:
            yield number, BadLine(f"this line is over the limit of {megabytes(longest)}")
        elif line := line.lstrip("\ufeff").strip():  # files that were joined have a BOM each
            if is_first and re.match(r"\[\s*(\{|$)|\{$", line):
                fix = "write one object on each line, as `jq -c '.[]'` does for a list"
                raise ProblemError(f"this is one JSON document, not JSON Lines; {fix}", path)
            if is_first and "\0" in line:
                raise ProblemError(
                    "this is no folder, zip or JSON Lines; unpack it, if it is an archive", path
                )
            is_first = False
            if not line.isascii() and _NOT_UTF8.search(line):
                line = decode(line.encode(errors="surrogateescape"))
            try:
                yield number, parse_row(line)
            except BadLine as error:
                yield number, error


def _lines(path: Path, longest: int) -> Iterator[str | None]:
    """None stands for a line that is too long."""
    try:
        with ExitStack() as opened:
            file: Any = opened.enter_context(path.open("rb"))
            if file.peek(2)[:2] == b"\x1f\x8b":
                file = opened.enter_context(gzip.open(file))
            if file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):  # PowerShell's `>`
                text = io.TextIOWrapper(file, "utf-16", "replace")
            else:
                text = io.TextIOWrapper(file, "utf-8", "surrogateescape")
            for line in iter(partial(text.readline, longest + 1), ""):
                is_whole = len(line) <= longest or line.endswith("\n")
                yield line if is_whole else None
                while line and not is_whole and not line.endswith("\n"):
                    line = text.readline(MB)
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise ProblemError(f"this gzip file is damaged ({error}); download it again", path) from None
    except OSError as error:
        raise ProblemError(f"cannot read this file: {error.strerror}", path) from None
