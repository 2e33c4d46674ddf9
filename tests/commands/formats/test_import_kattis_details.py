"""What Kattis's and DOMjudge's own tools do with a package, beyond its tests and limits."""

import shutil

import pytest
from importable import ADDS, KATTIS, importer  # noqa: F401

from judge.commands.check.checking import check
from judge.engine import Engine
from judge.engine.options import Options
from judge.model import ProblemError

# ruff: noqa: F811
MODERN = "problem_format_version: 2025-09\nlimits: {time_limit: 1}\n"
C_ADDS = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }\n'


def test_python_runs_on_pypy_where_it_is_installed(importer):
    files = {"submissions/accepted/a.py3": ADDS, "submissions/accepted/b.py": f"{ADDS}if 0:\n  import numpy"}
    importer.load(
        KATTIS | files | {"submissions/accepted/old.py": "print sum(map(int, raw_input().split()))"}
    )
    (importer.root / "languages.yaml").unlink()
    with Engine(importer.engine.workspace, Options()) as importer.engine:
        results = importer.checked()
    wanted = "pypy" if shutil.which("pypy3") else "python"
    assert {name: it.language for name, it in results.items()} == {
        "a.py3": wanted,
        "b.py": "python",
    }
    assert "old.py (it is Python 2" in importer.notes


def test_where_it_is_not_that_is_said(importer):
    importer.load(KATTIS | {"problem.yaml": "limits: {time_limit: 0.05}"})
    assert "PyPy, which is not installed" in importer.notes
    assert "meant for pypy" in importer.results("while True: pass")[0].message


def test_includes_and_constants(importer):
    files = {
        "problem.yaml": MODERN + "type: scoring\nconstants: {n: 40, zero: 0}",
        "data/secret/test_group.yaml": "max_score: {{n}}",
        "include/python3/__main__.py": "import mine\nprint(mine.add(*map(int, input().split())) + {{zero}})",
        "include/default/note.txt": "",
        "include/haskell/Main.hs": "",
        "submissions/accepted/mine.py": "def add(a, b): return a + b",
    }
    assert set(importer.load(KATTIS | files).graders) == {"python", "default"}
    assert importer.checked()["mine.py"].score == 40 and "include/haskell" in importer.notes


def test_every_input_validator_runs_in_its_own_folder_with_its_groups_arguments(importer):
    files = {
        "problem.yaml": MODERN,
        "input_validators/shape.ctd": "INT(1, 2) SPACE INT(2, 2) NEWLINE",
        "input_validators/broken.ctd": "INT(",
        "input_validators/most/main.py": "import sys\nmost = sys.argv[1:] or [open('most.txt').read()]\n"
        "sys.exit(42 + (int(input()[0]) > int(most[0])))",
        "input_validators/most/most.txt": "1",
        "data/secret/1.yaml": "input_validator_args: {most: ['2']}",
    }
    problem = importer.load(KATTIS | files)
    assert not check(importer.engine, ["sum"]).errors and "broken.ctd" in importer.notes
    problem.tests[1].input.write_text("2 3\n")
    assert "shape.py says" in check(importer.engine, ["sum"]).errors[0].message


def test_a_header_or_a_note_beside_a_validator_is_no_second_program(importer):
    files = {"problem.yaml": "validation: custom\nlimits: {time_limit: 1}", "submissions/accepted/a.py": ADDS}
    for folder in ("input_validators", "output_validators"):
        files[f"{folder}/check.c"] = '#include "status.h"\nint main() { return ACCEPT; }'
        files |= {f"{folder}/status.h": "#define ACCEPT 42", f"{folder}/README.md": "How it works"}
        files |= {f"{folder}/{name}": "" for name in ("validate.ctd.template", "check.c.bak", "LICENSE")}
    importer.load(KATTIS | files)
    assert importer.checked()["a.py"].verdict == "AC"
    assert "README.md (it is no program" in importer.notes and "status.h" not in importer.notes


def test_a_build_script_that_uses_chmod_and_absolute_paths(importer):
    build = """#!/bin/sh -e
printf '#!/bin/sh\\necho 42\\n' > status; chmod +x status; ./status
printf '#!/bin/sh\\nexit $(%s/status)\\n' "$PWD" > start; chmod 755 start
ln -s "$PWD/start" run
"""
    files = {"problem.yaml": MODERN, "output_validator/build": build}
    try:
        engine = Engine(importer.engine.workspace, Options(isolation="landlock"))
    except ProblemError as refusal:
        pytest.skip(str(refusal))
    with engine as importer.engine:
        importer.load(KATTIS | files)
        assert importer.judged(ADDS) == [("AC", None)]


