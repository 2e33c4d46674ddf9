"""The result cache, keyed by the contents of everything that a verdict depends on."""

import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace

import judge
from judge.cache import Store, file_digest, key_of
from judge.engine.builder import Builder
from judge.engine.diagnostics import CompileError
from judge.engine.once import Once
from judge.engine.runner import NEAR
from judge.engine.scoring import Scoreboard
from judge.languages.definitions import Language, Languages
from judge.languages.folder import read_program
from judge.languages.program import Submitted
from judge.languages.toolchain import MissingToolchain
from judge.model import Limits, ProblemError, Result, Test, TestResult, Verdict
from judge.problem.groups import test_points
from judge.problem.programs import ProgramSpec
from judge.problem.record import Problem
from judge.sandbox.job import SandboxError

# A failure that installing something, or another shell, may fix.
_OF_THE_MACHINE = re.compile(
    r"ImportError|ModuleNotFoundError|Cannot find module|NoClassDefFoundError|No such file|not found"
    r"|cannot open shared object|cannot find -l|package \S+ does not exist|`ulimit"
)


@cache
def code_fingerprint() -> str:
    """The version number alone is not enough: a checkout changes under the same one."""
    package = Path(judge.__file__).parent
    files = []
    for folder, inner, names in os.walk(package):
        inner[:] = sorted(set(inner) - {"bundled", "__pycache__"})
        files += [file_digest(os.path.join(folder, name)) for name in sorted(names) if name.endswith(".py")]
    return key_of(judge.__version__, files)


def test_key(test: Test) -> str:
    return key_of(file_digest(test.input), file_digest(test.answer))


def _is_kept(verdict: Verdict, said: str) -> bool:
    if verdict in (Verdict.RE, Verdict.MLE, Verdict.CE):
        return not _OF_THE_MACHINE.search(said)
    return verdict not in (Verdict.JE, Verdict.SKIP)


def _is_clear(result: TestResult, limits: Limits) -> bool:
    """Whether it is too far from every limit for another run to end otherwise."""
    limits = result.limits or limits
    share_of_time = result.time_ms / 1000 / limits.seconds
    if result.verdict == Verdict.TLE:
        is_idle_for_good = result.is_deadlock and share_of_time <= 1 / NEAR
        return share_of_time >= NEAR or is_idle_for_good  # else it is a near miss, or a wait that may end
    share_of_memory = (result.memory_kb or 0) * 1024 / limits.memory_bytes
    return share_of_time <= 1 / NEAR and (share_of_memory <= 0.9 or result.verdict == Verdict.MLE)


def has_near_limit(result: Result) -> bool:
    return not all(result.limits and _is_clear(test, result.limits) for test in result.tests)


class _Record(Struct):
    tests: dict[str, TestResult] = {}  # by the test's key
    compile_error: str | None = None
    headers: str | None = ""  # their state, which is known only after a build and so is no part of the key


class ResultCache(Struct, dict=True):
    store: Store
    languages: Languages
    toolchain: Callable[[Language], object]  # tells one version from another; raises MissingToolchain
    manner: object  # how programs are run
    reuse: bool
    builder: Builder | None = None  # None: they are built elsewhere, and `toolchain` covers their headers

    def __post_init__(self) -> None:
        self._test_keys: Once[dict[str, str]] = Once(most=32)
        self._at_start: Once[frozenset[str]] = Once()  # what this command ran itself is not marked as cached

    def rules(self, problem: Problem) -> object:
        """All that a verdict depends on, beside program, limits and test."""
        programs = [self.program_key(problem, it) for it in (problem.checker, problem.interactor) if it]
        return problem.comparison, problem.files, programs, problem.passes, problem.encoding

    def program_key(self, problem: Problem, program: ProgramSpec) -> str:
        try:
            source, language = read_program(program.path, problem.folder, self.languages)
            headers = None
            if self.builder and language.is_c_family:
                planned = self.builder.plan(program.path.name, source, language)
                headers = self.builder.build(planned).key
            return key_of(source, language, self.toolchain(language), headers, replace(program, path=None))
        except (ProblemError, MissingToolchain, CompileError, SandboxError):
            return ""  # running it will say why

    def key(self, problem: Problem, solution: Submitted, blank: Result) -> str:
        """The record's key and then, if a compiler reports what it read, a blank and the build's."""
        code, toolchain = code_fingerprint(), self.toolchain(solution.language)
        key = key_of(code, solution, toolchain, blank.limits, self.rules(problem), self.manner)
        if self.builder and solution.language.is_c_family:
            return f"{key} {self.builder.plan(*astuple(solution)).key}"
        return key

    def replay(
        self,
        key: str,
        problem: Problem,
        solution: Submitted,
        blank: Result,
        all_tests: bool,
        resume: bool = False,
    ) -> tuple[Result | None, dict[str, TestResult]]:
        """The result, if nothing must run, and the known tests. With `resume`, those near a limit too."""
        record = self._read(key, None if resume else blank.limits)
        board = Scoreboard(problem, all_tests)
        if record.compile_error is not None:
            return board.scored(replace(blank, verdict=Verdict.CE, message=record.compile_error)), {}
        earlier = self._at_start.get(key, lambda: frozenset(record.tests))
        known = {
            name: replace(record.tests[test], name=name, cached=test in earlier)
            for name, test in self.keys(problem).items()
            if test in record.tests
        }
        for test in problem.tests:
            if board.wants(test.name) and not board.is_over:
                if test.name not in known:
                    return None, known
                board.add(known[test.name])
        return board.judged(blank, solution.run_hints), known

    def add(self, key: str, problem: Problem, result: Result) -> None:
        new = [it for it in result.tests if not it.cached and _is_kept(it.verdict, it.message + it.stderr)]
        if result.verdict == Verdict.CE and _is_kept(result.verdict, result.message):
            self._write(key, _Record(compile_error=result.message))
        elif new:
            keys = self.keys(problem)
            tests = self._read(key, None).tests | {keys[test.name]: test for test in new}
            self._write(key, _Record(tests))

    def drop_near_limits(self, key: str, limits: Limits | None) -> None:
        self._write(key, self._read(key, limits))

    def _headers(self, key: str) -> str | None:
        build = key.partition(" ")[2]
        return self.builder.dependencies.state(build) if self.builder and build else ""

    def _write(self, key: str, record: _Record) -> None:
        self.store.write(
            key.partition(" ")[0], msgspec.msgpack.encode(replace(record, headers=self._headers(key)))
        )

    def _read(self, key: str, clear_of: Limits | None) -> _Record:
        content = self.store.read(key.partition(" ")[0]) if self.reuse else None
        record = msgspec.msgpack.decode(content, type=_Record) if content else _Record()
        if content and (record.headers is None or record.headers != self._headers(key)):
            return _Record()
        if clear_of:
            record.tests = {key: test for key, test in record.tests.items() if _is_clear(test, clear_of)}
        return record

    def keys(self, problem: Problem) -> dict[str, str]:
        """Each test's, by its name."""

        def keys() -> dict[str, str]:
            points = test_points(problem.groups, problem.tests)  # a checker may give a share of them
            names = [
                test.name for test in problem.tests
            ] * problem.output_only  # they say which file is whose
            return {
                test.name: f"{test_key(test)} {points.get(test.name)}"
                + (f" {problem.settings(test)}" if problem.variants else "")
                + (f" {test.name} {key_of(names)}" if names else "")
                for test in problem.tests
            }

        return self._test_keys.get((problem.tests, problem.groups, problem.variants), keys)
