"""For outputs whose bytes differ: chooses the comparison, and tells WA from PE."""

from judge.compare.explain import misplaced_token, presentation_error, wrong_answer
from judge.compare.layout import layout_difference
from judge.compare.line_breaks import break_difference
from judge.compare.streams import resume_point
from judge.compare.tokens import token_difference
from judge.model import Chunks, Comparison, Difference


def difference_from(
    offset: int, expected: Chunks, received: Chunks, comparison: Comparison
) -> Difference | None:
    start = resume_point(expected, offset)
    layout = None
    if comparison.mode in ("exact", "lines") and comparison.tolerance is None:
        layout = layout_difference(expected, received, start, comparison)
        if layout is None:
            return None
    tokens = token_difference(expected, received, start, comparison)
    if tokens is not None:
        return wrong_answer(expected, received, tokens, comparison)
    if comparison.mode == "token_lines" and (starts := break_difference(expected, received)):
        return misplaced_token(expected, received, starts)
    return None if layout is None else presentation_error(expected, received, layout)
