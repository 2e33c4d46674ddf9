import io
import zipfile

import pytest
from importable import ADDS, importer  # noqa: F401

# ruff: noqa: F811
PAIR = {"1.in": "1 2\n", "1.out": "3 4\n5\n"}
ONE = "test_cases: [{in: 1.in, out: 1.out, points: 10}]\n"


def archive(*names):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as zipped:
        for name in names:
            zipped.writestr(name, f"{name}\n")
    return content.getvalue()


def subtasks(problem):
    return [(it.name, it.points, it.needs, sum(map(it.holds, problem.tests))) for it in problem.groups]


def test_batches_dependencies_and_cases_worth_nothing(importer):
    init = """archive: t.zip
out: o
points: 5
test_cases:
- {in: a, points: 0}
- {batched: [{in: b}, {in: c}], points: 20}
- {batched: [{in: a}], dependencies: [1]}
- {in: b}
"""
    problem = importer.load({"init.yml": init, "t.zip": archive(*"abco")})
    assert subtasks(problem) == [
        ("case 1", 0, (), 1),
        ("batch 1", 20, ("case 1",), 2),
        ("batch 2", 5, ("case 1", "batch 1"), 1),
        ("case 5", 5, ("case 1",), 1),
    ]
    assert [it.input.read_text()[0] + it.answer.read_text()[0] for it in problem.tests] == [
        "ao",
        "bo",
        "co",
        "ao",
        "bo",
    ]
    assert "no time or memory limit" in importer.notes


def test_cases_found_by_their_names(importer):
    names = [f"p.{it}.{end}" for it in ("10", "2-1", "2-2") for end in ("in", "out")]
    problem = importer.load(
        {"init.yml": "archive: t.zip\ntest_cases: {case_points: [7, 9]}", "t.zip": archive(*names)}
    )
    assert subtasks(problem) == [("batch 1", 7, (), 2), ("case 3", 9, (), 1)]


@pytest.mark.parametrize(
    ("checker", "right", "wrong", "score"),
    [
        ("standard", "\n 3  4 \n\n5", "3\n4 5", 0),
        ("{name: floats, args: {precision: 2}}", "3.001 4\n5", "3 4 5", 0),
        ("sorted", "5\n3 4", "4 3\n5", 0),
        ("linecount", "3 4\n5", "3 4\n6", 5),
        ("{name: bridged, args: {files: coci.py, type: coci}}", "3 4\n5", "", 2.5),
        ("{name: bridged, args: {files: peg.py, type: peg}}", "3 4\n5", "", 2),
    ],
)
def test_checkers(importer, checker, right, wrong, score):
    start = "import sys\nif open(sys.argv[2]).read() != open(sys.argv[{}]).read():\n    "
    programs = {
        "coci.py": start.format(3) + "print('partial 1/4', file=sys.stderr), sys.exit(7)",
        "peg.py": start.format(1) + "print('1\\n5'), sys.exit(1)",
    }
    importer.load(PAIR | programs | {"init.yml": f"{ONE}checker: {checker}"})
    assert importer.judged(f"print({right!r})", f"print({wrong!r})") == [
        ("AC", 10),
        ("AC" if "bridged" in checker else "WA", score),
    ]


def test_a_generator_gives_the_answer_on_stderr(importer):
    generator = "import sys\nprint(1, sys.argv[1])\nprint(1 + int(sys.argv[1]), file=sys.stderr)"
    init = "generator: g.py\ntest_cases: [{generator_args: [1]}, {generator_args: [5]}]"
    problem = importer.load({"init.yml": init, "g.py": generator})
    assert [(it.input.read_text(), it.answer.read_text()) for it in problem.tests] == [
        ("1 1\n", "2\n"),
        ("1 5\n", "6\n"),
    ]


def test_an_interactor_gets_input_and_answer_and_need_not_flush(importer):
    talk = "import os, sys\nprint(open(sys.argv[1]).read().strip())\n"
    talk += "sys.exit(int(os.read(0, 1)) != int(open(sys.argv[2]).read()[0]))"
    importer.load(PAIR | {"init.yml": ONE + "interactive: {files: i.py}", "i.py": talk})
    assert importer.judged(ADDS, "print(4)") == [("AC", 10), ("WA", 0)]


def test_a_signature_grader(importer):
    files = {
        "init.yml": ONE + "signature_grader: {entry: g.c, header: h.h}",
        "h.h": "#include <stdio.h>\ntypedef int number;\nnumber five(void);\n",
        "g.c": '#include "h.h"\nint main(void) { printf("3 4\\n%d\\n", five()); }\n',
    }
    importer.load(PAIR | files)
    solution = "number five(void) { return 5; }\nint main(void) { return 1; }"
    assert importer.judged(solution, suffix=".c") == [("AC", 10)]


@pytest.mark.parametrize(
    ("init", "cause"),
    [
        (ONE + "custom_judge: a.py", "`custom_judge`"),
        (ONE + "checker: a.py", "`a.py` is Python"),
        ("test_cases: [{in: 1.in, points+: '1 / 0'}]", "`points+` holds Python code"),
        (ONE + "archive: none.zip", "`none.zip` is not in the package"),
        ("test_cases: [{in: ../1.in}]", "leaves the package"),
        ("test_cases: [{batched: [{in: 1.in}], dependencies: [1]}]", "not before it"),
        ("test_cases: [{batched: [{batched: [{in: 1.in}]}]}]", "holds another batch"),
        (ONE + "communication: {num_processes: 2}", "`communication` would be misjudged"),
        (ONE + "output_only: true", "`output_only` would be misjudged"),
        ("points: 1", "there are no tests"),
    ],
)
def test_refusals(importer, init, cause):
    assert cause in importer.refusal(PAIR | {"init.yml": init, "a.py": "1 / 0"})


def test_line_ends_are_mended_in_any_encoding(importer):
    problem = importer.load({"init.yml": ONE, "1.in": b"\xc2\xb7\xff\r\n1\r\n", "1.out": "1"})
    assert problem.tests[0].input.read_bytes() == b"\xc2\xb7\xff\n1\n"
    assert problem.tests[0].answer.read_bytes() == b"1\n"


def test_what_differs_from_dmoj_is_said(importer):
    init = "checker: identical\nfile_io: {input: a.in, output: a.out}\narchive: t.zip\n"
    init += "test_cases: [{in: 1.in, out: 1.out}, {in: a, points: 2}]"
    problem = importer.load(PAIR | {"init.yml": init, "t.zip": archive("a", "b"), "sol.cpp": ""})
    assert problem.files.input == "a.in" and [it.name for it in problem.groups] == ["case 1", "case 2"]
    for words in ("over: b, sol.cpp (", "no `out` is given for a,", "newlines at the very end"):
        assert words in importer.notes
