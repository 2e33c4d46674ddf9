"""The page on games shows what its commands and examples really print."""

import doctest
import json
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import judge.games
from judge.commands.registry import judge as commands

PAGE = (Path(__file__).parents[2] / "docs/games.md").read_text("utf-8")
SESSIONS = re.findall(r"```console\n\$ judge (.*?)\n(.*?)```", PAGE, re.DOTALL)
FILES = dict(re.findall(r"```\w+\n# (\w+\.\w+)\n(.*?)```", PAGE, re.DOTALL))
PATTERNS = re.findall(r"\| `(.+)` \| `(.+)` \|", PAGE.partition("## More games")[2].partition("\n## ")[0])
LIBRARY = PAGE.partition("## The `judge.games` library")[2]


@pytest.mark.parametrize(("command", "shown"), SESSIONS, ids=[command for command, _ in SESSIONS])
def test_a_command_prints_what_is_shown(write, monkeypatch, command, shown):
    monkeypatch.chdir(write(FILES))
    done = CliRunner().invoke(commands, shlex.split(command), standalone_mode=False)
    assert (done.return_value, done.stdout) == (0, shown)


@pytest.mark.parametrize(("arguments", "pattern"), PATTERNS, ids=[arguments for arguments, _ in PATTERNS])
def test_a_listed_game_has_its_pattern(write, monkeypatch, arguments, pattern):
    monkeypatch.chdir(write({}))
    done = CliRunner().invoke(commands, ["table", *arguments.split(), "--json", "-"], standalone_mode=False)
    assert json.loads(done.stdout)["pattern"]["text"].startswith(pattern)


def test_the_new_game_goes_from_rules_to_accepted(cli, write):
    wrong = FILES["fibonacci.py"].replace("2, 3", "3, 5")
    write({**FILES, "wrong.py": wrong})
    (result,) = cli("stress", ".", "wrong.py", "--seed", 1, "--json", "-").json["results"]
    assert result["counterexample"]["input"] == "2\n0\n" and result["counterexample"]["note"] in PAGE
    assert cli("submit", "hdu2516", "fibonacci.py").returncode == 0


def test_the_tutorial_covers_the_classic_games():
    assert {"hdu1846", "wythoff", "nim"} <= {command.split()[1] for command, _ in SESSIONS}
    assert PATTERNS


@pytest.mark.parametrize("text", [LIBRARY.replace("```", ""), judge.games.__doc__], ids=["page", "docstring"])
def test_the_examples_hold(text):
    examples = doctest.DocTestParser().get_doctest(text, dict(vars(judge.games)), "games", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed


def test_every_public_name_is_documented():
    assert [name for name in judge.games.__all__ if f"`{name}" not in LIBRARY] == []
