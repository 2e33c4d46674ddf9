import pytest
from importable import ADDS, importer  # noqa: F401

from judge.model import MB, Comparison
from judge.problem.programs import NamedFiles

# ruff: noqa: F811


def pairs(*names, folder=""):
    return {
        f"{folder}{name}.{end}": f"{text}\n"
        for number, name in enumerate(names, 1)
        for end, text in (("in", f"{number} {number}"), ("out", 2 * number))
    }


def subtasks(problem):
    return [(it.name, it.points, it.each, it.needs) for it in problem.groups]


CONFIG = """time: 1500
memory: 128m
filename: add
time_limit_rate: {java: 2, pas: 2}
subtasks:
  - {id: 2, type: sum, if: [1], time: 3s, cases: [{input: b.in, output: b.out}, {input: c.in, output: c.out}]}
  - {id: 1, score: 31, cases: [{input: a.in, output: a.out, memory: 64MB}]}
"""


def test_the_export_layout(importer):
    problem = importer.load(
        pairs("a", "b", "c", folder="testdata/")
        | {"testdata/config.yaml": CONFIG, "testdata/std.cpp": "", "problem.yaml": "pid: P1\ntitle: 加法\n"}
        | {"problem_zh.md": "![](file://a.png)", "additional_file/a.png": ""}
    )
    assert (problem.title, problem.statement.read_text()) == ("加法", "![](a.png)\n")
    assert (problem.files, problem.comparison.mode) == (NamedFiles("add.in", "add.out"), "lines")
    assert subtasks(problem) == [
        ("subtask 1", 31, False, ()),
        ("subtask 2 (34 each)", 34, True, ("subtask 1",)),
        ("subtask 2 (35 each)", 35, True, ("subtask 1",)),
    ]
    own = [problem.as_for(test) for test in problem.tests]
    assert [(it.limits.seconds, it.limits.memory_bytes // MB) for it in own] == [
        (1.5, 64),
        (3, 128),
        (3, 128),
    ]
    assert [it.language_limits["java"].seconds for it in own] == [3, 6, 6]
    assert "std.cpp" in importer.notes and "`pas`" in importer.notes


@pytest.mark.parametrize(
    ("names", "groups"),
    [
        (("1-1", "2-1", "2-2"), [("subtask 1", 50, False, ()), ("subtask 2", 50, False, ())]),
        (("a1", "a2"), [("subtask 1", 100, True, ())]),
    ],
)
def test_the_names_of_files_give_the_subtasks(importer, names, groups):
    problem = importer.load(pairs(*names) | {"config.yml": "a: &a {time: \t2s}\t\n<<: *a", "9.out": ""})
    assert subtasks(problem) == groups and problem.limits.memory_bytes == 256 * MB
    assert problem.limits.seconds == 2 and "Hydro's default" in importer.notes and "9.out" in importer.notes


CHECKERS = {
    "testlib": "print('points', 100 if OK else 0.5, file=sys.stderr); sys.exit(7)",
    "hustoj": "sys.exit(open(sys.argv[2]).read() != '2\\n' or not OK)",
    "qduoj": "sys.exit(open(sys.argv[2]).read() != '2\\n')",
    "lemon": "open(sys.argv[5], 'w').write(sys.argv[4] if OK else '50')",
    "syzoj": "print(100 if open('user_out').read() == open('answer').read() else 50)",
}


@pytest.mark.parametrize(
    ("kind", "score"), [("testlib", 50), ("hustoj", 0), ("qduoj", 0), ("lemon", 50), ("syzoj", 50)]
)
def test_each_kind_of_checker(importer, kind, score):
    checker = "import sys\n" + CHECKERS[kind].replace(
        "OK", "(open(sys.argv[2]).read() == open(sys.argv[3]).read())"
    )
    importer.load(pairs("1") | {"config.yaml": f"checker_type: {kind}\nchecker: c.py", "c.py": checker})
    assert importer.judged(ADDS, "print(3)") == [("AC", 100), ("WA", score)]


def test_a_checker_of_testlibs_own(importer):
    problem = importer.load(pairs("1") | {"config.yaml": "checker_type: testlib\nchecker: yesno"})
    assert problem.comparison == Comparison("tokens", True)


def test_answers_keep_their_names(importer):
    config = "type: submit_answer\nsubType: multi\nfilename: 'maze#.out'"
    problem = importer.load(pairs("1", "2") | {"config.yaml": config})
    assert problem.output_only and [it.name for it in problem.tests] == ["testdata/maze1", "testdata/maze2"]


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("type: communication", "`communication` problem would be misjudged"),
        ("checker_type: other\nchecker: c.cpp", "`other` is not known"),
        ("checker_type: testlib\nchecker: c.cpp", "needs testlib.h"),
        ("user_extra_files: [compile.sh]", "compile.sh builds or runs"),
        ("time: soon", "`soon` is no limit"),
        ("cases: [{input: ../1.in, output: 1.out}]", "leaves the package"),
        ("cases: [{input: 2.in, output: 1.out}]", "no test file `2.in`"),
    ],
)
def test_refusals(importer, config, cause):
    assert cause in importer.refusal(pairs("1") | {"config.yaml": config, "c.cpp": '#include "testlib.h"'})


def test_an_export_with_only_a_title(importer):
    problem = importer.load(pairs("1", folder="testdata/") | {"problem.yaml": "title: A", "problem.md": "Hi"})
    assert (problem.title, problem.comparison.mode) == ("A", "lines")


def test_scores_that_apply_to_no_test_are_named(importer):
    config = "memory: 64MiB\nscore: 5\nsubtasks: [{score: 30}, {id: 2, score: 70}]"
    problem = importer.load(pairs("1-1", "2-1") | {"config.yaml": config})
    assert problem.limits.memory_bytes == 64 * MB
    assert "entry 1 of `subtasks`" in importer.notes and "`score`" in importer.notes


def test_a_limit_of_zero_is_none_and_an_extra_source_is_named(importer):
    config = "time: 2s\nuser_extra_files: [g.cpp]\ncases: [{input: 1.in, output: 1.out, time: 0, memory: 0}]"
    assert importer.load(pairs("1") | {"config.yaml": config, "g.cpp": ""}).limits.seconds == 2
    assert "g.cpp is built with each solution" in importer.notes
