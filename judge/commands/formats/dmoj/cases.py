"""The test cases of DMOJ's init.yml, each with the keys that it takes from the levels above."""

import re
from collections.abc import Iterator
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from msgspec import Struct

from judge.commands.formats.settings import Points, checked
from judge.model import ProblemError
from judge.parsing.spelling import quoted
from judge.problem.folders import natural_key

Names = str | list[str]
_NUMBERS = r".*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$"


class Keys(Struct, rename={"input": "in", "output": "out"}):
    input: str = ""
    output: str = ""
    points: Points = 1
    checker: str | dict[str, Any] = "standard"
    generator: Names | dict[str, Any] = ""
    generator_args: list[str] = []
    generator_in: str = ""
    binary_data: bool = False
    output_limit_length: int = 0
    dependencies: list[int] = []
    symlinks: dict[str, str] = {}


class Entry(Struct):
    """A batch, or a case by itself."""

    keys: Keys
    cases: list[Keys]
    is_batch: bool


class _Formats(Struct):
    input_format: str = r"^(?=.*?\.in|in)" + _NUMBERS
    output_format: str = r"^(?=.*?\.out|out)" + _NUMBERS
    case_points: list[Points] = []


def refuse_code(settings: object, file: Path) -> None:
    pending, seen = [settings], set()
    while pending:
        if isinstance(value := pending.pop(), dict | list) and id(value) not in seen:
            seen.add(id(value))  # aliases may stand for very many copies
            for key in value if isinstance(value, dict) else ():
                if key.endswith("+"):
                    message = f"the key {quoted(key)} holds Python code, which is never run here"
                    raise ProblemError(f"{message}; write out what it gives", file)
            pending += value.values() if isinstance(value, dict) else value


def read_entries(settings: dict[str, Any], archived: list[str], file: Path) -> list[Entry]:
    """`archived` holds the names in the archive."""
    listed = settings.get("test_cases", {})
    if not isinstance(listed, list):
        listed = list(_matched(checked(listed, _Formats, file), archived, file))
    pretests = checked(settings.get("pretest_test_cases", []), list[dict[str, Any]], file)
    entries, count = [], 0
    for own in (*(it | {"points": "0"} for it in pretests), *checked(listed, list[dict[str, Any]], file)):
        cases = checked(own.get("batched", [{}]), list[dict[str, Any]], file)
        if any("batched" in case for case in cases):
            raise ProblemError("a batch holds another batch; list its cases in the outer one", file)
        if (count := count + len(cases)) > 100_000:
            raise ProblemError("there are over 100,000 tests, the most that is imported", file)
        keys = [checked(settings | own | case, Keys, file) for case in ({}, *cases)]
        entries.append(Entry(keys[0], keys[1:], "batched" in own))
    if not count:
        raise ProblemError("there are no tests; list them in `test_cases`, or name an `archive`", file)
    return entries


def _matched(formats: _Formats, names: list[str], file: Path) -> Iterator[dict[str, Any]]:
    found: dict[str, dict[str, dict[str, str]]] = {}
    batches = set()
    for key, pattern in (("in", formats.input_format), ("out", formats.output_format)):
        try:
            matches = [match for name in names if (match := re.match(pattern, name, re.IGNORECASE))]
        except re.error as error:
            raise ProblemError(
                f"{quoted(pattern)} is no regular expression ({error}); fix it", file
            ) from None
        for match in matches:
            batch, case = (_plain(match.groupdict().get(it)) for it in ("batch", "case"))
            if not case:
                raise ProblemError(f"{quoted(pattern)} must find a group named `case`; add one", file)
            batches.add(batch)
            found.setdefault(batch or case, {}).setdefault(case, {})[key] = match.string
    points = chain(({"points": it} for it in formats.case_points), repeat({}))
    for name in sorted(found, key=natural_key):
        cases = [found[name][case] for case in sorted(found[name], key=natural_key)]
        yield ({"batched": cases} if name in batches else cases[0]) | next(points)


def _plain(number: str | None) -> str:
    return re.sub(r"^0+(?=\d+$)", "", number or "")
