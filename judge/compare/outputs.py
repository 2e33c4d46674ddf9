"""An output and the answer -> their first difference."""

from judge.compare.streams import mismatch
from judge.model import Chunks, Comparison, Difference


def compare(expected: Chunks, received: Chunks, comparison: Comparison) -> Difference | None:
    """None where the output is accepted; otherwise where it first departs from the answer, and why."""
    if (parting := mismatch(expected, received)) is None:
        return None
    from judge.compare.differences import difference_from

    return difference_from(parting.offset, expected, received, comparison)
