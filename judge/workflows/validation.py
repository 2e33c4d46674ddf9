"""Holds tests to `input`, once for each content."""

import codecs
import threading
from collections.abc import Sequence
from pathlib import Path

import msgspec

from judge.engine import Engine
from judge.engine.results import code_fingerprint
from judge.model import Diagnostic, ProblemError, Test, diagnostic
from judge.problem.record import Problem
from judge.reading.text import clean_chunks
from judge.store import file_digest, key_of

# Validating or generating holds a whole file in memory, and threads would not speed it up.
ONE_FILE_AT_A_TIME = threading.Lock()

_Warnings = dict[str, list[tuple[int | None, str]]]  # a valid input's digest -> lines and messages


def validate_tests(engine: Engine, problem: Problem, tests: Sequence[Test]) -> list[Diagnostic]:
    """Raises ProblemError for the first that is invalid. Returns warnings about stray blanks."""
    if problem.input is None:
        return []
    key = key_of("valid", code_fingerprint(), repr(problem.input), [str(test.input) for test in tests[:1]])
    record = engine.store.read(key)
    known = msgspec.msgpack.decode(record, type=_Warnings) if record else {}
    found: _Warnings = {}
    warnings = []
    for test in tests:
        digest = _digest(test.input)
        found[digest] = known[digest] if digest in known else _validated(problem, test.input)
        warnings += [diagnostic(message, test.input, line) for line, message in found[digest]]
    if found != known:
        engine.store.write(key, msgspec.msgpack.encode(found))
    return warnings


def validate_generated(engine: Engine, problem: Problem, test: Test, maker: Path | None) -> list[Diagnostic]:
    """Blames `maker`, as nobody edits a file in the cache."""

    def reworded(found: Diagnostic, cure: str) -> str:
        line = f", line {found.line}" if found.line else ""
        return f"{test.name}{line}: {found.message.rpartition('; ')[0] or found.message}; {cure}"

    try:
        warnings = validate_tests(engine, problem, [test])
    except ProblemError as error:
        cure = f"mend what generates it, or `input` in the spec (the input is {test.input})"
        raise ProblemError(reworded(error.diagnostic, cure), maker) from None
    return [diagnostic(reworded(warning, "mend the generator"), maker) for warning in warnings]


def _digest(path: Path) -> str:
    try:
        return file_digest(path)
    except OSError as error:
        raise ProblemError(f"cannot read this test file: {error.strerror}", path) from None


def _validated(problem: Problem, path: Path) -> list[tuple[int | None, str]]:
    from judge.inputs.validate import validate

    assert problem.input is not None
    with ONE_FILE_AT_A_TIME:
        return [(each.line, each.message) for each in validate(problem.input, input_text(path), path)]


def input_text(path: Path) -> str:
    text = ""
    for piece in codecs.iterdecode(clean_chunks(path), "utf-8", "replace"):
        text += piece  # CPython grows it in place, where `join` would hold the file twice
    return text
