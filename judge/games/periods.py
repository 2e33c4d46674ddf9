"""The values of a subtraction game, for piles of any size.

A pile's value depends only on the `max(takes)` values before it. Once such a window of values occurs
twice, all that follows repeats, which proves the period.
"""

from collections.abc import Iterable
from math import gcd

from judge.games.search import LIMIT, LimitError, mex


class PileValues:
    """Grundy values or, without `grundy`, 0 for P and 1 for N, whose period can be shorter."""

    def __init__(
        self, takes: Iterable[int], *, grundy: bool = False, misere: bool = False, limit: int = LIMIT
    ) -> None:
        amounts = sorted(set(takes))
        # With a common divisor, only the number of whole units in the pile matters.
        self._unit = gcd(*amounts) or 1
        self._takes = [amount // self._unit for amount in amounts]
        self._grundy = grundy
        self._misere = misere
        self._limit = limit
        self._values: list[int] = []
        self._cycle: tuple[int, int] | None = None

    def __getitem__(self, pile: int) -> int:
        index = pile // self._unit
        while index >= len(self._values):
            if self._cycle:
                start, period = self._cycle
                return self._values[start + (index - start) % period]
            self._extend(needs_cycle=index >= self._limit)
        return self._values[index]

    def cycle(self) -> tuple[int, int]:
        """The least pre-period and period."""
        while not self._cycle:
            self._extend(needs_cycle=True)
        start, period = self._cycle
        return start * self._unit, period * self._unit

    def _extend(self, needs_cycle: bool) -> None:
        values, takes = self._values, self._takes
        if len(values) >= self._limit or (needs_cycle and max(takes, default=0) >= self._limit):
            raise LimitError(
                f"the period of this subtraction game is too long to find within {self._limit:,} positions"
            )
        for pile in range(len(values), min(2 * len(values) + 64, self._limit)):
            reached = {values[pile - take] for take in takes if take <= pile}
            if self._grundy:
                values.append(mex(reached))
            else:
                values.append(int(0 in reached if reached else self._misere))
        self._cycle = self._find_cycle()

    def _find_cycle(self) -> tuple[int, int] | None:
        values, window = self._values, max(self._takes, default=1)
        if len(values) <= window:
            return None
        backward = "".join(map(chr, reversed(values)))  # find takes linear time; rfind may not
        period = backward.find(backward[:window], 1)
        if period < 0:
            return None
        earlier = len(values) - window - period
        while earlier and values[earlier - 1] == values[earlier - 1 + period]:
            earlier -= 1
        return earlier, period
