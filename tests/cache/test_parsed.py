"""YAML files that were parsed before."""

import pytest

from judge.cache.parsed import recall_or_parse
from judge.model import ProblemError
from judge.parsing import tree
from judge.problem.workspace import BUNDLED_ROOT


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("JUDGE_CACHE_DIR", str(tmp_path / "cache"))


def test_a_recalled_tree_is_the_parsed_one_under_its_own_path(tmp_path, monkeypatch):
    texts = [file.read_text() for file in BUNDLED_ROOT.glob("problems/*/problem.yaml")]
    texts += ["", "a: &x [1, 'é'] # c\nb: *x\n"]
    parsed = [tree.parse(text, tmp_path / "b") for text in texts]
    for text in texts:
        recall_or_parse(text, tmp_path / "a")
    monkeypatch.setattr(tree, "parse", None)
    assert [recall_or_parse(text, tmp_path / "b") for text in texts] == parsed


def test_an_error_is_given_each_time(tmp_path):
    for _ in range(2):
        with pytest.raises(ProblemError, match="not valid YAML"):
            recall_or_parse("a: [", tmp_path / "a")


def test_it_needs_no_cache(tmp_path):
    (tmp_path / "cache").write_text("in the way")
    assert recall_or_parse("a: b", tmp_path / "a").kind == "mapping"
