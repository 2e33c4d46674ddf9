"""Searches for inputs that tell the programs that pass every test from the reference."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from judge.commands.audit.killing import LOOP_FACTOR
from judge.commands.audit.records import Proof, Survivor
from judge.commands.audit.supply import Spare, Supply
from judge.languages.program import Program
from judge.model import ProblemError, Test, TestResult, Verdict, Working, display_path
from judge.problem.adding import add_test, folder_for_new_tests
from judge.shrink.minimize import brief_limit
from judge.shrink.trials import InvalidInput, OracleFails, Trial, Trials
from judge.testgen.prepared import PreparedProblem

_HANG_SECONDS = 0.4
_LONGEST_SHOWN = 1000
_REPEATS, _REPEATS_IF_SLOW, _SLOW_MS = 6, 2, 300
# A slow program gets this much time for one kind of input, and this many times the reference's.
_PATIENCE_SECONDS, _PATIENCE_FACTOR = 2, 5


@dataclass(eq=False)
class Suspect:
    """A program that passes every test. The search fills in its `survivor`."""

    survivor: Survivor
    program: Program
    numbers: tuple[int, ...] = ()  # that its mistake may be about
    verdict: str = ""  # that it is filed under
    # The program to hold to a claim, given the one that was searched with. None: it fails a test after all.
    confirm: Callable[[Program], Program | None] = lambda program: program
    is_cleared: bool = False
    is_slow: bool = False  # it seemed to loop on some input, and then ended within the limit


class HoleSearch:
    def __init__(self, prepared: PreparedProblem, reference: Program, supply: Supply, fix: bool) -> None:
        self._prepared, self._engine, self._problem = prepared, prepared.engine, prepared.problem
        self._reference, self._supply, self._fix = reference, supply, fix
        self._proofs: dict[str, Proof] = {}  # by their inputs
        self.added: list[Test] = []

    def examine(self, suspects: Sequence[Suspect]) -> None:
        """Small inputs first, since they are quick to try and to read."""
        supply, pool = self._supply, self._engine.pool
        stages: list[Callable[[Suspect], list[Spare]]] = [
            lambda _: supply.small(),
            lambda suspect: supply.near(suspect.numbers),
            lambda _: supply.large,
        ]
        for inputs_for in stages:
            waiting = [(it, inputs_for(it)) for it in suspects if not it.is_cleared and not it.survivor.proof]
            started = [pool.submit(self._confirmed_failure, *each) for each in waiting]
            try:
                for number, ((suspect, spares), each) in enumerate(zip(waiting, started, strict=True), 1):
                    self._engine.listener(Working(f"{self._problem.id}: survivor {number} of {len(waiting)}"))
                    was_slow = suspect.is_slow
                    self._prove(suspect, each.result())
                    if suspect.is_slow and not was_slow:
                        self._prove(suspect, self._failure(suspect, spares))
            finally:
                for each in started:
                    each.cancel()

    def _confirmed_failure(self, suspect: Suspect, spares: list[Spare]) -> Spare | None:
        if (spare := self._failure(suspect, spares)) is None:
            return None
        program = suspect.confirm(suspect.program)
        if program is None:
            suspect.is_cleared = True
            return None
        if program is suspect.program:
            return spare
        suspect.program = program
        return self._failure(suspect, spares[spares.index(spare) :])

    def _failure(self, suspect: Suspect, spares: list[Spare]) -> Spare | None:
        """The first with the verdict that it is filed under, or else the first."""
        limits = self._engine.limits(self._problem, suspect.program.language)
        first, patience = None, float(_PATIENCE_SECONDS)
        for spare in spares:
            brief = replace(limits, seconds=min(limits.seconds, _seconds_for(suspect, spare)))
            result = self._prepared.tester.judge(suspect.program, brief, spare.test)
            if _checked(result, self._problem.spec_file).verdict != Verdict.AC:
                if result.verdict == suspect.verdict or not suspect.verdict:
                    return spare
                first = first or spare
            patience += _PATIENCE_FACTOR * spare.seconds - result.time_ms / 1000
            if patience < 0 and suspect.verdict != Verdict.TLE:
                break
        return first

    def _prove(self, suspect: Suspect, spare: Spare | None) -> None:
        if spare is None:
            return
        full = Trials(self._prepared, suspect.program, self._reference)
        seconds = _seconds_for(suspect, spare)
        is_cut_short = seconds < self._engine.limits(self._problem, suspect.program.language).seconds
        brief = full.renewed(seconds)
        is_erratic = True
        for trial in self._failures(suspect, spare, brief):
            if self._supply.is_undefined_on(trial.input):
                is_erratic = False
                continue
            if is_cut_short and trial.result.verdict == Verdict.TLE:
                if (whole := _run(full, trial.input)) is None or whole.result.verdict == Verdict.AC:
                    suspect.is_slow = True
                    continue
                trial = whole
            elif not _repeats(brief, trial, seen=1 + (trial.input == spare.text)):
                continue
            suspect.survivor = replace(suspect.survivor, proof=self._proof(trial), is_erratic=False)
            return
        suspect.survivor = replace(suspect.survivor, is_erratic=is_erratic and not suspect.is_slow)

    def _failures(self, suspect: Suspect, spare: Spare, trials: Trials) -> Iterator[Trial]:
        """The best first: a known proof, as one test may close several holes; then the shrunk input."""
        found = _run(trials, spare.text)
        if found is None or found.result.verdict == Verdict.AC:
            return
        for text in [it for it in self._proofs if len(it) <= max(_LONGEST_SHOWN, len(found.input))]:
            verdict = known.result.verdict if (known := _run(trials, text)) else Verdict.AC
            if known and verdict != Verdict.AC and (verdict == found.result.verdict or not suspect.verdict):
                yield known
        if smaller := self._smaller(trials, spare, found):
            yield smaller
        yield found

    def _smaller(self, trials: Trials, spare: Spare, found: Trial) -> Trial | None:
        is_slow = found.result.verdict == Verdict.TLE
        if is_slow and spare.is_large:
            return None
        brief = trials.renewed(_HANG_SECONDS if is_slow else brief_limit(found.result))
        shrunk = spare.source.shrink(brief, replace(spare.candidate, text=found.input), found)
        if shrunk is None or shrunk.trial.input == found.input:
            return None
        text = shrunk.trial.input
        own = Trials(self._prepared, self._reference, self._reference).run(text).result
        if own.verdict != Verdict.AC:
            self._supply.reference_fails(OracleFails(text, own))
            return None
        trial = _run(trials, text)
        return trial if trial and trial.result.verdict != Verdict.AC else None

    def _proof(self, trial: Trial) -> Proof:
        text, answer, is_valid = trial.input, trial.expected or b"", self._supply.is_vouched_for
        if text not in self._proofs:
            saved = self._saved(text, answer) if self._fix and is_valid else None
            is_large = len(text) > _LONGEST_SHOWN
            file = (saved or str(self._engine.store.add_file([text.encode()]))) if is_large else None
            expected = answer.decode(errors="backslashreplace")
            self._proofs[text] = Proof(
                input=text,
                verdict=Verdict.AC,
                expected=expected,
                got="",
                is_exchange=bool(self._problem.interactor),
                is_valid=is_valid,
                file=file,
                saved=saved,
            )
        got = trial.got.decode(errors="backslashreplace")
        return replace(self._proofs[text], verdict=trial.result.verdict, got=got)

    def _saved(self, text: str, answer: bytes) -> str:
        folder = folder_for_new_tests(self._engine.workspace, self._problem)
        path = add_test(self._problem, folder, "audit", text, answer)
        self.added.append(Test(path.stem, path, path.with_suffix(".out")))
        return display_path(path)


def _seconds_for(suspect: Suspect, spare: Spare) -> float:
    """Enough to tell an endless loop, so that only the last check of one waits for the time limit."""
    return math.inf if suspect.is_slow else max(_HANG_SECONDS, LOOP_FACTOR * spare.seconds)


def _run(trials: Trials, text: str) -> Trial | None:
    with suppress(OracleFails, InvalidInput):
        trial = trials.run(text)
        _checked(trial.result, trials.problem.spec_file)
        return trial
    return None


def _repeats(trials: Trials, failure: Trial, seen: int) -> bool:
    """Undefined behaviour, or a time near the limit, may fail once and then pass."""
    times = _REPEATS_IF_SLOW if failure.result.time_ms > _SLOW_MS else _REPEATS
    again = (_run(trials, failure.input) for _ in range(times - seen))
    return all(trial and trial.result.verdict != Verdict.AC for trial in again)


def _checked(result: TestResult, file: Path | None) -> TestResult:
    if result.verdict == Verdict.JE:
        raise ProblemError(f"a mutant could not be judged: {result.message}", file)
    return result
