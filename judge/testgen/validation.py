"""Checks tests against `input` and the validator, once for each content."""

import codecs
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from judge.cache import file_digest, key_of
from judge.engine import Engine
from judge.engine.results import code_fingerprint
from judge.inputs.records import Description
from judge.model import Diagnostic, ProblemError, Test, diagnostic
from judge.parsing.spelling import quoted
from judge.parsing.text import clean_chunks
from judge.problem.record import Problem
from judge.problem.variants import validators_of
from judge.sandbox.job import SandboxError

# Generating holds a whole file in memory, and threads would not speed it up.
ONE_FILE_AT_A_TIME = threading.Lock()

_Warnings = dict[str, list[tuple[int | None, str]]]  # a valid input's digest -> lines and messages


def validate_tests(engine: Engine, problem: Problem, tests: Sequence[Test]) -> list[Diagnostic]:
    """Raises ProblemError for the first that is invalid. Returns warnings about stray blanks."""
    warnings = _check_description(engine, problem.input, tests)
    for group in (it for it in problem.all_groups if it.values):
        try:
            _check_description(engine, group.values, list(filter(group.holds, tests)))
        except ProblemError as error:
            found, fix = error.diagnostic, "fix the test, or the group's `values` or `tests`"
            message = f"in the group {quoted(group.name)}, {found.message.rpartition('; ')[0]}; {fix}"
            raise ProblemError(message, found.file, found.line) from None
    if rejection := _first_rejection(engine, problem, tests):
        test, said = rejection
        raise ProblemError(
            f"the validator rejects this input; fix the test or the validator\n{said}", test.input
        )
    return warnings


def fits(engine: Engine, description: Description, test: Test) -> bool:
    key = key_of("fits", code_fingerprint(), repr(description), _digest_of(engine, test))
    if (known := engine.store.read(key)) is None:
        known = b"no"
        with suppress(ProblemError):
            _validated(description, test)
            known = b"yes"
        engine.store.write(key, known)
    return known == b"yes"


def validator_keys(engine: Engine, problem: Problem, name: str) -> list[object]:
    """All that decides whether the validators accept a test of that name."""
    validators = validators_of(problem.validators, problem.variants, Test(name, Path(), Path()))
    return [(engine.results.program_key(problem, it), it.args) for it in validators]


def objection_to(engine: Engine, problem: Problem, name: str, text: str) -> str:
    with engine.store.draft_folder() as folder:
        (path := folder / "drawn.in").write_bytes(text.encode())
        rejection = _first_rejection(engine, problem, [Test(name, path, Path())])
    return rejection[1] if rejection else ""


def _first_rejection(engine: Engine, problem: Problem, tests: Sequence[Test]) -> tuple[Test, str] | None:
    if not problem.validators or (programs := engine.tester(problem).programs) is None:
        return None
    keys = {it.path: engine.results.program_key(problem, it) for it in problem.validators}
    try:
        for test in tests:
            for validator in validators_of(problem.validators, problem.variants, test):
                call = keys[validator.path], validator.args, problem.encoding
                key = key_of("validator", code_fingerprint(), call, _digest(test.input))
                if engine.store.read(key) is None:
                    if rejection := programs.objection(validator, test.input):
                        return test, rejection
                    engine.store.write(key, b"valid")
    except SandboxError as error:
        raise ProblemError(str(error), problem.spec_file) from None
    return None


def _check_description(
    engine: Engine, description: Description | None, tests: Sequence[Test]
) -> list[Diagnostic]:
    if description is None:
        return []
    key = key_of("valid", code_fingerprint(), repr(description), [str(test.input) for test in tests[:1]])
    record = engine.store.read(key)
    known = msgspec.msgpack.decode(record, type=_Warnings) if record else {}
    found: _Warnings = {}
    warnings = []
    for test in tests:
        digest = _digest_of(engine, test)
        found[digest] = known[digest] if digest in known else _validated(description, test)
        warnings += [diagnostic(message, test.input, line) for line, message in found[digest]]
    if found != known:
        engine.store.write(key, msgspec.msgpack.encode(found))
    return warnings


def validate_generated(engine: Engine, problem: Problem, test: Test, maker: Path | None) -> list[Diagnostic]:
    """Blames `maker`, as nobody edits a file in the cache."""

    def reworded(found: Diagnostic, fix: str) -> str:
        line = f", line {found.line}" if found.line else ""
        return f"{test.name}{line}: {found.message.rpartition('; ')[0] or found.message}; {fix}"

    try:
        warnings = _check_description(engine, problem.input, [test])
    except ProblemError as error:
        fix = f"fix what generates it, or `input` in the spec (the input is {test.input})"
        raise ProblemError(reworded(error.diagnostic, fix), maker) from None
    if rejection := _first_rejection(engine, problem, [test]):
        fix = "fix what generates it"
        message = f"the validator rejects {test.name} (the input is {test.input}); {fix}\n{rejection[1]}"
        raise ProblemError(message, maker)
    return [diagnostic(reworded(warning, "fix the generator"), maker) for warning in warnings]


def _digest_of(engine: Engine, test: Test) -> str:
    return test.input.name if test.input.parent == engine.store.root / "files" else _digest(test.input)


def _digest(path: Path) -> str:
    try:
        return file_digest(path)
    except OSError as error:
        raise ProblemError(f"cannot read this test file: {error.strerror}", path) from None


def _validated(description: Description, test: Test) -> list[tuple[int | None, str]]:
    from judge.inputs.validate import validate

    chunks = codecs.iterdecode(clean_chunks(test.input, test.encoding), "utf-8", "replace")
    return [(each.line, each.message) for each in validate(description, chunks, test.input)]
