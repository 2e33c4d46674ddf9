"""Listing folders without the junk that editors and operating systems leave."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from judge.model import ProblemError

_JUNK_NAMES = {"thumbs.db", "desktop.ini", "__macosx", "__pycache__", "node_modules"}
_JUNK_ENDS = (
    "~",
    ".bak",
    ".orig",
    ".rej",
    ".swo",
    ".swp",
    ".tmp",
    ".old",
    ".save",
    ".dsym",
    "zone.identifier",
)
_DIGITS = re.compile("([0-9]+)")
# ELF, Mach-O (64-bit, 32-bit and universal) and Windows.
_PROGRAM_MARKS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\0")


def natural_key(name: str) -> tuple[list[int | str], str]:
    """Sorts 2 before 10."""
    parts = _DIGITS.split(name.lower())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def is_junk(name: str) -> bool:
    name = name.lower()
    return name.startswith((".", "#", "~$")) or name.endswith(_JUNK_ENDS) or name in _JUNK_NAMES


def listing(folder: Path | str, natural: bool = True) -> list[os.DirEntry[str]]:
    """In natural order, or in the cheaper order of plain text. A folder that does not exist is empty."""
    try:
        with os.scandir(folder) as entries:
            kept = [entry for entry in entries if not is_junk(entry.name)]
    except OSError as error:
        if not os.path.lexists(folder):
            return []
        raise ProblemError(f"cannot list this folder: {error.strerror}", folder) from None
    return sorted(kept, key=lambda entry: natural_key(entry.name) if natural else entry.name)


def is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link to itself
        return False


def walk(folder: Path | str, natural: bool = True) -> Iterator[tuple[tuple[str, ...], os.DirEntry[str]]]:
    """Every file below `folder`, with the names of the sub-folders that lead to it."""
    pending: list[tuple[Path | str, tuple[str, ...], tuple[str, ...]]] = [(folder, (), ())]
    while pending:
        path, names, above = pending.pop()
        real = os.path.realpath(path)
        if real in above:
            raise ProblemError("this links back to a folder that holds it; remove the link", path)
        for entry in listing(path, natural):
            if is_folder(entry):
                pending.append((entry.path, (*names, entry.name), (*above, real)))
            else:
                yield names, entry


def files_below(folder: Path) -> dict[str, Path]:
    """By their paths from `folder`, with slashes."""
    return {"/".join((*folders, entry.name)): Path(entry.path) for folders, entry in walk(folder)}


def is_compiled(path: Path | str) -> bool:
    if not os.path.isfile(path):
        return False
    try:
        with open(path, "rb") as file:
            return file.read(4) in _PROGRAM_MARKS
    except OSError:
        return False  # reported when the file is used
