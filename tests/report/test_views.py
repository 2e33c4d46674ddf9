"""The terminal, JSON and JUnit views, on constructed reports."""

import io
import json
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge import model
from judge.model import Counterexample, Diagnostic, Difference, Limits, Report, Result, TestResult, Verdict
from judge.report.json_report import render_json
from judge.report.junit import render_junit
from judge.report.progress import Progress
from judge.report.screen import Screen
from judge.report.terminal import show_report
from judge.report.text import width, wrap

HOSTILE = "[red]\x1b[2J\x9b\u202e\ufffe\udcff]]><&" + "".join(map(chr, range(256)))


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in ("FORCE_COLOR", "NO_COLOR", "LC_ALL"):
        monkeypatch.delenv(name, raising=False)


def passed(number, **fields):
    return TestResult(name=f"testdata/{number}", verdict=Verdict.AC, time_ms=12, **fields)


def wrong(expected, received, at, cause="only the letter case differs", **fields):
    difference = Difference(
        verdict=Verdict.WA, cause=cause, line=2, column=at + 1,
        expected=expected, received=received, expected_at=at, received_at=at,
    )  # fmt: skip
    return TestResult(name="samples/1", verdict=Verdict.WA, difference=difference, **fields)


def result(*tests, **fields):
    verdict = next((test.verdict for test in tests if test.verdict != Verdict.AC), Verdict.AC)
    usual = {
        "problem": "nim",
        "solution": "a.py",
        "language": "python",
        "verdict": verdict,
        "limits": Limits(),
    }
    return Result(tests=tests, test_count=len(tests), **usual | fields)


def report_of(text):
    example = Counterexample(test=text, case=1, input=text, expected=text, got=text, note=text)
    test = wrong(text, text, len(text) // 2, text, message=text, stderr=text)
    failed = result(test, problem=text[:9], solution=text, message=text, counterexample=example)
    return Report(results=(failed,), errors=(Diagnostic(text, 1, text),))


def shown(capsys, *results):
    show_report(Report(results=results))
    return capsys.readouterr().out


def test_a_failure_shows_place_cause_and_both_lines(capsys):
    text = shown(capsys, result(wrong("先手 wins", "先手 Wins", 3)))
    assert (
        "a.py: WA on samples/1\n"
        "  line 2, column 4: only the letter case differs\n"
        "  expected  先手 wins\n"
        "  received  先手 Wins\n"
        "                 ^\n"
    ) in text
    assert "FAILED: 0 of 1 solution accepted" in text


@pytest.mark.parametrize(
    ("received", "seen"),
    [("No ", "No␣"), ("No\t", "No\\t"), ("No\u3000", "No\\u3000"), (None, "(end of the output)")],
)
def test_invisible_characters_are_seen(capsys, received, seen):
    assert f"received  {seen}\n" in shown(capsys, result(wrong("No", received, 2)))


def test_the_place_of_a_difference_stays_in_view_on_a_long_line(capsys):
    lines = shown(capsys, result(wrong("7" * 200 + "1" * 99, "7" * 200 + "2" * 99, 200))).split("\n")
    row = next(index for index, line in enumerate(lines) if "received" in line)
    assert lines[row].index("2") == lines[row + 1].index("^") == lines[row - 1].index("1")


def test_an_expected_failure_takes_one_line(capsys):
    text = shown(capsys, result(wrong("a", "b", 0), expected="WA"))
    assert text.count("a.py") == 1
    assert "OK: 1 of 1 solution as expected" in text


def test_three_thousand_tests_make_one_row(capsys):
    tests = [passed(number, memory_floor_kb=3000, cached=True) for number in range(2999)]
    lines = shown(capsys, result(*tests, wrong("a", "b", 0), expected="WA")).splitlines()
    assert len(lines) < 8
    assert max(map(width, lines)) <= 80
    assert lines[1] == "  limits: 2 s, 256 MB (python)"
    assert lines[2].endswith("..W   12 ms   under 3 MB *")


def test_a_crash_shows_the_end_of_stderr(capsys):
    stderr = "".join(f"log {number}\n" for number in range(100))
    text = shown(capsys, result(TestResult(name="t", verdict=Verdict.RE, message="SIGABRT", stderr=stderr)))
    assert "SIGABRT" in text
    assert "log 99\n" in text
    assert "log 1\n" not in text


def test_colour_is_ours_alone_and_obeys_no_color(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    failed = result(wrong("a", "[red]\x1b[2J", 0))
    text = shown(capsys, failed)
    assert "\x1b[1;31m[red]\\x1b[2J\x1b[0m" in text
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in shown(capsys, failed)


def test_an_ascii_terminal_gets_escapes(monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr("sys.stdout", stream)
    show_report(Report(results=(result(wrong("先", "先 ", 1)),)))
    assert b"received  \\u5148\\x20\n" in stream.buffer.getvalue()


@pytest.mark.parametrize("text", [HOSTILE, "题目" * 200, "x" * 50_000], ids=["controls", "chinese", "long"])
def test_any_text_leaves_the_terminal_intact(capsys, text):
    show_report(report_of(text))
    out, err = capsys.readouterr()
    assert (out + err).replace("\n", "").isprintable()
    assert max(map(width, out.split("\n"))) <= 80


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.text(st.characters() | st.sampled_from(HOSTILE)) | st.just(HOSTILE))
def test_any_text_gives_well_formed_files(text):
    report = report_of(text)
    assert json.loads(render_json(report))["results"][0]["verdict"] == "WA"
    root = ElementTree.fromstring(render_junit(report))
    assert [root.get(total) for total in ("tests", "failures", "errors")] == ["2", "1", "1"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("ab 题"), st.integers(2, 9))
def test_wrapping_fits_and_loses_only_blanks(text, cells):
    lines = list(wrap(text, cells))
    assert max(map(width, lines)) <= cells
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")


def test_wrapping_keeps_a_path_whole_where_a_line_can_hold_it():
    assert list(wrap("see problems/foo/a.cpp now", 20)) == ["see", "problems/foo/a.cpp", "now"]
    assert list(wrap("see problems/foo/a.cpp", 12)) == ["see problems", "/foo/a.cpp"]


def test_json_has_exactly_the_public_fields_and_marks_cuts():
    document = json.loads(render_json(report_of("x" * 50_000)))
    first = document["results"][0]
    assert " ".join(document) == "schema ok isolation errors warnings results"
    assert " ".join(document["errors"][0]) == "file line message"
    assert " ".join(first) == "problem solution language verdict expected score message tests counterexample"
    assert " ".join(first["tests"][0]) == "name verdict time_ms wall_ms memory_kb cached message"
    assert " ".join(first["counterexample"]) == "test case input expected got note"
    assert first["message"].endswith("[cut: 40000 more characters]")


def test_junit_fails_only_what_is_unexpected():
    results = (
        result(wrong("a", "b", 0), expected="WA"),
        result(passed(1), expected="TLE"),
        result(verdict=Verdict.SKIP),
        result(verdict=Verdict.JE),
    )
    cases = ElementTree.fromstring(render_junit(Report(results=results))).iter("testcase")
    assert [[child.tag for child in case] for case in cases] == [[], ["failure"], ["skipped"], ["error"]]
    assert ElementTree.fromstring(render_junit(Report())).get("errors") == "1"


def test_progress_counts_parts_of_solutions():
    progress = Progress()
    for event in (model.Planned(2), model.Judged(result()), model.Tested("b\x1b.py", 1, 2)):
        progress.hear(event)
    assert progress.line(Screen(io.StringIO())) == "[===============     ] 1/2 b\\x1b.py, test 1 of 2"
