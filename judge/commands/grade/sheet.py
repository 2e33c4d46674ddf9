"""Who solved what: the best of each person's results for each problem."""

from collections.abc import Sequence

from msgspec import Struct

from judge.commands.grade.records import Grades
from judge.model import Result, Verdict
from judge.parsing.phrases import counted
from judge.problem.folders import natural_key


class Cell(Struct, frozen=True, gc=False):
    verdict: Verdict | None = None  # None: a file was handed in, but not judged
    score: float | None = None
    accepted: int = 0
    samples: int = 0

    @property
    def merit(self) -> tuple[bool, float, bool]:
        # A file that could not be judged might have been the better one, so that must show.
        is_open = self.verdict in (Verdict.JE, Verdict.SKIP)
        return (
            self.verdict == Verdict.AC,
            float("inf") if is_open else self.score or 0,
            self.verdict != Verdict.CE,
        )


class Standing(Struct, frozen=True):
    who: str
    cells: dict[str, Cell]  # by problem
    notes: list[str]

    @property
    def solved(self) -> int:
        return sum(cell.verdict == Verdict.AC for cell in self.cells.values())

    @property
    def score(self) -> float:
        return sum(cell.score or 0 for cell in self.cells.values())


def standings(grades: Grades) -> dict[str, Standing]:
    """By who, in the order of their folders."""
    people = {who: Standing(who, {}, []) for who in grades.people}
    ids = {id: id for id in grades.problems}  # one string a problem, not one a result
    for result in grades.results:
        cells, cell = people[result.who or ""].cells, Cell(result.verdict, result.score)
        earlier = cells.get(result.problem, cell)
        best = max(earlier, cell, key=lambda it: it.merit)
        accepted = earlier.accepted + (result.verdict == Verdict.AC)
        cells[ids[result.problem]] = Cell(best.verdict, best.score, accepted, earlier.samples + 1)
    for each in grades.file_notes:
        if each.who:
            people[each.who].notes.append(each.note)
            if each.problem:
                people[each.who].cells.setdefault(each.problem, Cell())
    return people


def is_scored(grades: Grades) -> bool:
    return any(points is not None for points in grades.problems.values())


def number(score: float) -> str:
    return f"{score:.4f}".rstrip("0").removesuffix(".")


def pass_at_columns(grades: Grades) -> list[str]:
    """The values of k."""
    return list(next(iter((grades.pass_at or {}).values()), ()))


def pass_at_text(grades: Grades, who: str, k: str, unknown: str) -> str:
    share = (grades.pass_at or {}).get(who, {}).get(k)
    return unknown if share is None else f"{share:.4f}"


def cell_text(cell: Cell | None, absent: str, unjudged: str) -> str:
    if cell is None:
        return absent
    return number(cell.score) if cell.score is not None else cell.verdict or unjudged


class Solver(Struct, frozen=True):
    who: str
    best: dict[str, int]  # problem -> the number of their best result in the report
    solved: int
    score: float


class Solvers(Struct, frozen=True):
    rows: list[Solver]
    solved_by: dict[str, int]  # problem -> how many
    summary: str


def solvers(results: Sequence[Result], people: Sequence[str]) -> Solvers | None:
    """`people` are listed even if nothing of theirs was judged."""

    def cell(number: int) -> Cell:
        return Cell(results[number].verdict, results[number].score)

    best: dict[str, dict[str, int]] = {who: {} for who in people}
    for number, result in enumerate(results):
        if result.who is not None:
            own = best.setdefault(result.who, {})
            own[result.problem] = max(own.get(result.problem, number), number, key=lambda it: cell(it).merit)
    if not best:
        return None
    rows = []
    solved_by = dict.fromkeys(
        sorted({problem for own in best.values() for problem in own}, key=natural_key), 0
    )
    for who, own in best.items():
        standing = Standing(who, {problem: cell(number) for problem, number in own.items()}, [])
        for problem, it in standing.cells.items():
            solved_by[problem] += it.verdict == Verdict.AC
        rows.append(Solver(who, own, standing.solved, standing.score))
    rows.sort(key=lambda row: (-row.solved, -row.score, natural_key(row.who)))
    accepted = sum(result.verdict == Verdict.AC for result in results)
    summary = f"{accepted:,} of {counted(len(results), 'submission')} accepted"
    return Solvers(rows, solved_by, f"{summary}, from {counted(len(rows), 'author')}")
