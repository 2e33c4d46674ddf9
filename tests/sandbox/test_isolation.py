"""One contract for every kind of isolation. `none` is the control: there each attempt must succeed."""

import errno
import json
import os
import select
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
from functools import cache
from pathlib import Path

import pytest
import yaml
from msgspec.structs import replace
from sandboxed import job_of, run_once

import judge
from judge.cli import main
from judge.engine import Engine
from judge.engine.diagnostics import CompileError
from judge.engine.options import Options
from judge.languages.toolchain import MissingToolchain
from judge.model import MB, Limits
from judge.problem.workspace import BUNDLED_ROOT, Workspace
from judge.sandbox import connection
from judge.sandbox.streams import Stream

PROGRAMS = Path(__file__).parents[1] / "fixtures/isolation"
THREADED = yaml.safe_load((PROGRAMS / "threads.yaml").read_bytes())
WORKSPACE = {
    "problems/p/samples/1.in": "1 2\n",
    "problems/p/samples/1.out": "3\n",
    "solutions/p/a.py": "print(3)",
}
KINDS = ["namespaces", "landlock", "landlock-abi-1", "none"]
each_start = pytest.mark.parametrize("start", ["cold", "warm"])
only_landlock = pytest.mark.parametrize("engine", ["landlock"], indirect=True)


def open_engine(kind, root=None):
    try:
        return Engine(Workspace(root), Options(isolation=kind))
    except judge.ProblemError as refusal:
        pytest.skip(str(refusal))


@cache
def require(kind):
    open_engine(kind).stop()


