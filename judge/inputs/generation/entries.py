"""Which files a problem gets: the default plan, as `generate` adjusts it."""

from pathlib import Path

from msgspec import Struct

from judge.inputs.generation.chance import seed_of
from judge.inputs.records import Description

PLAN_VERSION = "1"
SIZE_CAP = 2_000_000  # values in a file; a string counts one for every four characters

_FEW_CASES = 10
_COUNTS = {"bounds": 2, "small": 2, "ties": 2, "random": 4, "large": 6}
_COUNTS_WITH_FEW_CASES = {"bounds": 5, "small": 8, "ties": 4, "random": 14, "large": 6}


class Entry(Struct, frozen=True, kw_only=True):
    name: str
    count: int = 1
    narrowed: Description | None = None  # the problem's, with this entry's `values`
    program: Path | None = None
    args: tuple[str, ...] = ()
    line: int | None = None

    def test_name(self, number: int) -> str:
        return f"{self.name}-{number}"

    def seed(self, number: int) -> int:
        return seed_of(self.name, number)


def has_few_cases(description: Description) -> bool:
    """Then it takes more files to try as many cases."""
    return description.cases.high < _FEW_CASES


def default_counts(description: Description | None) -> dict[str, int]:
    if description is None:
        return {}
    return _COUNTS_WITH_FEW_CASES if has_few_cases(description) else _COUNTS


def planned(adjustments: tuple[Entry, ...] | None, description: Description | None) -> list[Entry]:
    """`adjustments` is None where the spec has no `generate`."""
    if adjustments == ():
        return []
    entries = {name: Entry(name=name, count=count) for name, count in default_counts(description).items()}
    entries |= {entry.name: entry for entry in adjustments or ()}
    return [entry for entry in entries.values() if entry.count]
