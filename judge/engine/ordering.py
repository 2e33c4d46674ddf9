"""Parallel work whose outcomes are wanted in order, and perhaps not all of them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def in_order(
    start: Callable[[Item], Future[Outcome] | Outcome], items: Iterable[Item], most_ahead: int, ahead: int = 1
) -> Iterator[Outcome]:
    """Outcomes in the order of `items`. Work starts further ahead the longer its outcomes are wanted."""
    started: deque[Future[Outcome] | Outcome] = deque()
    try:
        for item in items:
            started.append(start(item))
            while started and (len(started) >= ahead or not isinstance(started[0], Future)):
                yield _awaited(started.popleft())
                ahead = min(ahead + 1, most_ahead)
        while started:
            yield _awaited(started.popleft())
    finally:
        for unwanted in started:
            if isinstance(unwanted, Future):
                unwanted.cancel()


def _awaited(outcome: Future[Outcome] | Outcome) -> Outcome:
    return outcome.result() if isinstance(outcome, Future) else outcome
