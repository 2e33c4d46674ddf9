"""The details of a result that was not the expected one."""

import io
import re
from collections.abc import Iterator

from msgspec.structs import replace

from judge.model import CUT, Counterexample, Difference, Result, TestResult, Verdict
from judge.parsing.phrases import counted, some_of
from judge.report.screen import Line, Screen
from judge.report.text import bounded, clip_end, clip_start, width, wrap

_LABEL_WIDTH = 12
_BLOCK_LINES = 12
_LINES_ABOVE_SHRUNK = 3  # of a long input, where a small one follows
_MESSAGE_LINES = 30
_DETAILED_TESTS = 3
_LISTED_TESTS = 10
_SEEN_AT_A_GLANCE = 10  # columns
_STRAY_BLANKS = re.compile(r"^ +| +$| {2,}")


def has_failed(result: Result) -> bool:
    return not result.as_expected and result.verdict != Verdict.SKIP


def failure_lines(screen: Screen, result: Result, all_stderr: bool = False) -> Iterator[Line]:
    failed = [test for test in result.tests if test.verdict != Verdict.AC]
    heading = f"{result.solution}: {result.verdict}"
    if failed:
        heading += f" on {_named(failed[0])}"
    if result.expected != Verdict.AC:
        heading += f", expected {result.expected}"
    yield from screen.paragraph(heading, style="bold red")
    if result.verdict == Verdict.AC:
        yield from screen.paragraph("It passes every test: add one that catches it, or move the file.", 2)
    if not failed or result.message != failed[0].message:
        yield from _message(screen, result.message)
    for index, test in enumerate(failed[:_DETAILED_TESTS]):
        if index:
            yield from screen.paragraph(f"also {test.verdict} on {_named(test)}", 2, "red")
        if result.counterexample and not index and test.input.count("\n") > _BLOCK_LINES:
            start = test.input.split("\n")[:_LINES_ABOVE_SHRUNK]
            test = replace(test, input="\n".join([*start, CUT]))
        if result.stress and _says_no_more(test, result.counterexample):
            test = replace(test, difference=None)
        yield from _test_lines(screen, test, all_stderr)
    if others := failed[_DETAILED_TESTS:]:
        names = some_of([f"{test.name} ({test.verdict})" for test in others], _LISTED_TESTS)
        yield from screen.paragraph(f"also fails {names}", 2, "red")
    if result.counterexample:
        yield from _counterexample_lines(
            screen, result.counterexample, any(test.transcript for test in failed)
        )


def _says_no_more(test: TestResult, example: Counterexample | None) -> bool:
    """Whether the diff's two lines are the example's whole outputs, and differ where no caret is needed."""
    it = test.difference
    if not (example and it and it.verdict == Verdict.WA and it.column <= _SEEN_AT_A_GLANCE):
        return False
    return (it.expected, it.received) == ((example.expected or "").rstrip("\n"), example.got.rstrip("\n"))


def failure_text(result: Result) -> str:
    details = io.StringIO()
    screen = Screen(details, plain=True)
    screen.show(failure_lines(screen, result))
    return details.getvalue()


def _message(screen: Screen, message: str) -> Iterator[Line]:
    lines = list(screen.paragraph(bounded(message), 2)) if message else []
    yield from lines[:_MESSAGE_LINES]
    if len(lines) > _MESSAGE_LINES:
        yield [(f"  ... {counted(len(lines) - _MESSAGE_LINES, 'more line')}", "dim")]


def _named(test: TestResult) -> str:
    return f"{test.name} ({test.shape})" if test.shape else test.name


