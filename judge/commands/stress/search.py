"""Tries inputs until one fails or the time is up, and keeps count of what became of each."""

import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from msgspec import Struct

from judge.commands.stress.pacing import Pace
from judge.engine.ordering import in_order
from judge.model import ProblemError, TestResult, Verdict, Working
from judge.parsing.phrases import counted
from judge.shrink.minimize import until
from judge.shrink.sources.source import Candidate, Feedback, Source
from judge.shrink.trials import InvalidInput, OracleFails, Trial, Trials

_SHOWN_INPUT = 200
_GRACE_SECONDS = 0.5  # for the runs that are under way when the time is up
_RUN_COST = 2000  # of any input, in bytes, when sources share the time


class Attempt(Struct):
    source: Source
    candidate: Candidate
    answer: TestResult | None = None  # set once the oracle has finished
    outcome: Trial | InvalidInput | OracleFails | None = None
    seconds: float = 0.0


class Tally(Struct):
    inputs: int = 0  # that were compared
    cases: int = 0
    first: Trial | None = None
    most_bytes: int = 0
    most_tokens: int = 0
    refused: int = 0
    first_refused: Attempt | None = None
    too_slow: int = 0
    first_too_slow: Attempt | None = None
    skipped: int = 0  # for being as large as those that were too slow
    repeated: int = 0
    unfinished: Attempt | None = None  # when the time was up

    def __str__(self) -> str:
        cases = f" ({counted(self.cases, 'case')})" if self.cases > self.inputs else ""
        return counted(self.inputs, "input") + cases


class Search:
    def __init__(
        self,
        trials: Trials,
        sources: Sequence[Source],
        pace: Pace,
        oracle: Path,
        seed: int,
        is_guessed: bool = False,
    ) -> None:
        """`is_guessed`: the sources may make inputs that the statement does not allow."""
        self._is_guessed = is_guessed
        self.tally = Tally()
        self._trials, self.sources, self._pace = trials, sources, pace
        self._oracle, self._seed = oracle, seed
        self._feedback = Feedback()
        self._under_way: list[Attempt] = []

    def run(self, seconds: float) -> Attempt | None:
        """The first failure. However short the time, the first input is judged. It cancels the trials."""
        deadline = time.monotonic() + seconds
        self._feedback.batch_seconds = min(1, seconds / 5)
        attempts = self._attempts(deadline)
        try:
            if found := self._first_failure(islice(attempts, 1), deadline):
                return found
            with until(self._trials, max(deadline, time.monotonic()) + _GRACE_SECONDS):
                return self._first_failure(attempts, deadline)
            self.tally.unfinished = next(iter(self._under_way), None)
            return None
        finally:
            self._trials.cancellation.cancel()  # the runs that were started ahead

    def _attempts(self, deadline: float) -> Iterator[Attempt]:
        streams = [source.batches(self._seed, self._feedback) for source in self.sources]
        costs = [0] * len(streams)
        seen: set[int] = set()
        while not seen or time.monotonic() < deadline:
            turn = costs.index(min(costs))  # by bytes, not by the clock, so that a seed repeats it
            is_smallest = True
            for candidate in next(streams[turn]):
                costs[turn] += len(candidate.text) + _RUN_COST
                if seen and time.monotonic() > deadline:
                    return
                if hash(candidate.text) in seen:
                    self.tally.repeated += 1
                elif self._pace.admits(candidate.size, is_smallest, time.monotonic()):
                    seen.add(hash(candidate.text))
                    self._under_way.append(attempt := Attempt(self.sources[turn], candidate))
                    yield attempt
                else:
                    self.tally.skipped += 1
                is_smallest = False

    def _first_failure(self, attempts: Iterator[Attempt], deadline: float) -> Attempt | None:
        engine = self._trials.engine
        done: Iterator[Attempt] = in_order(
            lambda attempt: engine.pool.submit(self._try, attempt), attempts, engine.jobs + 1
        )
        for attempt in done:
            self._under_way.pop(0)
            self._count(attempt)
            self._trials.oracle_cap = self._pace.limit
            left = max(0, deadline - time.monotonic())
            engine.listener(Working(f"seed {self._seed}: {self.tally}, {left:.0f} s left"))
            if isinstance(attempt.outcome, Trial) and attempt.outcome.result.verdict != Verdict.AC:
                return attempt
        return None

    def _try(self, attempt: Attempt) -> Attempt:
        def answered(result: TestResult) -> None:
            attempt.answer = result

        start = time.monotonic()
        try:
            attempt.outcome = self._trials.run(attempt.candidate.text, answered=answered)
            # With no oracle it is a debug build, whose limits are not real.
            if not self._trials.oracle and attempt.outcome.result.verdict in (Verdict.TLE, Verdict.MLE):
                raise OracleFails(attempt.candidate.text, attempt.outcome.result)
        except (InvalidInput, OracleFails) as error:
            attempt.outcome = error
        attempt.seconds = time.monotonic() - start
        return attempt

    def _count(self, attempt: Attempt) -> None:
        tally, candidate, outcome = self.tally, attempt.candidate, attempt.outcome
        is_crash = isinstance(outcome, OracleFails) and outcome.verdict not in (Verdict.TLE, Verdict.MLE)
        if isinstance(outcome, InvalidInput) or (is_crash and self._is_guessed):
            tally.refused += 1
            tally.first_refused = tally.first_refused or attempt
            self._feedback.refusals = True
        elif isinstance(outcome, OracleFails):
            if is_crash:
                shown = candidate.text[:_SHOWN_INPUT] + "..." * (len(candidate.text) > _SHOWN_INPUT)
                message = f"this must give the answers, but gets {outcome} on an input (seed {self._seed})"
                raise ProblemError(f"{message}; fix it, or {attempt.source.name}:\n{shown}", self._oracle)
            tally.too_slow += 1
            tally.first_too_slow = tally.first_too_slow or attempt
            self._feedback.timeouts = True
            self._pace.timed_out(candidate.size, attempt.seconds, time.monotonic())
        else:
            tally.inputs += 1
            tally.first = tally.first or outcome
            tally.cases += candidate.cases
            if len(candidate.text) > tally.most_bytes:
                tally.most_bytes, tally.most_tokens = len(candidate.text), len(candidate.text.split())
            self._pace.answered(candidate.size, attempt.answer.time_ms / 1000 if attempt.answer else 0)
