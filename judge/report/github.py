"""A report for GitHub Actions: annotations on files, and the step's summary."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TextIO

from judge.model import Report, Result, Verdict, diagnostic
from judge.parsing.phrases import counted
from judge.report.failure import failure_text, has_failed
from judge.report.screen import show_diagnostics, without_commands, write_quietly
from judge.report.terminal import summary
from judge.report.text import bounded, visible

# With every character escaped, these still keep a summary under GitHub's 1 MiB.
_MOST_ROWS, _CELL_LENGTH = 200, 150
_MOST_NOTES, _NOTE_LENGTH = 30, 2500
_MOST_ANNOTATIONS = 10  # GitHub drops a step's later ones without a word
_PROPERTY_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A", ":": "%3A", ",": "%2C"})


class _Note(NamedTuple):
    level: str
    title: str
    file: str | None
    line: int | None
    text: str
    ending: str = ""  # a last line, which is never cut


def tell_github(report: Report, stream: TextIO) -> None:
    notes = list(_notes(report))
    write_quietly(stream, "".join(map(_annotation, _shown(notes))))
    if name := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with open(name, "a", encoding="utf-8") as file:
                file.write("\n" + "\n".join(_summary_lines(report, notes)) + "\n\n")
        except OSError as error:
            show_diagnostics((), [diagnostic(f"could not write the step summary: {error.strerror}", name)])


def _notes(report: Report) -> Iterator[_Note]:
    for result in filter(has_failed, report.results):
        title = f"{result.problem}: {result.verdict}, expected {result.expected}"
        yield _Note("error", title, _in_repository(result.solution), _line(result), failure_text(result))
    for level, diagnostics in (("error", report.errors), ("warning", report.warnings)):
        for each in diagnostics:
            yield _Note(level, "judge", each.file and _in_repository(each.file), each.line, each.message)
    if not report.ok and not report.errors and not any(map(has_failed, report.results)):
        yield _Note("error", "judge", None, None, "nothing was judged")


def _shown(notes: list[_Note]) -> list[_Note]:
    shown = notes[:_MOST_ANNOTATIONS]
    if more := len(notes) - len(shown):
        shown[-1] = shown[-1]._replace(ending=f"And {more:,} more: see the step's summary or its log.")
    return shown


def _in_repository(file: str) -> str:
    root = os.environ.get("GITHUB_WORKSPACE") or "."
    for normal in (os.path.abspath, os.path.realpath):
        if (path := Path(normal(file))).is_relative_to(normal(root)):
            return str(path.relative_to(normal(root)))
    return file


def _line(result: Result) -> int | None:
    """Where a crash or the compiler's first error is."""
    if result.verdict == Verdict.CE:
        place = re.escape(Path(result.solution).name) + r'(?::|", line )(\d{1,9})'
        found = re.search(place + r"[:\d ]*(?:fatal )?error", result.message) or re.search(
            place, result.message
        )
    else:
        failure = result.first_failure
        is_crash = failure and failure.verdict == Verdict.RE
        found = re.match(r"(?s).*, at line (\d{1,9}); ", failure.message) if failure and is_crash else None
    return int(found[1]) if found else None


def _shown_lines(text: str, length: int) -> list[str]:
    return bounded("\n".join(map(visible, text.rstrip().split("\n"))), length).split("\n")


def _annotation(note: _Note) -> str:
    fields = {"file": note.file, "line": note.file and note.line, "title": note.title}
    properties = ",".join(
        f"{key}={visible(str(value).translate(_PROPERTY_ESCAPES))}" for key, value in fields.items() if value
    )
    lines = _shown_lines(note.text, _NOTE_LENGTH) + [note.ending] * bool(note.ending)
    message = "%0A".join(line.replace("%", "%25") for line in lines)
    return "::" + without_commands(f"{note.level} {properties}::{message}\n")


def _html(text: str, length: int = _CELL_LENGTH) -> str:
    """On one line, since a blank one would end the HTML and let Markdown in."""
    shown = "\n".join(_shown_lines(text, length))
    return re.sub(r"[\n<>&\"'`*\[\]|\\$@]", lambda match: f"&#{ord(match[0])};", shown)


def _summary_lines(report: Report, notes: list[_Note]) -> Iterator[str]:
    yield f"### judge check: {summary(report)}\n"
    if report.results:
        yield "<table>"
        yield "<tr><th></th><th>Solution</th><th>Expected</th><th>Verdict</th><th>Time</th></tr>"
        yield from map(_row, sorted(report.results, key=lambda result: not has_failed(result))[:_MOST_ROWS])
        yield "</table>\n"
    for note in notes[:_MOST_NOTES]:
        place = ":".join(str(part) for part in (note.file, note.line) if part)
        heading = f"<b>{note.level}</b>" + (f" <code>{_html(place)}</code>" if place else "")
        yield f"<div>{heading}<pre>{_html(note.text, _NOTE_LENGTH)}</pre></div>\n"
    for extra, noun in (
        (len(report.results) - _MOST_ROWS, "solution"),
        (len(notes) - _MOST_NOTES, "message"),
    ):
        if extra > 0:
            yield f"The log has {counted(extra, f'more {noun}')}.\n"


def _row(result: Result) -> str:
    mark = "❌" if has_failed(result) else "✅" if result.as_expected else "➖"
    time = f"{max(test.time_ms for test in result.tests):,.0f} ms" if result.tests else ""
    name = f"<code>{_html(_in_repository(result.solution))}</code>"
    cells = (mark, name, result.expected, result.verdict, time)
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
