"""`judge stress`."""

from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from judge.commands.stress.brute import failed_samples
from judge.commands.stress.stressing import stress
from judge.engine import Engine
from judge.model import Announced, ProblemError, Report, Verdict
from judge.problem.record import NO_PROBLEM, Problem
from judge.problem.workspace import Workspace
from judge.wiring.judging import (
    Seconds,
    judge_and_report,
    judging_options,
    seed_option,
    shrink_options,
    source_options,
)
from judge.wiring.overriding import override_options, take_overrides

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("stress")
@click.argument("words", metavar="[PROBLEM] FILE", nargs=-1, required=True)
@click.option(
    "--gen",
    "generator",
    type=_FILE,
    metavar="FILE",
    help="Take the inputs from this program, which gets a seed as its last argument.",
)
@click.option(
    "--seconds",
    type=Seconds(0, 10**6, min_open=True),
    default=10,
    metavar="S",
    help="How long to search. Default: 10.",
)
@seed_option("Repeat an earlier search. Default: a new seed.")
@click.option(
    "--against", type=_FILE, metavar="FILE", help="Take the answers from this, not from the reference."
)
@click.option("--save", is_flag=True, help="Store the failing input as a test.")
@source_options
@shrink_options
@override_options
@judging_options
def stress_command(words: tuple[str, ...], **arguments: Any) -> int:
    """Search for an input on which FILE fails.

    The inputs come from --gen, or else from the problem's `input` block and generators, small ones first.
    Without those, their layout is inferred from the samples. A failing one is shrunk.
    With --gen and --against, no problem is needed:

        judge stress a.cpp --gen gen.py --against brute.py
    """
    if len(words) > 2:
        raise click.UsageError("Name one file to test; the others go after --gen and --against.")
    file = _FILE.convert(words[-1], None, click.get_current_context())
    assert isinstance(file, Path)
    overrides = take_overrides(arguments)
    search = {name: arguments.pop(name) for name in ("seconds", "seed", "against", "generator", "save")}

    def problem(workspace: Workspace) -> Problem:
        if len(words) == 2:
            return workspace.resolve(words[0])
        if search["generator"] and search["against"]:
            return replace(NO_PROBLEM, id="stress")
        try:
            return workspace.infer(file)
        except ProblemError:
            needed = {"--gen GENERATOR": search["generator"], "--against BRUTE_FORCE": search["against"]}
            missing = " and ".join(option for option, given in needed.items() if not given)
            message = f"add {missing}, or name its problem: `judge stress PROBLEM FILE`"
            raise ProblemError(f"cannot tell which problem this solves; {message}", file) from None

    def work(engine: Engine) -> Report:
        loaded = overrides.applied_to(problem(engine.workspace.for_inputs()))
        engine.listener(Announced(f"seed {search['seed']}"))  # so that an interrupted search can be repeated
        report = stress(engine, loaded, file, **search)
        if search["against"] and report.results[0].verdict == Verdict.WA:
            doubts = failed_samples(engine, loaded, search["against"], file)
            return replace(report, warnings=(*report.warnings, *doubts))
        return report

    return judge_and_report(work, **arguments).status
