"""`judge submit`."""

from itertools import groupby
from pathlib import Path
from typing import Any

import click

from judge.commands.submit.submitting import submit
from judge.engine import Engine
from judge.model import ProblemError, Report
from judge.problem.record import Problem
from judge.problem.workspace import Workspace
from judge.wiring.judging import judge_and_report, judging_options, shrink_options, source_options
from judge.wiring.overriding import override_options, take_overrides


@click.command("submit")
@click.argument("words", metavar="[PROBLEM] FILE...", nargs=-1, required=True)
@click.option("--samples", "samples_only", is_flag=True, help="Run the samples only.")
@click.option("--all", "all_tests", is_flag=True, help="Go on after a test fails.")
@source_options
@shrink_options
@click.option("--stderr", is_flag=True, help="Show the stderr of passing tests too.")
@click.option("--watch", is_flag=True, help="Judge again on every save, until Ctrl-C.")
@override_options
@judging_options
def submit_command(words: tuple[str, ...], watch: bool, **arguments: Any) -> int:
    """Judge files against a problem's tests.

    PROBLEM is an id, or a folder of .in and .out files. Without it, each file's path or name tells
    its problem, as in nim.cpp or solutions/nim/a.cpp.
    """
    overrides = take_overrides(arguments)

    def batches(workspace: Workspace) -> list[tuple[Problem, list[Path]]]:
        return [(overrides.applied_to(problem), files) for problem, files in _batches(workspace, words)]

    def work(engine: Engine) -> Report:
        reports = [submit(engine, problem, files) for problem, files in batches(engine.workspace)]
        return Report(
            isolation=reports[0].isolation,
            errors=tuple(dict.fromkeys(error for report in reports for error in report.errors)),
            warnings=tuple(dict.fromkeys(warning for report in reports for warning in report.warnings)),
            results=tuple(result for report in reports for result in report.results),
            shows_stderr=engine.options.stderr,
        )

    if watch:
        from judge.commands.submit.watch import Watch

        watching = Watch(batches, work, **arguments)
        return watching.until_interrupted([Path(word) for word in words])
    return judge_and_report(work, **arguments).status


def _batches(workspace: Workspace, words: tuple[str, ...]) -> list[tuple[Problem, list[Path]]]:
    first, *rest = words
    # An id comes first: `nim` may also be the name of a compiled program lying here.
    if first in workspace.available_ids() or Path(first).is_dir() or (rest and not Path(first).is_file()):
        if not rest:
            raise ProblemError(f"name a file to judge, as in: judge submit {first} a.py")
        return [(workspace.resolve(first), [Path(word) for word in rest])]
    files = [Path(word) for word in words]
    for file in files:
        if not file.is_file():
            is_problem = file.is_dir() or str(file) in workspace.available_ids()
            fault = "the problem must come before the files" if is_problem else "there is no such file"
            raise ProblemError(f"{fault}; use: judge submit [PROBLEM] FILE...", file)
    return [(problem, list(batch)) for problem, batch in groupby(files, key=workspace.infer)]
