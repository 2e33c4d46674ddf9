"""`judge doctor`: what works on this machine."""

import os
import shlex
import sys
from collections.abc import Iterator
from functools import partial
from typing import Literal

import click
from msgspec import Struct
from msgspec.structs import replace

from judge.engine import Engine
from judge.engine.diagnostics import CompileError
from judge.engine.options import Options
from judge.engine.runner import Run
from judge.languages.definitions import Language, Languages
from judge.languages.files import config_folder
from judge.languages.source import source_of
from judge.languages.toolchain import MissingToolchain
from judge.model import Limits, TestResult, Verdict
from judge.parsing.phrases import megabytes
from judge.report.screen import Line, Screen
from judge.report.text import pad, width
from judge.sandbox.job import SandboxError
from judge.wiring.judging import isolation_option, open_engine

_STATE_STYLES = {"ok": "green", "missing": "yellow", "broken": "bold red"}


class ToolchainHealth(Struct, frozen=True):
    language: str
    state: Literal["ok", "missing", "broken"]
    detail: str


@click.command("doctor")
@isolation_option
def doctor_command(isolation: str) -> int:
    """Try each toolchain with a real run; show the settings and isolation in force, and the cache."""
    screen = Screen(sys.stdout)
    with open_engine(Options(isolation=isolation, flags=())) as engine:
        lines = list(_lines(screen, engine, try_toolchains(engine)))
    screen.show(lines)
    return 0


def try_toolchains(engine: Engine) -> list[ToolchainHealth]:
    return list(engine.pool.map(partial(_try_toolchain, engine), engine.languages.by_name.values()))


def _try_toolchain(engine: Engine, language: Language) -> ToolchainHealth:
    health = partial(ToolchainHealth, language.name)
    try:
        version = engine.builder.toolchain(language).version
        if not language.self_test:
            return health("broken", f"{version} is untested: give it a `self_test` that adds two numbers")
        program = engine.builder.plan("self-test", source_of(language.self_test, language), language)
        result = engine.runner.run(
            engine.builder.build(program), Limits(seconds=10), lambda: iter([b"2 40\n"]), _is_sum
        )
    except MissingToolchain as error:
        return health("missing", str(error))
    except (CompileError, SandboxError) as error:
        return health("broken", f"its self-test does not build: {error}")
    if result.verdict != Verdict.AC:
        return health("broken", f"its self-test failed: {result.message} {result.stderr}".strip())
    return health("ok", version)


def _is_sum(run: Run) -> TestResult:
    if run.result.verdict == Verdict.AC and run.stdout.head(100).split() != [b"42"]:
        return replace(run.result, verdict=Verdict.WA, message="does not print the sum of two numbers")
    return run.result


def _lines(screen: Screen, engine: Engine, toolchains: list[ToolchainHealth]) -> Iterator[Line]:
    column = max((width(screen.safe(toolchain.language)) for toolchain in toolchains), default=0)
    yield [("Toolchains", "bold")]
    for toolchain in toolchains:
        first, *rest = screen.paragraph(toolchain.detail, column + 13)
        name = pad(screen.safe(toolchain.language), column)
        yield [(f"  {name}  ", ""), (f"{toolchain.state:<9}", _STATE_STYLES[toolchain.state]), first[-1]]
        yield from rest
    yield from _settings(screen, engine.languages)
    isolation, store = engine.sandbox.isolation, engine.store
    yield [("Isolation: ", "bold"), (isolation, "yellow" if isolation == "none" else "green")]
    for kind, reason in engine.sandbox.refusals.items():
        yield from screen.paragraph(f"{kind} does not work here: {reason}", 2)
    yield [("Cache: ", "bold"), (f"{megabytes(store.size())} in {store.root}", "")]
    yield from screen.paragraph(f"capped at {megabytes(store.limit)}; JUDGE_CACHE_LIMIT changes that", 2)


def _settings(screen: Screen, languages: Languages) -> Iterator[Line]:
    yield [("Language files", "bold"), (" (a later one wins)" * (len(languages.files) > 1), "")]
    yield from ([(f"  {file}", "")] for file in languages.files)
    if not languages.files:
        yield [(f"  none; your own would be {config_folder() / 'languages.yaml'}", "")]
    for warning in languages.warnings:
        yield from screen.paragraph(str(warning), 2, style="yellow")
    for it in languages.by_name.values():
        for key, words in (("flags", it.flags), ("include", it.include), ("template", (it.template,))):
            if any(words):
                yield [(f"  {it.name} {key}: {shlex.join(words)}", "")]
    for name in dict.fromkeys(name for it in languages.by_name.values() for name in it.shell_variables):
        if value := os.environ.get(name):
            yield [(f"  {name}, for run, submit and stress: {value}", "")]
