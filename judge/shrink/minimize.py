"""A failing input -> the case at fault, made as small as the time allows."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from msgspec import Struct

from judge.engine import Engine
from judge.inputs.records import Case, Description
from judge.inputs.shrinking import OutOfTime, Shrinker
from judge.model import MB, Counterexample, Test, TestResult, Verdict
from judge.sandbox.job import Cancelled
from judge.shrink.trials import InvalidInput, OracleFails, Trial, Trials

_SECONDS = 2.8
OUT_OF_TIME = "This is the smallest found in the time; --shrink-seconds gives it more."
FLAKY = "Look for an unset variable, a read out of bounds, or randomness."
UNSTEADY = f"It does not fail on this input every time. {FLAKY}"
_KEPT_FOR_CONFIRMING = 0.3
_LARGE_TEXT = MB
_LARGEST_TEST = 24 * MB  # reading more would take all the time
_LEAST_LIMIT = 0.4  # under this, the runner gives up warm starts


class Shrunk(Struct, frozen=True):
    trial: Trial
    case: int | None
    notes: tuple[str, ...]

    def counterexample(self, test: str) -> Counterexample:
        expected = None if self.trial.result.transcript else self.trial.expected  # an interaction has none
        return Counterexample(
            test=test,
            case=self.case,
            input=self.trial.input,
            expected=None if expected is None else expected.decode(errors="backslashreplace"),
            got=self.trial.got.decode(errors="backslashreplace"),
            note=" ".join(self.notes),
        )


def is_too_large(test: Test) -> bool:
    return max(test.input.stat().st_size, test.answer.stat().st_size) > _LARGEST_TEST


def deadline_for(engine: Engine, usual: float = _SECONDS) -> float:
    return time.monotonic() + (engine.options.shrink_seconds or usual)


def brief_limit(failure: TestResult) -> float:
    """A time limit for candidates, so that one on which the program hangs does not take all the time."""
    return max(_LEAST_LIMIT, 4 * failure.time_ms / 1000)


@contextmanager
def until(trials: Trials, deadline: float) -> Iterator[None]:
    """At the deadline, ends whatever runs and leaves the block."""
    timer = threading.Timer(max(0, deadline - time.monotonic()), trials.cancellation.cancel)
    timer.start()
    try:
        yield
    except (Cancelled, OutOfTime):
        if time.monotonic() < deadline - _KEPT_FOR_CONFIRMING:
            raise  # the engine was stopped
    finally:
        timer.cancel()


def shrink(
    trials: Trials,
    description: Description,
    cases: list[Case],
    verdict: Verdict,
    *,
    deadline: float | None = None,
    guess: int | None = None,
    known: Trial | None = None,
) -> Shrunk | None:
    """`cases` got `verdict`. None if nothing failed so in the time. `trials` is cancelled at the deadline.

    `guess` is the number of the failing case. `known` is the failure on `cases`, shown if none is smaller.
    """
    deadline = deadline or deadline_for(trials.engine)
    failures = {known.input: known} if known else {}
    unanswered = []

    def tick() -> None:
        if time.monotonic() > deadline - _KEPT_FOR_CONFIRMING:
            raise OutOfTime

    def fails(text: str) -> bool | None:
        try:
            trial = trials.run(text, confirm=False)
        except OracleFails as error:
            unanswered.append(str(error))
            return None
        except InvalidInput:
            return None
        if trial.result.verdict == verdict:
            if len(text) > _LARGE_TEXT:  # it is the new best, and memory cannot hold every one
                failures.clear()
            failures[text] = trial
            return True
        return False if trial.result.verdict == Verdict.AC else None

    shrinker = Shrinker(description, cases, fails, tick)
    finished, steady, text = False, True, None
    with until(trials, deadline):
        with suppress(OutOfTime):
            shrinker.find_case(guess)
            # One case may be too large to run again; among several, it must be known to be the one.
            if len(cases) > 1 and not failures and not fails(shrinker.text()):
                return None
            shrinker.shrink()
            finished = True
        if (text := shrinker.text()) in failures or fails(text):
            with suppress(OracleFails):
                steady = trials.run(text).result.verdict == verdict and all(fails(text) for _ in range(3))
    if (trial := failures.get(text or shrinker.text())) is None:
        return None
    notes = []
    if trial.result.difference is None:
        notes.append(f"{verdict}: {trial.result.message.rstrip('.')}.")
    if not steady:
        notes.append(UNSTEADY)
    elif shrinker.needs_earlier_cases:
        notes.append(
            "The last case passes alone, and fails only after another: state is carried between cases. "
            "Look at what is reset, and what is read, for each."
        )
    if unanswered:
        notes.append(f"Some valid inputs were skipped, as the answering program gets {unanswered[0]}.")
    if not finished:
        notes.append(OUT_OF_TIME)
    return Shrunk(trial, shrinker.case if steady else None, tuple(notes))
