"""What every command that judges shares: its options, the engine, progress and the reports."""

import math
import os
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from judge.engine import Engine
from judge.engine.options import Options
from judge.languages.flags import anchored
from judge.model import Report
from judge.problem.workspace import Workspace
from judge.report.progress import live_progress
from judge.report.screen import Screen
from judge.sandbox import KINDS
from judge.wiring.reporting import Renderer, Reports, T

Decorator = Callable[[Callable[..., int]], Callable[..., int]]


def stacked(*decorators: Decorator) -> Decorator:
    def decorate(command: Callable[..., int]) -> Callable[..., int]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _read_flags(context: click.Context, _: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    try:
        words = anchored([word for text in given for word in shlex.split(text)], Path.cwd(), made=())
        "".join(words).encode()
    except UnicodeError:
        raise click.BadParameter("a path in it is not UTF-8; rename that folder") from None
    except (ValueError, OSError) as error:
        raise click.BadParameter(str(error).lower()) from None
    return words


def seed_option(help: str) -> Decorator:
    """Where it is left out, the command gets a new seed."""

    def given_or_new(context: click.Context, _: click.Parameter, seed: int | None) -> int:
        return int.from_bytes(os.urandom(4)) % 10**6 if seed is None else seed

    return click.option(
        "--seed", type=click.IntRange(0, 2**63), metavar="N", callback=given_or_new, help=help
    )


class Seconds(click.FloatRange):
    """click lets `nan` through, as it lies beyond no bound."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        if math.isnan(seconds := float(super().convert(value, param, ctx))):
            self.fail(f"{value} is not a number of seconds.", param, ctx)
        return seconds


source_options = stacked(
    click.option("--language", metavar="NAME", help="The language, where the extension does not tell it."),
    click.option("--debug", is_flag=True, help="Build with sanitizers."),
    click.option(
        "--flags",
        multiple=True,
        callback=_read_flags,
        metavar="FLAGS",
        help='Add these to the build, as in "-DLOCAL -I ~/acl". They win over the judge\'s own.',
    ),
)
shrink_seconds_option: Decorator = click.option(
    "--shrink-seconds",
    type=Seconds(1, 86_400),
    metavar="SECONDS",
    help="How long to look for a smaller failing input. Default: about 3.",
)
shrink_options = stacked(
    click.option(
        "--no-shrink",
        "shrink",
        flag_value=False,
        default=True,
        help="Do not look for a smaller failing input.",
    ),
    shrink_seconds_option,
)
isolation_option: Decorator = click.option(
    "--isolation",
    type=click.Choice(["auto", *KINDS]),
    default="auto",
    help="How programs are confined. Default: the strongest kind that works here.",
)
engine_options = stacked(
    click.option(
        "-j", "--jobs", type=click.IntRange(1, 1024), metavar="N", help="How many programs to run at once."
    ),
    isolation_option,
    click.option("--cold", is_flag=True, help="Start a fresh Python interpreter for every test."),
)
judging_options = stacked(
    engine_options,
    click.option("--json", metavar="FILE", help="Write a JSON report; - is standard output."),
    click.option("--junit", metavar="FILE", help="Write a JUnit XML report."),
    click.option("--html", metavar="FILE", help="Write a report as one web page."),
)


def _lazy(module: str, function: str) -> Callable[[Report], Any]:
    return lambda report: getattr(import_module(f"judge.report.{module}"), function)(report)


_RENDERERS = {
    "--json": _lazy("json_report", "render_json"),
    "--junit": _lazy("junit", "render_junit"),
    "--html": _lazy("html", "render_html"),
}


@contextmanager
def open_engine(options: Options, *, progress: bool = True) -> Iterator[Engine]:
    """The engine for the workspace that `-C` names, with live progress on a terminal."""
    workspace = Workspace.find(click.get_current_context().obj)
    with (
        live_progress(Screen(sys.stdout), progress) as listener,
        Engine(workspace, options, listener) as engine,
    ):
        yield engine


def run_and_report(
    work: Callable[[Engine], T],
    blank: T,
    renderers: Mapping[str, Renderer[T]],
    show: Callable[[T], None],
    **arguments: Any,
) -> T:
    """`arguments` are the values of the renderers' options, and fields of `Options`."""
    reports = Reports({option: arguments.pop(option[2:]) for option in renderers})

    def outcome() -> T:
        with open_engine(Options(**arguments), progress=reports.for_people) as engine:
            return work(engine)

    return reports.deliver(outcome, blank, renderers, show)


def judge_and_report(work: Callable[[Engine], Report], **arguments: Any) -> Report:
    """For a command with `judging_options`."""
    return run_and_report(work, Report(), _RENDERERS, _lazy("terminal", "show_report"), **arguments)
