"""Tries a program on inputs that are not tests, with another program's output as the answer."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.engine import Engine
from judge.engine.ordering import in_order
from judge.engine.runner import Run
from judge.languages.program import Program
from judge.model import MB, Limits, Test, TestResult, Verdict
from judge.problem.record import Problem
from judge.reading.text import clean_chunks
from judge.sandbox.job import Cancellation

_LEAST_ORACLE_SECONDS = 10  # a brute force is slow, and answering is not judging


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


class Trials:
    """With no oracle, only a failure of the run itself is seen. After `cancel`, runs raise Cancelled."""

    def __init__(
        self,
        engine: Engine,
        problem: Problem,
        program: Program,
        oracle: Program | None,
        seconds: float | None = None,
    ) -> None:
        """`seconds` lowers the program's time limit."""
        self.engine = engine
        self.problem = problem
        self.program = program
        self.oracle = oracle
        self._tester = engine.tester(problem)
        limits = engine.limits(problem, program.language, program.debug)
        self._limits = replace(limits, seconds=min(limits.seconds, seconds or limits.seconds))
        self._cancellation = Cancellation()
        self.cancel = self._cancellation.cancel

    def run(self, text: str, *, confirm: bool = True) -> Trial:
        """Runs in the calling thread. Without `confirm`, a warm failure is not run again cold."""
        with self.engine.store.draft_folder() as folder:
            test = Test("trial", folder / "trial.in", folder / "trial.out")
            test.input.write_bytes(text.encode())
            expected = self._answer(self.oracle, text, test.input) if self.oracle else None
            test.answer.write_bytes(expected or b"")
            seen: list[Trial] = []

            def assess(run: Run) -> TestResult:
                result = self._tester.assess(test, run) if self.oracle else run.result
                seen.append(Trial(text, result, expected, run.stdout.head(MB)))
                return (
                    result
                    if confirm or result.verdict == Verdict.TLE
                    else replace(result, verdict=Verdict.AC)
                )

            stdin = partial(clean_chunks, test.input)
            self.engine.runner.run(self.program, self._limits, stdin, assess, (), self._cancellation)
            return seen[-1]

    def hunt(self, inputs: Iterable[str]) -> Trial | None:
        """The first input, in their order, on which the program fails. It waits for `engine.pool`."""
        pool = self.engine.pool
        trials: Iterable[Trial] = in_order(
            lambda text: pool.submit(self.run, text), inputs, self.engine.jobs + 1
        )
        return next((trial for trial in trials if trial.result.verdict != Verdict.AC), None)

    def _answer(self, oracle: Program, text: str, path: Path) -> bytes:
        own = self.engine.limits(self.problem, oracle.language)
        limits = Limits(
            max(own.seconds, _LEAST_ORACLE_SECONDS), own.memory_bytes + 256 * MB, own.output_bytes
        )
        printed: list[bytes] = []

        def keep(run: Run) -> TestResult:
            printed.append(b"".join(run.stdout.chunks()))
            return run.result

        stdin = partial(clean_chunks, path)
        result = self.engine.runner.run(oracle, limits, stdin, keep, (), self._cancellation)
        if result.verdict != Verdict.AC:
            raise OracleFails(text, result)
        return printed[-1]
