"""Cases -> text, and their values by name."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any

from judge.inputs.records import Case, Description, Domain, Field, Line


def render(description: Description, cases: Sequence[Case]) -> str:
    """A whole file. It is written as given: `validate` tells whether it is valid."""
    framing = description.cases
    rows = [str(len(cases))] if framing.kind == "count" else []
    for case in cases:
        for line in description.lines:
            rows += _rows(line, case, description.domains)
    if framing.kind == "until":
        rows.append(framing.terminator)
    return "\n".join(rows) + "\n" if rows else ""


def named_values(description: Description, case: Case) -> dict[str, Any]:
    """By their names in `format`, with tuples for lists, so that they can be hashed."""
    return {name: _frozen(case[name]) for name in description.domains}


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _rows(line: Line, case: Case, domains: dict[str, Domain]) -> list[str]:
    if not line.repeat:
        words = (_words(field, domains, [case[field.name]]) for field in line.variants[0].fields)
        return [" ".join(filter(None, map(next, words)))]
    if not line.tags:
        columns = [_words(field, domains, case[field.name]) for field in line.fields]
        return [" ".join(filter(None, row)) for row in zip(*columns, strict=False)]
    # The kinds of line may hold the values that they share in different orders.
    words_of = {field.name: list(_words(field, domains, case[field.name])) for field in line.fields}
    kinds = {each.tag: [words_of[field.name] for field in each.fields] for each in line.variants}
    return [
        " ".join([tag, *(column[place] for column in kinds[tag] if column[place])])
        for place, tag in enumerate(case[line.tags])
    ]


def _words(field: Field, domains: dict[str, Domain], column: list[Any]) -> Iterator[str]:
    """One text for each line."""
    decimals = domains[field.name].decimals
    if not field.length and not decimals:
        return map(str, column)
    style = f".{decimals}f" if decimals else ""
    if not field.length:
        return ("" if value is None else format(value, style) for value in column)
    return (" ".join(map(format, array or (), repeat(style))) for array in column)
