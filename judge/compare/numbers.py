"""Compares tokens as numbers, within a tolerance."""

import decimal
import hashlib
import re
from collections.abc import Iterator
from itertools import chain, zip_longest

from judge.model import Chunks, Tolerance

LONGEST_NUMBER = 1 << 16  # longer tokens must match byte for byte
NUMBER = re.compile(rb"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?")
INTEGER = re.compile(rb"[+-]?\d++")
PRECISE = decimal.Context(prec=1000, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
FLOAT_ERROR = 1e-15


def first_outside(expected: Chunks, received: Chunks, tolerance: Tolerance) -> int | None:
    """The index of the first token that is missing, extra, or neither equal nor close enough."""
    pairs = zip_longest(chain.from_iterable(_tokens(expected)), chain.from_iterable(_tokens(received)))
    for index, (ours, theirs) in enumerate(pairs):
        if ours != theirs and (ours is None or theirs is None or not _close(ours, theirs, tolerance)):
            return index
    return None


def _close(expected: bytes, received: bytes, tolerance: Tolerance) -> bool:
    if not (NUMBER.fullmatch(expected) and NUMBER.fullmatch(received)):
        return False
    if not tolerance.integers and INTEGER.fullmatch(expected) and INTEGER.fullmatch(received):
        return False
    ours, theirs = float(expected), float(received)
    error = abs(ours - theirs) + FLOAT_ERROR * (abs(ours) + abs(theirs))
    if error < max(tolerance.absolute, tolerance.relative * abs(ours)):
        return True
    # Doubles cannot settle the boundary: in them, 0.300001 - 0.3 exceeds 1e-6.
    try:
        with decimal.localcontext(PRECISE):
            wanted, got = decimal.Decimal(expected.decode()), decimal.Decimal(received.decode())
            absolute, relative = (decimal.Decimal(str(x)) for x in (tolerance.absolute, tolerance.relative))
            return abs(wanted - got) <= max(absolute, relative * abs(wanted))
    except decimal.DecimalException:  # an exponent beyond all range
        return False


def _tokens(spaced: Chunks) -> Iterator[list[bytes]]:
    """Batches of tokens. One too long to be a number is replaced by a space and its digest."""
    held = b""
    digest = None
    for chunk in chain(spaced(), [b" "]):
        for at in range(0, len(chunk), LONGEST_NUMBER):
            head, space, rest = chunk[at : at + LONGEST_NUMBER].partition(b" ")
            held += head
            if digest or len(held) > LONGEST_NUMBER:
                digest = digest or hashlib.sha256()
                digest.update(held)
                held = b""
            if space:
                if digest or held:
                    yield [b" " + digest.digest() if digest else held]
                whole, _, held = rest.rpartition(b" ")
                digest = None
                yield whole.split()
