"""`check --timing`: the time limits that part a problem's accepted solutions from its too-slow ones."""

import math
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from judge.commands.check.margins import HEADROOM
from judge.engine import Engine
from judge.engine.runner import NEAR
from judge.model import REJECTED, Result, Solution, SolutionTime, TestResult, Timing, Verdict
from judge.problem.record import Problem

_FACTOR = 2  # solutions that time out are run again with this many times the limit


def timings(engine: Engine, problem: Problem, judged: Sequence[tuple[Solution, Result]]) -> Iterator[Timing]:
    """One for the problem's limit, and one for each language with its own. It waits for `engine.pool`."""
    if problem.output_only:
        return
    own = {engine.languages.named(name).name: it.seconds for name, it in problem.language_limits.items()}
    own = {name: seconds for name, seconds in own.items() if seconds != problem.limits.seconds}
    for language in (None, *own):
        limit = own[language] if language else problem.limits.seconds
        peers = [(it, result) for it, result in judged if result.tests and _group(result, own) == language]
        accepted = [_in_full(engine, problem, *it, _FACTOR) for it in peers if it[0].expected == Verdict.AC]
        slowest = max(map(_time, accepted), key=lambda it: it.seconds, default=None)
        # Far enough to tell whether any limit would do.
        factor = _FACTOR * max(1, math.ceil(slowest.seconds / limit)) if slowest else _FACTOR
        filed = [it for it in peers if it[0].expected == Verdict.TLE and _shows_speed(it[1])]
        too_slow = [_in_full(engine, problem, *it, factor) for it in filed]
        # One that may fail in any way counts if only the time stops it. Imports file many so.
        stopped = [it for it in peers if it[0].expected == REJECTED and it[1].verdict == Verdict.TLE]
        rerun = (_in_full(engine, problem, *it, factor) for it in stopped)
        too_slow += [it for it in rerun if _shows_speed(it)]
        fastest = min(map(_time, too_slow), key=lambda it: it.seconds, default=None)
        if not (slowest or fastest):
            continue
        limits = None if slowest and slowest.stopped else _between(slowest, fastest)
        yield Timing(problem.id, language, limit, slowest, fastest, limits)


def _shows_speed(result: Result) -> bool:
    """One that fails early in another way is not quick."""
    return result.verdict == Verdict.AC or any(test.verdict == Verdict.TLE for test in result.tests)


def _between(slowest: SolutionTime | None, fastest: SolutionTime | None) -> tuple[float, float | None] | None:
    """In tenths of a second, or in hundredths where only those fit."""
    for parts in (10, 100):
        least = max(0.1, math.ceil(round(slowest.seconds * HEADROOM * parts, 6)) / parts) if slowest else 0.1
        most = math.floor(round(fastest.seconds / NEAR * parts, 6)) / parts if fastest else None
        if most is None or least <= most:
            return least, most
    return None


def _group(result: Result, own: dict[str, float]) -> str | None:
    return result.language if result.language in own else None


def _in_full(engine: Engine, problem: Problem, solution: Solution, result: Result, factor: int) -> Result:
    """With `factor` times the limits, if it timed out."""
    if any(test.verdict == Verdict.TLE for test in result.tests):
        longer = {
            name: replace(it, seconds=it.seconds * factor) for name, it in problem.language_limits.items()
        }
        limits = replace(problem.limits, seconds=problem.limits.seconds * factor)
        generous = replace(problem, limits=limits, language_limits=longer, groups=())
        result = again if (again := engine.judge(generous, solution, remember=True)).tests else result
    return result


def _time(result: Result) -> SolutionTime:
    """Its slowest test. One whose group has a limit of its own counts in proportion."""
    assert result.limits
    usual = result.limits.seconds

    def seconds_of(test: TestResult) -> float:
        return (test.time_ms * usual / test.limits.seconds if test.limits else test.time_ms) / 1000

    timeout = next((it for it in result.tests if it.verdict == Verdict.TLE), None)
    test = timeout or max(result.tests, key=seconds_of)
    seconds = seconds_of(test)
    if timeout and seconds <= usual:  # it waits, and would not have ended within the limit either
        seconds = usual * NEAR
    is_scaled = test.limits is not None and test.limits.seconds != usual
    return SolutionTime(result.solution, test.name, round(seconds, 3), timeout is not None, is_scaled)
