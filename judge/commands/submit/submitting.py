"""Judge a user's files against one problem."""

import re
from pathlib import Path

from msgspec.structs import replace

from judge.engine import Engine
from judge.engine.debugging import with_crash_line
from judge.engine.diagnostics import CompileError, wants_warnings, warnings_of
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
from judge.shrink.explained import judge_and_explain
from judge.testgen.generated import PREFIX, generated_tests
from judge.testgen.prepared import PreparedProblem
from judge.testgen.validation import validate_tests

_WARNING = re.compile(r"(?m)^(.+?):(\d+)(?::\d+)?: warning: (.*)")
_WARNINGS_SHOWN = 10


def submit(engine: Engine, problem: Problem, files: list[Path]) -> Report:
    options = engine.options
    if options.samples_only:
        if not problem.samples:
            raise ProblemError(
                "there are no samples; leave out --samples, or add samples/1.in", problem.folder
            )
        problem = replace(problem, tests=problem.samples, generate=(), groups=())
    engine.listener(Planned(len(files)))
    results: list[Result] = []
    errors: list[Diagnostic] = []
    doubts: list[Diagnostic] = []
    prepared = PreparedProblem(engine, problem)

    def judge(solution: Solution) -> Result:
        """A solution that fails a stored test does not wait for the generated ones."""
        if problem.all_groups and not options.samples_only:  # scores and settings need them all
            return judge_and_explain(prepared, prepared.for_judging(), solution)
        stored = judge_and_explain(prepared, problem, solution)
        goes_on = stored.verdict == Verdict.AC or (options.all_tests and stored.tests)
        if not goes_on or not prepared.plan:
            return stored
        generated = replace(problem, tests=tuple(generated_tests(prepared.for_judging())))
        rest = judge_and_explain(prepared, generated, solution)
        deciding = rest if stored.verdict == Verdict.AC or rest.verdict == Verdict.JE else stored
        return replace(
            deciding, tests=stored.tests + rest.tests, test_count=stored.test_count + rest.test_count
        )

    def judge_and_locate(solution: Solution) -> Result:
        result = judge(solution)
        if result.verdict != Verdict.RE or not (crash := result.first_failure):
            return result
        whole = prepared.for_judging() if crash.name.startswith(PREFIX) else problem
        test = next(test for test in whole.tests if test.name == crash.name)
        return engine.pool.submit(with_crash_line, engine, problem, solution.path, result, test).result()

    for file, outcome in [(it, engine.drivers.submit(judge_and_locate, Solution(it))) for it in files]:
        try:
            result = outcome.result()
            doubts += _compiler_warnings(engine, problem, file) if result.tests else []
        except ProblemError as error:
            errors.append(error.diagnostic)
            continue
        if result.verdict == Verdict.SKIP:
            errors.append(diagnostic(result.message, result.solution))
        doubts += _doubts_about_the_failing_test(engine, problem, result)
        results.append(result)
        engine.listener(Judged(result))
    if problem.checker and any(result.tests for result in results):
        from judge.testgen.checker_probe import probe_for_leniency

        doubts += probe_for_leniency(prepared)
    return Report(
        isolation=engine.sandbox.isolation,
        errors=tuple(dict.fromkeys(errors)),
        warnings=tuple(dict.fromkeys([*engine.warnings, *prepared.warnings, *doubts])),
        results=tuple(results),
    )


def _compiler_warnings(engine: Engine, problem: Problem, file: Path) -> list[Diagnostic]:
    language = engine.submitted(file, problem).language
    if not wants_warnings(language):
        return []
    try:
        program = engine.build(file, language, engine.options.debug, problem)
    except CompileError:  # it has been saved again since
        return []
    found = [
        diagnostic(text, file if name == program.name else name, int(line))
        for name, line, text in dict.fromkeys(_WARNING.findall(warnings_of(program)))
    ]
    if more := len(found[_WARNINGS_SHOWN:]):
        found[_WARNINGS_SHOWN:] = [diagnostic(f"and {more} more, which `judge run` shows", file)]
    return found


def _doubts_about_the_failing_test(engine: Engine, problem: Problem, result: Result) -> list[Diagnostic]:
    """Only `check` validates every test, but nobody should debug a solution on an invalid one unawares."""
    failure = result.first_failure
    if failure is None:
        return []
    try:
        validate_tests(engine, problem, [test for test in problem.tests if test.name == failure.name])
    except ProblemError as error:
        found = error.diagnostic
        return [replace(found, message=f"the failure may be this test's fault: {found.message}")]
    return []
