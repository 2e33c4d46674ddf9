import pytest
from msgspec.structs import replace

from judge.commands.stress import summary
from judge.commands.stress.stressing import stress
from judge.model import ProblemError
from judge.problem.programs import ProgramSpec
from judge.problem.record import NO_PROBLEM
from judge.shrink.sources import generator

SPEC = "input: {cases: {count: 1..50}, format: a b, values: {a: 1..1000, b: 1..1000}}\ngenerate: []\n"


def program(expression):
    return f"for _ in range(int(input())):\n    a, b = map(int, input().split())\n    print({expression})\n"


@pytest.fixture
def root(write):
    return write(
        {
            "problems/p/problem.yaml": SPEC,
            "problems/p/samples/1.in": "1\n1 2\n",
            "problems/p/samples/1.out": "3\n",
            "solutions/p/reference.py": program("a + b"),
            "right.py": program("b + a"),
            "wrong.py": program("a + min(b, 300)"),
        }
    )


def test_finds_shrinks_repeats_and_saves(root, cli):
    runs = [cli("stress", "p", "wrong.py", "--seed", 5, "--save", "--json", "-", "-j", j) for j in (1, 2)]
    assert [run.returncode for run in runs] == [1, 1]
    first, second = (run.json["results"][0] for run in runs)
    assert first["counterexample"] == second["counterexample"]
    assert first["counterexample"]["input"] == "1\n1 301\n"
    assert "seed 5" in first["message"]
    assert {path.read_text() for path in (root / "testdata/p").glob("*.out")} == {"302\n"}
    assert cli("submit", "p", "wrong.py", "--no-shrink").returncode == 1


def test_a_right_solution_passes_and_the_seed_is_printed(root, cli):
    done = cli("stress", "p", "right.py", "--seconds", 0.2, "--save")
    assert done.returncode == 0
    assert done.stdout.startswith("seed ")
    assert done.stdout.index("No failure in") < done.stdout.index("OK: ")
    assert not (root / "testdata").exists()


def test_a_failure_is_shown_once(root, cli):
    done = cli("stress", "p", "wrong.py", "--seed", 1)
    assert done.stdout.count("expected  302") == done.stdout.count("received  301") == 1


@pytest.mark.parametrize("option", ["--seconds", "--shrink-seconds"])
def test_nan_is_no_time(root, cli, option):
    done = cli("stress", "p", "right.py", option, "nan")
    assert done.returncode == 2 and "nan is not a number of seconds" in done.stderr


def test_against_takes_the_place_of_the_reference(root, cli):
    done = cli("stress", "p", "right.py", "--against", "wrong.py", "--seed", 1, "--json", "/dev/stdout")
    found = done.json["results"][0]["counterexample"]
    assert (found["expected"], found["got"]) == ("301\n", "302\n")


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"problems/p/problem.yaml": "", "problems/p/samples/1.in": "\n"}, "`input` block"),
        ({"solutions/p/reference.py": program("a // (b - 1)")}, "ZeroDivisionError"),
    ],
)
def test_what_stops_a_search_is_named(root, write, cli, files, words):
    write(files)
    done = cli("stress", "p", "right.py")
    assert done.returncode == 2
    assert words in done.stderr


def test_a_bundled_problem_is_not_written_to(write, cli):
    root = write({"a.py": "print('first')\n"})
    done = cli("stress", "hdu1846", "a.py", "--save")
    assert done.returncode == 2
    assert "judge init" in done.stderr
    assert [path.name for path in root.iterdir()] == ["a.py"]


def test_a_run_that_outlasts_the_time_is_ended_and_named(root, write, cli):
    # The first file holds the smallest cases.
    hang = "import time\n" + program("time.sleep(50) if a > 30 else a + b")
    write({"problems/p/problem.yaml": SPEC + "time_limit: 30s\n", "hang.py": hang})
    done = cli("stress", "p", "hang.py", "--seconds", 1.5, "--seed", 1, "--json", "-")
    assert done.json["results"][0]["verdict"] == "AC"
    assert "was not judged" in done.json["warnings"][0]["message"]


ARRAY = "import random\nn = random.randint(1, 200)\nprint(n)\nprint(*random.choices(range(1000), k=n))\n"
READ = "n = int(input())\na = list(map(int, input().split()))\n"
SUM, TOP_TWO = READ + "print(sum(a))\n", READ + "print(sum(sorted(a)[-2:]))\n"


