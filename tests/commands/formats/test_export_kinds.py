"""Each kind of problem gets the same verdicts after a trip through a package."""

import pytest
import yaml
from importable import ADDS, importer  # noqa: F401

from judge.commands.formats.export.exporting import export
from judge.problem.workspace import Workspace

# ruff: noqa: F811
TESTS = {
    f"{place}.{end}": text
    for place in ("problems/a/samples/1", "testdata/a/2", "testdata/a/3")
    for end, text in (("in", "1 2\n"), ("out", "3\n"))
}
TWICE = {
    "problems/a/c.py": "import sys\ngiven, output, answer = (open(it).read() for it in sys.argv[1:])\n"
    "print(0, output) if given == '1 2\\n' else sys.exit(output != answer)",
    "problems/a/i.py": "import sys\nprint(1, 2, flush=True)\nopen(sys.argv[2], 'w').write('0 ' + input())",
    "solutions/a/accepted/a.py": ADDS,
    "solutions/a/wrong_answer/b.py": "print(3 if input() == '1 2' else 4)",
}
CHECKER = "checker: {file: c.py, protocol: testlib}\n"
KINDS = {
    "passes": (f"passes: 2\n{CHECKER}", TWICE, "2025-09"),
    "a plain second pass": (
        f"passes: 2\n{CHECKER}interactor: {{file: i.py, protocol: testlib, passes: 1}}",
        TWICE,
        "2025-09",
    ),
    "grader": (
        "grader: {python: grader.py}",
        {
            "problems/a/grader.py": "import task\nprint(task.add(1, 2))",
            "solutions/a/accepted/a.py": "add = int.__add__",
            "solutions/a/accepted_or_wrong_answer/b.py": "add = max",
        },
        None,
    ),
    "output only": (
        "output_only: true\ngroups: [{name: a, points: 10, tests: 'testdata/*', scoring: each}]",
        {f"solutions/a/accepted/all/{number}.out": "3\n" for number in (1, 2, 3)},
        "2025-09",
    ),
    "outputs of repeated tests": (
        "output_only: true\ngroups: [{name: a, points: 1, tests: '2'}, "
        "{name: b, points: 2, tests: '3', needs: [a]}]",
        {f"solutions/a/accepted/all/{number}.out": "3\n" for number in (1, 2, 3)},
        "2025-09",
    ),
    "comparisons": (
        "compare: token_lines\ngroups: [{name: a, tests: '3', compare: exact}]",
        {"solutions/a/accepted/a.py": ADDS, "solutions/a/rejected_or_wrong_answer/b.py": "print('', 3)"},
        None,
    ),
    "arguments": (
        f"{CHECKER}validator:\n- {{file: v.py, protocol: kattis, args: ['42']}}\n"
        "- {file: c.py, protocol: testlib}\n"
        "groups: [{name: a, tests: '3', checker_args: [strict]}]",
        {
            "problems/a/c.py": "import sys\n"
            "sys.exit('strict' in sys.argv and open(sys.argv[2]).read() != '3\\n')",
            "problems/a/v.py": "import sys\nsys.exit(int(sys.argv[1]))",
            "solutions/a/accepted/a.py": ADDS,
            "solutions/a/wrong_answer/b.py": "print(4)",
        },
        "2025-09",
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_round_trip(importer, write, kind):
    spec, files, version = KINDS[kind]
    root = write(
        {f"first/{it}": text for it, text in (TESTS | files | {"problems/a/problem.yaml": spec}).items()}
    )
    workspace = Workspace(root / "first")
    problem = workspace.load("a")
    solutions = workspace.solutions(problem)
    export(problem, solutions, importer.engine.languages, root / "sum")
    assert yaml.safe_load((root / "sum/problem.yaml").read_text()).get("problem_format_version") == version
    importer.load(root / "sum")
    results = importer.engine.workspace.solutions(importer.engine.workspace.load("sum"))
    assert len(results) == len(solutions) and importer.checked()
