"""Parallel work whose outcomes are wanted in order, and perhaps not all of them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
_BATCH_SECONDS = 0.01


def in_order(
    start: Callable[[Item], Future[Outcome] | Outcome],
    items: Iterable[Item],
    most_ahead: int,
    ahead: int = 1,
    in_batches: bool = False,
) -> Iterator[Outcome]:
    """Outcomes in the order of `items`. Work starts further ahead the longer its outcomes are wanted.

    `in_batches` is for very brief work, where waking this thread for each outcome costs a tenth of the time.
    """
    started: deque[Future[Outcome] | Outcome] = deque()
    try:
        for item in items:
            started.append(start(item))
            while started and (len(started) >= ahead or not isinstance(started[0], Future)):
                if in_batches and ahead == most_ahead:
                    _linger(started[0], started[len(started) * 3 // 4])
                yield _awaited(started.popleft())
                ahead = min(ahead + 1, most_ahead)
        while started:
            yield _awaited(started.popleft())
    finally:
        for unwanted in started:
            if isinstance(unwanted, Future):
                unwanted.cancel()


def _linger(first: object, later: object) -> None:
    if isinstance(first, Future) and isinstance(later, Future) and not first.done():
        with suppress(TimeoutError, CancelledError):
            later.exception(_BATCH_SECONDS)


def _awaited(outcome: Future[Outcome] | Outcome) -> Outcome:
    return outcome.result() if isinstance(outcome, Future) else outcome
