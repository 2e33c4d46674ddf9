import re

import pytest
from importable import ADDS, importer  # noqa: F401

from judge.model import MB
from judge.problem.programs import NamedFiles

# ruff: noqa: F811
XML = """<?xml version="1.0" encoding="utf-8"?>
<problem short-name="sum">
  <names><name language="russian" value="Сумма"/><name language="english" value="A &amp; B: #1"/></names>
  <judging input-file="" output-file="">
    <testset name="pretests"/>
    <testset name="tests">
      <time-limit>1500</time-limit><memory-limit>268435456</memory-limit><test-count>4</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test sample="true" group="0" points="0"/><test group="1" points="40"/>
        <test group="2" points="10"/><test group="2" points="50" method="generated" cmd="gen 9 '9'"/>
      </tests>
      <groups>
        <group name="1" points-policy="complete-group"/>
        <group name="2" points-policy="each-test"><dependencies><dependency group="1"/></dependencies></group>
      </groups>
    </testset>
  </judging>
  <files><executables><executable><source path="files/gen.py"/></executable></executables></files>
  <assets>
    <checker type="testlib"><source path="files/check.py"/><testset><test-count>0</test-count></testset>
    </checker>
    <solutions>
      <solution tag="main"><source path="solutions/a.py" type="python.3"/></solution>
      <solution tag="wrong-answer"><source path="solutions/digit.py" type="python.3"/></solution>
      <solution tag="accepted"><source path="solutions/a.py" type="python.2"/></solution>
      <solution tag="time-limit-exceeded-or-accepted"><source path="solutions/a.py"/></solution>
    </solutions>
  </assets>
</problem>
"""
STANDARD = {
    "problem.xml": XML,
    "files/gen.py": "import sys\nprint(*sys.argv[1:])\n",
    "files/check.py": "import sys\n"
    "sys.exit(open(sys.argv[2]).read().split() != open(sys.argv[3]).read().split())\n",
    "solutions/a.py": ADDS,
    "solutions/digit.py": "print(sum(map(int, input().split())) % 10)\n",
    "statement-sections/english/legend.tex": "Add \\textbf{two}.\r\n",
    "statement-sections/english/input.tex": "$a$ and $b$\r\n",
    **{f"tests/0{number}": f"1 {number}\r\n" for number in (1, 2, 3)},
}
FULL = STANDARD | {"tests/04": "9 9\r\n"}
FULL |= {f"tests/0{number}.a": f"{total}\r\n" for number, total in enumerate((2, 3, 4, 18), 1)}


@pytest.mark.parametrize("files", [FULL, STANDARD], ids=["full", "standard"])
def test_a_package_keeps_its_tests_and_scores(importer, files):
    problem = importer.load(files)
    assert (problem.title, problem.limits.seconds, problem.limits.memory_bytes) == (
        "A & B: #1",
        1.5,
        256 * MB,
    )
    assert problem.statement.read_text() == "Add **two**.\n\n## Input\n\n$a$ and $b$\n"
    assert [test.input.read_bytes() for test in problem.tests] == [b"1 1\n", b"1 2\n", b"1 3\n", b"9 9\n"]
    assert [test.answer.read_bytes() for test in problem.tests] == [b"2\n", b"3\n", b"4\n", b"18\n"]
    assert len(problem.samples) == 1
    assert {name: it.score for name, it in importer.checked().items()} == {
        "reference.py": 100,
        "digit.py": 50,
        "a.py": 100,
    }
    assert "accepted_or_time_limit_exceeded/a.py" in importer.solutions()
    for left in ("pretests", "Python 2"):
        assert left in importer.notes
    assert ("leaves out 1 input and 4 answers" in importer.notes) == (files is STANDARD)


def changed(old, new):
    assert old in XML
    return {"problem.xml": XML.replace(old, new)}


def test_an_accepted_solution_makes_the_answers_if_the_main_one_does_not_build(importer):
    xml = XML.replace('solutions/a.py" type="python.3"', 'windows.c"').replace("python.2", "python.3")
    problem = importer.load(STANDARD | {"problem.xml": xml, "windows.c": "#include <conio.h>"})
    assert [it.answer.read_text() for it in problem.tests] == ["2\n", "3\n", "4\n", "18\n"]
    assert "a.py (the main one does not build) made them" in importer.notes


