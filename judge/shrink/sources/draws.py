"""Shrinks a generator's output by editing the random draws that led to it. Pure."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from judge.shrink.sources.random_driver import FLOAT_RANKS

_PROBES_A_SITE = 2
_FLOAT_STEPS = 6
_GREATEST = 1 << 200  # a replay lowers it to the last rank that the draw has


def text_cost(text: str) -> tuple[int, int]:
    return len(text.split()), len(text)


class Draw(NamedTuple):
    site: int
    rank: int
    origin: int = -1  # its place among the draws that were replayed


class Printed(NamedTuple):
    text: str
    draws: list[Draw]

    @property
    def cost(self) -> tuple[int, int, int, list[int]]:
        return *text_cost(self.text), len(self.draws), [draw.rank for draw in self.draws]


class DrawShrinker:
    """`best` is at all times a failing input that the generator has printed."""

    def __init__(
        self, found: Printed, replay: Callable[[list[Draw]], Printed | None], fails: Callable[[str], bool]
    ) -> None:
        self.best = found
        self._replay = replay
        self._fails = fails
        self._verdicts = {hash(found.text): True}

    def shrink(self) -> None:
        before = None
        while before is not self.best:
            before = self.best
            self._shorten_loops()
            self._zero_blocks()
            self._lower_values()

    def _take(self, draws: list[Draw]) -> bool:
        printed = self._replay(draws)
        if printed is None or printed.cost >= self.best.cost:
            return False
        if (key := hash(printed.text)) not in self._verdicts:
            self._verdicts[key] = self._fails(printed.text)
        if self._verdicts[key]:
            self.best = printed
        return self._verdicts[key]

    def _with(self, ranks: dict[int, int], without: Sequence[range] = ()) -> list[Draw]:
        gone = {place for span in without for place in span}
        return [
            Draw(draw.site, ranks.get(place, draw.rank))
            for place, draw in enumerate(self.best.draws)
            if place not in gone
        ]

    def _shorten_loops(self) -> None:
        idle: Counter[int] = Counter()  # how often a site's draw turned out to be no count
        place = 0
        while place < len(self.best.draws):
            site, rank, _ = self.best.draws[place]
            if rank and idle[site] < _PROBES_A_SITE:
                if self._loops(place):
                    self._lower([place])
                    self._drop_turns(place)
                else:
                    idle[site] += 1
            place += 1

    def _loops(self, place: int) -> list[list[int]]:
        """For each loop that this draw is the count of: where it ends, and its turns start, from the last."""
        draws = self.best.draws
        shorter = self._replay(self._with({place: draws[place].rank - 1})) if draws[place].rank else None
        if shorter is None:
            return []
        used = {draw.origin for draw in shorter.draws}
        loops = []
        for is_used, run in groupby(range(place + 1, len(draws)), key=used.__contains__):
            if not is_used:
                last_turn = list(run)
                site = draws[last_turn[0]].site
                starts = [at for at in range(last_turn[0], place, -1) if draws[at].site == site]
                per_turn = sum(draws[at].site == site for at in last_turn)
                loops.append([last_turn[-1] + 1, *starts[::per_turn]])
        return loops

    def _drop_turns(self, place: int) -> None:
        """The same turns go from every loop, so that arrays of one length stay side by side."""
        loops = self._loops(place)
        count = self.best.draws[place].rank
        while loops and count:
            kept = 0  # turns at the end
            while loops and count <= (rank := self.best.draws[place].rank):
                spans = [range(loop[kept + count], loop[kept]) for loop in loops if kept + count < len(loop)]
                if not spans:
                    break
                if self._take(self._with({place: rank - count}, spans)):
                    loops = self._loops(place)
                else:
                    kept += count
            count //= 2
        # Fewer values may do if they are greater, as when a sum overflows.
        while loops and (rank := self.best.draws[place].rank):
            greatest = {at: _GREATEST for loop in loops for at in range(loop[-1], loop[0])}
            if not self._take(self._with(greatest | {place: rank - 1})):
                break
            loops = self._loops(place)

    def _zero_blocks(self) -> None:
        for site in dict.fromkeys(draw.site for draw in self.best.draws):
            self._zero(
                [place for place, draw in enumerate(self.best.draws) if draw.site == site and draw.rank]
            )

    def _zero(self, places: list[int]) -> None:
        if len(places) > 2 and not self._take(self._with(dict.fromkeys(places, 0))):
            self._zero(places[: len(places) // 2])
            self._zero(places[len(places) // 2 :])

    def _lower_values(self) -> None:
        by_rank, by_site = defaultdict(list), defaultdict(list)
        for place, draw in enumerate(self.best.draws):
            by_rank[draw.rank].append(place)
            by_site[draw.site].append(place)
        for places in by_site.values():  # a failure may need only their order
            ranks = {at: self.best.draws[at].rank for at in places if at < len(self.best.draws)}
            order = {rank: number for number, rank in enumerate(sorted(set(ranks.values())))}
            self._take(self._with({at: order[rank] for at, rank in ranks.items()}))
        for places in (*by_rank.values(), *by_site.values()):  # or that they are equal, or so far apart
            if len(places) > 1:
                self._lower(places)
        for place in range(len(self.best.draws)):
            self._lower([place])

    def _lower(self, places: list[int]) -> None:
        """All by the same amount. It doubles up from zero, since small ranks are the likely end."""
        draws = self.best.draws
        if places[-1] >= len(draws) or not (least := min(draws[place].rank for place in places)):
            return
        above = {place: draws[place].rank - least for place in places}

        def works(rank: int) -> bool:
            return self._take(self._with({place: rank + more for place, more in above.items()}))

        low, high = -1, least  # one that does not fail, and one that does
        for rank in (0, 1, 2, 4, 16, 256, 65536):
            if rank >= high or works(rank):
                high = min(rank, high)
                break
            low = rank
        is_float = FLOAT_RANKS >> 13 < high < FLOAT_RANKS
        for _ in range(_FLOAT_STEPS if is_float else high.bit_length()):
            if low + 1 < high:
                middle = (low + high) // 2
                low, high = (low, middle) if works(middle) else (middle, high)
