"""Counts, sizes and lists of names, as messages write them."""

from collections.abc import Sequence

from judge.model import MB


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def megabytes(size_bytes: int) -> str:
    """Or a smaller unit, below 1 MB."""
    if size_bytes < 1024:
        return counted(size_bytes, "byte")
    unit, name = (MB, "MB") if size_bytes >= MB else (1024, "KB")
    return f"{size_bytes / unit:.1f}".removesuffix(".0") + f" {name}"


def joined(items: Sequence[object], conjunction: str) -> str:
    """As in "1, 2 or 3"."""
    *others, last = map(str, items)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def some_of(names: Sequence[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
