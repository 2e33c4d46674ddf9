"""The frozen records that every layer shares."""

from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Literal

from msgspec import Struct

MB = 1 << 20
CUT = "... (cut)"  # a line in place of the start of a log, or the end of an input

# Opens a stream of bytes from its start; it may be called more than once.
Chunks = Callable[[], Iterator[bytes]]


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    PE = "PE"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RE = "RE"
    CE = "CE"
    JE = "JE"
    SKIP = "SKIP"


REJECTED = "REJECTED"
OR = " or "  # between the verdicts of a solution that may get any of them
VERDICT_FOLDERS: dict[str, str] = {
    "accepted": Verdict.AC,
    "wrong_answer": Verdict.WA,
    "presentation_error": Verdict.PE,
    "time_limit_exceeded": Verdict.TLE,
    "memory_limit_exceeded": Verdict.MLE,
    "output_limit_exceeded": Verdict.OLE,
    "run_time_error": Verdict.RE,
    "compile_error": Verdict.CE,
    "rejected": REJECTED,
}
TEST_FAILURES = frozenset({Verdict.WA, Verdict.PE, Verdict.TLE, Verdict.MLE, Verdict.OLE, Verdict.RE})


class Diagnostic(Struct, frozen=True):
    """An error or a warning: the cause and the fix, and where it is."""

    file: str | None
    line: int | None
    message: str

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        return f"{place}: {self.message}" if place else self.message


def display_path(path: Path | str) -> str:
    """A path as users would type it: relative to the current folder where it lies below it."""
    try:
        return str(Path(path).relative_to(Path.cwd()))
    except (ValueError, OSError):
        return str(path)


def diagnostic(message: str, file: Path | str | None = None, line: int | None = None) -> Diagnostic:
    return Diagnostic(None if file is None else display_path(file), line, message)


class ProblemError(Exception):
    """A problem, a workspace or a request that cannot be judged as it stands."""

    def __init__(self, message: str, file: Path | str | None = None, line: int | None = None) -> None:
        super().__init__(message, file, line)
        self.diagnostic = diagnostic(message, file, line)

    def __str__(self) -> str:
        return str(self.diagnostic)


class Limits(Struct, frozen=True):
    seconds: float = 2.0
    memory_bytes: int = 256 * MB
    output_bytes: int = 64 * MB


class Tolerance(Struct, frozen=True):
    absolute: float = 0.0
    relative: float = 0.0
    integers: bool = False


class Comparison(Struct, frozen=True):
    mode: Literal["exact", "lines", "tokens", "token_lines"] = "exact"
    ignore_case: bool = False
    tolerance: Tolerance | None = None


NO_ANSWER = Path("/dev/null")  # the answer of an interactive test that has no answer file
GBK = "gb18030"  # a superset


class Test(Struct, frozen=True):
    name: str
    input: Path
    answer: Path
    encoding: str = GBK  # how its files are read, if they are not Unicode
    shape: str = ""  # of a large generated one


class Solution(Struct, frozen=True):
    path: Path
    expected: str = Verdict.AC
    is_reference: bool = False


class Difference(Struct, frozen=True, kw_only=True):
    """Where an output first departs from the answer.

    `expected` and `received` are that line of each, without its line break, or None past the end. Long
    lines are cut to a window around the place, marked with "…". Bytes that are not UTF-8 are written
    as \\xNN; control characters are still raw.
    """

    verdict: Verdict
    cause: str
    line: int  # in the output, from 1
    column: int  # in characters, from 1
    expected: str | None
    received: str | None
    expected_at: int = 0  # the index in `expected` at which it differs
    received_at: int = 0
    answer_at_fault: bool = False  # the answer file itself has a stray blank at this place


class TestResult(Struct, frozen=True, kw_only=True):
    name: str
    verdict: Verdict
    time_ms: float = 0.0
    wall_ms: float = 0.0
    memory_kb: int | None = None
    cached: bool = False
    message: str = ""
    memory_floor_kb: int = 0  # what `memory_kb` is under, when it is None
    difference: Difference | None = None
    stderr: str = ""  # its end, kept for failures, and for the rest only with `--stderr`
    wrote_stderr: bool = False
    is_located: bool = False  # a sanitizer gave the message its cause and line
    is_deadlock: bool = False  # it and the interactor each waited for the other, long in silence
    is_advised: bool = False  # the message names a cause outside the program's logic
    input: str = ""  # its start, for a failure that nobody expected
    transcript: str = ""  # of an interaction, kept for failures only
    credit: float | None = None  # the share of the test's points, where a checker gives only a part
    shape: str = ""  # the test's
    limits: Limits | None = None  # where its group sets others than the result's