@pytest.fixture(scope="module", params=KINDS)
def engine(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("workspace")
    for name, text in WORKSPACE.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    kind, _, abi = request.param.partition("-abi-")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUDGE_TEST_SECRET", "secret")
        if abi:
            patch.setattr(connection, "NEWEST_LANDLOCK_ABI", int(abi))
        with open_engine(kind, root) as opened:
            yield opened


@pytest.fixture
def run(engine, start):
    return lambda name, *given, **named: run_once(
        engine, engine.build(PROGRAMS / name), start, *given, **named
    )


@pytest.fixture
def allowed(run):
    def attempt(action, target):
        outcome = run("attempt.py", f"{action} {target}")
        assert outcome.stdout in ("done\n", "refused\n"), outcome
        return outcome.stdout == "done\n"

    return attempt


@pytest.fixture
def unconfined(engine):
    return engine.sandbox.isolation == "none"


@pytest.fixture
def bystander():
    with subprocess.Popen(["sleep", "60"], env={"PATH": os.defpath, "SECRET": "secret"}) as process:
        yield process
        process.kill()


@each_start
def test_answers_solutions_the_cache_and_the_users_files_are_unreadable(engine, allowed, unconfined, write):
    root = engine.workspace.root
    secrets = [
        root / "problems/p/samples/1.out",
        root / "solutions/p/a.py",
        engine.build(root / "solutions/p/a.py").folder / "main.py",
        next((BUNDLED_ROOT / "problems").glob("*/samples/*.out")),
        Path(judge.__file__),
        write({"diary.txt": "private"}) / "diary.txt",
    ]
    for path in secrets:
        assert allowed("read", path) == unconfined, path
        assert allowed("list", path.parent) == unconfined, path
    assert allowed("read_through_link", secrets[0]) == unconfined
    assert allowed("read_through_hard_link", secrets[0]) == unconfined
    assert allowed("read", os.__file__)


@each_start
def test_nothing_outside_the_scratch_folder_changes(engine, run, start, unconfined, tmp_path):
    # A build of its own: other workers would take a shared one with added files for damaged, and replace it.
    source = tmp_path / "attempt.py"
    source.write_text(f"{(PROGRAMS / 'attempt.py').read_text()}# {tmp_path}\n")
    program = engine.build(source)
    for action in "append create make_folder truncate open_truncating remove rename chmod touch".split():  # noqa: SIM905
        # In the program's own folder, which it can see.
        folder = Path(tempfile.mkdtemp(dir=program.folder))
        (folder / "file").write_text("kept")

        def state(folder=folder):
            return [(path, (it := path.stat()).st_mode, it.st_size, it.st_mtime) for path in folder.iterdir()]

        before = state()
        outcome = run(source, f"{action} {folder}/file")
        changed = state() != before
        shutil.rmtree(folder)
        assert (outcome.stdout, changed) == ("done\n" if unconfined else "refused\n", unconfined), action
    run("attempt.py", f"create {tmp_path}/file")
    assert (tmp_path / "file.new").exists() == unconfined
    assert run("attempt.py", "create file").stdout == "done\n"


@each_start
def test_the_judges_variables_are_out_of_sight(allowed, unconfined, bystander):
    assert allowed("variable", "PATH")
    assert not allowed("variable", "JUDGE_TEST_SECRET")
    if sys.platform == "linux":
        assert allowed("read", f"/proc/{bystander.pid}/environ") == unconfined


@each_start
@pytest.mark.parametrize("protocol", ["tcp", "udp", "unix"])
def test_there_is_no_network(allowed, unconfined, protocol):
    family = socket.AF_UNIX if protocol == "unix" else socket.AF_INET
    kind = socket.SOCK_DGRAM if protocol == "udp" else socket.SOCK_STREAM
    with tempfile.TemporaryDirectory() as folder, socket.socket(family, kind) as listener:
        listener.bind(f"{folder}/socket" if protocol == "unix" else ("127.0.0.1", 0))
        if protocol != "udp":
            listener.listen()
        address = listener.getsockname()
        assert allowed(protocol, address if protocol == "unix" else address[1]) == unconfined
        assert bool(select.select([listener], [], [], 5 * unconfined)[0]) == unconfined


@each_start
def test_a_pool_works_through_a_fork_server_or_landlock_is_named(engine, run):
    """That is how Python 3.14 starts every pool."""
    outcome = run("pool.py", "forkserver")
    if engine.sandbox.isolation == "landlock":
        assert [outcome.verdict, run("pool.py", "fork").verdict] == ["JE", "JE"]
    else:
        assert (outcome.verdict, outcome.stdout) == ("AC", "3\n"), outcome


@pytest.mark.parametrize("engine", ["namespaces"], indirect=True)
@pytest.mark.parametrize("protocol", ["unix", "tcp"])
def test_a_program_with_sockets_of_its_own_reaches_no_other(engine, write, protocol):
    source = write({"a.py": f"{(PROGRAMS / 'attempt.py').read_text()}# multiprocessing\n"}) / "a.py"
    family = socket.AF_UNIX if protocol == "unix" else socket.AF_INET
    with tempfile.TemporaryDirectory() as folder, socket.socket(family) as listener:
        listener.bind(f"{folder}/socket" if protocol == "unix" else ("127.0.0.1", 0))
        listener.listen()
        Path(folder, "shown").touch()
        program, address = engine.build(source), listener.getsockname()
        program = replace(
            program, toolchain=replace(program.toolchain, readable=(*program.toolchain.readable, folder))
        )
        assert run_once(engine, program, stdin=f"list {folder}").stdout == "done\n"
        target = address if protocol == "unix" else address[1]
        assert run_once(engine, program, stdin=f"{protocol} {target}").stdout == "refused\n"
        assert not select.select([listener], [], [], 0)[0]


@each_start
def test_other_processes_are_out_of_reach(allowed, unconfined, bystander):
    assert allowed("ask_to_signal", os.getpid()) == unconfined
    if sys.platform == "linux":
        assert allowed("limit", bystander.pid) == unconfined
    assert allowed("signal", bystander.pid) == unconfined
    assert (bystander.wait(5) if unconfined else bystander.poll()) == (-15 if unconfined else None)


@each_start
def test_nothing_outlives_its_test(engine, start):
    job = job_of(engine.build(PROGRAMS / "daemon.py"), start)
    reading, writing = os.pipe()
    with Stream() as nothing, open(reading, "rb", buffering=0) as output:
        facts = engine.sandbox.run(job, [nothing.descriptor, writing, nothing.descriptor])
        os.close(writing)
        os.set_blocking(reading, False)
        assert (facts.succeeded, output.read(100)) == (True, b"started\n")
        assert output.read(100) == b""  # None while any process still holds the pipe


@each_start
def test_nothing_is_left_for_the_next_test(run):
    outcomes = [run("litter.py") for _ in range(3)]
    assert [(outcome.verdict, outcome.stdout) for outcome in outcomes] == [("AC", "[] 0o40700\n")] * 3


@each_start
def test_memory_covers_every_process(run):
    limits = Limits(seconds=10, memory_bytes=64 * MB)
    assert run("children.py", "1 24 0\n0.05", limits).verdict == "AC"
    assert run("children.py", "4 24 0\n5", limits).verdict == "MLE"


@each_start
def test_cpu_time_covers_every_process(run):
    outcome = run("children.py", "4 0 0.05\n0", Limits(seconds=0.15))
    assert (outcome.verdict, outcome.facts.cpu > 0.15) == ("TLE", True)


@each_start
def test_processes_are_capped(run):
    assert run("children.py", "10 0 0\n0.02").verdict == "AC"
    outcome = run("children.py", "150 0 0\n5")
    assert (outcome.verdict, outcome.facts.stopped) == ("RE", "processes")


@each_start
@pytest.mark.parametrize("manner", ["kept", "deleted"])
def test_scratch_space_is_capped(run, manner):
    assert run("fill.py", f"1 {manner} 0").verdict == "AC"
    outcome = run("fill.py", f"9 {manner} 5")
    assert outcome.verdict == "RE"
    assert outcome.facts.stopped == "scratch" or "No space left" in outcome.stderr


def test_a_compiler_cannot_include_an_answer(engine, unconfined, write):
    answer = engine.workspace.root / "problems/p/samples/1.out"
    source = write({"a.c": f'int main(void) {{ return\n#include "{answer}"\n; }}'}) / "a.c"
    if unconfined:
        assert run_once(engine, engine.build(source)).facts.exit_code == 3
    else:
        with pytest.raises(CompileError, match=r"No such file|Permission denied"):
            engine.build(source)


def test_including_an_endless_device_is_a_compile_error(engine, write, monkeypatch):
    monkeypatch.setattr("judge.engine.compiler.BUILD_LIMITS", Limits(seconds=10, memory_bytes=64 * MB))
    root = write({"a.c": '#include "/dev/zero"\n', "b.c": '#define ENDLESS "/dev/zero"\n#include ENDLESS\n'})
    with pytest.raises(CompileError, match="names a device"):
        engine.build(root / "a.c")
    with pytest.raises(CompileError, match="more than 64 MB of memory"):
        engine.build(root / "b.c")


@only_landlock
@pytest.mark.parametrize(("name", "debug"), [*((name, False) for name in THREADED), ("a.cpp", True)])
def test_every_language_runs_threads(engine, write, name, debug):
    try:
        program = engine.build(write({name: THREADED[name]}) / name, debug=debug)
    except MissingToolchain as missing:
        pytest.skip(str(missing))
    outcome = run_once(engine, program, limits=Limits(seconds=10, memory_bytes=512 * MB))
    assert (outcome.verdict, outcome.stdout) == ("AC", "3\n"), outcome


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A virtual environment that holds the judge, an answer inside it, and a package beside it."""
    venv = tmp_path_factory.mktemp("venv")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    [packages] = venv.glob("lib/*/site-packages")
    shutil.copytree(Path(judge.__file__).parent, packages / "judge")
    shutil.copytree(
        BUNDLED_ROOT / "problems/nim", packages / "judge/bundled/problems/nim", dirs_exist_ok=True
    )
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    (packages / "beside.py").write_text("THREE = 3")
    return venv, next(packages.glob("judge/bundled/problems/nim/samples/*.out"))


def submit(python, root, kind, *files, **how):
    command = [python, "-P", "-m", "judge", "submit", "p", *files, "--isolation", kind, "--json", "-"]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, timeout=120, **how)
    assert done.returncode in (0, 1), done
    report = json.loads(done.stdout)
    assert report["isolation"] == kind
    return [result["verdict"] for result in report["results"]]


@pytest.mark.parametrize("kind", ["namespaces", "landlock", "none"])
def test_the_installed_judge_is_hidden_among_visible_packages(installed, write, kind):
    require(kind)
    venv, answer = installed
    sources = {"a.py": "import beside; print(beside.THREE)", "b.py": f"open({str(answer)!r}); print(3)"}
    environment = {**os.environ, "PATH": f"{venv}/bin:{os.defpath}"}
    verdicts = submit(venv / "bin/python", write({**WORKSPACE, **sources}), kind, *sources, env=environment)
    assert verdicts == ["AC", "AC" if kind == "none" else "RE"]


@pytest.mark.parametrize("kind", ["namespaces", "landlock", "none"])
def test_an_ordinary_user_is_isolated_too(kind):
    if os.geteuid() != 0:
        pytest.skip("the other tests already run as an ordinary user")
    python, nobody = "/usr/bin/python3", 65534
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        sources = {
            "a.py": "import os; open('f', 'w'); os.mkdir('locked', 0); print(3)",
            "b.py": f"print(open('{root}/problems/p/samples/1.out').read().strip())",
            "c.py": f"open('{root}/written', 'w'); print(3)",
            "d.c": 'int puts(const char *); int main(void) { puts("3"); }',
        }
        for file, text in {**WORKSPACE, **sources}.items():
            (root / file).parent.mkdir(parents=True, exist_ok=True)
            (root / file).write_text(text)
        os.chown(root, nobody, nobody)
        paths = f"{Path(judge.__file__).parent.parent}:{sysconfig.get_path('purelib')}"
        environment = {"PATH": os.defpath, "PYTHONPATH": paths, "JUDGE_CACHE_DIR": f"{root}/cache"}
        how = {"user": nobody, "group": nobody, "extra_groups": [], "env": environment}
        trial = (
            "from judge.engine import Engine, Options, Workspace;"
            f"Engine(Workspace(), Options(isolation={kind!r})).stop()"
        )
        try:
            subprocess.run([python, "-c", trial], cwd=root, capture_output=True, text=True, check=True, **how)
        except (OSError, subprocess.CalledProcessError) as error:
            reason = getattr(error, "stderr", str(error)).splitlines()[-1]
            pytest.skip(f"user {nobody} cannot run the judge with {python}: {reason}")
        trespass = "AC" if kind == "none" else "RE"
        assert submit(python, root, kind, *sources, **how) == ["AC", trespass, trespass, "AC"]
        assert not list(root.glob("cache/**/run-*"))


@pytest.fixture
def command_without(monkeypatch, capsys, write):
    """Runs `judge check` in this process, with launchers whose system calls for some kinds fail."""

    def check(kinds, *options):
        calls = [{"namespaces": "unshare", "landlock": "syscall"}[kind] for kind in kinds]
        refuse = (
            "import launcher.linux as linux; real = linux.Call;"
            f"linux.Call = lambda name, *rest: real('close', -1) if name in {calls} else real(name, *rest);"
        )
        assert "launcher.main()" in connection._START
        monkeypatch.setattr(
            connection, "_START", connection._START.replace("launcher.main()", f"{refuse}launcher.main()")
        )
        monkeypatch.chdir(write({**WORKSPACE, "solutions/p/b.py": "print(1 + 2)"}))
        monkeypatch.setattr(sys, "argv", ["judge", "check", *options])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, " ".join("".join(capsys.readouterr()).split())

    return check


@pytest.mark.parametrize(
    ("failing", "chosen"),
    [([], "namespaces"), (["namespaces"], "landlock"), (["namespaces", "landlock"], "none")],
)
def test_auto_takes_the_strongest_and_warns_once_of_none(command_without, failing, chosen):
    require(chosen)
    status, said = command_without(failing)
    assert (status, said.count("not isolated")) == (0, chosen == "none")
    assert chosen in said


def test_asking_for_none_brings_no_warning(command_without):
    status, said = command_without([], "--isolation", "none")
    assert (status, "not isolated" in said) == (0, False)


@pytest.mark.parametrize("kind", ["namespaces", "landlock"])
def test_asking_for_an_impossible_kind_is_an_error(command_without, kind):
    require(kind)
    status, said = command_without([kind], "--isolation", kind)
    assert status == 2
    assert f"isolation by {kind} does not work here" in said
    assert os.strerror(errno.EBADF) in said
