"""Counts, sizes and lists of names, as messages write them."""

from collections.abc import Sequence

from judge.model import MB


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def megabytes(size_bytes: int) -> str:
    return f"{size_bytes / MB:.1f}".removesuffix(".0") + " MB"


def some_of(names: Sequence[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
