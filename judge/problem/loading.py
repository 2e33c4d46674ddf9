"""A problem's folder and its test data -> Problem."""

import re
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from judge.model import Diagnostic, ProblemError, Test, diagnostic, display_path
from judge.problem.folders import natural_key
from judge.problem.record import Problem
from judge.problem.spec import read_spec
from judge.problem.tests import find_tests


def home_of(folder: Path) -> Path | None:
    """The workspace in which `folder` is `problems/<id>`."""
    return folder.parent.parent if folder.parent.name == "problems" else None


def load_folder(folder: Path, *, bundled: bool = False, added_testdata: Path | None = None) -> Problem:
    """`added_testdata` holds a user's own tests for a bundled problem."""
    problem = read_spec(folder)
    find = partial(find_tests, needs_answers=problem.interactor is None)
    programs = [it.path for it in (problem.checker, problem.interactor, problem.validator) if it]
    tests = [replace(test, name=_full_name(test.name, folder)) for test in find(folder, "", apart=programs)]
    if home := home_of(folder):
        tests += find(home / "testdata" / problem.id, "testdata")
    if added_testdata:
        # A test that a later release bundles must not break a workspace that already uses its name.
        taken = {test.name for test in tests}
        for test in find(added_testdata, "testdata"):
            tests.append(replace(test, name=f"{test.name}-own") if test.name in taken else test)
    if not tests:
        raise ProblemError("there are no tests; add a pair such as samples/1.in and samples/1.out", folder)
    by_name: dict[str, Test] = {}
    for test in tests:
        if (first := by_name.setdefault(test.name, test)) is not test:
            message = f"{display_path(first.input)} is also the test {test.name}; rename one of them"
            raise ProblemError(message, test.input)
    tests.sort(key=lambda test: natural_key(test.name))  # which puts samples/ before testdata/
    warnings = (*problem.warnings, *_lost_inputs(tests))
    return replace(problem, tests=tuple(tests), bundled=bundled, warnings=warnings)


def _lost_inputs(tests: list[Test]) -> list[Diagnostic]:
    """An empty input is no surprise if its answer is empty too, or if the problem reads nothing at all."""
    empty = [test for test in tests if not test.input.stat().st_size]
    if len(empty) == len(tests):
        return []
    message = "this input is empty, but its answer is not; if its text was lost, save it again"
    return [diagnostic(message, test.input) for test in empty if test.answer.stat().st_size]


def _full_name(name: str, folder: Path) -> str:
    top, _, rest = name.partition("/")
    if rest and top.lower() in ("samples", "sample"):
        return f"samples/{rest}"
    if rest and top.lower() == "testdata":
        return f"testdata/{rest}"
    is_sample = folder.name.lower() in ("samples", "sample") or re.search("(^|/)sample", name.lower())
    return f"samples/{name}" if is_sample else f"testdata/{name}"
