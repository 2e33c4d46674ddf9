"""A file's tokens and the widths of its lines. A string for each token of a large file would fill memory."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, chain
from typing import Any

_BLOCK = 1 << 18  # characters
_MOST_BLOCKS_HELD = 8
_BLANK = re.compile(r"\s")


class Tokens:
    def __init__(self, text: str) -> None:
        self._line_widths = array("I", [0])
        ends, counts = [0], [0]
        while ends[-1] < len(text):
            blank = _BLANK.search(text, ends[-1] + _BLOCK)
            ends.append(blank.end() if blank else len(text))
            widths = list(map(len, map(str.split, text[ends[-2] : ends[-1]].split("\n"))))
            counts.append(counts[-1] + sum(widths))
            self._line_widths[-1] += widths[0]  # a block may begin within a line
            self._line_widths.extend(widths[1:])
        is_small = len(ends) - 1 <= _MOST_BLOCKS_HELD
        self.words: list[str] | _LazyWords = text.split() if is_small else _LazyWords(text, ends, counts)
        self.widths = array("I", filter(None, self._line_widths))  # of the lines that are not blank
        self.blank_lines = len(self._line_widths) - len(self.widths) - (text[-1:] in ("\n", ""))

    def line_of(self, token: int) -> int:
        ends = array("Q", accumulate(self._line_widths))
        return bisect_right(ends, min(token, len(self.words) - 1)) + 1


class _LazyWords:
    """`text.split()`, a block at a time. It is fast when read in order. A slice has no step."""

    def __init__(self, text: str, ends: list[int], counts: list[int]) -> None:
        self._text, self._ends, self._counts = text, ends, counts
        self._held: list[str] = []
        self._start = self._stop = 0

    def __len__(self) -> int:
        return self._counts[-1]

    def __getitem__(self, index: Any) -> Any:
        if type(index) is int:
            if not self._start <= index < self._stop:
                self._hold(index)
            return self._held[index - self._start]
        if self._start <= index.start <= index.stop <= self._stop:
            return self._held[index.start - self._start : index.stop - self._start]
        return list(chain.from_iterable(self._pieces(index.start, min(index.stop, len(self)))))

    def _pieces(self, start: int, stop: int) -> Iterator[list[str]]:
        while start < stop:
            if not self._start <= start < self._stop:
                self._hold(start)
            yield self._held[start - self._start : stop - self._start]
            start = self._stop

    def _hold(self, index: int) -> None:
        block = bisect_right(self._counts, index)
        self._held = self._text[self._ends[block - 1] : self._ends[block]].split()
        self._start, self._stop = self._counts[block - 1], self._counts[block]
