"""One problem's grid: a row for each solution, a cell for each test or run of tests."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from judge.model import Limits, Result, TestResult, Verdict
from judge.parsing.phrases import counted, megabytes
from judge.report.screen import Line, Screen
from judge.report.text import clip_start, pad, width

_FIXED_COLUMNS = 31  # all of a row but its name and its cells
_FEWEST_CELLS = 10


def describe_limits(limits: Limits) -> str:
    return f"{limits.seconds:g} s, {megabytes(limits.memory_bytes)}"


def grid_lines(screen: Screen, results: Sequence[Result]) -> Iterator[Line]:
    tests = max(max(result.test_count, len(result.tests)) for result in results)
    names = [screen.safe(short_name(result)) for result in results]
    room = screen.width - _FIXED_COLUMNS
    name_width = max(6, min(max(map(width, names)), room - min(tests, _FEWEST_CELLS)))
    per_cell = max(1, -(-tests // max(1, room - name_width)))
    size = counted(tests, "test") + (f", {per_cell} to a cell" if per_cell > 1 else "")
    yield [(results[0].problem, "bold"), (f"  {size}" if tests else "", "dim")]
    if limits := limits_in_force(results):
        yield from screen.paragraph(f"limits: {limits}", 2, "dim")
    for name, result in zip(names, results, strict=True):
        mark, style = _standing(screen, result)
        row = [(f"{mark} ", style), (pad(clip_start(name, name_width), name_width), "")]
        row.append((f" {result.verdict:<4} ", style))
        yield row + (_cells(result, tests, per_cell) + _usage(result) if result.tests else [])
        if result.groups:
            yield from screen.paragraph(_score(result), 4)


def _score(result: Result) -> str:
    parts = []
    for group in result.groups:
        why = f"needs {', '.join(group.unmet)}" if group.unmet else group.verdict or "not run"
        parts.append(f"{group.name} {group.score:g}/{group.points:g}" + f" ({why})" * (why != Verdict.AC))
    return f"score {result.score:g}/{sum(group.points for group in result.groups):g}: {', '.join(parts)}"


def short_name(result: Result) -> str:
    return result.solution.rpartition(f"solutions/{result.problem}/")[2]


def _standing(screen: Screen, result: Result) -> tuple[str, str]:
    if result.verdict == Verdict.SKIP:
        return "-", "yellow"
    if result.as_expected:
        return "+" if screen.ascii_marks else "✓", "green"
    return "!" if screen.ascii_marks else "✗", "bold red"


def limits_in_force(results: Iterable[Result]) -> str:
    by_language: dict[str, dict[str, None]] = {}
    for result in results:
        if result.limits and result.language != "output":  # outputs are handed in, and nothing runs
            every = (result.limits, *(test.limits for test in result.tests if test.limits))
            by_language.setdefault(result.language, {}).update(dict.fromkeys(map(describe_limits, every)))
    languages: dict[str, list[str]] = {}
    for language, (usual, *others) in by_language.items():
        limits = usual + f", by group {' or '.join(others)}" * bool(others)
        languages.setdefault(limits, []).append(language)
    return "; ".join(f"{limits} ({', '.join(names)})" for limits, names in languages.items())


def cell_marks(result: Result, tests: int, per_cell: int) -> str:
    """A dot for a pass, the initial of the first failure's verdict, and a blank for tests not run."""
    marks = ""
    placed = dict(zip(result.places or range(tests), result.tests, strict=False))
    for start in range(0, tests, per_cell):
        run = [placed[place] for place in range(start, start + per_cell) if place in placed]
        marks += next((test.verdict[0] for test in run if test.verdict != Verdict.AC), "." if run else " ")
    return marks


def _cells(result: Result, tests: int, per_cell: int) -> Line:
    marks = cell_marks(result, tests, per_cell)
    failure = "yellow" if result.as_expected else "bold red"
    return [("".join(same), "green" if mark == "." else failure) for mark, same in groupby(marks)]


def usage(tests: Sequence[TestResult]) -> tuple[str, str]:
    """The most time and memory that any test took."""
    milliseconds = max(test.time_ms for test in tests)
    time = f"{milliseconds:.0f} ms" if milliseconds < 9999 else f"{milliseconds / 1000:.1f} s"
    peak_kb = max(test.memory_kb or 0 for test in tests)
    floor_kb = max((test.memory_floor_kb for test in tests if test.memory_kb is None), default=0)
    if peak_kb < floor_kb:
        memory = f"under {-(-floor_kb // 1024)} MB"
    else:
        memory = f"{peak_kb / 1024:.1f} MB" if peak_kb else "-"
    return time, memory


def _usage(result: Result) -> Line:
    time, memory = usage(result.tests)
    cached = any(test.cached for test in result.tests)
    return [(f" {time:>7}  {memory:>11}", ""), (" *" if cached else "", "dim")]
