"""Cases -> a valid file: how many there are, and each one's share of the totals and of the size."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle, islice
from typing import Any

from msgspec.structs import replace

from judge.inputs.generation.drawing import Drawer, Style, usage
from judge.inputs.generation.entries import SIZE_CAP
from judge.inputs.generation.needs import SIZE, Needs, Unmet
from judge.inputs.grammar import frame_of
from judge.inputs.records import Case, Description
from judge.inputs.shapes import numbers as n
from judge.inputs.shapes.chance import Chance
from judge.inputs.validate import is_valid

# Before a case is made smaller: a condition that chance does not meet often holds for values that are alike.
_FULL_SIZE_RETRIES = (None, n.random, n.random, n.tiny, n.all_equal, n.minimum)
_ATTEMPTS, _FULL_SIZE_ATTEMPTS, _FILE_ATTEMPTS = 300, 1 + len(_FULL_SIZE_RETRIES), 30
_RETRY_SIZE = 300
BULKY = 200_000  # values in a file that is large only by its number of cases
_MOST_DRAWN = 2000  # further cases of a file repeat these
_ANY = Style(
    (n.random, n.any_magnitude, n.tiny, n.maximum),
    (n.random, n.random, n.any_magnitude, n.tiny, n.edges, n.related),
)


class Filler:
    """Raises Unmet."""

    def __init__(self, needs: Needs, chance: Chance) -> None:
        self._needs = needs
        self._chance = chance
        self._framing = needs.description.cases
        self._drawer = Drawer(needs, chance)
        self.capped = False  # whether the size that a file was given kept a case smaller
        self.hindrance = ""  # the first need for which a case was made smaller
        self.shapes: dict[str, None] = {}  # those of the last file's first case
        spans = needs.spans()
        self.least_size, self.most_size = (max(1, int(it)) for it in spans.of(needs.size) or (1, SIZE_CAP))
        self.fewest = max(1, self._framing.low)
        self.most = self._framing.high
        self.most_at_full_size = SIZE_CAP // self.most_size if needs.totals else BULKY // self.most_size
        for total in needs.totals:
            if (span := spans.of(total.term)) and span[1] > 0:
                self.most_at_full_size = min(self.most_at_full_size, int(total.most // span[1]))
            if span and span[0] > 0:
                self.most = min(self.most, max(self.fewest, int(total.most) // span[0]))

    def file(self, styles: Callable[[int], Style], count: int, size: int) -> list[Case]:
        """About `count` cases and at most `size` values, unless the bounds ask for more."""
        count = max(self.fewest, min(count, self.most, size // self.least_size))
        if self.least_size * count > SIZE_CAP:
            raise Unmet(f"the cap of {SIZE_CAP:,} values a file", None)
        size = max(size, self.least_size * count)
        for attempt in range(_FILE_ATTEMPTS):
            cases = self._cases(styles, count, size)
            if not self._needs.on_file or is_valid(self._needs.description, cases):
                return cases
            fullest = Style((n.maximum,), (n.maximum,)) if attempt % 2 else _ANY
            styles, size = (lambda _, style=fullest: style), min(SIZE_CAP, 4 * size)  # type: ignore[misc]
            count = self.most if attempt % 4 == 1 else self._chance.between(self.fewest, self.most)
        raise Unmet(self._needs.on_file[0].what, self._needs.on_file[0].line)

    def _cases(self, styles: Callable[[int], Style], count: int, size: int) -> list[Case]:
        left: Case = {SIZE: size} | {total.share: total.most for total in self._needs.totals}
        drawn: list[tuple[Case, Case]] = []
        cases: list[Case] = []
        for place in range(count):
            if place < _MOST_DRAWN:
                # Rounded, so that most cases have the same shares, and the work on them is reused.
                shares = {name: _share(rest, count - place) for name, rest in left.items()}
                try:
                    drawn.append(self._case(styles(place), shares, left, first=not cases))
                except Unmet:
                    if len(cases) >= self.fewest:
                        break
                    raise
                self.shapes = self.shapes if cases else self._drawer.shapes
            case, used = drawn[-1] if place < _MOST_DRAWN else self._chance.pick(drawn)
            if any(used[name] > _share(left[name], count - place) for name in left) and place >= _MOST_DRAWN:
                case, used = drawn[0]
            if any(used[total.share] > left[total.share] for total in self._needs.totals):
                break
            left = {name: rest - used[name] for name, rest in left.items()}
            cases.append(case)
        if len(cases) < self.fewest:
            raise Unmet("the totals with so many cases", None)
        return cases

    def _case(self, style: Style, shares: Case, left: Case, first: bool) -> tuple[Case, Case]:
        failures: Counter[tuple[str, int | None]] = Counter()
        size = max(shares[SIZE], self.least_size)
        attempts = max(2 * _FULL_SIZE_ATTEMPTS, min(_ATTEMPTS, SIZE_CAP // self.least_size))
        roomy = 0  # a size that was not itself the obstacle; to grow past it only makes failing slow
        for attempt in range(attempts):
            try:
                self._drawer.capped = False
                drawn = self._drawer.case(style, shares | {SIZE: size})
                self.capped |= self._drawer.capped and failures.total() < _FULL_SIZE_ATTEMPTS
                return drawn
            except Unmet as unmet:
                if unmet.what == self._needs.size_need.what and size < SIZE_CAP:
                    size = size if size == roomy else min(SIZE_CAP, 4 * size)
                    continue
                roomy = size
                failures[unmet.what, unmet.line] += 1
            if failures.total() < _FULL_SIZE_ATTEMPTS:
                retry = _FULL_SIZE_RETRIES[failures.total() - 1]
                style = replace(style, values=(retry,) if retry else style.values)
                if style.sizes == (n.minimum,) and failures.total() > 2:
                    style = replace(style, sizes=(n.tiny,))
            elif failures.total() == _FULL_SIZE_ATTEMPTS:
                if min(size, self.most_size) > max(_RETRY_SIZE, self.least_size):
                    self.hindrance = self.hindrance or failures.most_common(1)[0][0][0]
                style, size = _ANY, max(min(size, _RETRY_SIZE), self.least_size)
            elif attempt > attempts // 2 and (first or self.fewest == 1):
                shares = left  # an even share may be less than any case takes
            style = replace(style, keeps_labels=failures.total() % 2 == 1)
        raise Unmet(*failures.most_common(1)[0][0])


def _share(rest: Any, cases: int) -> Any:
    share = rest // cases if cases > 1 else rest
    dropped = max(0, int(share).bit_length() - 4) if cases > 20 else 0
    return int(share) >> dropped << dropped if dropped else share


def pack(description: Description, cases: Iterable[Case]) -> Iterator[list[Case]]:
    """Valid files of these cases, in order. A short one repeats some; one still invalid is left out."""
    needs, framing = Needs(description), description.cases

    def groups() -> Iterator[list[Case]]:
        group: list[Case] = []
        left: Case = {}
        for case in cases:
            used = usage(needs, case, frame_of(case))
            if group and (len(group) == framing.high or any(used[name] > left[name] for name in left)):
                yield group
                group = []
            if not group:
                left = {SIZE: SIZE_CAP} | {total.share: total.most for total in needs.totals}
            left = {name: rest - used[name] for name, rest in left.items()}
            group.append(case)
        yield group

    for group in filter(None, groups()):
        padded = list(islice(cycle(group), max(len(group), framing.low)))
        if (len(padded) == len(group) and not needs.on_file) or is_valid(description, padded):
            yield padded