class GroupResult(Struct, frozen=True, kw_only=True):
    name: str
    points: float
    score: float
    verdict: Verdict | None  # None: not all of its tests were run, and none failed
    unmet: tuple[str, ...] = ()  # the groups that it needs, and that failed


class Counterexample(Struct, frozen=True, kw_only=True):
    test: str
    case: int | None
    input: str
    expected: str | None
    got: str
    note: str = ""
    inferred: bool = False  # so the statement may not allow it
    within_samples: "Counterexample | None" = None  # where this one is smaller than anything in them


class StressCounts(Struct, frozen=True):
    inputs: int = 0  # that were compared
    refused: int = 0  # by the validator or, if their layout is inferred, by a crash of the brute force
    too_slow: int = 0  # for the program that gives the answers


class Result(Struct, frozen=True, kw_only=True):
    problem: str
    solution: str
    language: str
    verdict: Verdict
    expected: str = Verdict.AC
    score: float | None = None
    groups: tuple[GroupResult, ...] = ()
    places: tuple[int, ...] = ()  # of `tests` among all, where groups may have left some out
    message: str = ""
    tests: tuple[TestResult, ...] = ()
    counterexample: Counterexample | None = None
    limits: Limits | None = None  # those in force, with the language's allowance
    test_count: int = 0  # how many tests there were to run
    who: str | None = None  # whose submission it is, in `grade`
    stress: StressCounts | None = None

    @property
    def as_expected(self) -> bool:
        allowed = self.expected.split(OR)
        return self.verdict in allowed or (REJECTED in allowed and self.verdict in TEST_FAILURES)

    @property
    def first_failure(self) -> TestResult | None:
        return next((test for test in self.tests if test.verdict != Verdict.AC), None)


class Agreement(Struct, frozen=True, kw_only=True):
    """How much of a problem a search of its rules confirmed."""

    problem: str
    positions: int
    samples: int
    samples_too_large: tuple[str, ...] = ()
    cached: bool = False


class SolutionTime(Struct, frozen=True):
    solution: str
    test: str  # its slowest
    seconds: float
    stopped: bool  # so it needs at least that long
    scaled: bool = False  # from its group's own limit to the problem's


class Timing(Struct, frozen=True):
    problem: str
    language: str | None  # where it has a time limit of its own
    time_limit: float
    slowest_accepted: SolutionTime | None
    fastest_too_slow: SolutionTime | None
    limits: tuple[float, float | None] | None  # the least and the greatest that part those two


class Outcome(Struct, frozen=True, kw_only=True):
    """What any command that writes reports comes to."""

    errors: tuple[Diagnostic, ...] = ()
    warnings: tuple[Diagnostic, ...] = ()


class Report(Outcome, frozen=True, kw_only=True):
    schema: int = 1
    isolation: str = "none"
    results: Sequence[Result] = ()
    exhaustive: tuple[Agreement, ...] = ()
    timing: tuple[Timing, ...] = ()
    shows_stderr: bool | None = None  # of passing tests; None: the command has no `--stderr`

    @property
    def status(self) -> int:
        """The exit status. A SKIP that must fail is also listed among the errors."""
        judged = [result for result in self.results if result.verdict != Verdict.SKIP]
        if self.errors or not judged or any(result.verdict == Verdict.JE for result in judged):
            return 2
        return 0 if all(result.as_expected for result in judged) else 1

    @property
    def ok(self) -> bool:
        return self.status == 0


class Planned(Struct, frozen=True):
    """More solutions are about to be judged."""

    solutions: int


class Working(Struct, frozen=True):
    """What is going on now, such as "building a.cpp"."""

    activity: str


class Tested(Struct, frozen=True):
    """The `done`th of a solution's `total` tests has its verdict."""

    solution: str
    done: int
    total: int


class Judged(Struct, frozen=True):
    """A solution has its verdict. These come in the order of the report."""

    result: Result


class Announced(Struct, frozen=True):
    """A line that should not wait for the report."""

    text: str


Event = Planned | Working | Tested | Judged | Announced
# Called from several threads.
Listener = Callable[[Event], None]
