"""Judge a user's files against one problem."""

from pathlib import Path

from msgspec.structs import replace

from judge.engine import Engine
from judge.model import (
    Diagnostic,
    Judged,
    Planned,
    ProblemError,
    Report,
    Result,
    Solution,
    Verdict,
    diagnostic,
)
from judge.problem.record import Problem
from judge.workflows.explained import judge_and_explain


def submit(engine: Engine, problem: Problem, files: list[Path]) -> Report:
    options = engine.options
    language = engine.languages.named(options.language) if options.language else None
    if options.samples_only:
        if not problem.samples:
            raise ProblemError(
                "there are no samples; leave out --samples, or add samples/1.in", problem.folder
            )
        problem = replace(problem, tests=problem.samples)
    engine.listener(Planned(len(files)))
    results: list[Result] = []
    errors: list[Diagnostic] = []
    for outcome in [
        engine.drivers.submit(judge_and_explain, engine, problem, Solution(file), language) for file in files
    ]:
        try:
            result = outcome.result()
        except ProblemError as error:
            errors.append(error.diagnostic)
            continue
        if result.verdict == Verdict.SKIP:
            errors.append(diagnostic(result.message, result.solution))
        results.append(result)
        engine.listener(Judged(result))
    return Report(
        isolation=engine.sandbox.isolation,
        errors=tuple(dict.fromkeys(errors)),
        warnings=(*engine.warnings, *problem.warnings),
        results=tuple(results),
    )
