"""A folder of tests, under the names that oj, Luogu, USACO and HDU give them."""

import re
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.commands.formats.finding import format_of
from judge.commands.formats.kattis.domjudge import INI, refuse_server_programs, stated_seconds
from judge.commands.formats.package import Case, Package, Subtask, seconds_text, size_text
from judge.commands.formats.settings import Points, Positive, checked, read_settings
from judge.model import MB, Limits, ProblemError
from judge.parsing.phrases import some_of
from judge.parsing.text import read_text
from judge.problem.folders import files_below
from judge.problem.tests import find_tests

_JURY_PROGRAM = re.compile(
    r"(check(er)?|chk|spj|interactor|interactive_lib|grader|scorer)\.(c|cc|cpp|py|java|pas|dpr|exe)", re.I
)


class _LuoguTest(Struct, rename="camel"):
    time_limit: Positive | None = None  # ms
    memory_limit: Positive | None = None  # KB
    score: Points | None = None
    subtask_id: str = "0"


def read_plain(root: Path, name: str) -> Package:
    files = files_below(root)
    if files.keys() & {"problem.yaml", "problem.yml"}:
        raise ProblemError("this has a spec but no data/; if it is judge's own, copy it into problems/", root)
    if inner := sorted(it for it in {Path(name).parent for name in files} if format_of(root / it)):
        raise ProblemError(f"this holds packages ({some_of(list(map(str, inner)))}); import them apart", root)
    tests = find_tests(root, "")
    if not tests:
        raise ProblemError(
            "this is no package of a known format, and has no tests such as 1.in and 1.out", root
        )
    package = Package(format="a folder of tests", name=name)
    for test in tests:
        is_sample = root.name in ("sample", "samples") or bool(
            re.search("(^|/)(sample|example)", test.name, re.I)
        )
        label = re.sub(r"^(tests?|testdata|data|samples?)/", "", test.name)
        package.tests.append(Case(input=test.input, answer=test.answer, label=label, sample=is_sample))
    used = {path for test in tests for path in (test.input, test.answer)}
    used |= _add_checker(package, [path for path in files.values() if _JURY_PROGRAM.fullmatch(path.name)])
    if (config := files.get("config.yml")) and _add_luogu(package, config):
        used.add(config)
    if INI in files:
        refuse_server_programs(package, root)
        package.spec |= {"time_limit": seconds_text(seconds)} if (seconds := stated_seconds(root)) else {}
        used.add(files[INI])
    if statement := next(
        (files[it] for it in ("statement.md", "problem.md", "README.md") if it in files), None
    ):
        package.statement = read_text(statement, MB, "statement")
        used.add(statement)
    if others := sorted(relative for relative, path in files.items() if path not in used):
        package.leave(some_of(others), "not tests")
    if "time_limit" not in package.spec:
        package.notes.append("tests come with no limits or comparison; set those in problem.yaml")
    return package


def _add_checker(package: Package, programs: list[Path]) -> set[Path]:
    """Only a testlib checker shows how it is called."""
    if not programs:
        return set()
    path, header = programs[0], programs[0].with_name("testlib.h")
    if len(programs) > 1 or b"registerTestlibCmd" not in path.read_bytes():
        message = "this seems to judge the tests, in an unknown way, and they would be misjudged without it"
        raise ProblemError(f"{message}; move it away, import, and then add a `checker` or `interactor`", path)
    if not header.is_file():
        raise ProblemError("this checker needs testlib.h; put a copy beside it, and import again", path)
    package.files |= {f"checker/{each.name}": each for each in (path, header)}
    package.spec["checker"] = {"file": f"checker/{path.name}", "protocol": "testlib"}
    return {path, header}


def _add_luogu(package: Package, config: Path) -> bool:
    """Luogu's config.yml has an entry for each test, under the name of its input or its answer."""
    entries = read_settings(config)
    names = [[it.name for it in (case.input, case.answer) if isinstance(it, Path)] for case in package.tests]
    found = [next((entries[name] for name in pair if name in entries), None) for pair in names]
    if not any(found):
        return False
    tests = [checked(entry or {}, _LuoguTest, config) for entry in found]
    package.format = "Luogu"
    if any(test.time_limit or test.memory_limit for test in tests):
        package.spec |= package.usual(
            [
                {
                    "time_limit": seconds_text((test.time_limit or Limits().seconds * 1000) / 1000),
                    "memory_limit": size_text(round(test.memory_limit or 0) * 1024 or Limits().memory_bytes),
                }
                for test in tests
            ]
        )
    if "checker" not in package.spec:
        package.spec["compare"] = "lines"
    else:
        package.spec["checker"]["points"] = "share"
    if len({test.subtask_id for test in tests}) > 1:
        package.leave("the scores", "config.yml does not say how a subtask's tests add up; add `groups`")
    elif all(test.score is not None for test in tests):
        worth = [f"worth_{test.score:g}" for test in tests]
        package.tests = [replace(case, group=name) for case, name in zip(package.tests, worth, strict=True)]
        for name, score in {name: test.score or 0 for name, test in zip(worth, tests, strict=True)}.items():
            package.groups.append(Subtask(name=name, points=score * worth.count(name), each=True))
    return True
