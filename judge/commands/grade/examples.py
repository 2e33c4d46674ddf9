"""A failing input that a student may see: a sample, or a generated or shrunk input, but no secret test."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from judge.cache import Store
from judge.engine.diagnostics import CompileError
from judge.languages.program import Program, Submitted
from judge.languages.toolchain import MissingToolchain
from judge.model import CUT, TEST_FAILURES, ProblemError, Result, Test, TestResult, Verdict
from judge.parsing.text import clean_chunks, whole_text
from judge.sandbox.job import SandboxError
from judge.shrink.explained import SHRINKABLE
from judge.shrink.minimize import Shrunk, brief_limit, is_too_large
from judge.shrink.sources.described import Described
from judge.shrink.sources.source import Candidate
from judge.shrink.trials import InvalidInput, OracleFails, Trial, Trials
from judge.testgen.prepared import PreparedProblem

_SHOWN = 2000  # characters
_TELLING_TOKEN, _TELLING_LINE = 4, 8  # characters; shorter ones are in any input by chance
_FOR_THE_SETTER = re.compile(r"^[A-Z]+: |--\w|answering program")  # the first repeats the verdict


class Example(Struct, frozen=True, kw_only=True):
    origin: str
    input: str
    expected: str | None
    got: str
    result: TestResult
    note: str = ""


class _OpenTrials(Trials):
    """An input that is a secret test counts as invalid, so the shrinker settles on another."""

    is_secret: Callable[[str], bool]

    def run(
        self, text: str, *, confirm: bool = True, answered: Callable[[TestResult], None] = lambda _: None
    ) -> Trial:
        if self.is_secret(text):
            raise InvalidInput("it is a secret test")
        return super().run(text, confirm=confirm, answered=answered)


class Examples:
    """Of one problem."""

    def __init__(self, prepared: PreparedProblem) -> None:
        self._prepared = prepared
        self._engine = prepared.engine
        self._problem = prepared.for_judging()
        self._samples = {test.name for test in prepared.problem.samples}
        self._secret = {test.name: test for test in prepared.problem.tests if test.name not in self._samples}
        self._secret_starts = set(map(_start_of, self._secret.values()))
        self._secret_starts -= set(map(_start_of, prepared.problem.samples))

    def kind_of(self, test: str) -> str:
        return "sample" if test in self._samples else "secret" if test in self._secret else "generated"

    @cached_property
    def _open_tests(self) -> tuple[Test, ...]:
        """The smallest first."""
        tests = (it for it in self._problem.tests if _start_of(it) not in self._secret_starts)
        shown = (it for it in tests if it.name not in self._secret)
        return tuple(sorted(shown, key=lambda test: test.input.stat().st_size))

    def find(self, solution: Submitted, result: Result) -> Example | None:
        """Whatever goes wrong here, the verdict stands. It waits for `engine.pool`."""
        engine, problem = self._engine, self._problem
        if problem.output_only or not result.first_failure:
            return None
        with (
            suppress(ProblemError, CompileError, MissingToolchain, SandboxError, OracleFails, OSError),
            engine.store.draft_folder() as scratch,
        ):
            builder = engine.builder.keeping_builds_in(Store(scratch))
            solution = engine.fitted(solution, problem)
            blank = replace(result, tests=(), groups=(), message="")
            if isinstance(program := engine.build_solution(problem, solution, blank, builder), Result):
                return None
            known = {test.name: test for test in result.tests}
            in_the_open = replace(problem, tests=self._open_tests, groups=())
            failure = engine.judge_source(in_the_open, solution, blank, known, builder).first_failure
            return engine.pool.submit(self._example, program, failure or result.first_failure).result()
        return None

    def _example(self, program: Program, failure: TestResult) -> Example | None:
        test = next(it for it in self._problem.tests if it.name == failure.name)
        is_open = test in self._open_tests
        can_shrink = self._problem.input is not None and failure.verdict in SHRINKABLE
        if is_too_large(test) or failure.verdict not in TEST_FAILURES or not (is_open or can_shrink):
            return None
        prepared = self._prepared
        if self._problem.variants:  # the inputs that are tried stand for this test
            prepared = PreparedProblem(self._engine, self._problem.as_for(test))
        text, answer = whole_text(test.input, test.encoding), whole_text(test.answer, test.encoding).encode()
        trial = Trials(prepared, program, program, answers={text: answer}).run(text)
        if trial.result.verdict != failure.verdict:
            return None
        shrunk = self._shrunk(prepared, program, trial) if can_shrink else None
        if shrunk and (is_open or not _tells_of(text, shrunk.trial.input)):
            notes = (it for it in shrunk.notes if not _FOR_THE_SETTER.search(it))
            return _shown(shrunk.trial, "The smallest failing input found", " ".join(notes))
        kind = self.kind_of(test.name)
        return _shown(trial, f"The smallest {kind} test that fails") if is_open else None

    def _shrunk(self, prepared: PreparedProblem, program: Program, trial: Trial) -> Shrunk | None:
        reference = None
        with suppress(ProblemError):
            reference = prepared.reference(prepared.reference_path) if prepared.reference_path else None
        if not self._problem.input or not (reference or trial.result.verdict == Verdict.RE):
            return None
        trials = _OpenTrials(prepared, program, reference, brief_limit(trial.result))
        trials.is_secret = lambda text: _start(text) in self._secret_starts
        source = Described(self._problem.input, self._problem.spec_file)
        return source.shrink(trials, Candidate(text=trial.input, size=None), trial)


def _start(text: str) -> tuple[str, ...]:
    """What a page could show of an input, whatever its spacing."""
    return tuple(text[:_SHOWN].split())


def _start_of(test: Test) -> tuple[str, ...]:
    return _start(next(clean_chunks(test.input, test.encoding), b"").decode(errors="replace"))


def _tells_of(secret: str, shrunk: str) -> bool:
    """Whether an input that was shrunk from a secret test still has a part of it."""
    tokens = {token for token in shrunk.split() if len(token) >= _TELLING_TOKEN}
    lines = {line.strip() for line in shrunk.split("\n") if len(line.strip()) >= _TELLING_LINE}
    return len(shrunk) > _SHOWN or any(part in secret for part in tokens | lines)


def _shown(trial: Trial, origin: str, note: str = "") -> Example:
    def cut(text: str) -> str:
        return text if len(text) <= _SHOWN else f"{text[:_SHOWN].rstrip()}\n{CUT}"

    def output(content: bytes) -> str:
        return cut(content[: 4 * _SHOWN + 4].decode(errors="backslashreplace"))

    has_answer = trial.expected is not None and not trial.result.transcript
    return Example(
        origin=origin,
        input=cut(trial.input),
        expected=output(trial.expected or b"") if has_answer else None,
        got=output(trial.got),
        result=trial.result,
        note=note,
    )
