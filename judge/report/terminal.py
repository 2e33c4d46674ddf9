"""A report as people read it: grids, then what went wrong, then one line of summary."""

import sys
from collections.abc import Iterator
from itertools import groupby

from judge.model import Agreement, Report, Result, Verdict
from judge.parsing.phrases import counted
from judge.report.failure import block, failure_lines, has_failed
from judge.report.grid import grid_lines
from judge.report.screen import Line, Screen, show_diagnostics
from judge.report.timing import timing_lines


def show_report(report: Report) -> None:
    screen = Screen(sys.stdout)
    screen.show(_body(screen, report))
    show_diagnostics(report.errors, report.warnings)
    if report.results or not report.errors:
        screen.show(screen.paragraph(summary(report), style="bold green" if report.ok else "bold red"))


def _body(screen: Screen, report: Report) -> Iterator[Line]:
    for _, results in groupby(report.results, key=lambda result: result.problem):
        yield from grid_lines(screen, list(results))
        yield []
    for agreement in report.exhaustive:
        yield from screen.paragraph(agreed(agreement))
    for timing in report.timing:
        yield from timing_lines(screen, timing)
    if any(test.cached for result in report.results for test in result.tests):
        yield from screen.paragraph("* cached; --no-cache runs these again", style="dim")
    skipped = (result.message for result in report.results if result.verdict == Verdict.SKIP)
    for reason in dict.fromkeys(skipped):
        if not any(reason in error.message for error in report.errors):
            yield from screen.paragraph(f"SKIP: {reason}", style="yellow")
    for result in report.results:
        if report.shows_stderr is not None:
            yield from _passing_stderr(screen, result, report.shows_stderr)
        if has_failed(result):
            yield from failure_lines(screen, result, bool(report.shows_stderr))
            yield []
        elif result.stress and result.as_expected:
            yield from screen.paragraph(result.message)


def _passing_stderr(screen: Screen, result: Result, is_wanted: bool) -> Iterator[Line]:
    tests = [test for test in result.tests if test.verdict == Verdict.AC and test.wrote_stderr]
    if tests and not is_wanted:
        said = f"{result.solution} wrote to stderr on {counted(len(tests), 'passing test')}"
        yield from screen.paragraph(f"{said}; --stderr shows it", style="dim")
    for test in tests if is_wanted else ():
        yield from screen.paragraph(f"{result.solution}: AC on {test.name}", style="green")
        yield from block(screen, "stderr", test.stderr, from_end=True, whole=True)
        yield []


def agreed(agreement: Agreement) -> str:
    samples = f" and {counted(agreement.samples, 'sample')}" if agreement.samples else ""
    unsearched = len(agreement.samples_too_large)
    left = f" ({counted(unsearched, 'sample')} too large to search)" if unsearched else ""
    found = f"{counted(agreement.positions, 'position')}{samples}{left}{'*' * agreement.cached}"
    return f"{agreement.problem}: the rules agree on {found}"


def summary(report: Report) -> str:
    judged = [result for result in report.results if result.verdict != Verdict.SKIP]
    good = sum(result.as_expected for result in judged)
    outcome = "accepted" if all(result.expected == Verdict.AC for result in judged) else "as expected"
    parts = [f"{good:,} of {counted(len(judged), 'solution')} {outcome}" if judged else "nothing was judged"]
    if skipped := len(report.results) - len(judged):
        parts.append(f"{skipped:,} skipped")
    return status_line(report, parts)


def status_line(report: Report, parts: list[str]) -> str:
    """`parts` say what was judged."""
    if report.errors:
        parts = [*parts, counted(len(report.errors), "error")]
    return f"{'OK' if report.ok else 'FAILED'}: {', '.join(parts)} (isolation: {report.isolation})"
