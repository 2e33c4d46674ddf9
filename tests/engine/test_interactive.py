"""An interaction's verdict follows from what caused its end, however the two programs are scheduled."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from judge.commands.stress.stressing import stress
from judge.engine import problem_programs
from judge.engine.transcript import INTERACTOR, SOLUTION, Transcript

SPEC = "time_limit: 0.1\noutput_limit: 1MB\ninteractor: {file: play.c, protocol: kattis}\n"
# It dawdles for as many milliseconds as the test says, so that either side may be first to end.
PLAY = r"""
#include <stdio.h>
#include <unistd.h>
int main(int count, char **words) {
    int pause, reply;
    fscanf(fopen(words[1], "r"), "%d", &pause);
    puts("7"); fflush(stdout);
    usleep(pause * 1000);
    puts("go"); fflush(stdout);
    if (scanf("%d", &reply) != 1) return 43;
    usleep(pause * 1000);
    return reply == 14 ? 42 : 43;
}"""
PAUSES = (0, 0, 0, 0, 0, 0, 1, 2, 5, 30, 250)
TESTS = {f"{number}.in": f"{pause}\n" for number, pause in enumerate(PAUSES)}
ASK = "import sys\nprint(open(sys.argv[1]).read(), end='', flush=True)\n"


def c(body):
    return (
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n"
        f"#define SAY(text) puts(text), fflush(stdout)\nint main(void) {{ {body}; return 0; }}"
    )


def in_python(bench, source, spec="", protocol="kattis", files=None, reference=None):
    spec += f"\ninteractor: {{file: play.py, protocol: {protocol}}}"
    return bench.problem(spec, {"play.py": source, **(files or {})}, reference)


@pytest.mark.parametrize(
    ("body", "verdict", "says"),
    [
        ('SAY("14")', "AC", ""),
        ('SAY("14"); while (getchar() != EOF)', "AC", ""),
        ('SAY("1"); abort()', "WA", "rejects"),
        ('SAY("1"); pause()', "WA", "rejects"),
        ('for (;;) puts("1")', "WA", "rejects"),
        ("abort()", "RE", "SIGABRT"),
        ("getchar(); return 3", "RE", "status 3"),
        ('SAY("14"); abort()', "RE", "SIGABRT"),
        ("", "WA", "rejects"),
        ('puts("14"); while (getchar() != EOF)', "TLE", "flush"),
        ('for (;;) puts("                                        ")', "OLE", "1 MB"),
    ],
)
def test_no_verdict_is_a_race(bench, body, verdict, says):
    engine, problem = bench.engine, bench.problem(SPEC, {"play.c": PLAY, **TESTS})
    program, tester = engine.build(bench.file(c(body))), engine.tester(problem)
    with ThreadPoolExecutor(len(PAUSES) if verdict == "TLE" else 3) as crowd:
        results = list(crowd.map(lambda test: tester.judge(program, problem.limits, test), problem.tests))
    assert [(it.verdict, says in it.message) for it in results] == [(verdict, True)] * len(PAUSES)


@pytest.mark.parametrize("solution", ['SAY("3")', "abort()", "while (getchar() != EOF)"])
@pytest.mark.parametrize("fault", ["1 / 0", "exit(0)", "import os\nos.abort()"])
def test_a_broken_interactor_is_je(bench, fault, solution):
    assert bench.submit(in_python(bench, ASK + fault), c(solution)).verdict == "JE"


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ('for (;;) puts("? 1")', "TLE"),
        ('for (int n = 1e5; n--;) puts("? 1")', "OLE"),
        ('for (int n = 500; n--;) puts("? 1")', "OLE"),  # all of it fits the interactor's buffer
        ('for (int n = 540; n--;) SAY("? 1"), usleep(n > 500 ? 11000 : 0); abort()', "RE"),
    ],
)
def test_flooding_a_slow_interactor_is_the_solutions_fault(bench, monkeypatch, body, verdict):
    monkeypatch.setattr(problem_programs, "LEAST_SECONDS", 0.5)
    slow = "import sys, time\nfor line in sys.stdin: time.sleep(0.01)"
    result = bench.submit(in_python(bench, slow, "time_limit: 0.2"), c(body))
    assert result.verdict == verdict and "more than the interactor could read" in result.message


@pytest.mark.parametrize(
    ("before", "solution"),
    [
        ("", ""),
        ("", "while (getchar() != EOF)"),
        ("input()", 'for (int n = 500; n--;) puts("1")'),
        ("sys.stdin.read()", 'for (int n = 1e5; n--;) puts("1")'),
    ],
)
def test_a_hung_interactor_is_je(bench, monkeypatch, before, solution):
    monkeypatch.setattr(problem_programs, "LEAST_SECONDS", 0.3)
    hung = f"import sys, time\n{before}\ntime.sleep(60)"
    result = bench.submit(in_python(bench, hung, "time_limit: 0.1"), c(solution))
    assert result.verdict == "JE" and "still ran" in result.message


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ('while (getchar() != EOF); SAY("3")', "AC"),
        ('SAY("3"); close(1); while (getchar() != EOF)', "AC"),
        ("close(1); usleep(100000)", "WA"),
        ("close(1); usleep(100000); abort()", "RE"),
        ('SAY("3"); close(1); usleep(100000); abort()', "RE"),
        ('SAY("3"); SAY("4")', "WA"),
        ("volatile char *at = malloc(1 << 27); for (int i = 0; i < 1 << 27; i += 4096) at[i] = 1", "MLE"),
    ],
)
def test_closing_stdout_is_end_of_file_for_the_other(bench, body, verdict):
    closes = "" if "close(1); while" in body else "import os\nos.close(1)\n"
    problem = in_python(bench, ASK + closes + "exit(42 + (sys.stdin.read() != '3\\n'))", "memory_limit: 16")
    assert bench.submit(problem, c(body)).verdict == verdict


@pytest.mark.parametrize("reading", ["int(sys.stdin.readline())", "a, b = sys.stdin.readline().split()"])
def test_an_early_exit_is_wa_however_the_interactor_reads(bench, reading):
    assert bench.submit(in_python(bench, f"{ASK}{reading}\nexit(42)"), c("")).verdict == "WA"


def test_the_interactors_time_is_not_the_solutions(bench):
    problem = in_python(
        bench, "import time\ntime.sleep(1.6)\n" + ASK + "input()\nexit(42)", "time_limit: 0.1"
    )
    assert bench.submit(problem, c('getchar(); SAY("3")')).verdict == "AC"


def test_an_early_exit_is_wa_for_an_interactor_that_does_not_expect_it(bench):
    problem = in_python(bench, "print('x' * 3_000_000, flush=True)\ninput()\nexit(42)")
    result = bench.submit(problem, c(""))
    assert result.verdict == "WA" and "waiting for more" in result.message


def test_a_checker_judges_what_a_testlib_interactor_writes(bench):
    check = "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())"
    spec = "checker: {file: check.py, protocol: testlib}\ninput: {format: a b, values: {a: 1..3, b: 1..3}}"
    play = ASK + "print(input(), file=open(sys.argv[2], 'w'))"
    problem = in_python(
        bench, play, spec, "testlib", {"check.py": check}, "print(eval(input().replace(' ', '+')))"
    )
    assert bench.submit(problem, "input()\nprint(4)").first_failure.transcript == "< 1 2\n> 4\n"
    example = stress(bench.engine, problem, bench.file("input()\nprint(2)"), seconds=30, seed=1)
    example = example.results[0].counterexample
    assert example.got == f"< {example.input}> 2\n" and example.input in ("1 2\n", "2 1\n")


def test_a_failure_shows_the_exchange(cli, write):
    write({"a.py": "for _ in range(3): input()\nprint('2 2')"})
    done = cli("submit", "nim-duel", "a.py", "--no-shrink")
    assert done.returncode == 1 and "< 1 2\n" in done.stdout and "> 2 2\n" in done.stdout
    assert "Sample 1 input" in cli("show", "nim-duel").stdout


def test_a_transcript_is_bounded():
    transcript = Transcript()
    transcript.add(INTERACTOR, b"".join(b"%d\n" % number for number in range(1000)))
    for _ in range(100):
        transcript.add(SOLUTION, b"x" * 1000)
    lines = str(transcript).splitlines()
    assert (lines[0], lines[6], lines[-2]) == ("< 0", "... 980 more lines", "< 999")
    assert lines[-1] == f"> {'x' * 200}… (no line break)"


@pytest.mark.parametrize(("high_load", "verdict"), [(0, "JE"), (1000, "TLE")])
def test_an_endless_talk_is_undecided_under_load(bench, monkeypatch, high_load, verdict):
    monkeypatch.setattr("judge.engine.interaction.HIGH_LOAD", high_load)
    monkeypatch.setattr("judge.sandbox.job.Job.timeout", property(lambda job: (job.wall_seconds or 999) / 40))
    problem = in_python(bench, "while True: print(input(), flush=True)", "time_limit: 1")
    result = bench.submit(problem, c('for (;;) SAY("1"), getchar(), getchar(), usleep(9000)'))
    assert (result.verdict, "load" in result.message) == (verdict, verdict == "JE")
