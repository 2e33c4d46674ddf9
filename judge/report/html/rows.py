"""The grid: a section for each problem, a row for each solution, and how much of each the page holds."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from judge.model import Result, TestResult, Verdict
from judge.report.grid import cell_marks, limits_in_force, short_name

_MOST_CELLS = 40
# Shared among the solutions, so that the file stays small however much was judged.
_LISTED_TESTS, _FEWEST_LISTED = 6000, 2
_DETAILED_FAILURES = 1000
_OPEN_ROWS = 3
_MOST_UNFOLDED = 600


class Run(Struct, frozen=True):
    """Cells side by side that have the same mark."""

    kind: str
    marks: str


class Row(Struct, frozen=True, kw_only=True):
    number: int  # in the report
    name: str
    result: Result
    cells: list[Run]
    failures: list[TestResult]  # those shown in full
    other_failures: int
    tests: list[TestResult]  # those listed
    is_open: bool


class Section(Struct, frozen=True, kw_only=True):
    problem: str
    limits: str
    tests: int
    per_cell: int  # 0: there are no cells
    solutions: int
    rows: Iterator[Row]
    is_open: bool


def standing(result: Result) -> str:
    """The class that styles it."""
    return "skip" if result.verdict == Verdict.SKIP else "good" if result.as_expected else "bad"


def sections(results: Sequence[Result]) -> list[Section]:
    by_problem: dict[str, list[int]] = {}
    for number, result in enumerate(results):
        by_problem.setdefault(result.problem, []).append(number)
    most_listed = max(_FEWEST_LISTED, _LISTED_TESTS // max(1, len(results)))
    most_detailed = max(1, _DETAILED_FAILURES // max(1, sum(it.verdict != Verdict.AC for it in results)))
    opened = [number for number, it in enumerate(results) if standing(it) == "bad" and it.who is None]

    def row(number: int, result: Result, tests: int, per_cell: int) -> Row:
        failures = [test for test in result.tests if test.verdict != Verdict.AC]
        marks = cell_marks(result, tests, per_cell) if per_cell and result.tests else ""
        return Row(
            number=number,
            name=short_name(result),
            result=result,
            cells=[_run(mark, len(list(same))) for mark, same in groupby(marks)],
            failures=failures[:most_detailed],
            other_failures=len(failures[most_detailed:]),
            tests=_notable(result.tests, most_listed),
            is_open=number in opened[:_OPEN_ROWS] or len(results) == 1,
        )

    def section(problem: str, numbers: list[int]) -> Section:
        def own() -> Iterator[Result]:
            return (results[number] for number in numbers)

        tests = max(max(it.test_count, len(it.tests)) for it in own())
        # A graded result may keep only some of its tests, and cells would call the others "not run".
        is_abridged = any(it.who is not None and 0 < len(it.tests) < it.test_count for it in own())
        per_cell = 0 if is_abridged else -(-tests // _MOST_CELLS)
        return Section(
            problem=problem,
            limits=limits_in_force(own()),
            tests=tests,
            per_cell=per_cell,
            solutions=len(numbers),
            rows=(row(number, results[number], tests, per_cell) for number in numbers),
            is_open=len(results) <= _MOST_UNFOLDED or len(by_problem) == 1,
        )

    return [section(problem, numbers) for problem, numbers in by_problem.items()]


def _run(mark: str, length: int) -> Run:
    return Run({".": "passed", " ": "unrun"}.get(mark, "failed"), mark.replace(".", "·") * length)


def _notable(tests: Sequence[TestResult], most: int) -> list[TestResult]:
    """Failures and then the slowest, in the order in which they ran."""

    def rank(place: int) -> tuple[bool, float]:
        passed = tests[place].verdict == Verdict.AC
        return passed, -tests[place].time_ms if passed else place

    return [tests[place] for place in sorted(sorted(range(len(tests)), key=rank)[:most])]
