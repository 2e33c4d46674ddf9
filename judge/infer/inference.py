"""Puts it together: the layout, then names, bounds and guarantees. What comes out reads every sample."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct

from judge.infer.bounds import bound_by_a_size, bound_by_position, plain_value
from judge.infer.columns import Column
from judge.infer.draft import Draft
from judge.infer.evidence import evidence
from judge.infer.guarantees import add_marks, add_order, add_parity
from judge.infer.layout import INDEX
from judge.infer.naming import name_values
from judge.infer.pairs import add_pair, find_pairs
from judge.infer.reading import Reading
from judge.infer.reads import Read, compare_reads
from judge.infer.search import NoLayout, best_reading
from judge.infer.stated import add_stated, match_names
from judge.infer.statement import Stated, read_statement
from judge.inputs.describe import describe
from judge.inputs.records import Description
from judge.inputs.shape import INPUT
from judge.inputs.validate import validate
from judge.model import MB, ProblemError
from judge.parsing.nodes import parse_nodes
from judge.parsing.phrases import counted, joined
from judge.parsing.shapes import Record

MOST_BYTES = MB
# Bits of surprise from which keeping within a size is taken to be a rule.
_FOR_A_SCALAR, _FOR_A_QUERY, _FOR_A_LIST = 3, 1, 9


class Sample(Struct, frozen=True):
    file: Path
    text: str
    answer_lines: int = 0


class Inference(Struct, frozen=True):
    block: str  # YAML, with comments
    description: Description
    is_stated: bool  # some bound is the statement's
    guessed_sizes: list[str]  # the names of those that the statement does not bound
    least: dict[str, int]  # by name: the least that the samples show of a size or a single value
    cautious_block: str  # the same, with nothing smaller than that


def too_large(file: Path) -> ProblemError:
    return ProblemError(
        "the samples are over 1 MB, the most that a layout is inferred from; write `input` yourself", file
    )


def read_block(block: str) -> Description:
    return describe(Record({"input": INPUT("")}).read(parse_nodes(block, Path("input")), "")["input"], None)


def infer(
    samples: Sequence[Sample], statement: str = "", reads: Sequence[Read] = (), reader: str = ""
) -> Inference:
    """`reads` are those of the solution named `reader`. Raises ProblemError if no layout fits."""
    samples = sorted(samples, key=lambda it: len(it.text))
    if sum(len(it.text) for it in samples) > 2 * MOST_BYTES:
        raise too_large(samples[-1].file)
    reading = _layout(samples, reads)
    columns = {place.id: Column(reading, place) for place in reading.places}
    known = compare_reads(reading, reads)[1] if reads else {}
    stated = read_statement(statement)
    of_samples = counted(len(samples), "sample")
    for evidence_used, guesses in ((stated, True), (Stated(), True), (Stated(), False)):
        draft = _draft(reading, columns, evidence_used, known, guesses)
        is_stated = any(it.is_stated for it in draft.values.values())
        sources = list(filter(None, [of_samples, reader * bool(known), "the statement" * is_stated]))
        block = draft.text(joined(sources, "and"))
        try:
            description = read_block(block)
            for sample in samples:
                validate(description, sample.text, sample.file)
        except ProblemError as error:
            failure = error.diagnostic
            continue
        least = _raise_to_the_samples(columns, draft)
        sizes = [
            draft.names[id] for id, it in columns.items() if it.is_size and not draft.values[id].is_stated
        ]
        return Inference(block, description, is_stated, sizes, least, draft.text(of_samples))
    cause = failure.message.rpartition("; ")[0] or failure.message
    message = f"no layout was found that `input` can describe ({cause})"
    where = (failure.file, failure.line) if failure.file else (samples[-1].file, None)
    raise ProblemError(f"{message}; write the block yourself", *where)


def _raise_to_the_samples(columns: dict[str, Column], draft: Draft) -> dict[str, int]:
    least = {}
    for id, column in columns.items():
        value = draft.values[id]
        is_single = column.kind in ("integer", "string") and (column.is_size or not column.place.loops)
        if is_single and not value.is_stated and value.low.isdecimal() and int(value.low) < column.least:
            least[draft.names[id]] = int(column.least)
            value.low = str(column.least)
    return least


def _layout(samples: Sequence[Sample], reads: Sequence[Read]) -> Reading:
    numbered = [
        [(n, line.split()) for n, line in enumerate(it.text.split("\n"), 1) if line.split()] for it in samples
    ]
    for sample, lines in zip(samples, numbered, strict=True):
        if odd := re.search(r"[\0-\x08\x0e-\x1b]", sample.text):
            message = f"this has the control character U+{ord(odd[0]):04X}; remove it"
            raise ProblemError(message, sample.file, sample.text.count("\n", 0, odd.start()) + 1)
        if not lines:
            raise ProblemError("this input is empty, so it shows no layout; save it again", sample.file)
    of_values = partial(evidence, answer_lines=[it.answer_lines for it in samples])
    try:
        rows = [[words for _, words in lines] for lines in numbered]
        return best_reading(rows, lambda it: of_values(it) + (compare_reads(it, reads)[0] if reads else 0))
    except NoLayout as failure:
        lines = numbered[failure.sample]
        line, words = lines[min(failure.row, len(lines) - 1)]
        where = "at this line" if failure.row < len(lines) else "for want of more lines after this one"
        message = f"no layout fits every sample: the best one fails {where}; "
        message += "fix the sample, or write `input` yourself"
        raise ProblemError(
            f"{message}\n{' '.join(words)[:200]}", samples[failure.sample].file, line
        ) from None


def _draft(
    reading: Reading, columns: dict[str, Column], stated: Stated, known: dict[str, str], guesses: bool
) -> Draft:
    pairs = find_pairs(reading, columns) if guesses else []
    ids = match_names(stated, columns, reading.case_counts if reading.layout.cases == "count" else (), known)
    tags = {tag for kinds in reading.kinds.values() for tag in kinds}
    draft = Draft(
        reading,
        name_values(
            columns,
            pairs,
            tags,
            known,
            {
                id: it.rstrip("_")
                for it, id in ids.items()
                if id in columns and (it != "n" or columns[id].kind != "string")
            },
        ),
    )
    for id, column in columns.items():
        draft.values[id] = plain_value(column, draft, stated.prose)
    for length in {it for place in reading.places for it in place.loops if it.form.startswith("{0}-{1}")}:
        if INDEX not in length.of:
            draft.conditions[f"{length.text(draft.names)} >= 0"] = "it is a length"
    add_stated(stated, ids, columns, draft)
    paired = {it.id for pair in pairs for it in (pair.first, pair.second)}
    for id, column in columns.items() if guesses else ():
        if id in paired or bound_by_position(column, draft) or add_order(column, draft, stated.prose):
            continue
        place = column.place
        is_index = (
            place.repeats
            and not place.length
            and place.column == 0
            and column is not next(it for it in columns.values() if it.place.loops)
        )
        bits = _FOR_A_QUERY if is_index else _FOR_A_LIST if place.loops else _FOR_A_SCALAR
        if "distinct" not in draft.values[id].options:
            bound_by_a_size(column, columns, draft, bits)
        add_marks(column, columns, draft)
        add_parity(column, draft)
    for pair in pairs:
        add_pair(pair, columns, draft, stated.prose)
    return draft
