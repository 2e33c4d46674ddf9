"""A warm start gives what a cold one gives. WARM_PYTHON names the folder of another `python3` to try."""

import os
from pathlib import Path

import pytest
import yaml
from sandboxed import run_once

from judge.engine import Engine
from judge.engine.options import Options
from judge.model import Solution
from judge.problem.workspace import Workspace

PROGRAMS = yaml.safe_load((Path(__file__).parents[1] / "fixtures/warm.yaml").read_bytes())


@pytest.fixture(scope="module")
def engine():
    with pytest.MonkeyPatch.context() as patch:
        if folder := os.environ.get("WARM_PYTHON"):
            patch.setenv("PATH", folder, prepend=os.pathsep)
        with Engine(Workspace(), Options()) as opened:
            yield opened


@pytest.fixture
def build(engine, write):
    return lambda source: engine.build(write({"a.py": source}) / "a.py")


@pytest.mark.parametrize(("verdict", "name"), [(it, name) for it in PROGRAMS for name in PROGRAMS[it]])
def test_warm_is_as_cold(engine, build, verdict, name):
    program = build(PROGRAMS[verdict][name])
    cold, *warm = [run_once(engine, program, start, "1 2\n3 4\n") for start in ("cold", "warm", "warm")]
    assert cold.verdict == verdict, cold
    for run in warm:
        assert (run.verdict, run.stdout, run.facts.exit_code) == (verdict, cold.stdout, cold.facts.exit_code)


def test_a_warm_traceback_has_only_the_programs_frames(engine, build):
    run = run_once(engine, build("def f(): 1 / 0\nf()"), "warm", "")
    assert run.stderr.count("File ") == 2 and "launcher" not in run.stderr


def test_each_warm_run_draws_its_own_random_numbers(engine, build):
    program = build("import random\nprint(random.getrandbits(128))")
    assert program.warm_imports == ("random",)
    assert len({int(run_once(engine, program, "warm").stdout) for _ in range(3)}) == 3


@pytest.mark.parametrize(
    "source",
    [
        "import gc; gc.freeze()",
        "import ctypes",
        "class A:\n def __del__(self): pass",
        "import weakref",
        "import sys; sys._getframe(1)",
    ],
)
def test_a_program_that_could_tell_starts_cold(build, source):
    assert build(source).warm_imports is None


@pytest.mark.skipif(not os.path.exists("/proc/self/cmdline"), reason="it needs /proc")
def test_a_warm_run_is_a_fork_and_cold_turns_it_off(write):
    source = "print(open('/proc/self/cmdline').read().endswith('main.py\\0'))"
    root = write({"p/1.in": "", "p/1.out": "False\n", "a.py": source})
    for cold, verdict in [(False, "AC"), (True, "WA")]:
        with Engine(Workspace(), Options(cold=cold)) as engine:
            assert (
                engine.judge(engine.workspace.resolve(str(root / "p")), Solution(root / "a.py")).verdict
                == verdict
            )


@pytest.mark.skipif(not os.path.exists("/proc/self/cmdline"), reason="it needs /proc")
def test_a_failure_that_only_a_warm_run_has_is_not_the_verdict(engine, build, write):
    source = "assert open('/proc/self/cmdline').read().endswith('main.py\\0')\nprint(996)"
    assert run_once(engine, build(source), "warm").verdict == "RE"
    root = write({"p/1.in": "", "p/1.out": "996\n"})
    assert engine.judge(engine.workspace.resolve(str(root / "p")), Solution(root / "a.py")).verdict == "AC"
