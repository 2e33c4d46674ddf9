"""`--feedback`: a page for each person. A page is given only what it may show."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.commands.grade.buckets import Bucket, DiskRecords
from judge.commands.grade.examples import Example, Examples
from judge.commands.grade.problems import Problems
from judge.commands.grade.records import Grades
from judge.commands.grade.sheet import Standing, is_scored, number, standings
from judge.engine import Engine
from judge.engine.ordering import in_order
from judge.model import Diagnostic, GroupResult, ProblemError, Verdict, Working, diagnostic, display_path
from judge.parsing.phrases import counted, megabytes
from judge.report.destination import Destination
from judge.report.html.page import stream_template

_MEANINGS = {
    Verdict.AC: "Accepted",
    Verdict.WA: "Wrong answer",
    Verdict.PE: "Presentation error: the answer is right but for its spacing",
    Verdict.TLE: "Time limit exceeded",
    Verdict.MLE: "Memory limit exceeded",
    Verdict.OLE: "Output limit exceeded",
    Verdict.RE: "Runtime error",
    Verdict.CE: "Compile error",
}
_NOT_JUDGED = "This could not be judged, through no fault of yours"
_NOT_IN_A_NAME = re.compile(r'[\0-\x1f\x7f-\x9f/\\:*?"<>|\ud800-\udfff]|^[.-]')
_NAME_BYTES = 200


class Finding(Struct, frozen=True, kw_only=True):
    """A result, less all that a run on a secret test could have put into it."""

    verdict: Verdict
    score: float | None
    groups: tuple[GroupResult, ...]
    summary: str
    limits: str = ""
    compiler: str = ""
    hints: tuple[str, ...] = ()
    example: Example | None = None
    is_withheld: bool = False  # it failed a test, and no input can be shown


def check_folder(folder: Path, graded: Path) -> None:
    """Before anything is judged."""
    real = Path(os.path.realpath(folder))
    if real.is_relative_to(os.path.realpath(graded)):
        raise ProblemError("--feedback must lie outside what is graded; name another folder", folder)
    nearest = next(it for it in (real, *real.parents) if os.path.lexists(it))
    if not nearest.is_dir():
        raise ProblemError("--feedback needs a folder, and this is a file; name another", nearest)
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise ProblemError("--feedback cannot write here: the folder is read-only; name another", nearest)


def with_feedback(
    engine: Engine, problems: Problems, buckets: Sequence[Bucket], grades: Grades, folder: Path
) -> Grades:
    feedback = _Feedback(engine, problems, buckets)
    pages = feedback.write(grades, folder)
    return replace(
        grades,
        errors=(*grades.errors, *feedback.errors),
        warnings=(*grades.warnings, *feedback.warnings),
        feedback=(display_path(folder), pages),
    )


class _Feedback:
    def __init__(self, engine: Engine, problems: Problems, buckets: Sequence[Bucket]) -> None:
        self.errors: list[Diagnostic] = []
        self.warnings: list[Diagnostic] = []
        self._engine = engine
        self._disk = DiskRecords(engine.store.drafts)
        self._files: dict[str, dict[str, list[tuple[str, int]]]] = {}  # who -> problem -> names and places
        for bucket in buckets:
            self._add(bucket, problems)

    def _add(self, bucket: Bucket, problems: Problems) -> None:
        try:
            examples = Examples(problems.prepared(bucket.problem))
        except ProblemError:  # its results are JE
            examples = None
        rows = sorted(set(bucket.firsts))

        def start(row: int) -> Future[Finding]:
            return self._engine.drivers.submit(self._finding, bucket, row, examples)

        places: dict[int, int] = {}
        withheld = 0
        findings: Iterator[Finding] = in_order(start, rows, 2 * self._engine.jobs)
        for row, finding in zip(rows, findings, strict=True):
            self._engine.listener(Working(f"feedback on {bucket.problem}, {len(places) + 1} of {len(rows)}"))
            places[row] = self._disk.put(finding)
            withheld += finding.is_withheld
        for label, first in zip(bucket.labels(), bucket.firsts, strict=True):
            self._files.setdefault(label.who, {}).setdefault(bucket.problem, []).append(
                (label.name, places[first])
            )
        if withheld and not problems.output_only(bucket.problem):
            fix = "more samples, or an `input` block and a reference, would give some"
            message = f"feedback on {bucket.problem} has no input to show for {counted(withheld, 'failure')}"
            self.warnings.append(diagnostic(f"{message}; {fix}"))

    def _finding(self, bucket: Bucket, row: int, examples: Examples | None) -> Finding:
        result, submitted = bucket.result(row), bucket.submitted(row, self._engine.languages)
        finding = partial(Finding, verdict=result.verdict, score=result.score, groups=result.groups)
        if examples is None or result.verdict not in _MEANINGS:
            return finding(summary=_NOT_JUDGED)
        meaning = _MEANINGS[result.verdict]
        if result.verdict == Verdict.CE:
            return finding(summary=meaning, compiler=result.message)
        if not (failure := result.first_failure):
            return finding(summary=f"{meaning}: {counted(len(result.tests), 'test')} passed")
        place = f"test {result.tests.index(failure) + 1} of {result.test_count}"
        limits, example = failure.limits or result.limits, examples.find(submitted, result)
        return finding(
            summary=f"{meaning}, on {place} (a {examples.kind_of(failure.name)} test)",
            limits=f"{limits.seconds:g} s and {megabytes(limits.memory_bytes)}"
            if limits and result.verdict in (Verdict.TLE, Verdict.MLE)
            else "",
            hints=tuple(submitted.run_hints),
            example=example,
            is_withheld=example is None,
        )

    def write(self, grades: Grades, folder: Path) -> int:
        """Returns how many pages were written."""
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            self.errors.append(diagnostic(f"--feedback cannot make this folder: {error.strerror}", folder))
            return 0
        reasons: dict[str, list[str]] = {}
        for it in grades.file_notes:
            cause = it.warning.message.removeprefix("not judged: ") if it.warning else it.note
            reasons.setdefault(it.who, []).append(it.note if cause == it.note else f"{it.note} ({cause})")
        written, taken = 0, set[str]()
        for who, standing in standings(grades).items():
            try:
                page = Destination("--feedback", str(folder / _file_name(who, taken)))
                page.write(self._page(grades, standing, reasons.get(who, [])))
                written += 1
            except ProblemError as error:
                self.errors.append(error.diagnostic)
        return written

    def _page(self, grades: Grades, standing: Standing, notes: list[str]) -> Iterator[bytes]:
        own = self._files.get(standing.who, {})

        def files(problem: str) -> Iterator[tuple[str, Finding]]:
            return ((name, self._disk.get(place, Finding)) for name, place in own.get(problem, ()))

        summary = f"{standing.solved} of {counted(len(grades.problems), 'problem')} solved"
        return stream_template(
            Path(__file__).with_name("feedback.html"),
            who=standing.who,
            summary=summary + f", {number(standing.score)} points" * is_scored(grades),
            cells={id: standing.cells.get(id) for id in grades.problems},
            files=files,
            notes=notes,
        )


def _file_name(who: str, taken: set[str]) -> str:
    """One that no other has, even where the file system ignores case."""
    stem = _NOT_IN_A_NAME.sub("_", unicodedata.normalize("NFC", who))
    stem = stem.encode()[:_NAME_BYTES].decode(errors="ignore")
    names = (f"{stem}{f'-{n}' * (n > 1)}.html" for n in range(1, len(taken) + 2))
    taken.add((name := next(it for it in names if it.casefold() not in taken)).casefold())
    return name
