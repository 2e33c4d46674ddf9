"""Adds to a failed result the case at fault."""

from bisect import bisect_left
from contextlib import suppress
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from judge.engine.diagnostics import CompileError
from judge.inputs.cases import render
from judge.inputs.records import Case, Description
from judge.inputs.validate import parse
from judge.languages.program import Program
from judge.languages.toolchain import MissingToolchain
from judge.model import Counterexample, ProblemError, Result, Test, TestResult, Verdict, Working
from judge.parsing.text import whole_text
from judge.problem.record import Problem
from judge.rules.oracle import rules_oracle
from judge.sandbox.job import SandboxError
from judge.shrink.minimize import FLAKY, brief_limit, deadline_for, is_too_large, shrink, until
from judge.shrink.searchable import shrink_by_rules
from judge.shrink.trials import Trial, Trials
from judge.testgen.prepared import PreparedProblem

_SMALL_INPUT = 20_000  # bytes; up to here, there is time for every run that the search needs
_LONGEST_RUN_AGAIN = 0.7  # seconds


def with_counterexample(prepared: PreparedProblem, problem: Problem, path: Path, result: Result) -> Result:
    """`result` is a WA, PE or RE of the file at `path`. Whatever goes wrong here, the verdict stands."""
    with suppress(ProblemError, CompileError, MissingToolchain, SandboxError, OSError):
        return _explained(prepared, problem, path, result)
    return result


def _explained(prepared: PreparedProblem, problem: Problem, path: Path, result: Result) -> Result:
    engine, failure, description = prepared.engine, result.first_failure, problem.input
    assert failure and description
    test = next(test for test in problem.tests if test.name == failure.name)
    if problem.output_only or is_too_large(test):
        return result
    if problem.variants:  # the inputs that are tried stand for this test
        problem = problem.as_for(test)
        prepared = PreparedProblem(engine, problem)
    engine.listener(Working(f"shrinking the failure of {result.solution}"))
    program = engine.build(path, engine.submitted(path).language, engine.options.debug, problem)
    oracles: list[Program | None] = []
    with suppress(ProblemError):
        oracles += [prepared.reference(prepared.reference_path)] if prepared.reference_path else []
    deadline = deadline_for(engine)
    if not (cases := parse(description, whole_text(test.input, test.encoding))):
        return result
    if not prepared.reference_path and (rules := rules_oracle(engine, problem)):
        with suppress(ProblemError):
            trials = Trials(prepared, program, rules, brief_limit(failure))
            if shrunk := shrink_by_rules(trials, rules, description, cases, failure.verdict):
                return replace(result, counterexample=shrunk.counterexample(test.name))
        deadline = deadline_for(engine)
    line = failure.difference.line if failure.difference else None
    guess, known = None, None
    answer = whole_text(test.answer, test.encoding)
    printed_lines = line - 1 if line else None
    if test.input.stat().st_size > _SMALL_INPUT and (failure.verdict == Verdict.RE or len(cases) == 1):
        again = _run_again(prepared, program, failure, render(description, cases), answer, deadline)
        if again and len(cases) == 1:
            known = again
        elif again and again.got:
            printed_lines = again.got.count(b"\n")
    if printed_lines is not None:
        guess = min(len(cases), 1 + printed_lines * len(cases) // (answer.rstrip("\n").count("\n") + 1))
    if failure.verdict == Verdict.RE:
        oracles.append(None)  # a crash needs no answer
    for oracle in oracles:
        answers = {known.input: answer.encode()} if known else None
        trials = Trials(prepared, program, oracle, brief_limit(failure), answers=answers)
        shrunk = shrink(
            trials, description, cases, failure.verdict, deadline=deadline, guess=guess, known=known
        )
        if shrunk:
            return replace(result, counterexample=shrunk.counterexample(test.name))
    with until(trials := Trials(prepared, program, None), deadline):
        limits = engine.limits(problem, program.language, program.debug)
        if engine.tester(problem).judge(program, limits, test, trials.cancellation).verdict == Verdict.AC:
            return replace(result, message=f"{result.message}\nIt passed when run again. {FLAKY}")
        if line and len(cases) > 1 and not problem.validator:  # which may reject the case alone
            return replace(result, counterexample=_from_stored_answer(trials, description, cases, test, line))
    return result


def _run_again(
    prepared: PreparedProblem, program: Program, failure: TestResult, text: str, answer: str, deadline: float
) -> Trial | None:
    """For its output, which a test's result lacks. The stored answer spares a run of the reference."""
    if failure.wall_ms / 1000 > _LONGEST_RUN_AGAIN:
        return None
    trials = Trials(prepared, program, program, brief_limit(failure), answers={text: answer.encode()})
    with until(trials, deadline):
        if (trial := trials.run(text, confirm=False)).result.verdict == failure.verdict:
            return trial
    return None


def _from_stored_answer(
    trials: Trials, description: Description, cases: list[Case], test: Test, line: int
) -> Counterexample | None:
    """Names the case without a reference, from how many lines the program prints for the first few."""
    if description.cases.low > 1:
        return None

    @cache
    def printed(count: int) -> list[str]:
        output = trials.run(render(description, cases[:count])).got if count else b""
        return output.decode(errors="backslashreplace").rstrip("\n").split("\n") if output else []

    answer = whole_text(test.answer, test.encoding).rstrip("\n").split("\n")
    note = "It is not shrunk: that needs a reference that gives this test's answer."
    number = 1 + bisect_left(range(1, len(cases)), line, key=lambda count: len(printed(count)))
    height, uneven = divmod(len(answer), len(cases))
    if not uneven and len(printed(before := (line - 1) // height)) == before * height and before < len(cases):
        number = before + 1
        expected: list[str] | None = answer[before * height : number * height]
    else:
        expected = answer[len(printed(number - 1)) :] if number == len(cases) else None
        if number > 1 and line == len(printed(number - 1)) + 1 and line <= len(answer):
            # Where one case's output ends, the next may be wrong, or this one may lack a line.
            if len(answer[line - 1].split()) != len(answer[0].split()):
                number, expected = number - 1, None
            else:
                note += f" The fault may instead be a line missing from case {number - 1}."
    got = printed(number)[len(printed(number - 1)) :]
    if got == expected:
        return None  # it does not fail the same way twice
    return Counterexample(
        test=test.name,
        case=number,
        input=render(description, [cases[number - 1]]),
        expected=None if expected is None else "".join(f"{row}\n" for row in expected),
        got="".join(f"{row}\n" for row in got),
        note=note,
    )
