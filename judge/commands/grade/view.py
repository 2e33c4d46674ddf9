"""A graded class as people read it: the table, what was not judged, then one line of summary."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice

from msgspec import Struct

from judge.commands.grade.records import Grades
from judge.commands.grade.sheet import (
    Standing,
    cell_text,
    is_scored,
    number,
    pass_at_columns,
    pass_at_text,
    standings,
)
from judge.model import Verdict
from judge.parsing.phrases import counted
from judge.report.screen import Line, Screen, Span, show_diagnostics
from judge.report.terminal import status_line
from judge.report.text import clip_end, pad, width

_GAP = "  "
_LINES_AT_ONCE = 200
_LEAST_NAME = 20
_MOST_SAMPLED_PROBLEMS = 10  # a data set has thousands
_MOST_LISTED = 30


class _Column(Struct, frozen=True):
    heading: str
    span: Callable[[Standing], Span]
    footing: str = ""


def show_grades(grades: Grades) -> None:
    screen = Screen(sys.stdout)
    lines = table_lines(screen, grades) if grades.results else iter(())
    while some := list(islice(lines, _LINES_AT_ONCE)):
        screen.show(some)
    screen.show(_copy_lines(screen, grades))
    show_diagnostics(grades.errors, grades.warnings)
    if grades.people:
        people = counted(len(grades.people), "person", "people")
        count = counted(len(grades.problems), "problem") if grades.are_samples else people
        screen.show(screen.paragraph(f"Layout: {grades.layout} ({count})"))
    if grades.feedback:
        folder, pages = grades.feedback
        screen.show(screen.paragraph(f"Feedback: {counted(pages, 'page')} in {folder}"))
    if grades.results:
        screen.show(screen.paragraph(_summary(grades), style="bold green" if grades.ok else "bold red"))


def table_lines(screen: Screen, grades: Grades) -> Iterator[Line]:
    """Columns that do not fit go on in a further table."""
    people = standings(grades)
    sized = [(it, _width(it, people.values())) for it in _columns(screen, grades, list(people.values()))]
    # One long name gives way before the whole table is split.
    spare = screen.width - sum(cells + len(_GAP) for _, cells in sized)
    half = screen.width // 2
    names = _fitted([screen.safe(who) for who in people], spare if _LEAST_NAME <= spare < half else half)
    name_width = max(map(width, [*names, "solved by"]))
    room = screen.width - name_width
    blocks: list[list[tuple[_Column, int]]] = [[]]
    for column, widest in sized:
        cells = min(widest, room - len(_GAP))
        if sum(used + len(_GAP) for _, used in blocks[-1]) + cells + len(_GAP) > room:
            blocks.append([])
        blocks[-1].append((column, cells))

    def line(name: Span, spans: list[Span], widths: list[int]) -> Line:
        rest = [
            (_GAP + pad(clip_end(text, n), n), style) for (text, style), n in zip(spans, widths, strict=True)
        ]
        return [(pad(name[0], name_width), name[1]), *rest]

    for block in blocks:
        columns, widths = [column for column, _ in block], [cells for _, cells in block]
        yield line(("who", "bold"), [(it.heading, "bold") for it in columns], widths)
        for name, standing in zip(names, people.values(), strict=True):
            yield line((name, ""), [it.span(standing) for it in columns], widths)
        if any(it.footing for it in columns):
            yield line(("solved by", "dim"), [(it.footing, "dim") for it in columns], widths)
        yield []


def _width(column: _Column, people: Iterable[Standing]) -> int:
    return max(map(width, [column.heading, column.footing, *(column.span(it)[0] for it in people)]))


def _fitted(names: list[str], cells: int) -> list[str]:
    """Long names lose their middle, as they often differ only at one end."""
    ending = cells // 2

    def fitted(name: str) -> str:
        tail = clip_end(name[::-1], ending + 3).removesuffix("...")[::-1]
        return name if width(name) <= cells else clip_end(name, cells - ending) + tail

    return list(map(fitted, names))


def _columns(screen: Screen, grades: Grades, people: list[Standing]) -> Iterator[_Column]:
    is_wide = grades.are_samples and len(grades.problems) > _MOST_SAMPLED_PROBLEMS
    for id in () if is_wide else grades.problems:
        solvers = sum(id in it.cells and it.cells[id].verdict == Verdict.AC for it in people)
        yield _Column(screen.safe(id), partial(_span, id, grades.are_samples), str(solvers))
    if is_wide:
        yield _Column("problems", lambda it: (str(len(it.cells)), ""))
        yield _Column("samples", lambda it: (str(sum(cell.samples for cell in it.cells.values())), ""))
        yield _Column("accepted", lambda it: (str(sum(cell.accepted for cell in it.cells.values())), ""))
    yield _Column("solved", lambda standing: (str(standing.solved), "bold"))
    if is_scored(grades):
        yield _Column("score", lambda standing: (number(standing.score), "bold"))
    for k in pass_at_columns(grades):
        yield _Column(f"pass@{k}", partial(_pass_at_span, grades, k))


def _pass_at_span(grades: Grades, k: str, standing: Standing) -> Span:
    return pass_at_text(grades, standing.who, k, "?"), "bold"


def _span(problem: str, are_samples: bool, standing: Standing) -> Span:
    cell = standing.cells.get(problem)
    text = f"{cell.accepted}/{cell.samples}" if cell and are_samples else cell_text(cell, "-", "?")
    if cell is None:
        return text, "dim"
    if cell.verdict == Verdict.AC:
        return text, "green"
    return text, "yellow" if cell.score or cell.verdict in (None, Verdict.JE, Verdict.SKIP) else "red"


def _copy_lines(screen: Screen, grades: Grades) -> Iterator[Line]:
    """Models often write the same program, and that is no news."""
    if grades.identical_files and not grades.are_samples:
        groups = (f"{it.problem}: {', '.join(it.who)}" for it in grades.identical_files)
        yield from _listed(screen, "Identical files", groups, len(grades.identical_files))
    if grades.similar is not None:
        pairs = (f"{it.score:4.0%}  {it.problem}: {', '.join(it.who)}" for it in grades.similar)
        heading = "Similar files (--html shows the matching parts)" if grades.similar else "No similar files"
        yield from _listed(screen, heading, pairs, len(grades.similar))


def _listed(screen: Screen, heading: str, items: Iterable[str], count: int) -> Iterator[Line]:
    yield from screen.paragraph(heading, style="bold")
    for item in islice(items, _MOST_LISTED):
        yield from screen.paragraph(screen.safe(item), 2)
    if count > _MOST_LISTED:
        yield from screen.paragraph(f"and {count - _MOST_LISTED:,} more, which --json lists", 2, "dim")
    yield []


def _summary(grades: Grades) -> str:
    left = sum(result.verdict in (Verdict.JE, Verdict.SKIP) for result in grades.results)
    total = counted(len(grades.results), "submission")
    parts = [f"{len(grades.results) - left:,} of {total} graded" if left else f"{total} graded"]
    for count, what in (
        (grades.reused, "reused from an earlier run"),
        (grades.identical, "identical to another"),
        (grades.unjudged, "not judged"),
    ):
        parts += [f"{count:,} {what}"] * bool(count)
    return status_line(grades, parts)
