"""Says why a counterexample's answer is what it is, in the game's terms."""

from msgspec.structs import replace

from judge.engine import Engine
from judge.inputs.validate import parse
from judge.model import Counterexample, ProblemError, Result, Verdict
from judge.parsing.phrases import joined
from judge.problem.record import Problem
from judge.rules.solver import Effort, Outcome, rules_path, solve

_QUICK = Effort(positions=100_000, moves=1_000_000, seconds=0.6, call_seconds=0.2)
_LONGEST_INPUT = 2000
_MOST_POSITIONS = 3


def with_reason(engine: Engine, problem: Problem, result: Result) -> Result:
    """Where the search fails, or disagrees with the expected answer, it has nothing to teach."""
    example = result.counterexample
    if not (example and problem.input and result.verdict == Verdict.WA and rules_path(problem).exists()):
        return result
    if len(example.input) > _LONGEST_INPUT or not _is_about_the_game(example):
        return result
    try:
        cases = parse(problem.input, example.input)
        solved = solve(engine, problem, cases, answers=True, reasons=True, effort=_QUICK)
    except ProblemError:
        return result
    if not solved or _words("".join(each.answer for each in solved)) != _words(example.expected or ""):
        return result
    if len(outcomes := solved[-1].positions) > _MOST_POSITIONS:
        return result
    note = " ".join(filter(None, [example.note, *dict.fromkeys(map(_reason, outcomes))]))
    return replace(result, counterexample=replace(example, note=note))


def _words(text: str) -> list[str]:
    return text.casefold().split()


def _is_about_the_game(example: Counterexample) -> bool:
    """Not if nothing is printed, or the right answer is there with more after it."""
    expected, got = _words(example.expected or ""), _words(example.got)
    return bool(got) and got[: len(expected)] != expected


def _reason(outcome: Outcome) -> str:
    position, moves = outcome.position, outcome.winning_moves
    if not outcome.wins:
        why = "every move leads to an N position" if outcome.can_move else "there is no move"
        return f"By the rules, {position} is a P position (the player to move loses): {why}."
    if not moves:
        why = "there is no move, and the last to move loses"
    elif outcome.winning_count == 1:
        why = f"the winning move is to {moves[0]}, a P position"
    else:
        more = outcome.winning_count - len(moves)
        listed = [*moves, f"{more:,} more"] if more else moves
        why = f"the winning moves are to {joined(listed, 'and')}, all P positions"
    return f"By the rules, {position} is an N position (the player to move wins): {why}."
