"""Makes what a standard package leaves out: inputs from its generators, answers from its main solution."""

import shlex
from pathlib import Path
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from judge.commands.formats.making import Maker
from judge.commands.formats.package import Case, Content, Package, bytes_of
from judge.commands.formats.polygon.descriptor import Descriptor
from judge.commands.formats.polygon.programs import as_typed
from judge.commands.formats.sources import HEADERS
from judge.engine import Engine
from judge.languages.program import Program
from judge.model import ProblemError
from judge.parsing.phrases import counted
from judge.parsing.spelling import quoted
from judge.problem.programs import NamedFiles

_FIX = "download the full package from Polygon, or run its doall.sh, and import that"
_Source = tuple[Path, str]  # with its type
_Command = tuple[_Source, list[str]]


def complete_tests(
    package: Package, descriptor: Descriptor, tests: list[Element], engine: Engine, scratch: Path
) -> None:
    inputs = sum(not _exists(case.input) for case in package.tests)
    answers = sum(not _exists(case.answer) for case in package.tests)
    if not inputs and not answers:
        return
    tests = tests or [Element("test")] * len(package.tests)
    # Whatever has no fix is found before anything runs.
    commands = [_command(descriptor, case, test) for case, test in zip(package.tests, tests, strict=True)]
    if answers and package.spec.keys() & {"interactor", "passes"}:
        descriptor.refuse(f"the answers of this interactive or run-twice problem are left out; {_FIX}")
    tagged = (f"assets/solutions/solution[@tag='{tag}']" for tag in ("main", "accepted"))
    solutions = [descriptor.source(it) for path in tagged for it in descriptor.problem.iterfind(path)]
    if not solutions:
        descriptor.refuse(f"answers are left out, and there is no main solution; {_FIX}")
    maker = Maker(engine, scratch, _FIX)
    files = NamedFiles(**package.spec["files"]) if "files" in package.spec else None

    def build(source: _Source) -> Program:
        if not source[0].is_file():
            raise ProblemError(f"this makes the tests, but is not in the package; {_FIX}", source[0])
        name, content = as_typed(*source)
        grader = _grader(package, name, engine) if source in solutions else {}
        return maker.build(source[0], {**descriptor.resources(*HEADERS), name: content}, name, grader)

    def first_that_builds() -> tuple[_Source, Program]:
        """Polygon builds on Windows, so its main solution may not build here."""
        failures = []
        for source in solutions:
            try:
                return source, build(source)
            except ProblemError as error:
                failures.append(error)
        raise failures[0]

    def completed(case: Case, command: _Command | None) -> Case:
        if command:
            given = maker.output(programs[command[0]], f"{case.label}.in", command[1])
            case = replace(case, input=given, answer=None)
        if _exists(case.answer):
            return case
        return replace(case, answer=maker.output(solver, f"{case.label}.out", (), case.input, files))

    solving = engine.pool.submit(first_that_builds)
    sources = list(dict.fromkeys(command[0] for command in commands if command))
    programs = dict(zip(sources, engine.pool.map(build, sources), strict=True))
    source, solver = solving.result()
    package.tests = list(engine.pool.map(completed, package.tests, commands))
    left_out = f"{counted(inputs, 'input')} and " * bool(inputs) + counted(answers, "answer")
    author = "main solution" if source == solutions[0] else f"{source[0].name} (the main one does not build)"
    package.notes.append(
        f"the package leaves out {left_out}; its {'generators and ' * bool(inputs)}{author} "
        "made them here, so they differ from Polygon's if those programs depend on the compiler"
    )


def _exists(content: Content | None) -> bool:
    return isinstance(content, Path) and content.is_file()


def _grader(package: Package, name: str, engine: Engine) -> dict[str, bytes]:
    language = engine.languages.of(Path(name)).name if engine.languages.knows(Path(name)) else ""
    folder = f"grader/{language.replace('pypy', 'python')}/"
    return {
        it.removeprefix(folder): bytes_of(file) for it, file in package.files.items() if it.startswith(folder)
    }


def _command(descriptor: Descriptor, case: Case, test: Element) -> _Command | None:
    if _exists(case.input):
        return None
    try:
        name, *arguments = shlex.split(test.get("cmd", ""))
    except ValueError:
        descriptor.refuse(f"test {case.label} is left out, with no command that makes it; {_FIX}")
    if test.get("from-file"):
        descriptor.refuse(f"test {case.label} comes from a generator that writes files; {_FIX}")
    sources = map(descriptor.source, descriptor.problem.iterfind("files/executables/executable"))
    source = next((it for it in sources if name in (it[0].stem, it[0].name) and it[0].is_file()), None)
    if source is None:
        descriptor.refuse(f"test {case.label} is left out, and so is its generator {quoted(name)}; {_FIX}")
    return source, arguments
