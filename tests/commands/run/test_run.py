import os
import select
import subprocess
import sys

import pytest

from judge.commands.run.pipes import Feeder

JUDGE = [sys.executable, "-P", "-m", "judge", "run"]
DOUBLE = "print(2 * int(input()))\n"


def test_a_pipe_passes_through_byte_for_byte(write):
    root = write(
        {"cat.py": "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read())\nsys.exit('bye')\n"}
    )
    data = bytes(range(256)) * 2000
    done = subprocess.run([*JUDGE, "cat.py"], cwd=root, input=data, capture_output=True, timeout=60)
    assert (done.returncode, done.stdout) == (1, data)
    own, usage, crash = done.stderr.decode().splitlines()
    assert (own, crash) == ("bye", "RE: it exited with status 1") and " ms, " in usage


def test_files_and_folders_run_in_order_and_answers_do_not(write, cli):
    files = {"t/10.in": "10\n", "t/2.in": "\ufeff2\r\n", "t/2.out": "9\n", "t/3.in": "x\n", "mine.txt": "7"}
    write(files | {"a.py": DOUBLE, "t/notes.txt": "no input"})
    done = cli("run", "a.py", "t", "mine.txt")
    assert (done.returncode, done.stdout) == (1, "4\n20\n14\n")
    assert '== t/3.in\nTraceback (most recent call last):\n  File "a.py", line 1' in done.stderr
    assert "`judge run FILE t/3.in`" in cli("submit", "t", "a.py").stderr


def test_a_problem_gives_its_limits_and_files(write, cli):
    source = "print(open('n.txt').read(), file=open('m.txt', 'w'), flush=True)\n"
    spec = "time_limit: 200ms\nfiles: {input: n.txt, output: m.txt}\n"
    write({"p/problem.yaml": spec, "p/1.in": "1\n"})
    write({"a.py": source + "while True: pass\n"})
    done = cli("run", "a.py", "p/1.in", "--problem", "p")
    assert (done.returncode, done.stdout.split()) == (1, ["1"])
    assert "more than 0.2 s" in done.stderr


@pytest.mark.parametrize(("arguments", "status"), [(["bad.py"], 1), (["a.py", "empty"], 2), (["a.txt"], 2)])
def test_exit_statuses(write, cli, arguments, status):
    write({"a.py": DOUBLE, "a.txt": DOUBLE, "bad.py": "(", "empty/a.py": ""})
    done = cli("run", *arguments)
    assert (done.returncode, done.stdout) == (status, "") and arguments[-1] in done.stderr


def test_typing_is_answered_line_by_line_and_never_timed_out(write):
    source = '#include <stdio.h>\nint main(void) { int n; while (printf("n? "), scanf("%d", &n) == 1) '
    root = write({"a.c": source + 'printf("%d\\n", 2 * n); }\n'})
    ours, terminal = os.openpty()

    def read_until(end):
        seen = b""
        while not seen.endswith(end):
            assert select.select([ours], [], [], 60)[0], seen
            seen += os.read(ours, 1)
        return seen

    command = [*JUDGE, "a.c", "--time-limit", "50ms"]
    with subprocess.Popen(command, cwd=root, stdin=terminal, stdout=terminal, stderr=-1) as process:
        try:
            read_until(b"n? ")
            assert not select.select([ours], [], [], 1.8)[0]  # longer than a run may otherwise wait
            os.write(ours, b"21\n")
            assert read_until(b"n? ") == b"21\r\n42\r\nn? "
            os.write(ours, b"\4")
            assert process.wait(60) == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(terminal)


def test_an_input_file_left_in_the_source_is_named(write, cli):
    write({"1.in": "1 2\n", "a.py": "print(open('in.txt').read())"})
    done = cli("run", "a.py", "1.in")
    assert (done.returncode, done.stdout) == (1, "")
    assert 'It opens the file "in.txt"' in done.stderr


def test_what_is_typed_after_the_program_ends_is_left_for_the_shell():
    (stdin, keyboard), (program, target), saved = os.pipe(), os.pipe(), os.dup(0)
    os.dup2(stdin, 0)
    try:
        (feeder := Feeder(target, lambda: None)).start()
        os.write(keyboard, b"1\n")
        assert os.read(program, 9) == b"1\n"
        feeder.stop()
        os.write(keyboard, b"ls\n")
        assert os.read(program, 9) == b"" and os.read(0, 9) == b"ls\n"
    finally:
        os.dup2(saved, 0)
        for descriptor in (stdin, keyboard, program, saved):
            os.close(descriptor)


def test_warnings_that_the_flags_ask_for_are_shown_from_a_cached_build_too(write, cli):
    write({"t/1.in": "", "t/1.out": "", "a.c": "int main(void) {\n  int spare;\n}\n"})
    flags = ["--flags", "-Wall -Wlarger-than=1000"]  # our own support file breaks the second
    said = cli("run", "a.c", "t", *flags).stderr
    assert "a.c:2:7: warning: unused variable" in said and "judge_support" not in said
    done = cli("submit", "./t", "a.c", *flags)
    assert done.returncode == 0 and "warning: a.c:2: unused variable" in done.stdout + done.stderr


def test_a_problem_gives_its_encoding(write, cli):
    source = "import sys\nprint(sys.stdin.buffer.read().hex())\n"
    write({"p/problem.yaml": "encoding: bytes\n", "p/1.in": "1\r\n2", "a.py": source})
    assert cli("run", "a.py", "p/1.in", "--problem", "p").stdout == "310d0a32\n"
