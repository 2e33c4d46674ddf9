"""A solution's talk with the interactor -> its verdict, by what caused the end."""

import re
from contextlib import nullcontext
from pathlib import Path

from msgspec.structs import replace

from judge.engine.named_files import chunks_left, put_all, working_in
from judge.engine.problem_programs import ProblemPrograms
from judge.engine.protocols import OUTPUT, Ruling
from judge.engine.relay import Party, Relay
from judge.engine.runner import Assess, Run, job_for, result_of
from judge.engine.transcript import INTERACTOR, SOLUTION
from judge.engine.verdict import run_verdict
from judge.languages.program import Program
from judge.model import Limits, Test, TestResult, Verdict
from judge.problem.programs import ProgramSpec
from judge.sandbox.job import HIGH_LOAD, Cancellation, Facts, Overloaded
from judge.sandbox.streams import Stream

_UNMEASURED = Facts(exit_code=0, stopped="", cpu=0, wall=0, memory_kb=None, floor_kb=0)
# How a program that does not expect end-of-file crashes on it.
_MET_THE_END = re.compile(
    r"^EOFError\b|^ValueError: (?:(?:invalid literal|could not convert).*: b?''$|not enough values.*got 0\))"
    r"|^Exception in .*(?:NoSuchElementException|NumberFormatException: (?:Cannot parse )?null)",
    re.MULTILINE,
)
_FLUSH = "the interactor was waiting too: flush the output after each line, and read only what is sent"
_FLOOD = "wrote far more than the interactor could read"


class Interaction:
    def __init__(
        self, programs: ProblemPrograms, interactor: ProgramSpec, program: Program, limits: Limits, test: Test
    ) -> None:
        self._programs = programs
        self._interactor = interactor
        self._program = program
        self._limits = limits
        self._test = test
        self._patience = programs.limits(interactor).seconds

    def run(
        self,
        assess: Assess,
        cancellation: Cancellation,
        extra_seconds: float = 0,
        heeds_closing: bool = True,
        is_paced: bool = False,
    ) -> TestResult:
        """The run that `assess` gets has, as its output, the file that a testlib interactor writes."""
        programs, limits = self._programs, self._limits
        job = job_for(self._program, limits)
        wall = (job.wall_seconds or 0) + extra_seconds
        with (
            programs.session(self._interactor, self._test, self._program) as (other, folder),
            Stream() as stderr,
            Stream() as log,
            programs.store.draft_folder() if self._program.source.data else nullcontext() as own,
        ):
            job = working_in(job, own, put_all(own, self._program.source.data)) if own else job
            timeout = self._patience * (2 if is_paced else 1)
            outlasting = wall + timeout + self._patience
            job = replace(job, wall_seconds=wall)
            other = replace(other, limits=replace(other.limits, seconds=outlasting))
            other = replace(other, wall_seconds=outlasting + job.patience)
            relay = Relay(
                Party(job, stderr, SOLUTION),
                Party(other, log, INTERACTOR, is_paced),
                heeds_closing,
            )
            relay.run(
                programs.sandbox,
                lambda facts: run_verdict(facts, limits, False) != Verdict.AC,
                lambda facts: self._is_content(self._ruling(folder, facts, log)),
                timeout,
                cancellation,
            )
            if extra_seconds and self._was_kept_waiting(relay):
                facts = relay.solution.outcome.result()
                if facts and facts.load >= HIGH_LOAD:  # it may have waited for an interactor with no core
                    raise Overloaded("an interaction ran out of time in mid-course", facts.load)
            result = replace(self._result(relay, folder), transcript=str(relay.transcript))
            if not extra_seconds and self._was_kept_waiting(relay):
                extra_seconds = self._patience
            elif self._may_hide_a_failure(relay, result):
                heeds_closing = False
            elif not is_paced and self._may_be_slow(relay, result):
                is_paced = True
            else:
                with Stream.holding(chunks_left(folder / OUTPUT)) as output:
                    return assess(Run(result, output))
        return self.run(assess, cancellation, extra_seconds, heeds_closing, is_paced)

    @staticmethod
    def _may_be_slow(relay: Relay, result: TestResult) -> bool:
        """Whether an interactor that seems to hang may only be working through what it has buffered."""
        is_unfinished = relay.interactor.outcome.result() is None
        return result.verdict == Verdict.JE and is_unfinished and relay.solution.said_bytes > 0

    def _may_hide_a_failure(self, relay: Relay, result: TestResult) -> bool:
        """Whether the end-of-file that the interactor objects to may have come from the solution's crash."""
        facts = relay.solution.outcome.result()
        has_failed = facts is None or run_verdict(facts, self._limits, False) != Verdict.AC
        return relay.passed_closing_on and has_failed and result.verdict in (Verdict.WA, Verdict.JE)

    def _ruling(self, folder: Path, facts: Facts, log: Stream) -> Ruling:
        return self._programs.ruling(
            self._interactor, self._test, folder, facts, log, chunks_left(folder / OUTPUT)
        )

    @staticmethod
    def _is_content(ruling: Ruling) -> bool:
        """Partial credit is earned only by a solution that also ends well."""
        return ruling.verdict == Verdict.AC or bool(ruling.credit)

    def _was_kept_waiting(self, relay: Relay) -> bool:
        """Whether the clock ran out in mid-interaction: the interactor's time is not counted."""
        facts, ended_at = relay.solution.outcome.result(), relay.solution.ended_at
        if not (facts and ended_at and facts.stopped == "wall" and facts.cpu <= self._limits.seconds):
            return False
        interactor = relay.interactor
        is_hung = not relay.interactor_was_waiting and interactor.outcome.result() is None
        return not is_hung and ended_at - relay.last_word_at < self._limits.seconds + 0.5

    def _result(self, relay: Relay, folder: Path) -> TestResult:
        solution, interactor = relay.solution, relay.interactor
        facts = solution.outcome.result() or _UNMEASURED
        if relay.is_flooded and facts.stopped != "memory":
            facts = replace(facts, stopped="output")
        own = result_of(self._program, facts, self._limits, solution.stderr)
        if relay.interactor_was_waiting:
            if own.verdict != Verdict.TLE or facts.cpu > self._limits.seconds:
                return own
            is_deadlock = facts.load < HIGH_LOAD and not self._was_kept_waiting(relay)
            return replace(own, message=f"{own.message}; {_FLUSH}", is_deadlock=is_deadlock)
        if (ending := interactor.outcome.result()) is None:
            if relay.is_swamped and own.verdict == Verdict.AC:
                return replace(own, verdict=Verdict.OLE, message=f"it {_FLOOD}")
            if relay.is_swamped or (relay.is_flooded and own.verdict != Verdict.AC):
                return replace(own, message=f"{own.message}; it {_FLOOD}")
            seconds = self._patience
            message = f"the interactor still ran {seconds:g} s after the solution's end"
            fix = (
                "fix it, unless the machine's high load is the cause" if facts.load >= HIGH_LOAD else "fix it"
            )
            return replace(own, verdict=Verdict.JE, message=f"{message}; {fix}")
        ruling = self._ruling(folder, ending, interactor.stderr)
        if ruling.verdict == Verdict.JE and interactor.was_given_end and _MET_THE_END.search(ruling.message):
            ruling = Ruling(Verdict.WA, "it ended while the interactor was waiting for more")
        if own.verdict != Verdict.AC and self._is_content(ruling):
            return own
        if _MET_THE_END.search(own.stderr):  # a crash that only followed from the interactor's leaving
            own = replace(own, stderr="")
        return replace(own, verdict=ruling.verdict, message=ruling.message, credit=ruling.credit)