def test_an_output_validator_sees_the_submission_and_gives_scores_in_its_time(importer):
    validator = """import glob, sys, time
[source] = glob.glob("*.py")
score = open(source).read().split("#")[1]
time.sleep(9 * (score == "slow"))
open(sys.argv[3] + "score.txt", "w").write(score)
sys.exit(42)
"""
    spec = "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 1, validation_time: 0.5}"
    importer.load(KATTIS | {"problem.yaml": spec, "output_validator/v.py": validator})
    sources = (f"{ADDS}#{score}" for score in ("1E2", "+100", ".5e2", "slow"))
    assert importer.judged(*sources) == [("AC", 100), ("AC", 100), ("AC", 50), ("JE", None)]


def busy(seconds, then=""):
    return f"#include <time.h>\nint main() {{ while (clock() < {seconds} * CLOCKS_PER_SEC); {then} }}"


def test_a_time_limit_lies_between_its_bounds(importer):
    files = KATTIS | {
        "problem.yaml": "problem_format_version: 2025-09\nlimits: {time_resolution: 0.1}",
        "submissions/accepted/a.c": C_ADDS,
        "submissions/wrong_answer/b.c": busy(0.06),
        "submissions/wrong_answer/exempt.c": busy(5),
        "submissions/time_limit_exceeded/c.c": busy(0.1),
        "submissions/submissions.yaml": "wrong_answer/exempt.c: {use_for_time_limit: false}",
    }
    assert "no time limit fits" in importer.refusal(files)
    assert importer.load(files | {"submissions/time_limit_exceeded/c.c": busy(5)}).limits.seconds == 0.2


def test_flags_by_group_in_a_problem_with_no_points(importer):
    files = {
        "data/secret/loose/testdata.yaml": "output_validator_flags: float_tolerance 0.1",
        "data/secret/loose/1.in": "9 9\n",
        "data/secret/loose/1.ans": "18.5\n",
    }
    problem = importer.load(KATTIS | files)
    assert [bool(problem.as_for(test).comparison.tolerance) for test in problem.tests] == [False, False, True]
    assert importer.judged(ADDS) == [("AC", None)]


def test_answers_are_bytes(importer):
    problem = importer.load(KATTIS | {"data/sample/1.ans": b"\xc4\xe3\n", "data/secret/1.ans": b"\xc4\xe3"})
    assert problem.tests[0].answer.read_bytes() == b"\xc4\xe3\n"
    sources = (f"import os\nos.write(1, '你'.encode({it!r}))" for it in ("gbk", "utf-8"))
    assert importer.judged(*sources) == [("AC", None), ("WA", None)]


def test_figures(importer):
    text = "\\illustration{0.3}{img/cat}{A $c$ at \\emph{home}}\n\\includegraphics[width=1cm]{plan}"
    files = {f"problem_statement/{it}": text for it in ("problem.en.tex", "img/cat.jpg", "plan.pdf")}
    problem = importer.load(KATTIS | files)
    assert problem.statement.read_text() == "![](img/cat.jpg)\n\nA $c$ at *home*\n\n![](plan.pdf)\n"
    assert (problem.folder / "img/cat.jpg").exists() and (problem.folder / "plan.pdf").exists()


def test_domjudges_folders_and_tags(importer):
    tagged = "# @EXPECTED_RESULTS@: CORRECT, timelimit\n"
    files = {f"submissions/{it}/a.py": "" for it in ("no_output", "OUTPUT-LIMIT", "compiler_error")}
    files |= {"submissions/mixed/b.py": tagged, "submissions/wrong_answer/c.py": tagged}
    ini = "name = 'Other'\nspecial_run = run\nspecial_compare = \"compare\"\n"
    problem = importer.load(
        KATTIS | files | {"problem.yaml": "", "domjudge-problem.ini": ini + "timelimit=3"}
    )
    assert (problem.title, problem.limits.seconds) == ("Other", 3)
    assert importer.solutions() == {
        *(f"{it}/a.py" for it in ("wrong_answer", "output_limit_exceeded", "compile_error")),
        "accepted_or_time_limit_exceeded/b.py",
        "wrong_answer/c.py",
    }


@pytest.mark.parametrize("key", ["special_run", "special_compare"])
def test_a_program_on_domjudges_server(importer, key):
    files = KATTIS | {"domjudge-problem.ini": f"{key}=float"}
    assert f"`{key}` names `float`" in importer.refusal(files)
    assert importer.load(files | {"problem.yaml": MODERN, "output_validator/v.py": "exit(42)"}).checker
