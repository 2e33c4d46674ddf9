"""`judge audit` on small problems whose tests are known to be weak."""

import json

import pytest

from judge.commands.audit.auditing import audit
from judge.commands.audit.view import render_audit_json
from judge.engine import Engine
from judge.engine.options import Options
from judge.problem.workspace import Workspace

INPUT = "generate: []\ninput:\n  cases: {count: 1..20}\n  format: n\n  values: {n: 1..10^9}\n"


@pytest.fixture
def problem(write):
    """A workspace whose one problem runs `body` on each n, and is tested on n = 1 alone."""

    def make(body, answer, spec=INPUT, name="reference.py"):
        loop = "for n in [*map(int, open(0))][1:]:\n" if name.endswith(".py") else ""
        files = {"problem.yaml": spec, "samples/1.in": "1\n1\n", "samples/1.out": f"{answer}\n"}
        reference = {f"solutions/p/{name}": loop + body} if body else {}
        return write({f"problems/p/{file}": text for file, text in files.items()} | reference)

    return make


def audited(root, fix=False, **options):
    with Engine(Workspace(root), Options(**options)) as engine:
        return audit(engine, [], seed=1, fix=fix)


def test_a_hole_at_one_value_in_a_billion_is_proved_then_fixed(problem, cli):
    root = problem("    print(n > 123456789)\n", False)
    (root / "testdata/p").mkdir(parents=True)
    for name, text in (("audit-1.in", "1\n2\n"), ("audit-1.out", "False\n")):
        (root / "testdata/p" / name).write_text(text)

    found = cli("audit", "--json", "-")
    (report,) = found.json["audits"]
    assert (found.returncode, found.json["ok"]) == (1, False)
    assert report["mutants"] == report["killed"] + len(report["survivors"])
    by_change = {survivor["change"]: survivor for survivor in report["survivors"]}
    hole = by_change["print(n > 123456789) -> print(n >= 123456789)"]
    assert (hole["line"], hole["input"]) == (2, "1\n123456789\n")
    assert report["unreached"] == ["a file of 20 cases", "the greatest n of 1..10^9"]
    assert len(list((root / "testdata/p").iterdir())) == 2

    fixed = cli("audit", "--fix")
    assert "HOLE at line 2: print(n > 123456789) -> print(n >= 123456789)" in fixed.stdout
    assert "saved as" in fixed.stdout
    assert (root / "testdata/p/audit-1.in").read_text() == "1\n2\n"
    assert audited(root).status == 0


def test_a_mutant_that_is_slow_or_the_same_is_no_hole_and_one_that_hangs_is_killed(problem, few_inputs):
    body = "    from time import process_time as t\n    while t() < slow: pass\n    print(n)\n"
    root = problem(body, 1, "time_limit: 0.75s\n")
    reference = root / "solutions/p/reference.py"
    reference.write_text("slow = 0.5\nslow = False\n" + reference.read_text())
    (report,) = audited(root).audits
    changes = [survivor.change for survivor in report.survivors]
    assert "dropped: slow = False" in changes
    assert "t() < slow -> t() > slow" not in changes
    assert not report.holes
    assert "no `input`" in report.notes[0]


def test_another_language_gets_the_bounds_and_a_plain_word(problem):
    report = audited(problem("console.log(7)", 7, name="reference.js"))
    (only,) = report.audits
    assert (report.status, only.mutants, len(only.unreached)) == (0, 0, 2)
    assert "reference.js was not mutated" in only.notes[0]


@pytest.mark.parametrize(
    ("body", "spec", "words"),
    [
        ("", "title: p", "no reference to mutate"),
        ("    print(2)\n", INPUT, "the reference gets WA on samples/1"),
        ("    print(1 // (2 - n))\n", INPUT, "on the valid input"),
        ("    print(int('for' == open(__file__).read(3)))\n", INPUT, "run as mutants are"),
    ],
)
def test_what_cannot_be_audited_is_an_error(problem, body, spec, words):
    report = audited(problem(body, 1, spec))
    assert report.status == 2
    assert words in report.errors[0].message


def test_bounds_of_every_form_are_followed(write):
    spec = """
input:
  format: |
    n s side p
    (l r)[n]
  values:
    n: 1..2
    s: {chars: a-z, length: 1..3}
    side: {one_of: [L, R]}
    p: {range: 0..1, decimals: 2}
    l: 1..9
    r: 1..9*n/2
  require: [l < r, sum(l) <= 15]
"""
    files = {"problem.yaml": spec, "samples/1.in": "1 abc L 0.01\n1 4\n", "samples/1.out": "\n"}
    (report,) = audited(write({f"problems/p/{name}": text for name, text in files.items()})).audits
    assert report.unreached == (
        "the greatest n of 1..2",
        "the least len(s) of 1..3",
        "side = R",
        "the least p of 0..1",
        "the greatest p of 0..1",
        "the greatest l of 1..9",
        "the least r of 1..9*n/2",
        "the edge of l < r",
        "the edge of sum(l) <= 15",
    )


def test_a_mutant_that_loops_is_stopped_long_before_the_limit_and_named(problem):
    (report,) = audited(problem("    while n: n = False\n    print(n)\n", False, "time_limit: 60s\n")).audits
    assert report.killed == report.mutants
    assert "did not run to the time limit" in report.notes[1]
    assert report.notes[1].endswith("(line 2)")


