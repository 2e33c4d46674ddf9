"""Turns the place of a difference into a `Difference` that names its cause."""

import codecs
import re
import unicodedata

from judge.compare.spot import Spot, column_of, spot_at
from judge.compare.streams import content_end, coordinates, read, section
from judge.compare.tokens import TokenDifference
from judge.model import MB, Chunks, Comparison, Difference, Verdict
from judge.parsing.phrases import counted

PROMPT = re.compile(r"\b(enter|input|please)\b|输入", re.IGNORECASE)
LONGEST_REORDERING = MB


def presentation_error(expected: Chunks, received: Chunks, offsets: tuple[int, int]) -> Difference:
    ours, theirs = spot_at(expected, offsets[0]), spot_at(received, offsets[1])
    fault = _answer_fault(ours, theirs)
    return _difference(Verdict.PE, fault or _layout_cause(ours, theirs), received, ours, theirs, bool(fault))


def misplaced_token(expected: Chunks, received: Chunks, starts: tuple[int, int]) -> Difference:
    ours, theirs = spot_at(expected, starts[0]), spot_at(received, starts[1])
    cause = (
        "a line break is missing before this" if theirs.before.strip() else "this belongs on the line before"
    )
    return _difference(Verdict.WA, cause, received, ours, theirs)


def wrong_answer(
    expected: Chunks, received: Chunks, at: TokenDifference, comparison: Comparison
) -> Difference:
    ours = spot_at(expected, content_end(expected) if at.expected is None else at.expected + at.agreed)
    theirs = spot_at(received, content_end(received) if at.received is None else at.received + at.agreed)
    if at.received is None:
        lines = _lines_from(expected, ours)
        cause = (
            f"too few lines: {counted(lines, 'line')} missing at the end"
            if lines
            else "the output ends early"
        )
        if not theirs.offset:
            cause = "there is no output"
        theirs = _line_after(theirs) if lines else theirs
    elif at.expected is None:
        lines = _lines_from(received, theirs)
        cause = f"{counted(lines, 'extra line')} at the end" if lines else "extra output at the end"
        cause = _byte_cause(b"", theirs.before + theirs.after) or cause
        if not ours.offset:
            cause = "the answer file is empty, and the output is not"
        ours = _line_after(ours) if lines else ours
    else:
        cause = (
            _byte_cause(ours.before + ours.after, theirs.before + theirs.after)
            or _text_cause(ours, theirs, comparison)
            or _order_cause(section(expected, ours.line_start), section(received, theirs.line_start))
            or _value_cause(expected, received, comparison)
        )
    return _difference(Verdict.WA, cause, received, ours, theirs)


def _difference(
    verdict: Verdict, cause: str, received: Chunks, ours: Spot, theirs: Spot, answer_at_fault: bool = False
) -> Difference:
    (wanted, wanted_at), (got, got_at) = ours.shown(), theirs.shown()
    return Difference(
        verdict=verdict,
        cause=cause,
        line=theirs.line,
        column=column_of(received, theirs),
        expected=wanted,
        received=got,
        expected_at=wanted_at,
        received_at=got_at,
        answer_at_fault=answer_at_fault,
    )


def _lines_from(source: Chunks, spot: Spot) -> int:
    """How many lines are left, or 0 if the spot is in the middle of one."""
    if spot.before.strip():
        return 0
    rest = section(source, spot.offset)
    return coordinates(rest, content_end(rest), b"\n")[0] + 1


def _line_after(end: Spot) -> Spot:
    return Spot(end.line + 1 if end.offset else 1, end.offset, end.offset, b"", b"", False, True)


def _answer_fault(ours: Spot, theirs: Spot) -> str | None:
    if ours.after.isspace() and not ours.cut_after and not theirs.after:
        return "the answer file has a stray blank at the end of this line"
    if ours.offset == 0 and not ours.after and theirs.after.strip():
        return "the answer file starts with a stray blank line"
    return None


def _layout_cause(ours: Spot, theirs: Spot) -> str:
    mid_line = bool(theirs.before.strip())
    if theirs.after.startswith(b"\r"):
        return "a carriage return that is not part of a line break"
    if theirs.after.isspace() and not theirs.cut_after and not ours.after.strip():
        return "a blank at the end of the line"
    if not theirs.after.strip() and not theirs.cut_after:
        return "a line break where the line should go on" if mid_line else "an extra blank line"
    if not ours.after.strip() and not ours.cut_after:
        return "a line break is missing" if mid_line else "a blank line is missing"
    return "the spacing differs" if mid_line else "the blanks at the start of the line differ"


def _byte_cause(wanted: bytes, got: bytes) -> str | None:
    marks = {b"\0": "a NUL byte", b"\x1b": "a terminal escape code", codecs.BOM_UTF8: "a byte order mark"}
    if got.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "the output is in UTF-16, not UTF-8"
    for mark, name in marks.items():
        if mark in got and mark not in wanted:
            return f"the output holds {name}"
    if not got.isascii() and got.decode("gbk", "replace").split() == wanted.decode(errors="replace").split():
        return "the text is right, but it is encoded in GBK, not UTF-8"
    if _is_utf8(wanted) and not _is_utf8(got):
        return "the output holds bytes that are not UTF-8"
    return None


def _is_utf8(text: bytes) -> bool:
    return text.decode(errors="ignore").encode() == text


def _text_cause(ours: Spot, theirs: Spot, comparison: Comparison) -> str | None:
    wanted, got = (s.after.strip().decode(errors="replace") for s in (ours, theirs))
    if wanted != got:
        if wanted.casefold() == got.casefold():
            return "only the letter case differs" + ", in letters outside ASCII" * comparison.ignore_case
        if unicodedata.normalize("NFKC", wanted) == unicodedata.normalize("NFKC", got):
            if any(unicodedata.east_asian_width(mark) == "F" and mark not in wanted for mark in got):
                return "a full-width character stands for an ASCII one"
            return "a character only looks like the expected one"
    wanted, got = ((s.before + s.after).decode(errors="replace") for s in (ours, theirs))
    if PROMPT.search(got) and not PROMPT.search(wanted):
        return "the output seems to hold a prompt; print only the answer"
    if wanted.split() != got.split() and "".join(wanted.split()) == "".join(got.split()):
        return "the characters are right, but spaces split them differently"
    return None


def _order_cause(expected: Chunks, received: Chunks) -> str | None:
    wanted, got = read(expected, 0, LONGEST_REORDERING), read(received, 0, LONGEST_REORDERING)
    if max(len(wanted), len(got)) == LONGEST_REORDERING:
        return None
    lines = sorted(wanted.rstrip().splitlines())
    # Among many yes-or-no answers, two opposite errors would look like a reordering.
    varied = len(lines) == 2 or len(set(lines)) > 2
    if varied and lines == sorted(got.rstrip().splitlines()):
        return "the right lines are in a different order"
    return None


def _value_cause(expected: Chunks, received: Chunks, comparison: Comparison) -> str:
    if comparison.tolerance is not None:
        return "the value differs by more than is allowed"
    if comparison.mode != "tokens":
        wanted, got = (coordinates(side, content_end(side), b"\n")[0] + 1 for side in (expected, received))
        if wanted != got:
            amount = "few" if got < wanted else "many"
            return f"the value differs, and there are too {amount} lines: {got} for {wanted}"
    return "the value differs"
