"""Says what a search compared, what it could not, and whether that is too little to mean anything."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from judge.commands.stress.search import Tally
from judge.model import Diagnostic, Verdict, diagnostic
from judge.parsing.phrases import counted
from judge.shrink.sources.source import Source
from judge.shrink.trials import OracleFails

_FEWEST_CASES = 5
_FEWEST_AMONG_LOSSES = 30  # inputs, where most of those made were not compared


def compared(tally: Tally) -> str:
    largest = f", the largest of {counted(tally.most_tokens, 'token')} ({counted(tally.most_bytes, 'byte')})"
    losses = [f"; {tally.refused:,} refused"] * bool(tally.refused)
    losses += [f"; {tally.too_slow:,} too slow to answer"] * bool(tally.too_slow)
    return f"{tally}{largest * bool(tally.inputs)}{''.join(losses)}"


def compared_too_little(tally: Tally, sources: Sequence[Source]) -> bool:
    if not tally.inputs:
        return True
    if tally.inputs >= _FEWEST_AMONG_LOSSES:
        return False
    if tally.refused + tally.too_slow + tally.skipped > tally.inputs or any(it.doubt() for it in sources):
        return True
    has_tried_them_all = tally.repeated > 10 * tally.inputs
    return tally.cases < _FEWEST_CASES and not has_tried_them_all


def loss_causes(tally: Tally, sources: Sequence[Source], file: Path, oracle: Path) -> Iterator[Diagnostic]:
    """Each names the file at fault."""
    if first := tally.first_refused:
        tried = tally.inputs + tally.refused + tally.too_slow
        message = "nothing was tried: " * (not tally.inputs)
        is_crash = isinstance(first.outcome, OracleFails)
        who = f"{oracle.name} crashed on" if is_crash else "the validator rejected"
        message += f"{who} {tally.refused:,} of {counted(tried, 'input')}"
        yield diagnostic(
            f"{message}; narrow {first.source.name}, so that more are tried\n{first.outcome}",
            first.source.file,
        )
    if first := tally.first_too_slow:
        is_memory = isinstance(first.outcome, OracleFails) and first.outcome.verdict == Verdict.MLE
        fault = "needs too much memory" if is_memory else "is too slow"
        message = f"this {fault} to answer {counted(tally.too_slow, 'input')}"
        message += f", the first of {counted(len(first.candidate.text), 'byte')}"
        message += f", so {tally.skipped:,} more of such sizes were skipped" * bool(tally.skipped)
        yield diagnostic(f"{message}; make it faster, or narrow {first.source.name}", oracle)
    for source in sources:
        if source.left_out:
            message = f"{counted(source.left_out, 'case')} could not be searched in the time"
            yield diagnostic(f"{message}, so only smaller ones were compared", oracle)
        if doubt := source.doubt():
            yield diagnostic(doubt, source.file)
    if (last := tally.unfinished) and (last.answer or not tally.too_slow):
        message = "this was still running when the time was up, so its last input was not judged"
        yield diagnostic(f"{message}; raise --seconds to see it end", file if last.answer else oracle)
