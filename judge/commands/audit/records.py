"""What an audit found in a problem's tests."""

from msgspec import Struct

from judge.model import Outcome, Verdict


class Proof(Struct, frozen=True, kw_only=True):
    """An input on which a program fails every time, and the reference does not."""

    input: str
    verdict: Verdict
    expected: str
    got: str
    is_exchange: bool = False  # `got` is the transcript of an interaction
    is_valid: bool = True  # else nothing vouches for the input, and it proves nothing
    file: str | None = None  # holds an input that is too large to show
    saved: str | None = None  # the test that now holds the input


class Survivor(Struct, frozen=True, kw_only=True):
    """A mutant, or a solution filed as wrong, that passes every test."""

    line: int = 0
    change: str = ""
    solution: str = ""
    proof: Proof | None = None
    is_erratic: bool = False  # it failed on an input, but not every time

    @property
    def is_hole(self) -> bool:
        return self.proof is not None and self.proof.is_valid


class Unexecuted(Struct, frozen=True, kw_only=True):
    """A stretch of the reference."""

    lines: tuple[int, ...]  # on which its statements start
    text: str  # of the first
    functions: tuple[str, ...] = ()  # if it is all of these, which are never called


class Audit(Struct, frozen=True, kw_only=True):
    problem: str
    reference: str | None = None
    mutants: int = 0  # that were run
    uncompiled: int = 0
    unsampled: int = 0
    survivors: tuple[Survivor, ...] = ()
    wrong_solutions: tuple[Survivor, ...] = ()
    searched: bool = False  # there were inputs to look for holes in
    unexecuted: tuple[Unexecuted, ...] | None = None  # None where it is not known
    unreached: tuple[str, ...] | None = None  # bounds; None where the input is not described
    notes: tuple[str, ...] = ()  # what could not be done, and why

    @property
    def killed(self) -> int:
        return self.mutants - len(self.survivors)

    @property
    def holes(self) -> list[Survivor]:
        return [survivor for survivor in (*self.survivors, *self.wrong_solutions) if survivor.is_hole]


class AuditReport(Outcome, frozen=True, kw_only=True):
    seed: int
    audits: tuple[Audit, ...] = ()

    @property
    def status(self) -> int:
        return 2 if self.errors or not self.audits else int(any(audit.holes for audit in self.audits))
