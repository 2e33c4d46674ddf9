"""Builds solutions and judges them on a problem's tests, in parallel."""

import os
from collections.abc import Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from pathlib import Path
from typing import Self

import msgspec
from msgspec.structs import astuple, replace

import judge
from judge.cache import Store, file_digest, key_of
from judge.cache.eviction import Lease
from judge.engine.builder import Builder
from judge.engine.causes import inherited_limits
from judge.engine.diagnostics import CompileError
from judge.engine.fitting import OUTPUTS, as_outputs, is_too_old, other_language, with_its_grader
from judge.engine.once import Once
from judge.engine.options import Options
from judge.engine.ordering import in_order
from judge.engine.results import ResultCache
from judge.engine.runner import Runner
from judge.engine.scoring import Scoreboard
from judge.engine.testing import Tester
from judge.languages import definitions
from judge.languages.definitions import BUILT_IN_FILE, Language, Languages, Table
from judge.languages.program import Program, Submitted
from judge.languages.source import read_source
from judge.languages.toolchain import MissingToolchain
from judge.model import (
    MB,
    NO_ANSWER,
    Diagnostic,
    Limits,
    Listener,
    Result,
    Solution,
    Test,
    Tested,
    TestResult,
    Verdict,
    diagnostic,
    display_path,
)
from judge.problem.record import NO_PROBLEM, Problem
from judge.problem.workspace import BUNDLED_ROOT, Workspace
from judge.sandbox import Sandbox
from judge.sandbox.job import Cancellation, SandboxError
from judge.sandbox.libraries import LibraryView

_DEBUG_FACTOR, _DEBUG_BYTES = 3, 320 * MB  # what sanitizers cost


