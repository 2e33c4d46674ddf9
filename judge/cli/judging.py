"""What every command that judges shares: its options, the engine, progress and the reports."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click
from msgspec.structs import replace

from judge.cli.errors import explain
from judge.engine import Engine
from judge.engine.options import Options
from judge.model import Diagnostic, ProblemError, Report
from judge.problem.workspace import Workspace
from judge.report.destination import Destination
from judge.report.progress import live_progress
from judge.report.screen import Screen, show_diagnostics

Decorator = Callable[[Callable[..., int]], Callable[..., int]]


def _stacked(*decorators: Decorator) -> Decorator:
    def decorate(command: Callable[..., int]) -> Callable[..., int]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


isolation_option: Decorator = click.option(
    "--isolation",
    type=click.Choice(["auto", "namespaces", "landlock", "none"]),
    default="auto",
    help="How programs are confined. Default: the strongest kind that works here.",
)
engine_options = _stacked(
    click.option(
        "-j", "--jobs", type=click.IntRange(1, 1024), metavar="N", help="How many programs to run at once."
    ),
    isolation_option,
    click.option("--cold", is_flag=True, help="Start a fresh Python interpreter for every test."),
)
judging_options = _stacked(
    engine_options,
    click.option("--json", metavar="FILE", help="Write a JSON report; - is standard output."),
    click.option("--junit", metavar="FILE", help="Write a JUnit XML report."),
    click.option("--html", metavar="FILE", help="Write a report as one web page."),
)


def _json(report: Report) -> bytes:
    from judge.report.json_report import render_json

    return render_json(report)


def _junit(report: Report) -> bytes:
    from judge.report.junit import render_junit

    return render_junit(report)


def _html(report: Report) -> bytes:
    from judge.report.html import render_html

    return render_html(report)


_RENDERERS = {"--json": _json, "--junit": _junit, "--html": _html}


@contextmanager
def open_engine(options: Options, *, progress: bool = True) -> Iterator[Engine]:
    """The engine for the workspace that `-C` names, with live progress on a terminal."""
    workspace = Workspace.find(click.get_current_context().obj)
    with (
        live_progress(Screen(sys.stdout), progress) as listener,
        Engine(workspace, options, listener) as engine,
    ):
        yield engine


def judge_and_report(work: Callable[[Engine], Report], *, annotate: bool = False, **arguments: Any) -> int:
    """Runs `work`, writes every report and returns the exit status.

    `arguments` are the values of `judging_options`, and any other fields of `Options`. A failure still
    reaches each report, so that an old report is never taken for this run's.
    """
    destinations, errors = _destinations({option: arguments.pop(option[2:]) for option in _RENDERERS})
    for_people = not any(destination.is_stdout for destination in destinations)
    report = Report(errors=tuple(errors))
    if not errors:
        try:
            with open_engine(Options(**arguments), progress=for_people) as engine:
                report = work(engine)
        except Exception as error:
            report = replace(report, errors=(*report.errors, explain(error)))
    for destination in sorted(destinations, key=lambda destination: destination.is_stdout):
        try:
            destination.write(_RENDERERS[destination.option](report))
        except ProblemError as error:
            report = replace(report, errors=(*report.errors, error.diagnostic))
    if for_people:
        from judge.report.terminal import show_report

        show_report(report)
    else:
        show_diagnostics(report.errors, report.warnings, plain=True)
    if annotate:
        from judge.report.github import tell_github

        tell_github(report, sys.stdout if for_people else sys.stderr)  # the runner reads both
    return report.status


def _destinations(names: dict[str, str | None]) -> tuple[list[Destination], list[Diagnostic]]:
    destinations: list[Destination] = []
    errors = []
    for option, name in names.items():
        if name is None:
            continue
        try:
            destination = Destination(option, name)
            for other in filter(destination.collides_with, destinations):
                raise ProblemError(
                    f"{other.option} and {option} both write to {name}; give each its own file"
                )
            destinations.append(destination)
        except ProblemError as error:
            errors.append(error.diagnostic)
    return destinations, errors
