"""The `exact` and `lines` comparisons."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

from judge.compare.streams import coordinates, mapped, mismatch, offset_after, section
from judge.model import MB, Chunks, Comparison

BLANKS = b" \t\r\v\f"
LONGEST_HELD_RUN = MB


def layout_difference(
    expected: Chunks, received: Chunks, start: int, comparison: Comparison
) -> tuple[int, int] | None:
    """The offset in each stream of the first difference that counts, given that they agree up to `start`."""
    tails = section(expected, start), section(received, start)
    left, right = (_canonical(tail, comparison) for tail in tails)
    parting = mismatch(left, right)
    if parting is None or not any(chunk.strip(b"\n") for chunk in chain(parting.left, parting.right)):
        return None
    # Only the ends of lines were dropped, so line and column are those of the raw streams too.
    lines, column = coordinates(left, parting.offset, b"\n")
    ours, theirs = (start + offset_after(tail, b"\n", lines) + column for tail in tails)
    return ours, theirs


def _canonical(source: Chunks, comparison: Comparison) -> Chunks:
    view: Chunks = partial(_with_lf, source)
    if comparison.mode == "lines":
        view = partial(_without_trailing_blanks, view)
    return mapped(view, bytes.lower) if comparison.ignore_case else view


def _with_lf(source: Chunks) -> Iterator[bytes]:
    held = b""
    for chunk in source():
        text = held + chunk
        held = b"\r" if text.endswith(b"\r") else b""
        yield text.removesuffix(held).replace(b"\r\n", b"\n") if b"\r" in text else text
    yield held


def _without_trailing_blanks(source: Chunks) -> Iterator[bytes]:
    # Blanks at a chunk's end wait until it is known what follows. A huge run is read again, not held.
    held = bytearray()
    run_start = offset = 0
    for chunk in source():
        body = chunk.rstrip(BLANKS)
        if body:
            if not body.lstrip(BLANKS).startswith(b"\n"):
                if len(held) == offset - run_start:
                    yield bytes(held)
                else:
                    yield from section(source, run_start, offset)()
            yield _strip_lines(body)
            held.clear()
            run_start = offset + len(body)
        if len(held) < LONGEST_HELD_RUN:
            held += chunk[len(body) :]
        offset += len(chunk)


def _strip_lines(text: bytes) -> bytes:
    text = text.replace(b" \n", b"\n")  # nearly always the whole job, and far faster than splitting
    if any(blank in text and bytes([blank]) + b"\n" in text for blank in BLANKS):
        return b"\n".join(map(bytes.rstrip, text.split(b"\n")))
    return text
