"""Solves cases of a game by searching its rules.py, which runs isolated."""

import pickle
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

import judge
from judge.engine import Engine
from judge.engine.diagnostics import CompileError
from judge.engine.runner import KeepOutput
from judge.languages.program import Program
from judge.languages.source import Source, read_source
from judge.languages.toolchain import MissingToolchain
from judge.model import MB, Limits, ProblemError, TestResult, Verdict
from judge.problem.record import Problem
from judge.sandbox.job import Cancellation, SandboxError

# Copied into the sandbox, where this package is out of sight.
_SEARCH = {"main.py": "rules/driver.py", "search.py": "games/search.py", "sums.py": "rules/sums.py"}
# By the drivers. With these ready, a small search takes a quarter of the time.
_IMPORTED = (
    "collections",
    "functools",
    "inspect",
    "json",
    "numbers",
    "pickle",
    "signal",
    "traceback",
    "typing",
)

Rules = Problem | Path  # a problem with a rules.py, or a bare file
Pile = tuple[str, int | None]  # a value of a case, or one entry of it


class Effort(Struct, frozen=True, kw_only=True):
    """Where a search gives up."""

    positions: int = 2_000_000
    moves: int = 200_000_000
    seconds: float = 60
    call_seconds: float = 2  # for one call of a function in rules.py


FULL_EFFORT = Effort()


class Outcome(Struct, frozen=True, array_like=True, gc=False):
    wins: bool  # for the player to move
    grundy: int | None  # None unless asked for, and in a misère game
    # The rest only with `reasons`.
    position: str = ""
    winning_moves: tuple[str, ...] = ()  # the first few
    winning_count: int = 0
    can_move: bool = True


class Solved(Struct, frozen=True, array_like=True, gc=False):
    positions: list[Outcome]  # one for `start`, any number for `starts`
    answer: str = ""  # only with `answers`: the case's output, with its last line break


class TooLarge(ProblemError):
    """The search ran out of its effort."""


class _Failure(Struct, frozen=True):
    message: str
    line: int | None
    too_large: bool


class _Reply(Struct, frozen=True):
    solved: list[Solved] = []
    failure: _Failure | None = None


def rules_path(problem: Rules) -> Path:
    return problem if isinstance(problem, Path) else problem.folder / "rules.py"


def plan_rules(engine: Engine, problem: Rules, copied: Mapping[str, str] = _SEARCH) -> Program:
    """Not yet built. Its key covers the rules and the search."""
    path = rules_path(problem)
    if isinstance(problem, Problem) and not path.exists():
        raise ProblemError(f"{problem.id} has no rules to search; write `start`, `moves` and `answer`", path)
    python = engine.languages.named("python")
    rules = read_source(path, python)
    package = Path(judge.__file__).parent
    files = {name: (package / source).read_text(encoding="utf-8") for name, source in copied.items()}
    source = Source(files | {"rules.py": rules.files[rules.main]}, "main.py", ("main.py",))
    try:
        return replace(engine.builder.plan(path.name, source, python), warm_imports=_IMPORTED)
    except MissingToolchain as error:
        raise ProblemError(f"the rules cannot run here: {error}", path) from None


def solve(
    engine: Engine,
    problem: Rules,
    cases: Sequence[Mapping[str, Any]],
    *,
    misere: bool | None = None,
    grundy: bool = False,
    answers: bool = False,
    reasons: bool = False,
    effort: Effort = FULL_EFFORT,
    piles: Sequence[Sequence[Pile]] = (),
    some: bool = False,
    cancellation: Cancellation | None = None,
) -> list[Solved]:
    """A case needs only the values that `start` names. `misere` overrides MISERE. Runs in this thread.

    With `piles`, it searches pile by pile, by the first of these choices that fits the moves, or else fails.
    With `some`, it returns the cases that were solved before a failure.
    """
    path = rules_path(problem)
    description = problem.input if isinstance(problem, Problem) else None
    request = {
        "names": list(description.domains if description else cases[0] if cases else ()),
        "typed": isinstance(problem, Path),
        "piles": piles,
        "cases": list(cases),
        "misere": misere,
        "grundy": grundy,
        "answers": answers,
        "reasons": reasons,
        "effort": asdict(effort),
    }
    limits = Limits(effort.seconds + 2, memory_bytes=1536 * MB, output_bytes=256 * MB)
    result, printed = run_driver(engine, problem, _SEARCH, request, limits, cancellation)
    if result.verdict in (Verdict.TLE, Verdict.MLE, Verdict.OLE):
        raise TooLarge(
            f"the search failed: {result.message}; use smaller values, or look for an endless loop", path
        )
    try:
        reply = msgspec.json.decode(printed, type=_Reply)
    except ValueError:
        ending = result.message or "it ended before it was done"
        raise ProblemError(f"the search failed: {ending}; fix the rules", path) from None
    if (failure := reply.failure) and not (some and reply.solved):
        raise (TooLarge if failure.too_large else ProblemError)(failure.message, path, failure.line)
    return reply.solved


def run_driver(
    engine: Engine,
    problem: Rules,
    copied: Mapping[str, str],
    request: object,
    limits: Limits,
    cancellation: Cancellation | None = None,
) -> tuple[TestResult, bytes]:
    keep = KeepOutput()
    try:
        program = engine.builder.build(plan_rules(engine, problem, copied))
        result = engine.runner.run(
            program,
            limits,
            lambda: iter([pickle.dumps(request, protocol=4)]),
            keep,
            cancellation=cancellation,
        )
    except (CompileError, SandboxError, OSError) as error:
        raise ProblemError(f"the rules cannot run here: {error}", rules_path(problem)) from None
    return result, keep.printed
