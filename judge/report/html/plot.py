"""Time against memory, each as a share of the limit in force, on logarithmic axes."""

import math
from collections.abc import Sequence

from msgspec import Struct

from judge.model import Limits, Result, TestResult, Verdict
from judge.report.grid import usage

_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 392, 8, 236
_LEAST, _MOST = 0.0007, 3.0  # shares beyond these lie on the edge
_TICKS = {"0.1%": 0.001, "1%": 0.01, "10%": 0.1, "50%": 0.5, "limit": 1.0}
_PIXELS_APART = 3


class Point(Struct):
    x: int
    y: int
    passed: bool
    number: int  # of its result in the report
    label: str
    others: int = 0  # at the same place


class Plot(Struct, frozen=True):
    of: str
    points: list[Point]
    ticks: list[tuple[str, int, int]]
    frame: tuple[int, int, int, int] = (_LEFT, _RIGHT, _TOP, _BOTTOM)


def plot(results: Sequence[Result]) -> Plot | None:
    """A point for each solution or, where there is only one, for each test."""
    measured = [(number, it, it.limits) for number, it in enumerate(results) if it.tests and it.limits]
    by_test = len(measured) == 1
    points: dict[tuple[int, int, bool], Point] = {}
    for number, result, limits in measured:
        for tests in [(test,) for test in result.tests] if by_test else [result.tests]:
            name, verdict = (
                (tests[0].name, tests[0].verdict) if by_test else (result.solution, result.verdict)
            )
            times, sizes = zip(*(_shares(test, test.limits or limits) for test in tests), strict=True)
            x, y = _place(max(times), max(sizes))
            passed = verdict == Verdict.AC
            if (spot := (x // _PIXELS_APART, y // _PIXELS_APART, passed)) in points:
                points[spot].others += 1
            else:
                points[spot] = Point(x, y, passed, number, f"{name}: {verdict}, {', '.join(usage(tests))}")
    ticks = [(label, *_place(share, share)) for label, share in _TICKS.items()]
    failures_on_top = sorted(points.values(), key=lambda point: not point.passed)
    return Plot("test" if by_test else "solution", failures_on_top, ticks) if points else None


def _shares(test: TestResult, limits: Limits) -> tuple[float, float]:
    kilobytes = test.memory_kb or test.memory_floor_kb
    return test.time_ms / 1000 / limits.seconds, kilobytes * 1024 / limits.memory_bytes


def _place(time_share: float, memory_share: float) -> tuple[int, int]:
    def along(share: float, start: int, end: int) -> int:
        part = math.log(min(max(share, _LEAST), _MOST) / _LEAST, _MOST / _LEAST)
        return round(start + part * (end - start))

    return along(time_share, _LEFT, _RIGHT), along(memory_share, _BOTTOM, _TOP)
