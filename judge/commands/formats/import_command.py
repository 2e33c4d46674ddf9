"""`judge import`."""

import shlex
import sys
from pathlib import Path
from typing import Any

import click

from judge.commands.formats.dataset_import import import_data_set
from judge.commands.formats.datasets import is_data_set
from judge.commands.formats.importing import import_all, root_of
from judge.commands.formats.writing import Imported
from judge.engine.options import Options
from judge.model import ProblemError, display_path
from judge.parsing.phrases import counted
from judge.problem.workspace import Workspace
from judge.report.screen import Screen, show_diagnostics
from judge.wiring.judging import engine_options, open_engine


@click.command("import")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--id", metavar="ID", help="The new problem's id. Default: made from the package's name.")
@engine_options
def import_command(path: Path, id: str | None, **options: Any) -> int:
    """Add problems from another tool. Nothing is overwritten.

    PATH is a folder or zip with a package from Kattis, DOMjudge, Polygon, Hydro, DMOJ or Library Checker,
    with several packages, or with plain tests; a JSON file from Competitive Companion; or JSON Lines with a
    problem on each line, such as APPS and CodeContests.
    """
    if is_data_set(path):
        return import_data_set(root_of(Workspace.find(click.get_current_context().obj)), path, id)
    done: list[Imported] = []
    refused = 0
    with open_engine(Options(**options)) as engine:
        for outcome in import_all(engine, path, id):
            if isinstance(outcome, Imported):
                done.append(outcome)
                show_imported(outcome)
            elif isinstance(outcome, ProblemError):
                refused += 1
                show_diagnostics([outcome.diagnostic], [])
            else:
                show_diagnostics([], [outcome])
    lines = []
    if len(done) + refused > 1:
        lines.append(f"{counted(len(done), 'problem')} imported" + f", {refused} refused" * bool(refused))
    if done:
        name = shlex.quote(done[0].id)
        if any(imported.solutions for imported in done):
            lines.append(f"Next: judge check {name}" if len(done) == 1 else "Next: judge check")
        else:
            lines.append(f"Next: judge submit {name} FILE")
    Screen(sys.stdout).say(*lines)
    return 2 if refused else 0


def show_imported(imported: Imported) -> None:
    screen = Screen(sys.stdout)
    counts = (imported.samples, "sample"), (imported.tests - imported.samples, "other test")
    contents = ", ".join(counted(*count) for count in (*counts, (imported.solutions, "solution")))
    screen.show([[("imported ", "green"), (f"{display_path(imported.folder)} from {imported.format}", "")]])
    screen.say(f"  {contents}")
    for note in imported.notes:
        screen.show([[("  note: ", "yellow"), (note, "")]])
