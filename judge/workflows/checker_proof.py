"""Tries a problem's checker on what it must accept, and on what it must not."""

from collections.abc import Iterator
from itertools import islice, product

import msgspec

from judge.engine import Engine
from judge.engine.ordering import in_order
from judge.engine.results import code_fingerprint, test_key
from judge.engine.runner import Run
from judge.model import Diagnostic, ProblemError, Test, TestResult, Verdict, diagnostic
from judge.problem.record import Problem
from judge.reading.text import clean_chunks
from judge.sandbox.job import SandboxError
from judge.sandbox.streams import Stream
from judge.store import key_of

_GARBAGE = {"garbage": b"?! not an answer #\n", "an empty output": b""}
_TESTS_GIVEN_GARBAGE = 2


def prove_checker(engine: Engine, problem: Problem) -> list[Diagnostic]:
    """Raises ProblemError unless it accepts the answer of each test. It waits for `engine.pool`."""
    checker = problem.checker
    if checker is None or problem.interactor:  # what an interactor writes need not look like an answer
        return []
    tester = engine.tester(problem)
    try:
        tests = [(test.name, test_key(test)) for test in problem.tests]
        key = key_of("checker", code_fingerprint(), tester.rules, problem.groups, tests)
    except (SandboxError, OSError) as error:
        raise ProblemError(str(error), problem.spec_file) from None
    if engine.options.use_cache and (record := engine.store.read(key)):
        return [diagnostic(text, checker.path) for text in msgspec.msgpack.decode(record, type=list[str])]

    def checked(test: Test, output: bytes | None = None) -> TestResult:
        with Stream.holding(clean_chunks(test.answer) if output is None else [output]) as stream:
            return tester.assess(test, Run(TestResult(name=test.name, verdict=Verdict.AC), stream))

    results: Iterator[TestResult] = in_order(
        lambda test: engine.pool.submit(checked, test), problem.tests, 2 * engine.jobs
    )
    for test, result in zip(problem.tests, results, strict=True):
        if result.verdict == Verdict.JE:
            raise ProblemError(f"given the answer of {test.name}, {result.message}", checker.path)
        if result.verdict != Verdict.AC and not result.credit:
            message = f"the checker does not accept this answer; mend whichever is wrong\n{result.message}"
            raise ProblemError(message, test.answer)
    answered = (test for test in problem.tests if any(map(bytes.strip, clean_chunks(test.answer))))
    warnings: dict[Verdict, str] = {}
    for test, (name, output) in product(islice(answered, _TESTS_GIVEN_GARBAGE), _GARBAGE.items()):
        result = engine.pool.submit(checked, test, output).result()
        if result.verdict == Verdict.AC:
            text = f"the checker accepts {name} on {test.name}; make it read and check the whole output"
            warnings.setdefault(result.verdict, text)
        elif result.verdict == Verdict.JE:
            text = f"the checker fails on {name} for {test.name}, which makes it JE; make it reject that"
            warnings.setdefault(result.verdict, text)
    engine.store.write(key, msgspec.msgpack.encode(list(warnings.values())))
    return [diagnostic(text, checker.path) for text in warnings.values()]
