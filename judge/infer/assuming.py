"""Infers a problem's `input` from its files, and keeps a wrong guess from misleading anyone."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from judge.infer.inference import MOST_BYTES, Inference, Sample, infer, read_block, too_large
from judge.infer.reads import Read
from judge.infer.reads_c import c_reads
from judge.infer.reads_python import python_reads
from judge.inputs.records import Description
from judge.inputs.validate import parse
from judge.model import MB, Counterexample, Diagnostic, ProblemError, Test, diagnostic
from judge.parsing.text import read_text, whole_text
from judge.problem.record import Problem

_SPARE_BYTES, _SPARE_TESTS = 200_000, 50  # of the other stored tests, which are evidence too
_READERS = dict.fromkeys([".py", ".py3", ".pypy"], python_reads)
_READERS |= dict.fromkeys([".c", ".cc", ".cpp", ".cxx", ".c++", ".java"], c_reads)
_TEST_FOLDERS = ("tests", "test", "samples", "sample")
_STATEMENTS = ("statement.md", "statement.txt", "statement.tex", "statement.html", "problem.md")


def reads_of(solution: Path) -> list[Read]:
    """Empty for a language, or a way of reading, that is not known here."""
    reader = _READERS.get(solution.suffix.lower())
    return reader(read_text(solution, MB, "source"))[:200] if reader else []


def infer_for(problem: Problem, solution: Path | None = None, failing: Test | None = None) -> Inference:
    """It reads every sample, and `failing`. Raises ProblemError."""
    is_inner = problem.folder.name in _TEST_FOLDERS and not problem.statement
    folders = [problem.folder, *[problem.folder.parent] * is_inner]
    paths = (folder / name for folder in folders for name in _STATEMENTS)
    statement = next(filter(Path.is_file, paths), problem.statement)
    return infer(
        [_sample(test) for test in tests_read(problem, failing)],
        read_text(statement, MB, "statement") if statement else "",
        reads_of(solution) if solution else [],
        solution.name if solution and solution.name.isprintable() else "the solution",
    )


def tests_read(problem: Problem, failing: Test | None = None) -> list[Test]:
    by_size = sorted(problem.tests, key=_size)
    if not by_size:
        raise ProblemError("there is no sample to infer the input's layout from; add one", problem.folder)
    tests = list(dict.fromkeys([*(problem.samples or by_size[:1]), *filter(None, [failing])]))
    if sum(map(_size, tests)) > MOST_BYTES:
        raise too_large(max(tests, key=_size).input)
    spare = _SPARE_BYTES
    for test in by_size[:_SPARE_TESTS]:
        if test not in tests and (spare := spare - _size(test)) >= 0:
            tests.append(test)
    return tests


def _size(test: Test) -> int:
    return test.input.stat().st_size


def _sample(test: Test) -> Sample:
    is_short = test.answer.stat().st_size <= _SPARE_BYTES
    answer_lines = whole_text(test.answer, test.encoding).count("\n") if is_short else 0
    return Sample(test.input, whole_text(test.input, test.encoding), answer_lines)


def assumption(problem: Problem, inference: Inference) -> Diagnostic:
    message = "there is no `input`, so this was assumed; `judge infer --write` saves it to edit"
    return diagnostic(f"{message}\n{inference.block}", problem.spec_file or problem.folder)


def qualified(
    example: Counterexample, inference: Inference, find_within: Callable[[Description], Counterexample | None]
) -> Counterexample:
    """Marked as inferred. Samples cannot show a minimum, so one smaller than they are gets a second."""
    notes = [example.note, "The input's rules were inferred, so check that the statement allows it."]
    within = None
    if smaller := ", ".join(_smaller(example, inference)):
        notes.append(f"It is smaller than anything in the samples, which have {smaller}.")
        within = find_within(read_block(inference.cautious_block))
        notes.append("" if within else "No failure was found within their range.")
    return replace(
        example,
        note=" ".join(filter(None, notes)),
        inferred=True,
        within_samples=within and replace(within, inferred=True),
    )


def _smaller(example: Counterexample, inference: Inference) -> Iterator[str]:
    cases = parse(inference.description, example.input)
    for name, least in inference.least.items():
        values = list(_leaves([case[name] for case in cases]))
        if any((len(it) if isinstance(it, str) else it) < least for it in values):
            yield f"{f'len({name})' if isinstance(values[0], str) else name} >= {least}"


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, list):
        yield from (leaf for each in value for leaf in _leaves(each))
    elif value is not None:
        yield value
