"""Tests' results, added up."""

from pathlib import Path

import pytest

from judge.engine.scoring import Scoreboard
from judge.model import Result, Test, TestResult, Verdict
from judge.problem.record import Problem


@pytest.mark.parametrize(("verdict", "message"), [(Verdict.WA, "a hint"), (Verdict.JE, "its own")])
def test_a_hint_about_the_solution_never_hides_why_the_judge_failed(verdict, message):
    board = Scoreboard(Problem(id="p", folder=Path(), tests=(Test("1", Path(), Path()),)))
    board.add(TestResult(name="1", verdict=verdict, message="its own"))
    blank = Result(problem="p", solution="a.c", language="c", verdict=Verdict.JE)
    assert board.judged(blank, ["a hint"]).message == message
