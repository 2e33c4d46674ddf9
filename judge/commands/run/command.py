"""`judge run`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from judge.commands.run.running import Ran, input_at, run_live
from judge.engine import Engine
from judge.engine.debugging import can_name_line, debug_finding
from judge.engine.diagnostics import CompileError, warnings_of
from judge.engine.options import Options
from judge.languages.program import Program
from judge.languages.toolchain import MissingToolchain
from judge.model import MB, Limits, ProblemError, TestResult, Verdict, display_path
from judge.problem.record import NO_PROBLEM, Problem
from judge.problem.tests import find_inputs
from judge.report.grid import usage
from judge.report.screen import Line, Screen, show_diagnostics
from judge.sandbox.job import SandboxError
from judge.wiring.judging import isolation_option, open_engine, source_options
from judge.wiring.overriding import limit_options, take_overrides

_OWN_LIMITS = Limits(seconds=10, memory_bytes=512 * MB, output_bytes=512 * MB)
_FIXES = {Verdict.TLE: "--time-limit", Verdict.MLE: "--memory-limit"}


@click.command("run")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument(
    "inputs", metavar="[INPUT]...", nargs=-1, type=click.Path(exists=True, allow_dash=True, path_type=Path)
)
@click.option("--problem", "name", metavar="PROBLEM", help="Take its limits. Default: 10s and 512MB.")
@source_options
@limit_options
@isolation_option
def run_command(file: Path, inputs: tuple[Path, ...], name: str | None, **arguments: Any) -> int:
    """Build FILE and run it, isolated, without judging its output.

    INPUT is a file, or a folder of inputs. With none, the program reads standard input: a pipe, or what
    you type. Its output is passed on as it is; time, memory and any crash go to standard error.
    """
    overrides = take_overrides(arguments)
    paths = list(_expanded(inputs)) or [None]
    screen = Screen(sys.stderr)
    with open_engine(Options(**arguments), progress=False) as engine:
        problem = engine.workspace.spec_of(name) if name else replace(NO_PROBLEM, limits=_OWN_LIMITS)
        problem = overrides.applied_to(problem)
        engine.conceal(problem)
        show_diagnostics([], [it for it in engine.warnings if not it.message.startswith("--debug")])
        submitted = engine.submitted(file)
        status = 0
        try:
            program = engine.build(file, submitted.language, submitted.debug, problem)
            screen.show([(line.expandtabs(4), "")] for line in warnings_of(program).splitlines())
            limits = engine.limits(problem, program.language, program.debug)
            for path in paths:
                if len(paths) > 1:
                    screen.show([[(f"== {display_path(path or '-')}", "cyan")]])
                ran = run_live(engine, program, limits, input_at(path, problem.encoding), problem.files)
                screen.show(_ending(ran, has_own_limits=name is None))
                screen.show(screen.paragraph(ran.advice, style="bold") if ran.advice else ())
                if ran.result.verdict != Verdict.AC:
                    status = 1
                    advice = [*submitted.run_hints, _crash_line(engine, problem, file, program, ran)]
                    screen.show([(line, "bold")] for line in advice if line)
        except CompileError as error:
            screen.show([[(f"CE: {display_path(file)} does not compile", "bold red")]])
            screen.show([(line.expandtabs(4), "")] for line in str(error).split("\n"))
            return 1
        except (MissingToolchain, SandboxError) as error:
            raise ProblemError(str(error), file) from None
        return status


def _expanded(inputs: tuple[Path, ...]) -> Iterator[Path | None]:
    for path in inputs:
        if str(path) == "-":
            yield None
        elif not path.is_dir():
            yield path
        elif found := find_inputs(path):
            yield from found
        else:
            raise ProblemError("there is no input in this folder; add one, such as 1.in", path)


def _ending(ran: Ran, has_own_limits: bool) -> Iterator[Line]:
    result = ran.result
    if ran.is_mid_line:
        yield []
    if result.wall_ms:
        yield [(", ".join(usage([result])), "dim")]
    if result.verdict != Verdict.AC:
        fix = _FIXES.get(result.verdict) if has_own_limits else None
        yield [
            (f"{result.verdict}: ", "bold red"),
            (result.message + f"; {fix} sets the limit" * bool(fix), ""),
        ]


def _crash_line(engine: Engine, problem: Problem, file: Path, program: Program, ran: Ran) -> str:
    given, language = ran.input, program.language
    if given is None or not can_name_line(engine, language, ran.result):
        return ""

    def run(debug: Program) -> TestResult:
        limits = engine.limits(problem, language, True)
        return engine.runner.run(debug, limits, given, lambda run: run.result, files=problem.files)

    return debug_finding(engine, problem, file, language, run)
