"""Runs a crashed C or C++ program again under its debug build, to name the line."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from judge.engine import Engine
from judge.engine.diagnostics import CompileError
from judge.engine.runner import Run
from judge.languages.definitions import Language
from judge.languages.program import Program
from judge.languages.toolchain import MissingToolchain
from judge.model import Announced, ProblemError, Result, Test, TestResult, Verdict
from judge.problem.record import Problem
from judge.sandbox.job import SandboxError


def can_name_line(engine: Engine, language: Language, crash: TestResult) -> bool:
    has_sanitizer = any(flag.startswith("-fsanitize=address") for flag in language.debug_flags)
    return has_sanitizer and crash.verdict == Verdict.RE and not engine.options.debug


def debug_finding(
    engine: Engine, problem: Problem, path: Path, language: Language, run: Callable[[Program], TestResult]
) -> str:
    """A line to add to the crash's message, or "". Whatever goes wrong here, the verdict stands."""
    try:
        again = run(engine.build(path, language, True, problem))
    except (CompileError, MissingToolchain, ProblemError, SandboxError, OSError):
        return ""
    return f"Under --debug: {again.message}" if again.is_located else ""


def with_crash_line(engine: Engine, problem: Problem, path: Path, result: Result, test: Test) -> Result:
    """`test` is the result's first failure. The verdict is announced before the work starts."""
    if problem.output_only:
        return result
    crash, language = result.first_failure, engine.submitted(path).language
    if not (crash and can_name_line(engine, language, crash)):
        return result
    engine.listener(Announced(f"{result.solution}: RE on {crash.name}; finding the line with a debug build"))

    def unjudged(run: Run) -> TestResult:
        return run.result

    def run(program: Program) -> TestResult:
        limits = problem.settings(test).limits(engine.limits(problem, language, True))
        return engine.tester(problem).run(program, limits, test, unjudged)

    if not (finding := debug_finding(engine, problem, path, language, run)):
        return result
    explained = replace(crash, message=f"{crash.message}\n{finding}")
    return replace(
        result,
        message=explained.message if result.message == crash.message else result.message,
        tests=tuple(explained if test is crash else test for test in result.tests),
    )