def test_a_failure_that_does_not_repeat_is_no_hole(problem, few_inputs):
    body = "    odd = False\n    assert not (odd and n > 1 and is_early())\n    print(n)\n"
    root = problem(body, 1)
    reference = root / "solutions/p/reference.py"
    # It fails twice, so the search and the first check both see it. Unconfined, it can count its runs.
    counting = f"open({str(root / 'runs')!r}, 'ab', 0)"
    early = f"assert (is_early := lambda: (file := {counting}).write(b'.') and file.tell() <= 2)\n"
    reference.write_text(early + reference.read_text())
    (report,) = audited(root, isolation="none", cold=True).audits
    (erratic,) = [it for it in report.survivors if it.change == "odd = False -> odd = True"]
    assert (erratic.is_erratic, erratic.proof) == (True, None)


def test_a_fix_goes_on_into_the_lines_that_its_tests_reach(problem, few_inputs):
    spec = INPUT.replace("10^9", "9")
    root = problem("    if n == 7:\n        n = max(n, K)\n    print(n)\n", 1, spec)
    reference = root / "solutions/p/reference.py"
    reference.write_text("assert (K := 8)\n" + reference.read_text())
    (before,) = audited(root).audits
    assert [(it.lines, it.text) for it in before.unexecuted] == [((4,), "n = max(n, K)")]
    assert all(it.line != 4 for it in before.survivors)
    (fixed,) = audited(root, fix=True).audits
    assert fixed.unexecuted == ()
    assert "n = max(n, K) -> n = K" in [it.change for it in fixed.survivors]


def test_a_wrong_solution_that_passes_is_searched_with_the_generators_and_validator(write, few_inputs):
    spec = "validator: {file: check.py, protocol: testlib}\ngenerate: [{name: one, program: gen.py}]\n"
    root = write(
        {
            "problems/p/problem.yaml": spec,
            "problems/p/gen.py": "import sys\nn = int(sys.argv[-1])\nprint(n % 9 if n < 999 else 1)\n",
            "problems/p/check.py": "assert int(input()) != 5\n",
            "problems/p/samples/1.in": "1\n",
            "problems/p/samples/1.out": "1\n",
            "solutions/p/reference.py": "print(input())\n",
            "solutions/p/wrong_answer/a.py": "n = int(input())\nprint(n + (n in (5, 8)))\n",
            "solutions/p/wrong_answer/caught.py": "print(0)\n",
        }
    )
    report = audited(root, fix=True)
    (wrong,) = json.loads(render_audit_json(report))["audits"][0]["wrong_solutions"]
    assert (report.status, wrong["input"]) == (1, "8\n")
    assert wrong["solution"].endswith("wrong_answer/a.py")
    assert (root / wrong["saved"]).read_text() == "8\n"


@pytest.mark.parametrize("validator", ["", "validator: {file: check.py, protocol: testlib}"])
def test_an_inferred_input_proves_a_hole_only_if_the_validator_accepts_it(write, few_inputs, validator):
    files = {"problem.yaml": validator, "samples/1.in": "7 3\n", "samples/1.out": "7\n"}
    files["check.py"] = "assert min(map(int, input().split())) >= 2\n"
    reference = "assert (v := [*map(int, input().split())])\nassert not print(max(v))\n"
    root = write(
        {f"problems/p/{name}": text for name, text in files.items()}
        | {
            "solutions/p/reference.py": reference,
            "solutions/p/wrong_answer/a.py": "print(input().split()[0])",
        }
    )
    report = audited(root, fix=True)
    (wrong,) = json.loads(render_audit_json(report))["audits"][0]["wrong_solutions"]
    stored = [path.read_text() for path in root.glob("testdata/p/*.in")]
    if validator:
        assert (report.status, wrong["input"], wrong["unproven"], stored) == (1, "2 3\n", None, ["2 3\n"])
    else:
        first, second = map(int, wrong["unproven"].split())
        assert (report.status, wrong["input"], first < second, stored) == (0, None, True, [])


def test_a_guess_that_the_validator_refuses_is_made_again_from_the_tests_alone(write, few_inputs):
    files = {"problem.yaml": "validator: {file: check.py, protocol: testlib}", "samples/1.out": "9\n"}
    files["samples/1.in"] = "3\n9 5 7\n"
    files["check.py"] = (
        "n, a = int(input()), input()\nassert n == len(a.split()) and (n != 3 or a == '9 5 7')"
    )
    misleading = "n = int(input())\nif n == 3:\n    x, y, z = map(int, input().split())\n    exit(print(9))\n"
    root = write(
        {f"problems/p/{name}": text for name, text in files.items()}
        | {
            "solutions/p/reference.py": misleading + "assert not print(max(map(int, input().split())))",
            "solutions/p/wrong_answer/a.py": "input()\nprint(input().split()[0])",
        }
    )
    (report,) = audited(root).audits
    assert report.wrong_solutions[0].proof.input.startswith("2\n")


def test_an_accepted_solution_stands_in_for_a_missing_reference(problem, write):
    write({"solutions/p/accepted/a.py": "print(2)\n", "solutions/p/accepted/b.py": "print(1)\n"})
    (report,) = audited(problem("", 1, "")).audits
    assert (report.reference, report.mutants, report.killed) == ("b.py", 3, 3)
