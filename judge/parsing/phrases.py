"""Counts, sizes and lists of names, as messages write them."""

from collections.abc import Sequence

from judge.model import MB


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def megabytes(size_bytes: int) -> str:
    """Or a smaller unit, below 1 MB."""
    if size_bytes < 1024:
        return counted(size_bytes, "byte")
    unit, name = (MB, "MB") if size_bytes >= MB else (1024, "KB")
    return f"{size_bytes / unit:.1f}".removesuffix(".0") + f" {name}"


def some_of(names: Sequence[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
