"""A built solution and a test -> the test's verdict."""

from functools import partial

from msgspec.structs import replace

from judge.compare import compare
from judge.engine.runner import Run, Runner
from judge.languages.program import Program
from judge.model import Limits, Test, TestResult, Verdict, display_path
from judge.problem.record import Problem
from judge.reading.text import clean_chunks
from judge.sandbox.job import Cancellation, SandboxError


class Tester:
    """Judges runs by one problem's rules."""

    def __init__(self, problem: Problem, runner: Runner) -> None:
        self._problem = problem
        self._runner = runner
        self.rules: object = problem.comparison  # all that a verdict depends on, beside program and test

    def judge(
        self, program: Program, limits: Limits, test: Test, cancellation: Cancellation | None = None
    ) -> TestResult:
        try:
            result = self._runner.run(
                program,
                limits,
                partial(clean_chunks, test.input),
                partial(self.assess, test),
                (),
                cancellation,
            )
        except (SandboxError, OSError) as error:
            return TestResult(name=test.name, verdict=Verdict.JE, message=str(error))
        return replace(result, name=test.name, stderr="" if result.verdict == Verdict.AC else result.stderr)

    def assess(self, test: Test, run: Run) -> TestResult:
        if run.result.verdict != Verdict.AC:
            return run.result
        difference = compare(partial(clean_chunks, test.answer), run.stdout.chunks, self._problem.comparison)
        if difference is None:
            return run.result
        message = f"line {difference.line}, column {difference.column}: {difference.cause}"
        if difference.answer_at_fault:
            message += f"; mend {display_path(test.answer)}"
        return replace(run.result, verdict=difference.verdict, message=message, difference=difference)
