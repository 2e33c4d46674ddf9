"""`judge list` and `judge show`."""

import sys
from functools import partial
from pathlib import Path

import click

from judge.commands.manage.view import problem_page, problem_table
from judge.compare.streams import read
from judge.model import MB, ProblemError
from judge.parsing.text import clean_chunks, read_text
from judge.problem.workspace import Workspace
from judge.report.screen import Screen, show_diagnostics

_SAMPLE_BYTES = 4000


@click.command("list")
@click.pass_obj
def list_command(folder: Path | None) -> int:
    """List the workspace's problems, then the bundled ones."""
    workspace = Workspace.find(folder)
    problems, errors = [], []
    for name in workspace.available_ids():
        try:
            problems.append(workspace.load(name))
        except ProblemError as error:
            errors.append(error.diagnostic)
    screen = Screen(sys.stdout)
    screen.show(problem_table(screen, sorted(problems, key=lambda problem: problem.bundled)))
    show_diagnostics(errors)
    return 2 if errors else 0


@click.command("show")
@click.argument("name", metavar="PROBLEM")
@click.pass_obj
def show_command(folder: Path | None, name: str) -> int:
    """Show a problem's statement, limits and samples."""
    problem = Workspace.find(folder).resolve(name)
    statement = (
        read_text(problem.statement, MB, "statement") if problem.statement else "There is no statement."
    )
    samples = [(_preview(it.input, it.encoding), _preview(it.answer, it.encoding)) for it in problem.samples]
    screen = Screen(sys.stdout)
    screen.show(problem_page(screen, problem, statement, samples))
    show_diagnostics((), problem.warnings)
    return 0


def _preview(path: Path, encoding: str) -> str:
    start = read(partial(clean_chunks, path, encoding), 0, _SAMPLE_BYTES + 1)
    cut = f"\n... [cut: the rest is in {path}]" if len(start) > _SAMPLE_BYTES else ""
    return start[:_SAMPLE_BYTES].decode(errors="backslashreplace") + cut
