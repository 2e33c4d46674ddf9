"""One name's tokens -> its values, a batch at a time."""

import re
from array import array
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from judge.inputs.records import Domain
from judge.inputs.splitting import converter, misspelling, spelling

_LONG = 100_000


class Converted:
    """`values` is a list, or a long run of integers in an array, which takes a tenth of the memory."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._has_gaps = False
        self.values: Any = []
        self.mistake: tuple[int, str, str] | None = None  # the first: its index, its token, what is wrong

    def present(self) -> Sequence[Any]:
        return [value for value in self.values if value is not None] if self._has_gaps else self.values

    def add(self, batch: list[Any]) -> None:
        """An absent value is None."""
        if self.mistake:
            return
        words = list(filter(None, batch))
        if not self._are_well_spelt(words):
            for index, word in enumerate(batch, len(self.values)):
                if word and (complaint := misspelling(self._domain, word)):
                    self.mistake = index, word, complaint
                    return
        values = list(map(converter(self._domain), words))
        if len(words) < len(batch):
            self._has_gaps, remaining = True, iter(values)
            values = [word and next(remaining) for word in batch]
        self._extend(values)

    def _are_well_spelt(self, words: list[str]) -> bool:
        if self._domain.kind == "choice":
            return set(words) <= set(map(str, self._domain.options))
        return not words or bool(re.fullmatch(f"(?:{spelling(self._domain)} )*+", " ".join(words) + " "))

    def _extend(self, values: list[Any]) -> None:
        if isinstance(self.values, array):
            with suppress(TypeError, OverflowError):
                self.values.fromlist(values)
                return
            self.values = _compact([*self.values, *values])
        else:
            turns_long = len(self.values) < _LONG <= len(self.values) + len(values)
            self.values += values
            if turns_long:
                self.values = _compact(self.values)


def _compact(values: list[Any]) -> Any:
    for width in "iq":
        with suppress(TypeError, OverflowError):
            return array(width, values)
    return values