def _test_lines(screen: Screen, test: TestResult, all_stderr: bool) -> Iterator[Line]:
    difference = test.difference
    if difference and difference.cause in test.message and f"line {difference.line}" in test.message:
        yield from _message(screen, test.message)
    else:
        if difference:
            place = f"line {difference.line}, column {difference.column}"
            yield from _message(screen, f"{place}: {difference.cause}" if difference.cause else place)
        if not difference or test.message != difference.cause:
            yield from _message(screen, test.message)
    if test.input:
        yield from block(screen, "input", test.input)
    if difference:
        yield from _difference_lines(screen, difference)
    if test.transcript:
        yield [_label("exchange"), ("> from the solution, < from the interactor", "dim")]
        for line in test.transcript.removesuffix("\n").split("\n"):
            yield [_label(""), (clip_end(screen.safe(line), screen.width - _LABEL_WIDTH), "")]
    if test.stderr.strip():
        yield from block(screen, "stderr", test.stderr, from_end=True, whole=all_stderr)


def _label(label: str) -> tuple[str, str]:
    return f"  {label}".ljust(_LABEL_WIDTH), "dim"


def _marked(screen: Screen, text: str, at: int = -1) -> list[str]:
    """Each character as it is shown. A blank is marked unless it is a lone one between words."""
    stray = {index for match in _STRAY_BLANKS.finditer(text) for index in range(*match.span())} | {at}
    blank = "\\x20" if screen.ascii_marks else "␣"
    return [
        blank if character == " " and index in stray else screen.safe(character)
        for index, character in enumerate(text)
    ]


def _difference_lines(screen: Screen, difference: Difference) -> Iterator[Line]:
    room = screen.width - _LABEL_WIDTH
    caret = 0
    for label, text, at, style, past_end in (
        ("expected", difference.expected, difference.expected_at, "bold green", "(end of the answer)"),
        ("received", difference.received, difference.received_at, "bold red", "(end of the output)"),
    ):
        if not text:
            caret = 0
            yield [_label(label), (past_end if text is None else "(an empty line)", "italic")]
            continue
        shown = _marked(screen, text, at)
        before = clip_start("".join(shown[:at]), room * 2 // 3)
        caret = width(before)
        yield [_label(label), (before, ""), (clip_end("".join(shown[at:]), room - caret), style)]
    yield [(" " * (_LABEL_WIDTH + caret) + "^", "bold red")]


def block(
    screen: Screen, label: str, text: str, *, from_end: bool = False, whole: bool = False
) -> Iterator[Line]:
    """A few lines of data beside a label; with `from_end`, the last lines of a log, or the `whole` of it."""
    room = screen.width - _LABEL_WIDTH
    lines = text.removesuffix("\n").split("\n")
    rows: list[Line]
    if whole:
        rows = [[(part, "")] for line in lines for part in wrap(screen.safe(line.expandtabs(4)), room)]
    elif from_end:
        rows = [[(clip_end(screen.safe(line.expandtabs(4)), room), "")] for line in lines[-_BLOCK_LINES:]]
    else:
        rows = [
            [(clip_end("".join(_marked(screen, line[: room + 1])), room), "")]
            for line in lines[:_BLOCK_LINES]
        ]
    if (hidden := len(lines) - len(rows)) > 0:
        more = "more lines" if CUT in (lines[0], lines[-1]) else counted(hidden, "more line")
        rows.insert(0 if from_end else len(rows), [(f"... {more}", "dim")])
    for index, row in enumerate(rows if text else [[("(nothing)", "italic")]]):
        yield [_label("" if index else label), *row]


def _counterexample_lines(
    screen: Screen, example: Counterexample, is_exchange: bool, scope: str = ""
) -> Iterator[Line]:
    source = example.test if example.case is None else f"case {example.case} of {example.test}"
    yield []
    yield from screen.paragraph(f"A failing input{scope}, from {source}:", 2, "bold")
    yield from block(screen, "input", example.input)
    if example.expected is not None:
        yield from block(screen, "expected", example.expected)
    yield from block(screen, "exchange" if is_exchange else "received", example.got, from_end=is_exchange)
    yield from _message(screen, example.note)
    if example.within_samples:
        yield from _counterexample_lines(
            screen, example.within_samples, is_exchange, " within the samples' range"
        )
