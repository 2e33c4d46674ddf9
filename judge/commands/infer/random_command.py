"""`judge random`."""

import hashlib
import sys
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import click

from judge.commands.infer.command import from_option, problem_argument, unused_solution
from judge.engine.options import Options
from judge.infer.assuming import infer_for
from judge.inputs.cases import render
from judge.inputs.generation.plan import varied_files
from judge.model import ProblemError, diagnostic, display_path
from judge.parsing.phrases import counted
from judge.problem.record import Problem
from judge.problem.workspace import Workspace
from judge.report.destination import refuse_to_replace
from judge.report.screen import Screen, show_diagnostics, write_quietly
from judge.wiring.judging import isolation_option, open_engine, seed_option

_MOST_REFUSALS = 200  # in a row


@click.command("random")
@problem_argument
@seed_option("Default: a new seed.")
@click.option("--large", is_flag=True, help="At the bounds, to try a solution's speed.")
@click.option("--count", type=click.IntRange(1, 10_000), default=1, metavar="N", help="How many, with --out.")
@click.option(
    "--out", metavar="DIR", type=click.Path(file_okay=False, path_type=Path), help="Write 1.in to N.in here."
)
@from_option
@isolation_option
@click.pass_obj
def random_command(
    folder: Path | None,
    /,
    name: str,
    seed: int,
    large: bool,
    count: int,
    out: Path | None,
    solution: Path | None,
    **options: Any,
) -> int:
    """Print one valid input, from the problem's `input` block or else by inference.

    PROBLEM is an id or a folder of tests. Default: this folder.

        judge random --large | judge run a.cpp
    """
    if count > 1 and out is None:
        raise click.UsageError("--count needs --out DIR, as each input is a file.")
    problem = Workspace.find(folder).for_inputs().resolve(name)
    if (description := problem.input) is None:
        inference = infer_for(problem, solution)
        description = inference.description
        which = f" of {', '.join(inference.guessed_sizes)}" * inference.is_stated
        message = f"no statement gave the bounds{which}, so this is only about as large as the samples; "
        message += "add statement.md, or raise the bounds after `judge infer --write`"
        is_small = large and bool(inference.guessed_sizes or not inference.is_stated)
        show_diagnostics([], unused_solution(solution) + [diagnostic(message, problem.folder)] * is_small)
    texts = (
        render(description, cases).encode()
        for cases in varied_files(description, seed, large, problem.spec_file)
    )
    with closing(_accepted(problem, texts, Options(**options))) as valid:
        inputs = list(islice(valid, count))
    if out is None:
        write_quietly(sys.stdout, inputs[0])
        return 0
    _write({out / f"{number}.in": text for number, text in enumerate(inputs, 1)})
    Screen(sys.stdout).say(f"wrote {counted(count, 'input')} to {display_path(out)} (seed {seed})")
    return 0


def _accepted(problem: Problem, texts: Iterator[bytes], options: Options) -> Generator[bytes, None, None]:
    if not problem.validator:
        yield from texts
        return
    with open_engine(options, progress=False) as engine, engine.store.draft_folder() as folder:
        programs = engine.tester(problem).programs
        assert programs
        programs.build_all()
        while True:
            for text in islice(texts, _MOST_REFUSALS):
                (folder / "random.in").write_bytes(text)
                if not (rejection := programs.rejection(folder / "random.in")):
                    yield text
                    break
            else:
                message = f"the validator rejected {_MOST_REFUSALS} inputs in a row; narrow `input`"
                raise ProblemError(f"{message}\n{rejection}", problem.spec_file)


def _write(files: dict[Path, bytes]) -> None:
    """A file that is there with other contents stops it before anything is written."""
    for path, text in files.items():
        refuse_to_replace(path, hashlib.sha256(text).hexdigest())
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text)
