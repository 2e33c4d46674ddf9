"""`judge.submit` and `judge.check`."""

import pytest

import judge


@pytest.fixture
def root(write):
    return write(
        {
            "problems/echo/samples/1.in": "7\n",
            "problems/echo/samples/1.out": "7\n",
            "solutions/echo/reference.py": "print(input())",
            "solutions/echo/wrong_answer/zero.py": "print(0)",
        }
    )


def test_submit_returns_a_result(root):
    result = judge.submit("echo", root / "solutions/echo/wrong_answer/zero.py", workspace=root)
    assert (result.problem, result.language, result.verdict) == ("echo", "python", "WA")
    assert [(test.name, test.cached) for test in result.tests] == [("samples/1", False)]


def test_check_holds_solutions_to_their_folders(root, write):
    report = judge.check(workspace=str(root))
    assert report.ok
    assert sorted(result.verdict for result in report.results) == ["AC", "WA"]
    write({"solutions/echo/wrong_answer/zero.py": "print(7)"})
    assert not judge.check("echo", workspace=root).ok


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("problems/echo/problem.yaml", "time_limt: 1", "time_limit"),
        ("problems/echo/samples/2.in", "1\n", "2.in"),
        ("solutions/echo/reference.py", "print(1)", "reference gets WA"),
    ],
)
def test_a_broken_problem_raises(root, write, file, content, cause):
    write({file: content})
    with pytest.raises(judge.ProblemError, match=cause):
        judge.check(workspace=root)


@pytest.mark.parametrize(
    ("problem", "file", "cause"), [("ecoh", "a.py", "echo"), ("echo", "gone.py", "gone.py")]
)
def test_a_bad_request_raises(root, problem, file, cause):
    with pytest.raises(judge.ProblemError, match=cause):
        judge.submit(problem, root / file, workspace=root)