def search(bench, source, gen=ARRAY, against=SUM, problem=NO_PROBLEM, seconds=30):
    files = {"generator": gen and bench.file(gen), "against": bench.file(against)}
    return stress(bench.engine, problem, bench.file(source), seconds=seconds, seed=1, **files), files


def test_a_python_generator_needs_no_problem_and_is_shrunk(write, cli):
    root = write({"gen.py": ARRAY, "sum.py": SUM, "a.py": TOP_TWO})
    done = cli(
        "stress", "a.py", "--gen", "gen.py", "--against", "sum.py", "--seed", 1, "--save", "--json", "-"
    )
    (result,) = done.json["results"]
    assert (done.returncode, result["stress"]) == (1, {"inputs": 1, "refused": 0, "too_slow": 0})
    assert result["counterexample"]["input"] == (root / "stress-1.in").read_text() == "3\n1 1 1\n"


def test_another_generator_gives_its_smallest_failure(bench, monkeypatch):
    monkeypatch.setattr(generator, "_BATCH_INPUTS", 2)
    monkeypatch.setattr(generator, "_SEEDS_WITHOUT_REPLAY", 8)
    gen = "import sys\nn = 9 - int(sys.argv[-1]) % 9\nprint(n)\nprint(*[7] * n)\n"
    found = search(bench, TOP_TWO, gen)[0].results[0].counterexample
    assert found.input == "3\n7 7 7\n" and "prints it for the seed 6" in found.note


def test_a_problems_own_generator_is_used(bench, monkeypatch):
    monkeypatch.setattr(generator, "_SEEDS_WITHOUT_REPLAY", 0)
    gen = "import sys\nprint(3)\nprint(sys.argv[1], 1, 1)\n"
    problem = bench.problem("generate: [{name: own, program: gen.py, args: [400]}]", {"gen.py": gen})
    assert search(bench, TOP_TWO, None, problem=problem)[0].results[0].counterexample.input == "3\n400 1 1\n"


@pytest.mark.parametrize(("condition", "is_doubted"), [("got.lstrip('-') != answer", False), ("0", True)])
def test_a_checker_accepts_another_right_answer(bench, condition, is_doubted):
    check = f"import sys\n_, got, answer = (open(it).read() for it in sys.argv[1:])\nsys.exit({condition})\n"
    problem = replace(
        NO_PROBLEM, checker=ProgramSpec(role="checker", path=bench.file(check), protocol="testlib")
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(summary, "_FEWEST_CASES", 1)
        report, _ = search(bench, READ + "print(-sum(a))\n", problem=problem, seconds=0.1)
    assert report.ok and any("accepts garbage" in it.message for it in report.warnings) == is_doubted


@pytest.mark.parametrize(
    ("gen", "words"), [("import random\nrandom.randint(1, 0)\n", "at line 2"), ("pass", "printed nothing")]
)
def test_a_broken_generator_is_named(bench, gen, words):
    with pytest.raises(ProblemError, match=words):
        search(bench, SUM, gen)


@pytest.mark.parametrize(
    ("changes", "culprit", "words"),
    [
        ({"gen": "print(1)\nprint(5)\n"}, "generator", "the same input for different seeds"),
        ({"against": "bytearray(1 << 45)\n"}, "against", "needs too much memory"),
    ],
)
def test_a_search_that_compares_next_to_nothing_names_the_cause(bench, changes, culprit, words):
    report, files = search(bench, SUM, seconds=1, **changes)
    assert (report.status, report.results[0].verdict, report.errors[0].file) == (2, "JE", str(files[culprit]))
    assert words in report.errors[0].message


def test_a_validator_that_refuses_nearly_all_is_an_error(bench):
    validator = "import sys\nsys.exit(sys.stdin.read().split()[1] != '1')\n"
    problem = bench.problem("validator: {file: v.py, protocol: testlib}", {"v.py": validator})
    report, _ = search(bench, SUM, "import sys\nprint(1)\nprint(sys.argv[1])\n", problem=problem, seconds=0.5)
    assert (report.status, report.results[0].stress.inputs) == (2, 1)
