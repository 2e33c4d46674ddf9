"""`judge infer` and `judge random`, and what `stress` and `submit` do with no `input`."""

import pytest
import yaml
from click.testing import CliRunner

import judge
from judge.commands.registry import judge as command
from judge.model import ProblemError

READ = "n = int(input())\na = list(map(int, input().split()))\n"
FILES = {
    "t/1.in": "4\n31 8 15 2\n",
    "t/1.out": "29\n",
    "brute.py": READ + "print(max(a) - min(a))",
    "picky.py": READ + "print(max(a) - min(a) + 0 * a[1])",
    "lonely.py": READ + "print(max(a) - min(a) if n > 1 else -1)",
    "wrong.py": READ + "print(max(a) - a[-1] if n > 1 else -1)",
    "crashes.py": READ + "print(1 // (len(set(a)) == n))",
}


@pytest.fixture
def run(write, tmp_path, monkeypatch):
    monkeypatch.chdir(write(FILES))
    return lambda *words: CliRunner().invoke(command, list(map(str, words)), catch_exceptions=False)


def test_infer_prints_only_yaml_for_this_folder(run, monkeypatch):
    monkeypatch.chdir("t")
    assert yaml.safe_load(run("infer").stdout)["input"]["format"] == "n\na[n]\n"


def test_samples_are_read_in_the_encoding_of_the_spec(run, write):
    write({"t/problem.yaml": "encoding: bytes", "t/1.in": "1\r\n先手\r\n".encode("gbk")})
    done = run("infer", "t")
    assert done.exit_code == 0 and "先" not in done.stdout


def test_a_brute_force_that_fails_a_sample_is_blamed(run, write):
    write({"off.py": READ + "print(max(a))"})
    done = run("stress", "t", "brute.py", "--against", "off.py", "--no-shrink")
    assert "off.py: this gets" in done.stderr


def test_a_statement_beside_the_tests_is_read(run, write):
    write({"tests/1.in": FILES["t/1.in"], "statement.md": "1 ≤ n ≤ 777"})
    assert "n: 1..777" in run("infer", "tests").stdout


def test_large_names_a_size_that_the_statement_leaves_open(run, write):
    write({"t/statement.md": "1 ≤ a_i ≤ 777"})
    assert "the bounds of n," in run("random", "t", "--large").stderr


def test_samples_need_no_answers(run, tmp_path):
    (tmp_path / "t/1.out").unlink()
    assert "a[n]" in run("infer", "t").stdout and run("random", "t").stdout
    assert "WA" in run("stress", "t", "wrong.py", "--against", "brute.py", "--no-shrink").stdout


@pytest.mark.parametrize(
    "old", [None, b"", b"title: x", "# 石子\r\ntitle: x\r\n".encode("gbk"), "  title: x\n".encode("utf-16")]
)
def test_write_keeps_every_byte_and_never_replaces(run, write, tmp_path, old):
    write({} if old is None else {"t/problem.yaml": old})
    run("infer", "t", "--write")
    new = (tmp_path / "t/problem.yaml").read_bytes()
    assert new.startswith(old or b"")
    with pytest.raises(ProblemError, match="never replaced"):
        run("infer", "t", "--write")
    assert (tmp_path / "t/problem.yaml").read_bytes() == new


def test_a_spec_that_cannot_be_added_to_is_left_alone(run, write):
    spec = write({"t/problem.yaml": "{title: x}\n"}) / "t/problem.yaml"
    with pytest.raises(ProblemError, match="paste it"):
        run("infer", "t", "--write")
    assert spec.read_text() == "{title: x}\n"


def test_random_inputs_repeat_vary_and_replace_nothing(run, write, tmp_path):
    write({"t/1.in": "2\n2\n31 8\n3\n15 2 40\n", "t/1.out": "23\n38\n"})
    run("random", "t", "--seed", 1, "--count", 12, "--out", "d")
    texts = [(tmp_path / f"d/{number}.in").read_text() for number in range(1, 13)]
    assert len(set(texts)) == 12 and len({text.split()[0] for text in texts}) > 2
    assert run("random", "t", "--seed", 1).stdout == texts[0]
    with pytest.raises(ProblemError, match="would replace"):
        run("random", "t", "--seed", 2, "--out", "d")


def test_a_large_input_is_at_the_statements_bounds(run, write):
    assert "only about as large" in run("random", "t", "--large").stderr
    write({"t/statement.md": r"$1 \le n \le 5000$, $1 \le a_i \le 10^9$"})
    assert run("random", "t", "--large").stdout.split()[0] == "5000"


def test_stress_marks_its_guess_and_shows_a_failure_within_the_samples(run, cli):
    done = cli("stress", "t", "wrong.py", "--against", "brute.py", "--seed", 1, "--json", "-")
    found = done.json["results"][0]["counterexample"]
    assert (done.returncode, found["inferred"], found["input"]) == (1, True, "1\n1\n")
    assert "smaller than anything in the samples" in found["note"] and "a[n]" in done.stderr
    assert found["within_samples"]["input"].startswith("4\n")


def test_an_input_that_crashes_the_brute_force_is_dropped(run, cli):
    done = cli(
        "stress", "t", "lonely.py", "--against", "picky.py", "--seed", 1, "--seconds", 1, "--json", "-"
    )
    [result] = done.json["results"]
    assert result["counterexample"] is None and result["stress"]["refused"] > 0


def test_alone_a_program_is_tried_for_crashes(run, cli):
    done = cli("stress", "t", "crashes.py", "--seed", 1, "--json", "-")
    assert done.json["results"][0]["verdict"] == "RE" and "answers were not compared" in done.stderr


def test_submit_shrinks_by_inference(run, write):
    write({"t/2.in": "6\n40 7 19 7 3 25\n", "t/2.out": "37\n", "t/1.out": "1\n"})
    result = judge.submit("t", "crashes.py")
    assert (result.verdict, result.counterexample.inferred) == ("RE", True)
    assert result.counterexample.input == "2\n1 1\n"
