"""Tries a problem's checker on what it must accept, and on what it must not."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

import msgspec
from msgspec.structs import replace

from judge.cache import key_of
from judge.engine.ordering import in_order
from judge.engine.protocols import ALWAYS_ACCEPTS, REJECTS
from judge.engine.results import code_fingerprint, test_key
from judge.model import Diagnostic, ProblemError, Test, TestResult, Verdict, diagnostic
from judge.parsing.text import clean_chunks
from judge.problem.programs import ProgramSpec
from judge.sandbox.job import SandboxError
from judge.testgen.prepared import PreparedProblem

_GARBAGE = {"garbage": b"?! not an answer #\n", "an empty output": b""}
_TESTS_GIVEN_GARBAGE = 2


def probe_checker(prepared: PreparedProblem) -> list[Diagnostic]:
    """Raises ProblemError unless it accepts the answer of each test. It waits for `engine.pool`."""
    engine, problem = prepared.engine, prepared.problem
    checker = problem.checker
    # What an interactor writes, or a first pass, need not look like an answer.
    if checker is None or problem.interactor or problem.passes > 1:
        return []
    try:
        key = _key(prepared, checker, "answers", problem.tests)
        if not (engine.options.use_cache and engine.store.read(key)):
            _give_answers(prepared, checker)
            engine.store.write(key, b"accepted")
        return [diagnostic(text, checker.path) for text in _give_garbage(prepared, checker).values()]
    except (SandboxError, OSError) as error:
        raise ProblemError(str(error), problem.spec_file) from None
    except ProblemError as error:
        if not checker.sees_solution:
            raise
        found = error.diagnostic
        return [replace(found, message=f"with no solution in its folder, {found.message}")]


def probe_for_leniency(prepared: PreparedProblem) -> list[Diagnostic]:
    """The part that anyone who trusts an AC needs: a warning, if the checker accepts garbage."""
    checker = prepared.problem.checker
    if checker is None or prepared.problem.interactor or prepared.problem.passes > 1:
        return []
    try:
        text = _give_garbage(prepared, checker).get(Verdict.AC)
    except (SandboxError, OSError):  # judging reports it
        return []
    return [diagnostic(text, checker.path)] if text else []


def _key(prepared: PreparedProblem, checker: ProgramSpec, probe: str, tests: Sequence[Test]) -> str:
    assert prepared.tester.programs
    prepared.tester.programs.built(checker)
    rules, named = prepared.engine.results.rules(prepared.problem), [(it.name, test_key(it)) for it in tests]
    return key_of(
        "checker", probe, code_fingerprint(), rules, prepared.problem.groups, prepared.problem.variants, named
    )


def _give_answers(prepared: PreparedProblem, checker: ProgramSpec) -> None:
    engine, problem = prepared.engine, prepared.problem
    outputs = problem.samples if checker.answers == "hints" else problem.tests
    results: Iterator[TestResult] = in_order(
        lambda test: engine.pool.submit(prepared.tester.assess_answer, test), outputs, 2 * engine.jobs
    )
    for test, result in zip(outputs, results, strict=True):
        if result.verdict == Verdict.JE:
            raise ProblemError(f"given the answer of {test.name}, {result.message}", checker.path)
        if result.verdict != Verdict.AC and not result.credit:
            message = "the checker does not accept this answer; fix whichever is wrong"
            if test not in problem.samples:
                message += ", or give the checker `answers: hints` if answers are not meant as outputs"
            raise ProblemError(f"{message}\n{result.message}", test.answer)


def _give_garbage(prepared: PreparedProblem, checker: ProgramSpec) -> dict[Verdict, str]:
    """A warning for each verdict that it should not have given."""
    engine, tests = prepared.engine, prepared.problem.tests
    answered = (test for test in tests if any(map(bytes.strip, clean_chunks(test.answer, test.encoding))))
    trials = list(product(islice(answered, _TESTS_GIVEN_GARBAGE), _GARBAGE))
    trials = trials or [(test, "garbage") for test in tests[:_TESTS_GIVEN_GARBAGE]]  # nothing may be right
    key = _key(prepared, checker, "garbage", list(dict.fromkeys(test for test, _ in trials)))
    if engine.options.use_cache and (record := engine.store.read(key)):
        return msgspec.msgpack.decode(record, type=dict[Verdict, str])
    runs = [engine.pool.submit(prepared.tester.assess_answer, test, _GARBAGE[name]) for test, name in trials]
    fix = "make it read and check the whole output"
    fix += f", and exit with status {REJECTS[checker.protocol][0]} to reject it"
    warnings: dict[Verdict, str] = {}
    for (test, name), run in zip(trials, runs, strict=True):
        result = run.result()
        if result.verdict == Verdict.AC or (
            result.verdict == Verdict.JE and ALWAYS_ACCEPTS in result.message
        ):
            text = f"the checker accepts {name} on {test.name}, so an AC proves little; {fix}"
            warnings.setdefault(Verdict.AC, text)
        elif result.verdict == Verdict.JE:
            text = f"the checker fails on {name} for {test.name}, which makes it JE; make it reject that"
            warnings.setdefault(Verdict.JE, text)
    if Verdict.JE not in warnings:  # which may have been the machine's fault
        engine.store.write(key, msgspec.msgpack.encode(warnings))
    return warnings
