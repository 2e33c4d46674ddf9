"""A program that is started without a fork is confined and measured as a forked one is."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import judge.sandbox
from judge.cache import Store
from judge.model import MB, Limits
from judge.sandbox import Sandbox, connection
from judge.sandbox.job import Job, SandboxError
from judge.sandbox.streams import Stream
from judge.sandbox.view import View

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems always fork")

SELF_PORTRAIT = """grep -E '^(Cap|Sig[BIC]|NoNewPrivs|Seccomp|Umask|Uid)' /proc/self/status
    cat /proc/self/limits; ls /proc/self/fd /; env | grep -v /run-; printf '[%s]' "$@"; cat
    read pid _ _ _ group session _ < /proc/$$/stat; echo $((pid - group)) $((pid - session))"""
STEPS = """import json, os, sys
from launcher.linux import Call
from launcher.spawn import Spawner
spawner, outcomes = Spawner(), []
for steps in [Call("getpid")], [Call("chroot", b"/missing"), Call("getpid")], []:
    set_up = spawner.setting_up((os.dup(0), os.dup(2), os.dup(2)), [], steps, "/")
    spawner.plan(set_up, ("/bin/echo", "ran"), {})
    for _ in range(2):
        started = spawner.start()
        outcomes.append(started and os.waitpid(started[0], 0)[1])
print(json.dumps(outcomes))"""
IN_ONE_CALL = """import os
from launcher.linux import Call
from launcher.spawn import Spawner
spawner = Spawner()
for folder in b"/missing", b"/dev":
    take_steps = spawner.in_one_call([Call("chdir", folder), Call("getpid")])
    for _ in range(2):
        if not os.fork():
            try:
                take_steps()
                print(os.getcwd(), flush=True)
            except OSError as error:
                print(error, flush=True)
            os._exit(0)
        os.wait()"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs jobs with launchers that lack one of their two ways to start a program."""
    usual = connection._START

    def run(kind, jobs, without=None):
        lack = {
            "fork": "import launcher.serve as serve; serve._Launcher._fork = None; ",
            "spawn": "sys.modules['launcher.spawn'] = None; ",
        }.get(without, "")
        monkeypatch.setattr(connection, "_START", usual.replace("launcher.main()", lack + "launcher.main()"))
        try:
            sandbox = Sandbox(kind, Store(tmp_path).drafts, View([]), most_idle=1)
        except judge.ProblemError as error:
            if kind == "none":
                raise
            pytest.skip(str(error))
        try:
            for job in jobs:
                with Stream.holding([b"input\n"]) as stdin, Stream() as out:
                    facts = sandbox.run(job, [stdin.descriptor, out.descriptor, out.descriptor])
                    yield facts, out.head(MB).decode()
        finally:
            sandbox.close()

    return lambda *arguments, **named: list(run(*arguments, **named))


@pytest.mark.parametrize("kind", ["namespaces", "landlock", "none"])
def test_both_ways_give_the_same_process(run, kind):
    jobs = [
        Job(argv=("/bin/sh", "-c", SELF_PORTRAIT, "sh", *words), limits=limits, environment={"A": value})
        for words, limits, value in [
            *[(("", "é x"), Limits(1, 32 * MB), "1")] * 2,
            (("other",), Limits(7, 99 * MB, 100 * MB), "a=b"),
        ]
    ]
    forked = run(kind, jobs, without="spawn")
    spawned = run(kind, jobs, without="fork")
    assert [said for _, said in spawned] == [said for _, said in forked]
    assert "[][é x]input\n0 0" in spawned[1][1] and "A=a=b" in spawned[2][1]
    assert all(facts.succeeded and facts.memory_kb is None for facts, _ in spawned)


def test_no_program_runs_after_a_step_has_failed():
    folder = Path(judge.sandbox.__file__).parent
    done = subprocess.run([sys.executable, "-c", STEPS], cwd=folder, capture_output=True, text=True)
    assert (json.loads(done.stdout), done.stderr) == ([0, 0, None, None, 0, 0], "ran\n" * 4)


def test_a_warm_child_learns_of_a_step_that_failed():
    folder = Path(judge.sandbox.__file__).parent
    done = subprocess.run([sys.executable, "-c", IN_ONE_CALL], cwd=folder, capture_output=True, text=True)
    assert done.stdout.splitlines() == ["confining it: No such file or directory"] * 2 + ["/dev"] * 2


@pytest.mark.parametrize(
    ("argv", "cause"), [(("/missing",), "No such file"), (("/bin/echo", "a\0b"), "null byte")]
)
def test_a_program_that_cannot_start_is_the_judges_error(run, argv, cause):
    with pytest.raises(SandboxError, match=cause):
        run("none", [Job(argv=argv, limits=Limits())])
