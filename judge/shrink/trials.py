"""Tries a program on inputs that are not tests, with another program's output as the answer."""

import math
from collections.abc import Callable
from copy import copy
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.engine.runner import KeepOutput, Run
from judge.languages.program import Program
from judge.model import MB, NO_ANSWER, ProblemError, Test, TestResult, Verdict
from judge.rules.oracle import RulesOracle
from judge.sandbox.job import Cancellation
from judge.testgen.prepared import PreparedProblem
from judge.testgen.reference import answering_limits

_LONGEST_KEPT = MB // 4


class Trial(Struct, frozen=True):
    input: str
    result: TestResult
    expected: bytes | None  # None: there is no oracle
    got: bytes  # its first megabyte


class OracleFails(Exception):
    """The program that gives the answers has none for this input."""

    def __init__(self, text: str, result: TestResult) -> None:
        super().__init__(f"{result.verdict} ({result.message})")
        self.input = text
        self.verdict = result.verdict


class InvalidInput(ProblemError):
    """The problem's validator rejects it, so it proves nothing."""


class Trials:
    """With no oracle, only a failure of the run itself is seen. Once cancelled, runs raise Cancelled."""

    def __init__(
        self,
        prepared: PreparedProblem,
        program: Program,
        oracle: Program | RulesOracle | None,
        seconds: float | None = None,
        oracle_seconds: float = 10,
        answers: dict[str, bytes] | None = None,
    ) -> None:
        """`seconds` lowers the program's time limit, and `oracle_seconds` raises the oracle's.

        `answers` keeps the oracle's short outputs by input, for whoever tries many programs on the same ones.
        """
        self.prepared = prepared
        self.engine = engine = prepared.engine
        self.problem = problem = prepared.problem
        self.program = program
        self.oracle = oracle
        self._oracle_seconds = oracle_seconds
        self._answers = answers
        self._tester = prepared.tester
        if programs := self._tester.programs:
            programs.build_all()
        limits = engine.limits(problem, program.language, program.debug)
        self._limits = replace(limits, seconds=min(limits.seconds, seconds or limits.seconds))
        self.oracle_cap: float | None = None  # seconds; it lowers the oracle's limit
        self.cancellation = Cancellation()

    def renewed(self, seconds: float | None = None) -> "Trials":
        """The same, not cancelled, and with the time limit lowered to `seconds`."""
        fresh = copy(self)
        fresh.cancellation = Cancellation()
        fresh._limits = replace(self._limits, seconds=min(self._limits.seconds, seconds or math.inf))
        return fresh

    def run(
        self, text: str, *, confirm: bool = True, answered: Callable[[TestResult], None] = lambda _: None
    ) -> Trial:
        """Runs in the calling thread. Without `confirm`, a warm failure is not run again cold.

        `answered` hears of the oracle's run, before the program's starts.
        """
        with self.engine.store.draft_folder() as folder:
            test = Test("trial", folder / "trial.in", folder / "trial.out")
            test.input.write_bytes(text.encode())
            self._validate(test.input)
            unanswered = replace(test, answer=NO_ANSWER)
            expected = self._answer(self.oracle, text, unanswered, answered) if self.oracle else None
            test.answer.write_bytes(expected or b"")
            seen: list[Trial] = []

            def assess(run: Run) -> TestResult:
                result = self._tester.assess(test, run, self.cancellation) if self.oracle else run.result
                got = result.transcript.encode() if self.problem.interactor else run.stdout.head(MB)
                seen.append(Trial(text, result, expected, got))
                return (
                    result
                    if confirm or result.verdict == Verdict.TLE
                    else replace(result, verdict=Verdict.AC)
                )

            self._tester.run(self.program, self._limits, test, assess, self.cancellation)
            return seen[-1]

    def _validate(self, path: Path) -> None:
        programs = self._tester.programs
        if programs and self.problem.validator and (rejection := programs.rejection(path, self.cancellation)):
            raise InvalidInput(rejection)

    def _answer(
        self, oracle: Program | RulesOracle, text: str, test: Test, answered: Callable[[TestResult], None]
    ) -> bytes:
        if self._answers and text in self._answers:
            return self._answers[text]
        cap = self.oracle_cap or math.inf
        if isinstance(oracle, RulesOracle):
            result, printed = oracle.answer(text, min(self._oracle_seconds, cap), self.cancellation)
        else:
            limits = answering_limits(self.engine, self.problem, oracle, self._oracle_seconds)
            limits, keep = replace(limits, seconds=min(limits.seconds, cap)), KeepOutput()
            result, printed = self._tester.run(oracle, limits, test, keep, self.cancellation), keep.printed
        if result.verdict != Verdict.AC:
            raise OracleFails(text, result)
        answered(result)
        if self._answers is not None and len(printed) <= _LONGEST_KEPT:
            self._answers[text] = printed
        return printed
