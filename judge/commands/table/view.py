"""A table of positions, for people and as JSON."""

import sys
from collections.abc import Iterator, Sequence
from itertools import islice, product

from judge.commands.table.records import Table
from judge.model import Diagnostic
from judge.report.json_report import diagnostic_fields, encode, fields
from judge.report.screen import Line, Screen
from judge.report.text import pad, width

_MOST_LINES = 120


def render_table_json(table: Table | None, errors: Sequence[Diagnostic] = ()) -> bytes:
    cells, pattern = [], table and table.pattern
    if table:
        numbers: Sequence[int | None] = table.grundy or [None] * len(table.values)
        cells = [
            {"at": at, "outcome": "N" if value else "P", "grundy": number}
            for at, value, number in zip(table.region.cells(), table.values, numbers, strict=True)
        ]
    return encode(
        {
            "schema": 1,
            "cells": cells,
            "pattern": fields(pattern, "text", "period", "preperiod", "proved", "checked")
            if pattern
            else None,
            "notes": table.notes if table else [],
            "errors": list(map(diagnostic_fields, errors)),
        }
    )


def heading(table: Table) -> str:
    def typed(value: object) -> str:
        if isinstance(value, tuple):
            return ",".join(map(typed, value))
        return f"{value.start}..{value[-1]}" if isinstance(value, range) else str(value)

    return f"{table.title}: " + " ".join(f"{name}={typed(it)}" for name, it in table.region.values.items())


def legend(table: Table) -> str:
    if table.shows_grundy:
        return "Grundy values. At 0 the player to move loses."
    return "P: the player to move loses. N: the player to move wins."


def conclusion(table: Table) -> tuple[str, ...]:
    if table.pattern:
        return table.pattern.lines
    return ("No pattern found in this table." + " It is small: try wider ranges." * (len(table.values) < 20),)


def cell_text(table: Table, value: int) -> str:
    return str(value) if table.shows_grundy else "PN"[value]


def show_table(table: Table) -> None:
    screen = Screen(sys.stdout)
    lines = list(screen.paragraph(heading(table), style="bold"))
    if table.region.axes:
        lines += [*screen.paragraph(legend(table), style="dim"), *_grid(screen, table), []]
    else:
        lines += screen.paragraph(_one_cell(table))
    if table.region.axes or table.pattern:
        lead = "Pattern: " * bool(table.pattern)
        rule = list(screen.paragraph("\n".join(conclusion(table)), len(lead), "bold"))
        lines += [[(lead, "bold"), *rule[0][1:]], *rule[1:]]
    for note in table.notes:
        lines += screen.paragraph(note, style="yellow")
    screen.show(lines)


def _one_cell(table: Table) -> str:
    (value,) = table.values
    text = "N: the player to move wins." if value else "P: the player to move loses."
    if table.shows_grundy:
        text += f" The Grundy value is {value}."
    return f"{text} Winning moves lead to {', '.join(table.winning_moves)}." if table.winning_moves else text


def _grid(screen: Screen, table: Table) -> Iterator[Line]:
    """Columns that do not fit go into further blocks, as long as the whole stays readable."""
    *down, across = table.region.axes
    points = list(islice(product(*(axis.span for axis in down)), _MOST_LINES))
    labels = [",".join(map(str, point)) for point in points]
    names = ",".join(axis.label for axis in down)
    corner = screen.safe(f"{names}\\{across.label}" if down else across.label)
    margin = max(width(corner), *map(len, labels))
    room = screen.width - margin
    columns = across.span
    tight = len(cell_text(table, max(table.values))) + 1
    roomy = max(tight, len(str(columns[0])) + 1, len(str(columns[-1])) + 1)
    step = roomy if len(columns) * roomy <= room or (not down and roomy <= 5) else tight
    fitting = max(1, room // step)
    if len(columns) > fitting > 10:
        fitting -= fitting % 5
    starts = range(0, len(columns), fitting)[: max(1, _MOST_LINES // (len(labels) + 2))]
    for start in starts:
        block = columns[start : start + fitting]
        yield []
        yield [(pad(corner, margin) + _ruler(block, step, roomy, room), "cyan")]
        for row, label in enumerate(labels):
            line = [(label.rjust(margin), "cyan")]
            first = row * len(columns) + start
            for value in table.values[first : first + len(block)]:
                text = cell_text(table, value)
                line += [(" " * (step - len(text)), ""), (text, _style(table, value))]
            yield line
    shown = columns[: starts[-1] + fitting]
    if len(shown) * len(labels) < len(table.values):
        rows = f"{names}={labels[0]}..{labels[-1]} " if down else ""
        part = f"{rows}{across.label}={shown[0]}..{shown[-1]}"
        yield []
        yield from screen.paragraph(
            f"Only {part} is shown; --svg and --json hold every cell.", style="yellow"
        )


def _ruler(columns: range, step: int, label_width: int, room: int) -> str:
    """Every column's number if there is room; if not, some, each starting above its column."""
    if step >= label_width:
        return "".join(str(column).rjust(step) for column in columns)
    every = 5 * -(-label_width // (5 * step))
    ruler = ""
    for at in range(0, len(columns), every):
        longer = ruler.ljust((at + 1) * step - 1) + str(columns[at])
        ruler = longer if len(longer) <= room or not at else ruler
    return ruler


def _style(table: Table, value: int) -> str:
    if not value:
        return "bold reverse red"
    return ("green", "yellow", "blue", "magenta")[(value - 1) % 4] if table.shows_grundy else "green"
