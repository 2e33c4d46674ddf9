"""Parallel work, taken in order."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from judge.engine.ordering import in_order


@pytest.mark.parametrize("in_batches", [False, True])
def test_outcomes_keep_their_order_and_none_waits_for_a_later_one(in_batches):
    release = threading.Event()

    def work(item):
        return item if item < 50 or release.wait(60) else None

    with ThreadPoolExecutor(2) as pool:
        outcomes = in_order(
            lambda item: pool.submit(work, item) if item % 7 else item, range(100), 16, in_batches=in_batches
        )
        first = [next(outcomes) for _ in range(50)]
        release.set()
        assert [*first, *outcomes] == list(range(100))
