"""`judge infer`."""

import sys
from pathlib import Path

import click

from judge.commands.infer.saving import add_block
from judge.infer.assuming import infer_for, reads_of, tests_read
from judge.model import Diagnostic, ProblemError, diagnostic, display_path
from judge.parsing.phrases import counted
from judge.problem.record import Problem
from judge.problem.workspace import Workspace
from judge.report.screen import Screen, show_diagnostics, write_quietly

problem_argument = click.argument("name", metavar="[PROBLEM]", default=".")
from_option = click.option(
    "--from",
    "solution",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A solution in C, C++, Java or Python, whose order of reading and names are followed.",
)


@click.command("infer")
@problem_argument
@from_option
@click.option(
    "--write", is_flag=True, help="Add the block to problem.yaml. One that is there is never replaced."
)
@click.pass_obj
def infer_command(folder: Path | None, name: str, solution: Path | None, write: bool) -> int:
    """Print an `input` block that fits the samples, and the statement's bounds if there is one.

    PROBLEM is an id or a folder of tests. Default: this folder.
    """
    problem = Workspace.find(folder).for_inputs().resolve(name)
    if write and problem.input:
        message = "this has an `input` block, which is never replaced; leave out --write to compare them"
        raise ProblemError(message, problem.spec_file)
    block = infer_for(problem, solution).block
    warnings = unused_solution(solution) + _unread_tests(problem)
    if write:
        path = add_block(problem, block)
        Screen(sys.stderr).say(f"added this to {display_path(path)}")
    write_quietly(sys.stdout, block)
    show_diagnostics([], warnings)
    return 0


def unused_solution(solution: Path | None) -> list[Diagnostic]:
    message = "no reading of the input was recognised here, so only the samples were used"
    return [diagnostic(message, solution)] if solution and not reads_of(solution) else []


def _unread_tests(problem: Problem) -> list[Diagnostic]:
    unread = len(problem.tests) - len(tests_read(problem))
    message = (
        f"{counted(unread, 'larger test')} went unread; `judge check` tells whether the bounds need raising"
    )
    return [diagnostic(message, problem.folder)] * bool(unread)
