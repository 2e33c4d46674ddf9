"""`judge grade`."""

from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from judge.cli.errors import explain
from judge.cli.judging import judging_options, open_engine
from judge.engine.options import Options
from judge.model import Diagnostic, Grades, ProblemError, diagnostic
from judge.report.grades.files import ChunkedDestination, stream_csv, stream_html, stream_junit
from judge.report.grades.terminal import show_grades
from judge.report.json_report import stream_json
from judge.report.screen import show_diagnostics
from judge.workflows.grading import grade

_STREAMS = {"--csv": stream_csv, "--json": stream_json, "--junit": stream_junit, "--html": stream_html}


@click.command("grade")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--csv", metavar="FILE", help="Write the table for a spreadsheet.")
@click.option("--cluster", metavar="ADDRESS", help="Judge on the workers of this Dask scheduler.")
@click.option("--no-cache", "use_cache", flag_value=False, default=True, help="Reuse no earlier result.")
@judging_options
def grade_command(folder: Path, cluster: str | None, **arguments: Any) -> int:
    """Judge every DIR/<who>/<problem>.<ext>, and tabulate who solved what.

    Each result is stored as soon as it is known, so an interrupted run goes on from where it was.
    """
    destinations: list[ChunkedDestination] = []
    errors: list[Diagnostic] = []
    for option in _STREAMS:
        if (name := arguments.pop(option[2:])) is not None:
            try:
                destination = ChunkedDestination(option, name)
            except ProblemError as error:
                errors.append(error.diagnostic)
                continue
            if other := next(filter(destination.collides_with, destinations), None):
                errors.append(diagnostic(f"{other.option} and {option} both write to {name}; rename one"))
            else:
                destinations.append(destination)
    for_people = not any(destination.is_stdout for destination in destinations)
    grades = Grades(errors=tuple(errors))
    if not errors:
        try:
            with open_engine(Options(**arguments, shrink=False), progress=for_people) as engine:
                grades = grade(engine, folder, cluster)
        except Exception as error:
            grades = Grades(errors=(explain(error),))
    for destination in sorted(destinations, key=lambda destination: destination.is_stdout):
        try:
            destination.write_chunks(_STREAMS[destination.option](grades))
        except ProblemError as error:
            grades = replace(grades, errors=(*grades.errors, error.diagnostic))
    if for_people:
        show_grades(grades)
    else:
        show_diagnostics(grades.errors, grades.warnings, plain=True)
    return grades.status
