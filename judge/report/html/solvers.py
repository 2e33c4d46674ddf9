"""The table of who solved what."""

from collections.abc import Sequence

from msgspec import Struct

from judge.model import Result, Verdict
from judge.report.text import counted


class Solver(Struct, frozen=True):
    who: str
    best: dict[str, int]  # problem -> the number of their best result in the report
    solved: int
    score: float


class Solvers(Struct, frozen=True):
    rows: list[Solver]
    solved_by: dict[str, int]  # problem -> how many
    summary: str


def solvers(results: Sequence[Result]) -> Solvers | None:
    def merit(number: int) -> tuple[bool, float]:
        return results[number].verdict == Verdict.AC, results[number].score or 0

    best: dict[str, dict[str, int]] = {}
    for number, result in enumerate(results):
        if result.who is not None:
            own = best.setdefault(result.who, {})
            own[result.problem] = max(own.get(result.problem, number), number, key=merit)
    if not best:
        return None
    rows = []
    solved_by = dict.fromkeys(sorted({problem for own in best.values() for problem in own}), 0)
    for who, own in best.items():
        merits = {problem: merit(number) for problem, number in own.items()}
        for problem, (solved, _) in merits.items():
            solved_by[problem] += solved
        rows.append(Solver(who, own, *map(sum, zip(*merits.values(), strict=True))))
    rows.sort(key=lambda row: (-row.solved, -row.score, row.who))
    accepted = sum(result.verdict == Verdict.AC for result in results)
    summary = f"{accepted:,} of {counted(len(results), 'submission')} accepted"
    return Solvers(rows, solved_by, f"{summary}, from {counted(len(rows), 'author')}")
