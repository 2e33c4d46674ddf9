"""No program outlives its test, or the judge."""

import os
import signal
import subprocess
import sys
import time

import pytest

import judge


@pytest.fixture
def marker():
    """A number of seconds to sleep, by which `ps` tells this test's processes from all others."""
    return f"45.{int.from_bytes(os.urandom(4))}"


def is_running(marker):
    return f"sleep {marker}" in subprocess.check_output(
        ["ps", "-A", "-o", "args"], text=True, errors="replace"
    )


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.03)
    return condition()


@pytest.fixture
def root(write, marker):
    start = f"import subprocess; child = subprocess.Popen(['sleep', '{marker}']); "
    return write(
        {
            "p/problem.yaml": "time_limit: 20s",
            "p/1.in": "\n",
            "p/1.out": "3\n",
            "leaves.py": start + "print(3)",
            "waits.py": start + "child.wait()",
        }
    )


def test_a_child_that_holds_stdout_is_not_awaited(root, marker):
    assert judge.submit(root / "p", root / "leaves.py").verdict == "AC"
    assert eventually(lambda: not is_running(marker))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_the_judge(root, marker, number):
    command = [sys.executable, "-P", "-m", "judge", "submit", "./p", "waits.py", "--cold"]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL) as running:
        started = eventually(lambda: is_running(marker))
        running.send_signal(number)
    assert started
    assert running.returncode != 0
    assert eventually(lambda: not is_running(marker))
    assert judge.submit(root / "p", root / "leaves.py").verdict == "AC"
