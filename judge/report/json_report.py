"""A report as JSON. The fields are public, so each is named here; the records hold more."""

from collections.abc import Iterator

import msgspec

from judge.model import Counterexample, Diagnostic, GroupResult, Report, Result, TestResult
from judge.report.text import bounded


def render_json(report: Report) -> bytes:
    return b"".join(stream_json(report))


def stream_json(report: Report, **more: object) -> Iterator[bytes]:
    """One result at a time. `more` holds a command's own fields."""
    head = encode(
        {
            "schema": report.schema,
            "ok": report.ok,
            "isolation": report.isolation,
            "errors": list(map(diagnostic_fields, report.errors)),
            "warnings": list(map(diagnostic_fields, report.warnings)),
            **({"exhaustive": report.exhaustive} if report.exhaustive else {}),
            **({"timing": report.timing} if report.timing else {}),
            **more,
        }
    )
    yield head.removesuffix(b"}\n") + b', "results": ['
    for place, result in enumerate(report.results):
        yield b", " * bool(place) + encode(_result(result, bool(report.shows_stderr))).rstrip()
    yield b"]}\n"


def encode(document: dict[str, object]) -> bytes:
    line = msgspec.json.format(msgspec.json.encode(document), indent=0) + b"\n"
    return line.replace(b"##[", b"##\\u005b")  # the same text, but no CI command


def fields(record: object, *names: str) -> dict[str, object]:
    values = ((name, getattr(record, name)) for name in names)
    return {name: bounded(value) if isinstance(value, str) else value for name, value in values}


def diagnostic_fields(diagnostic: Diagnostic) -> dict[str, object]:
    return fields(diagnostic, "file", "line", "message")


def _result(result: Result, with_stderr: bool) -> dict[str, object]:
    return {
        **(fields(result, "who") if result.who is not None else {}),
        **fields(result, "problem", "solution", "language", "verdict", "expected", "score", "message"),
        **({"groups": list(map(_group, result.groups))} if result.groups else {}),
        **(fields(result, "stress") if result.stress else {}),
        "tests": [_test(test, with_stderr) for test in result.tests],
        "counterexample": _counterexample(result.counterexample),
    }


def _group(group: GroupResult) -> dict[str, object]:
    return fields(group, "name", "points", "score", "verdict", "unmet")


def _test(test: TestResult, with_stderr: bool) -> dict[str, object]:
    return {
        **fields(test, "name", "verdict"),
        "time_ms": round(test.time_ms, 1),
        "wall_ms": round(test.wall_ms, 1),
        **fields(test, "memory_kb", "cached", "message"),
        **(fields(test, "shape") if test.shape else {}),
        **(fields(test, "transcript") if test.transcript else {}),
        **(fields(test, "stderr") if with_stderr else {}),
        **(fields(test, "credit") if test.credit is not None else {}),
    }


def _counterexample(example: Counterexample | None) -> dict[str, object] | None:
    if example is None:
        return None
    return {
        **fields(example, "test", "case", "input", "expected", "got", "note"),
        **({"inferred": True} if example.inferred else {}),
        **({"within_samples": _counterexample(example.within_samples)} if example.within_samples else {}),
    }
