"""`judge export`."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from judge.commands.formats.export.exporting import export
from judge.commands.formats.export.package import refuse_occupied
from judge.engine import Engine
from judge.engine.options import Options
from judge.model import ProblemError, Solution, Verdict, diagnostic, display_path
from judge.parsing.phrases import counted
from judge.problem.record import Problem
from judge.problem.workspace import BUNDLED_ROOT, Workspace
from judge.report.screen import Screen, show_diagnostics
from judge.testgen.generated import check_lock
from judge.testgen.prepared import PreparedProblem
from judge.wiring.judging import engine_options, open_engine


@click.command("export")
@click.argument("name", metavar="PROBLEM")
@click.option(
    "--out",
    metavar="DIR",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The package's folder: a new or an empty one.",
)
@engine_options
def export_command(name: str, out: Path, **options: Any) -> int:
    """Write a problem as a Kattis package, for DOMjudge and the like, and say what it could not keep."""
    out = Path(os.path.abspath(out))
    with open_engine(Options(**options)) as engine:
        problem = engine.workspace.resolve(name)
        problem.refuse_without_interactor()
        _refuse_own_folders(engine.workspace, problem, out)
        refuse_occupied(out)
        prepared = PreparedProblem(engine, problem)
        prepared.validate()
        problem = prepared.complete()
        warnings = [*engine.warnings, *prepared.warnings, *check_lock(problem)]
        solutions = engine.workspace.solutions(problem)
        if problem.bundled:
            solutions = [*Workspace(BUNDLED_ROOT).solutions(problem), *solutions]
        losses = export(problem, solutions, engine.languages, out, _scoring(engine, problem, solutions))
    done = f"{problem.id}: wrote a Kattis package of {counted(len(problem.tests), 'test')}"
    Screen(sys.stdout).say(f"{done} to {display_path(out)}")
    show_diagnostics([], dict.fromkeys([*warnings, *map(diagnostic, losses)]))
    return 0


def _refuse_own_folders(workspace: Workspace, problem: Problem, out: Path) -> None:
    roots = filter(None, [workspace.root, BUNDLED_ROOT])
    own = [root / kind for root in roots for kind in ("problems", "solutions", "testdata")]
    if any(out.resolve().is_relative_to(folder.resolve()) for folder in (problem.folder, *own)):
        message = "the package would be read as tests or solutions here; give --out a folder elsewhere"
        raise ProblemError(message, out)


def _scoring(engine: Engine, problem: Problem, solutions: list[Solution]) -> set[Path]:
    """Those that fail, yet earn points."""
    failing = [solution for solution in solutions if problem.groups and solution.expected != Verdict.AC]
    return {solution.path for solution in failing if engine.judge(problem, solution).score}