class Engine:
    """A context manager: leaving it ends every program that it started."""

    def __init__(
        self,
        workspace: Workspace,
        options: Options,
        listener: Listener = lambda _: None,
        store: Store | None = None,
    ) -> None:
        self.workspace = workspace
        self.options = options
        self.listener = listener
        self.jobs = options.jobs or _cores()
        self.store = store or Store.default()
        # The pool's tasks run programs and never wait for the pool. The drivers do nothing but wait for it.
        self.pool: Executor = ThreadPoolExecutor(self.jobs)
        self.drivers: Executor = ThreadPoolExecutor(self.jobs + 1)
        self._lease = Lease(self.store)
        roots = [root for root in (BUNDLED_ROOT, workspace.root) if root]
        hidden = [root / part for root in roots for part in ("problems", "solutions", "testdata")]
        self._view = view = LibraryView(map(str, (Path(judge.__file__).parent, self.store.root, *hidden)))
        view.hide_all_but_code(map(str, roots))
        self._concealed: Once[None] = Once()
        opening = self.pool.submit(Sandbox, options.isolation, self.store.drafts, view, 3 * self.jobs)
        try:  # while the isolation is tried
            self.languages = _languages(self.store, workspace.root, heed_shell=options.flags is not None)
            self.sandbox = opening.result()
        except BaseException:
            if not opening.exception():
                opening.result().close()
            raise
        self.builder = Builder(self.sandbox, view, self.store, listener)
        self.runner = Runner(self.sandbox, self.store, options.cold)
        self.results = ResultCache(
            self.store,
            self.languages,
            lambda language: self.builder.toolchain(language).stamp,
            (self.sandbox.isolation, options.cold, inherited_limits()),
            options.use_cache,
            self.builder,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, interruption: object, *_: object) -> None:
        self.stop()
        self.drivers.shutdown(cancel_futures=True)
        self.pool.shutdown()
        self._lease.end(tidy=interruption is None)
        self.builder.headers.finish(interrupted=interruption is not None)

    def stop(self) -> None:
        """From any thread. Whatever is being judged raises `Cancelled`."""
        self.sandbox.close()

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        warnings = []
        if self.sandbox.isolation == "none" and self.options.isolation == "auto":
            warnings.append(
                "programs are not isolated here, so judge only code you trust; `judge doctor` says why"
            )
        if self.options.debug:
            warnings.append("--debug raises the limits of sanitized builds; judge without it for TLE and MLE")
        return (*map(diagnostic, warnings), *self.languages.warnings)

    def limits(self, problem: Problem, language: Language, debug: bool = False) -> Limits:
        """Those in force: the problem's for this language, with the runtime's allowance."""
        own = {
            self.languages.named(name, problem.spec_file).name: it
            for name, it in problem.language_limits.items()
        }
        limits = own.get(language.name, problem.limits)
        if debug:
            memory_bytes = limits.memory_bytes * _DEBUG_FACTOR + _DEBUG_BYTES
            limits = Limits(limits.seconds * _DEBUG_FACTOR, memory_bytes, limits.output_bytes)
        return replace(limits, memory_bytes=limits.memory_bytes + language.memory_allowance)

    def read(self, path: Path, language: Language | None = None, debug: bool = False) -> Submitted:
        """Raises ProblemError for a file that is no source."""
        language = language or self.languages.of(path)
        name = os.fsencode(path.name).decode(errors="backslashreplace")
        return Submitted(name, read_source(path, language), language, debug)

    def submitted(self, path: Path, problem: Problem = NO_PROBLEM) -> Submitted:
        """The file under test, as `--language`, `--flags`, `--debug` and the problem have it."""
        if problem.output_only:
            return as_outputs(path, problem)
        named = self.options.language
        language = self.languages.named(named) if named else self.languages.of(path)
        return self.fitted(
            self.read(path, language.with_flags(self.options.flags or ()), self.options.debug), problem
        )

    def fitted(self, solution: Submitted, problem: Problem) -> Submitted:
        """With the problem's grader, and in the language that the problem has it run as."""
        other = None if self.options.language else other_language(problem, solution, self.languages)
        if (
            other
            and self.is_installed(other)
            and not is_too_old(self.builder.toolchain(other).version, solution)
        ):
            solution = replace(solution, language=other)
        return with_its_grader(problem, solution, self.languages) if problem.graders else solution

    def is_installed(self, language: Language) -> bool:
        try:
            return bool(self.builder.toolchain(language))
        except MissingToolchain:
            return False

    def language_beside(self, path: Path, tested: Language) -> Language:
        """For the user's generator or brute force, which gets `--flags` if it is in the `tested` language."""
        language = self.languages.of(path)
        return language.with_flags(self.options.flags or ()) if language.name == tested.name else language

    def build(
        self, path: Path, language: Language | None = None, debug: bool = False, problem: Problem = NO_PROBLEM
    ) -> Program:
        """As a solution of `problem`. Raises CompileError, MissingToolchain, SandboxError or ProblemError."""
        return self.builder.build(
            self.builder.plan(*astuple(self.fitted(self.read(path, language, debug), problem)))
        )

    def blank_result(self, problem: Problem, solution: Solution, language: Language) -> Result:
        problem.refuse_without_interactor()
        return Result(
            problem=problem.id,
            solution=display_path(solution.path),
            language=language.name,
            verdict=Verdict.JE,
            expected=solution.expected,
            limits=self.limits(problem, language, self.options.debug and bool(language.debug_flags)),
            test_count=len(problem.tests),
        )

    def build_solution(
        self, problem: Problem, solution: Submitted, blank: Result, builder: Builder | None = None
    ) -> Program | Result:
        """The program, or else the result that its failed build comes to. It waits for `pool`."""
        self.conceal(problem)
        try:
            planned = self.builder.plan(*astuple(solution))
            if solution.language == OUTPUTS:
                return planned
            return self.pool.submit((builder or self.builder).build, planned).result()
        except MissingToolchain as error:
            return replace(blank, verdict=Verdict.SKIP, message=str(error))
        except CompileError as error:
            return Scoreboard(problem).scored(replace(blank, verdict=Verdict.CE, message=str(error)))
        except (SandboxError, OSError) as error:
            return replace(blank, message=str(error))

    def conceal(self, problem: Problem) -> None:
        """Hides its tests from builds and runs, even where they lie in a library's folder."""

        def hide() -> None:
            answers = {str(test.answer) for test in problem.tests} - {str(NO_ANSWER)}
            self._view.hide_all_but_code({str(problem.folder), *map(os.path.dirname, answers)})
            self._view.hide(filter(os.path.islink, answers))

        self._concealed.get((problem.folder, len(problem.tests), problem.tests[:1]), hide)

    def tester(self, problem: Problem) -> Tester:
        self.conceal(problem)
        if not problem.programs:
            return Tester(problem, self.runner, None, self.options.stderr)
        from judge.engine.problem_programs import ProblemPrograms

        return Tester(problem, self.runner, ProblemPrograms(problem, self), self.options.stderr)

    def judge(self, problem: Problem, solution: Solution, *, remember: bool = False) -> Result:
        """Judge on `problem.tests`, in their order. With `remember`, the result cache is used."""
        is_program = problem.output_only and solution.is_reference and solution.path.suffix != ".zip"
        submitted = self.submitted(solution.path, NO_PROBLEM if is_program else problem)
        blank = self.blank_result(problem, solution, submitted.language)
        result = (self.judge_cached if remember else self.judge_source)(problem, submitted, blank)
        is_slow = result.verdict == Verdict.TLE and not self.options.language
        if (
            is_slow
            and (other := other_language(problem, submitted, self.languages))
            and not self.is_installed(other)
        ):
            advice = f"The time limit is meant for {other.name}, which is not installed; {other.install}."
            return replace(result, message=f"{result.message}\n{advice}")
        return result

    def judge_cached(self, problem: Problem, solution: Submitted, blank: Result) -> Result:
        """`judge_source`, for the tests whose results the cache lacks."""
        self.pool.submit(self.is_installed, solution.language)  # its tool answers while files are hashed
        self.conceal(problem)
        try:
            self.results.keys(problem)
            key = self.results.key(problem, solution, blank)
            whole, known = self.results.replay(key, problem, solution, blank, self.options.all_tests)
        except (MissingToolchain, OSError):  # building or running will report it
            return self.judge_source(problem, solution, blank)
        result = whole or self.judge_source(problem, solution, blank, known)
        self.results.add(key, problem, result)
        return result

    def judge_source(
        self,
        problem: Problem,
        solution: Submitted,
        blank: Result,
        known: Mapping[str, TestResult] = {},
        builder: Builder | None = None,
    ) -> Result:
        """Fills in a `blank_result`, from the tests that count. It waits for `pool`."""
        program = self.build_solution(problem, solution, blank, builder)
        if isinstance(program, Result):
            return program
        tester, board = self.tester(problem), Scoreboard(problem, self.options.all_tests)
        cancellation = Cancellation()

        def run(test: Test) -> TestResult | None:
            assert blank.limits
            return tester.judge(program, blank.limits, test, cancellation) if board.wants(test.name) else None

        def start(test: Test) -> Future[TestResult | None] | TestResult | None:
            return known.get(test.name) or self.pool.submit(run, test) if board.wants(test.name) else None

        ahead = min(self.jobs, 1 + len(problem.tests) // 50)  # so that their launchers start side by side
        try:
            for result in in_order(start, problem.tests, 8 * self.jobs, ahead, in_batches=True):
                if result and board.wants(result.name):  # so that running ahead changes no report
                    board.add(result)
                    self.listener(Tested(blank.solution, len(board.tests), len(problem.tests)))
                    if board.is_over:
                        break
        finally:
            cancellation.cancel()
        return board.judged(blank, solution.run_hints)


def _languages(store: Store, root: Path | None, heed_shell: bool) -> Languages:
    """Parsing the built-in ones would be a sixth of a short command's time, so the cache keeps them."""
    key = key_of(
        "languages", judge.__version__, file_digest(BUILT_IN_FILE), file_digest(definitions.__file__)
    )
    if record := store.read(key):
        return Languages(root, heed_shell=heed_shell, built_in=msgspec.msgpack.decode(record, type=Table))
    languages = Languages(root, heed_shell=heed_shell)
    store.write(key, msgspec.msgpack.encode(languages.built_in))
    return languages


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
