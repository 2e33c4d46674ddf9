"""Tests and groups -> data/sample and data/secret."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from judge.commands.formats.export.package import Package, plain_name
from judge.inputs.cases import render
from judge.inputs.validate import parse
from judge.model import NO_ANSWER, Test
from judge.parsing.text import clean_chunks
from judge.problem.groups import Group, all_needs
from judge.problem.record import Problem

_STRAY_BLANK = re.compile(r"\A\s|\s\s|[\t\r]")
Flags = Callable[[Test], dict[str, Any]]  # the keys of testdata.yaml that a test needs


def add_data(package: Package, problem: Problem, flags: Flags) -> bool:
    """Returns whether the package is scored."""
    secret = [test for test in problem.tests if not test.name.startswith("samples/")]
    scored = _scored_groups(package, problem, secret) if problem.groups else {}
    package.settings["data"] = {key: value for key, value in flags(problem.tests[0]).items() if value}
    samples = [test for test in problem.samples if flags(test) == flags(problem.tests[0])]
    if moved := [test for test in problem.samples if test not in samples]:
        package.losses.append(
            "samples share one set of validator flags, so those with others are not samples"
        )
    if scored:
        whole = {"on_reject": "continue", "range": f"0 {sum(group.points for group in scored):.12g}"}
        package.settings["data"] |= whole | {"grader_flags": "ignore_sample"}
        package.settings["data/secret"] = whole | {"grader_flags": "sum first_error accept_if_any_accepted"}
        package.settings["data/sample"] = {"accept_score": 0, "range": "0 0", "grader_flags": "first_error"}
        for name, group in zip(_numbered([group.name for group in scored]), scored, strict=True):
            package.settings[f"data/secret/{name}"] = _scoring(group, len(scored[group]))
            _add_runs(package, problem, f"data/secret/{name}", scored[group], flags)
    else:
        _add_runs(package, problem, "data/secret", [*moved, *secret] or samples, flags)
        if not secret:
            package.losses.append("a package needs secret tests, so the samples are repeated there")
    _add_tests(package, problem, "data/sample", samples)
    own_names = sorted(test.name.partition("/")[2] for test in problem.tests)
    if problem.output_only and sorted(it.rpartition("/")[2] for it in package.places) != own_names:
        package.losses.append("some tests are renamed or repeated, so outputs need the names in data/")
    return bool(scored)


def _add_runs(package: Package, problem: Problem, folder: str, tests: Sequence[Test], flags: Flags) -> None:
    """Flags belong to a folder, so each run of tests that share theirs gets one."""
    runs = [(keys, list(run)) for keys, run in groupby(tests, flags)]
    for name, (keys, run) in zip(_numbered(["tests"] * len(runs)), runs, strict=True):
        place = f"{folder}/{name}" if runs[1:] else folder
        if keys != flags(problem.tests[0]):
            package.settings[place] = package.settings.get(place, {}) | keys
        _add_tests(package, problem, place, run)


def _scored_groups(package: Package, problem: Problem, secret: list[Test]) -> dict[Group, list[Test]]:
    """A group there needs no other, so it holds their tests too."""
    needs = all_needs(problem.groups)
    scored = {}
    for group in problem.groups:
        if group.points:
            parts = [group, *(other for other in problem.groups if other.name in needs[group.name])]
            scored[group] = [test for test in problem.tests if any(part.holds(test) for part in parts)]
    samples = set(problem.samples)
    order = list(dict.fromkeys(test for tests in scored.values() for test in tests if test not in samples))
    if any(group.each and group.needs for group in scored):
        obstacle = "one has both `scoring: each` and `needs`"
    elif len(order) < len(secret) or not scored or not all(scored.values()):
        obstacle = "some tests count toward no points"
    else:
        if order != secret:
            package.losses.append("the tests run group by group, so a solution may first fail on another")
        return scored
    package.losses.append(f"`groups` are not kept, as {obstacle}; the package is pass or fail")
    return {}


def _scoring(group: Group, tests: int) -> dict[str, Any]:
    share = group.points / tests if group.each else group.points
    return {
        "on_reject": "continue" if group.each else "break",
        "accept_score": share,
        "range": f"0 {group.points:.12g}",
        "grader_flags": "sum first_error accept_if_any_accepted" if group.each else "min first_error",
    }


def _numbered(names: Sequence[str]) -> Iterator[str]:
    """Names whose lexicographic order is the given one."""
    for number, name in enumerate(names, 1):
        yield f"{number:0{len(str(len(names)))}}-{plain_name(name)}".removesuffix(f"-{number}")


def _add_tests(package: Package, problem: Problem, folder: str, tests: Sequence[Test]) -> None:
    labels = [test.name.partition("/")[2] or test.name for test in tests]
    is_named = problem.output_only and len(set(map(plain_name, labels))) == len(labels)  # outputs go by name
    names = map(plain_name, labels) if is_named else _numbered(labels)
    for name, test in zip(names, tests, strict=True):
        package.places[f"{folder}/{name}"] = test
        package.files[f"{folder}/{name}.in"] = partial(_input, package, problem, test)
        answer = partial(clean_chunks, test.answer, test.encoding)
        package.files[f"{folder}/{name}.ans"] = "" if test.answer == NO_ANSWER else answer


def _input(package: Package, problem: Problem, test: Test) -> Iterator[bytes]:
    """Without stray blanks, which are only a warning here and an error there."""
    if problem.input is None:
        yield from clean_chunks(test.input, test.encoding)
        return
    tidy = text = b"".join(clean_chunks(test.input, test.encoding)).decode(errors="replace")
    if _STRAY_BLANK.search(text):
        layout = render(problem.input, parse(problem.input, text, test.input))
        words = re.finditer(r"\S+", text)
        tidy = re.sub(r"\S+", lambda _: next(words)[0], layout)
    if tidy != text:
        package.losses.append(f"the stray blanks in the input of {test.name} are removed")
    yield tidy.encode()
