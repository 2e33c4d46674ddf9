"""`pytest --judge`, in a pytest of its own."""

import os
import re
import subprocess
import sys

import pytest

TRAP = "import sys\nassert 'pytest' not in sys.modules, 'imported'\nprint(1)\n"
GOOD = {"problems/a/samples/1.in": "1\n", "problems/a/samples/1.out": "1\n", "solutions/a/good.py": TRAP}


@pytest.fixture
def run(tmp_path):
    def run_pytest(*arguments):
        done = subprocess.run(
            [sys.executable, "-m", "pytest", "-p", "judge", "-v", *arguments],
            cwd=tmp_path,
            env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            capture_output=True,
            text=True,
        )
        assert "Traceback" not in done.stdout + done.stderr
        done.outcomes = dict(re.findall(r"(?m)^(\S+::\S+) ([A-Z]+)", done.stdout))
        return done

    return run_pytest


def test_without_the_flag_nothing_happens(write, run):
    loaded = "sorted(name for name in sys.modules if name.startswith('judge.'))"
    write(GOOD | {"test_own.py": f"import sys\ndef test(): assert {loaded} == ['judge.pytest_plugin']"})
    assert run().outcomes == {"test_own.py::test": "PASSED"}


def test_solutions_are_tests_and_are_never_imported(write, run):
    traps = ["solutions/a/test_x.py", "solutions/a/conftest.py", "solutions/a/__init__.py"]
    others = ["problems/a/conftest.py", "problems/a/test_y.py"]
    own = {"pytest.ini": "[pytest]\ntestpaths = tests", "tests/test_own.py": "def test(): pass"}
    wrong = {"solutions/a/wrong_answer/b.py": "print(2)", "solutions/a/bad.py": "print(3)"}
    write(GOOD | dict.fromkeys(traps + others, TRAP) | own | wrong)
    done = run("--judge")
    assert done.outcomes == {f"{name}::AC": "PASSED" for name in [*traps, "solutions/a/good.py"]} | {
        "tests/test_own.py::test": "PASSED",
        "solutions/a/wrong_answer/b.py::WA": "PASSED",
        "solutions/a/bad.py::AC": "FAILED",
    }
    assert re.search(r"expected +1\n +received +3", done.stdout)
    assert run("--judge", "--lf").outcomes == {"solutions/a/bad.py::AC": "FAILED"}
    assert run("--judge", "solutions/a/test_x.py::AC").outcomes == {"solutions/a/test_x.py::AC": "PASSED"}
    assert list(run("--judge", "problems/a", "-k", "wrong").outcomes) == ["solutions/a/wrong_answer/b.py::WA"]


def test_what_is_broken_fails(write, run):
    write(
        GOOD
        | {
            "problems/a/problem.yaml": "input: {format: n, values: {n: 5..9}}",
            "problems/build/problem.yaml": "time_limt: 1s",
            "testdata/conftest.py": TRAP,
            "testdata/orphan/1.in": "",
        }
    )
    done = run("--judge")
    assert done.outcomes == dict.fromkeys(
        ["problems::layout", "problems/build::data", "solutions/a/good.py::AC"], "FAILED"
    )
    assert all(place in done.stdout for place in ("problem.yaml:1", "1.in:1", "orphan"))


@pytest.mark.parametrize(("options", "outcome"), [((), "SKIPPED"), (("--judge-strict",), "FAILED")])
def test_a_missing_toolchain(write, run, options, outcome):
    language = "odd:\n  extensions: [.odd]\n  run: [no-such-program, '{main}']\n"
    write(GOOD | {"languages.yaml": language, "solutions/a/x.odd": "1"})
    done = run("--judge", "-rs", "solutions/a/x.odd", *options)
    assert done.outcomes == {"solutions/a/x.odd::AC": outcome}
    assert "no-such-program" in done.stdout
