"""Work that many threads may ask for and only one does."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Generic, TypeVar

T = TypeVar("T")


class Once(Generic[T]):
    """Remembers the outcomes, failures too, for the latest `most` keys."""

    def __init__(self, most: int = 256) -> None:
        self._most = most
        self._lock = threading.Lock()
        self._outcomes: dict[Hashable, Future[T]] = {}

    def get(self, key: Hashable, work: Callable[[], T]) -> T:
        mine: Future[T] = Future()
        with self._lock:
            outcome = self._outcomes[key] = self._outcomes.pop(key, mine)
            if len(self._outcomes) > self._most:
                del self._outcomes[next(iter(self._outcomes))]
        if outcome is mine:
            try:
                mine.set_result(work())
            except BaseException as error:
                mine.set_exception(error)
        return outcome.result()
