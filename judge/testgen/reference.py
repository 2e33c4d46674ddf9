"""The programs that make a problem's tests and answers: its reference, above all."""

from pathlib import Path

from msgspec.structs import replace

from judge.engine import Engine
from judge.engine.diagnostics import CompileError
from judge.languages.definitions import Language
from judge.languages.program import Program, Submitted
from judge.languages.toolchain import MissingToolchain
from judge.model import MB, Limits, ProblemError, Result, Solution, Verdict
from judge.problem.record import NO_PROBLEM, Problem


class ReferenceFails(ProblemError):
    """The reference does not compile, or does not pass the tests."""


class ToolchainNeeded(ProblemError):
    """The reference or a generator cannot run on this machine."""


def build_for(
    engine: Engine, path: Path, role: str, language: Language | None = None, problem: Problem = NO_PROBLEM
) -> Program:
    """A program whose failure to build is an error, not a verdict. It builds in the calling thread."""
    try:
        return engine.build(path, language, problem=problem)
    except MissingToolchain as error:
        raise ToolchainNeeded(f"this {role} is needed, but cannot run here: {error}", path) from None
    except CompileError as error:
        kind = ReferenceFails if role == "reference" else ProblemError
        raise kind(f"the {role} does not compile; fix it\n{error}", path) from None


def verify(
    engine: Engine,
    problem: Problem,
    program: Program,
    path: Path,
    who: str = "the reference",
    fix: str = "fix it, or the test",
) -> Result:
    """Raises ReferenceFails unless it passes `problem.tests`. It waits for `engine.pool`."""
    limits = engine.limits(problem, program.language)
    blank = replace(engine.blank_result(problem, Solution(path), program.language), limits=limits)
    submitted = Submitted(program.name, program.source, program.language)
    result = engine.judge_cached(problem, submitted, blank)
    if failure := result.first_failure:
        raise ReferenceFails(
            f"{who} gets {failure.verdict} on {failure.name} ({failure.message}); {fix}", path
        )
    if result.verdict != Verdict.AC:
        raise ProblemError(f"{who} could not be run: {result.message}", path)
    return result


def answering_limits(engine: Engine, problem: Problem, program: Program, seconds: float) -> Limits:
    """Answering is not judging, so it gets at least `seconds`, and memory to spare."""
    own = engine.limits(problem, program.language)
    return Limits(max(own.seconds, seconds), own.memory_bytes + 256 * MB, own.output_bytes)
