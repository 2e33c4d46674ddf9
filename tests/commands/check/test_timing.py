"""`judge check --timing`."""

import io

import pytest
from msgspec.structs import replace

from judge.commands.check.timing import timings
from judge.engine import Engine
from judge.engine.options import Options
from judge.model import Limits, Result, Solution, TestResult
from judge.problem.record import Problem
from judge.problem.workspace import Workspace
from judge.report.screen import Screen
from judge.report.timing import timing_lines


def judged(expected, seconds, language="cpp"):
    tests = tuple(TestResult(name=str(it), verdict="AC", time_ms=it * 1000) for it in (seconds, 0))
    result = Result(problem="p", solution="a", language=language, verdict="AC", tests=tests, limits=Limits())
    return Solution(None, expected), result


@pytest.mark.parametrize(
    ("accepted", "too_slow", "limits", "words"),
    [
        ([0.1, 0.35], [1.8, 1.95], (0.7, 1.2), "from 0.7 s to 1.2 s parts them with a margin; change"),
        ([0.11], [0.4], (0.22, 0.26), "from 0.22 s to 0.26 s"),
        ([0.5], [], (1, None), "of 1 s or more leaves a margin."),
        ([0.5], [1.4], None, "No time limit parts them"),
    ],
)
def test_the_limits_that_part_them(tmp_path, accepted, too_slow, limits, words):
    problem = Problem(id="p", folder=tmp_path, language_limits={"python": Limits(9)})
    results = [judged("AC", it) for it in accepted] + [judged("TLE", it) for it in too_slow]
    with Engine(Workspace(), Options()) as engine:
        timing, python = timings(engine, problem, [*results, judged("WA", 1.9), judged("AC", 4, "python")])
    assert (timing.limits, python.language, python.limits) == (limits, "python", (8, None))
    assert words in "".join(text for line in timing_lines(Screen(io.StringIO()), timing) for text, _ in line)


@pytest.mark.parametrize("folder", ["time_limit_exceeded", "rejected"])
def test_a_slow_solution_is_timed_past_the_limit(write, cli, folder):
    files = {"problem.yaml": "time_limit: 200ms", "samples/1.in": "1", "samples/1.out": "1"}
    write({f"problems/p/{name}": text for name, text in files.items()})
    write({"solutions/p/reference.py": "print(1)", f"solutions/p/{folder}/a.py": "while 1: pass"})
    [timing] = cli("check", "--timing", "--json", "-").json["timing"]
    assert timing["slowest_accepted"]["solution"] == "solutions/p/reference.py"
    assert timing["fastest_too_slow"]["stopped"] and timing["fastest_too_slow"]["seconds"] >= 0.6


def test_what_says_nothing_about_time_is_not_shown(tmp_path):
    problem, (solution, result) = Problem(id="p", folder=tmp_path), judged("TLE", 0.01)
    with Engine(Workspace(), Options()) as engine:
        assert not list(timings(engine, problem, [(solution, replace(result, verdict="WA"))]))
        assert not list(timings(engine, replace(problem, output_only=True), [judged("AC", 0)]))


def test_a_test_with_a_limit_of_its_own_counts_in_proportion_and_says_so(tmp_path):
    solution, result = judged("AC", 4)
    result = replace(result, tests=(replace(result.tests[0], limits=Limits(10)),))
    with Engine(Workspace(), Options()) as engine:
        [timing] = timings(engine, Problem(id="p", folder=tmp_path), [(solution, result)])
    shown = "".join(text for line in timing_lines(Screen(io.StringIO()), timing) for text, _ in line)
    assert "0.80 s  a on 4 (scaled from its group's limit)" in shown