def test_named_files(importer):
    assert importer.load(FULL | changed('input-file=""', 'input-file="a.in"')).files == NamedFiles("a.in")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (changed("<problem ", '<!DOCTYPE a [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><problem '), "DOCTYPE"),
        (changed("</problem>", ""), "not valid XML"),
        (changed("tests/%02d<", "../%02d<"), "leaves the package"),
        (changed("tests/%02d<", "tests/%999999999d<"), "no pattern"),
        (changed("files/check.py", "/check.py"), "leaves the package"),
        (changed("<judging ", '<judging run-count="2" '), "run-twice"),
        (changed(">1500<", ">soon<"), "time-limit"),
        (changed("<test-count>4", "<test-count>5"), "4 tests are listed"),
        (changed('input-file=""', 'input-file="../a"'), "plain name"),
        ({"problem.xml": re.sub('tag="(main|accepted)"', 'tag="rejected"', XML)}, "no main solution"),
        (changed("files/check.py", "check.pas") | {"check.pas": ""}, "language is not known"),
        (changed("files/check.py", "check.cpp") | {"check.cpp": '#include "testlib.h"'}, "needs testlib.h"),
        ({"files/gen.py": None}, "full package"),
        ({"files/gen.py": "1 / 0"}, "ZeroDivisionError"),
        ({"tests/02": None}, "no command"),
    ],
)
def test_refusals_leave_nothing(importer, files, cause):
    assert cause in importer.refusal(STANDARD | files)


@pytest.mark.parametrize(
    ("setting", "unit"), [("", "absolute"), ('treat-points-from-checker-as-percent="true" ', "percent")]
)
def test_a_checkers_points_keep_their_unit(importer, setting, unit):
    files = {"problem.xml": XML.replace("<judging ", f"<judging {setting}"), "files/check.py": "quitp(1)"}
    assert importer.load(FULL | files).checker.points == unit


def without_points(checker):
    xml = re.sub(r' points="\d+"', "", XML)
    start = "import sys\ndef quitp(x): print('points', x, file=sys.stderr), sys.exit(7)\n"
    return FULL | {
        "problem.xml": xml,
        "files/check.py": f"{start}said = int(open(sys.argv[2]).read())\n{checker}",
    }


@pytest.mark.parametrize(
    ("checker", "full"),
    [
        ("quitp(7.5 if said > 1 else 1)", "7.5 points"),
        ("quitp(said)", "the test's own answer"),
        ("said > 1 or quitp(1)", "`ok` or 100 points"),
        ("said > 1 or quitp('points_info=9')", "`ok` or 100 points"),
    ],
)
def test_full_credit_where_tests_have_no_points(importer, checker, full):
    importer.load(without_points(checker))
    assert full in importer.notes
    assert [it.verdict for it in importer.results(ADDS, "print(1)")] == ["AC", "WA"]


def test_a_grader_and_a_sources_type(importer):
    resource = """<resources><file for-type="cpp.*" path="files/grader.cpp" type="cpp.g++17">
    <stages><stage name="compile"/></stages><assets><asset name="solution"/></assets></file></resources>"""
    xml = XML.replace("<files>", f"<files>{resource}")
    files = {
        "problem.xml": xml.replace('solutions/a.py" type="python.3', 'solutions/a.txt" type="cpp.g++14'),
        "files/grader.cpp": "#include <cstdio>\nint add(int, int);\n"
        'int main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", add(a, b)); }',
        "solutions/a.txt": "int add(int a, int b) { return __cplusplus == 201402 ? a + b : 0; }",
    }
    assert importer.load(STANDARD | files).tests[-1].answer.read_text() == "18\n"
    assert importer.checked()["reference.cpp"].score == 100


@pytest.mark.parametrize(("runs", "interactive"), [("", 1), ("<runs><run>1</run><run>2</run></runs>", None)])
def test_run_twice(importer, runs, interactive):
    xml = XML.replace("<judging ", '<judging run-count="2" ')
    xml = xml.replace(
        "<solutions>", f'<interactor><source path="files/gen.py"/>{runs}</interactor><solutions>'
    )
    problem = importer.load(FULL | {"problem.xml": xml})
    assert (problem.passes, problem.interactor.passes) == (2, interactive)
