"""A built solution and a test -> the test's verdict."""

from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from judge.compare import compare
from judge.engine.fitting import OUTPUTS
from judge.engine.runner import Assess, Run, Runner, log_end
from judge.languages.program import Program
from judge.model import Limits, Test, TestResult, Verdict, display_path
from judge.parsing.text import BYTES, clean_chunks, other_encodings
from judge.problem.record import Problem
from judge.sandbox.job import Cancellation, SandboxError
from judge.sandbox.streams import Stream

if TYPE_CHECKING:
    from judge.engine.problem_programs import ProblemPrograms

_BRIEF_STDERR = 2 << 10


class Tester:
    """Judges runs by one problem's rules."""

    def __init__(
        self, problem: Problem, runner: Runner, programs: "ProblemPrograms | None", keeps_stderr: bool
    ) -> None:
        self._keeps_stderr = keeps_stderr
        self._problem = problem
        self._runner = runner
        self.programs = programs  # None: the problem has no program of its own

    def judge(
        self, program: Program, limits: Limits, test: Test, cancellation: Cancellation | None = None
    ) -> TestResult:
        usual, limits = limits, self._problem.settings(test).limits(limits)

        def attempt(test: Test) -> TestResult:
            def assess(run: Run) -> TestResult:
                result = self.assess(test, run, cancellation)
                if result.verdict == Verdict.AC or self._problem.interactor or program.language == OUTPUTS:
                    return result
                from judge.engine.advice import advised

                return advised(result, run, program, test, limits, self._problem.files)

            return self.run(program, limits, test, assess, cancellation)

        try:
            result = attempt(test)
            # It may have failed only by our guess.
            if result.verdict in (Verdict.WA, Verdict.PE, Verdict.RE) and test.encoding != BYTES:
                others = (
                    attempt(replace(test, encoding=it)) for it in other_encodings(test.input, test.answer)
                )
                result = next((other for other in others if other.verdict == Verdict.AC), result)
        except (SandboxError, OSError) as error:
            return TestResult(name=test.name, verdict=Verdict.JE, message=str(error))
        if limits != usual:
            result = replace(result, limits=limits)
        if result.stderr and not self._keeps_stderr:
            stderr = "" if result.verdict == Verdict.AC else log_end(result.stderr, _BRIEF_STDERR)
            result = replace(result, stderr=stderr)
        if result.verdict == Verdict.AC:
            return replace(result, name=test.name, shape=test.shape, transcript="")
        return replace(result, name=test.name, shape=test.shape)

    def run(
        self,
        program: Program,
        limits: Limits,
        test: Test,
        assess: Assess,
        cancellation: Cancellation | None = None,
    ) -> TestResult:
        """Runs a solution as the problem has it: on stdin and stdout, on files, or with the interactor."""
        if program.language == OUTPUTS:
            return self._look_up(program, limits, test, assess)
        if not self.programs or self._problem.passes == 1:
            return self._run_pass(program, limits, test, assess, cancellation)
        from judge.engine.passes import Pass, run_passes

        def run(this: Pass, assess: Assess) -> TestResult:
            return self._run_pass(program, limits, this, assess, cancellation, this.number)

        def judge(this: Pass, run: Run) -> TestResult:
            goes_on = self._is_interactive(this.number) and this.next_input.exists()
            return run.result if goes_on else self.assess(this, run, cancellation)

        with self.programs.store.draft_folder() as home:
            return run_passes(test, self._problem.passes, home, run, judge, assess)

    def _is_interactive(self, number: int) -> bool:
        interactor = self._problem.interactor
        return interactor is not None and number <= (interactor.passes or number)

    def _look_up(self, outputs: Program, limits: Limits, test: Test, assess: Assess) -> TestResult:
        from judge.problem.outputs import outputs_for

        name, found = outputs_for(test, self._problem.tests, outputs.source.data)
        if len(found) != 1:
            message = (
                f"{' and '.join(found[:2])} are both {name}; keep one" if found else f"there is no {name}"
            )
            return TestResult(name=test.name, verdict=Verdict.WA, message=message)
        if len(output := outputs.source.data[found[0]]) > limits.output_bytes:
            return TestResult(name=test.name, verdict=Verdict.OLE, message=f"{name} is over `output_limit`")
        with Stream.holding([output]) as stream:
            return assess(Run(TestResult(name=test.name, verdict=Verdict.AC), stream))

    def _run_pass(
        self,
        program: Program,
        limits: Limits,
        test: Test,
        assess: Assess,
        cancellation: Cancellation | None,
        number: int = 1,
    ) -> TestResult:
        result = self._run(program, limits, test, assess, cancellation, number)
        # Garbage in a large young heap counts as memory, so near the limit a small one decides.
        sure_bytes = limits.memory_bytes - program.language.memory_allowance // 2
        is_near = result.verdict == Verdict.MLE or (result.memory_kb or 0) * 1024 > sure_bytes
        if not is_near or not program.garbage_bytes(limits.memory_bytes):
            return result
        again = self._run(replace(program, frugal=True), limits, test, assess, cancellation, number)
        return result if again.verdict == Verdict.TLE and result.verdict != Verdict.MLE else again

    def _run(
        self,
        program: Program,
        limits: Limits,
        test: Test,
        assess: Assess,
        cancellation: Cancellation | None,
        number: int,
    ) -> TestResult:
        def seen(run: Run) -> TestResult:
            return assess(replace(run, program=program))

        if self.programs and self._is_interactive(number) and (interactor := self._problem.interactor):
            from judge.engine.interaction import Interaction

            interaction = Interaction(self.programs, interactor, program, limits, test)
            return self._runner.settled(limits, lambda: interaction.run(seen, cancellation or Cancellation()))
        stdin = partial(clean_chunks, test.input, test.encoding)
        return self._runner.run(program, limits, stdin, seen, (), cancellation, self._problem.files)

    def assess_answer(self, test: Test, instead: bytes | None = None) -> TestResult:
        """The verdict of a solution that prints the test's own answer, or else these bytes."""
        with Stream.holding(
            clean_chunks(test.answer, test.encoding) if instead is None else [instead]
        ) as stream:
            return self.assess(test, Run(TestResult(name=test.name, verdict=Verdict.AC), stream))

    def assess(self, test: Test, run: Run, cancellation: Cancellation | None = None) -> TestResult:
        if run.result.verdict != Verdict.AC or run.is_judged:
            return run.result
        if self.programs and (checker := self._problem.checker):
            try:
                ruling = self.programs.check(checker, test, run.stdout, cancellation, run.program)
            except (SandboxError, OSError) as error:
                return replace(run.result, verdict=Verdict.JE, message=str(error))
            return replace(run.result, verdict=ruling.verdict, message=ruling.message, credit=ruling.credit)
        if self._problem.interactor:
            return run.result
        answer = partial(clean_chunks, test.answer, test.encoding)
        comparison = self._problem.settings(test).comparison or self._problem.comparison
        difference = compare(answer, run.stdout.chunks, comparison)
        if difference is None:
            return run.result
        message = f"line {difference.line}, column {difference.column}: {difference.cause}"
        if difference.answer_at_fault:
            message += f"; fix {display_path(test.answer)}"
        if self._problem.suggests_flags:
            from judge.compare.lenience import accepting_flags

            if flags := accepting_flags(answer, run.stdout.chunks, comparison):
                message += f"; `{flags}` would accept it"
        return replace(run.result, verdict=difference.verdict, message=message, difference=difference)
