"""Folders and zips of several packages, and the links between them."""

import shutil
import stat
import subprocess
import zipfile

import pytest
from importable import KATTIS, importer  # noqa: F401

from judge.commands.formats.importing import import_all

# ruff: noqa: F811


def at(folder, files=KATTIS):
    return {f"{folder}/{name}": text for name, text in files.items()}


@pytest.mark.parametrize("given", ["contest", "contest.zip"])
def test_one_refusal_does_not_stop_the_rest(cli, write, given):
    home = write(
        at("contest/day1/a")
        | at("contest/day2/a")
        | at("contest/day1/bad", KATTIS | {"problem.yaml": "name: ["})
        | at("contest/Hydro One", {"config.yaml": "time: 1s", "1.in": "1", "1.out": "1"})
        | at("contest/loose", {"1.in": "1", "1.out": "1"})
        | at("packed")
        | {"problems/.keep": ""}
    )
    shutil.make_archive(home / "contest/c", "zip", home / "packed")
    shutil.make_archive(home / "contest", "zip", home, "contest")
    done = cli("import", given)
    assert done.returncode == 2 and "4 problems imported, 1 refused" in done.stdout
    assert {it.name for it in home.glob("problems/[!.]*")} == {"c", "day1-a", "day2-a", "hydro-one"}
    assert "contest/day1/bad/problem.yaml" in done.stderr and "by itself: loose" in done.stderr


def test_a_link_out_of_a_zip_refuses_only_its_own_package(importer, tmp_path):
    link = zipfile.ZipInfo("a/data/secret/2.in")
    link.external_attr = stat.S_IFLNK << 16
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as archive:
        for name, text in (at("a") | at("b") | {link: str(tmp_path)}).items():
            archive.writestr(name, text)
    refusal, imported = import_all(importer.engine, tmp_path / "both.zip")
    assert "both.zip/a/data/secret/2.in: this link leaves" in str(refusal) and imported.id == "b"


def test_a_link_within_the_folder_given(importer, write):
    home = write(at("all/sum") | {"all/shared/2.in": "5 5\n", "all/sum/data/secret/2.ans": "10\n"})
    (home / "all/sum/data/secret/2.in").symlink_to("../../../shared/2.in")
    assert "link leaves the package" in importer.refusal(home / "all/sum")
    assert importer.load(home / "all").tests[-1].input.read_text() == "5 5\n"


@pytest.mark.parametrize(
    ("tracked", "target", "is_followed"),
    [
        (["sum", "tools"], "tools/a.txt", True),
        (["sum", "tools"], "tools", True),
        (["sum", "tools/a.txt"], "tools/b.txt", False),
        (["sum", "tools/a.txt"], "tools", False),
        (["tools"], "tools/a.txt", False),  # the repository is not the package's own
        (["sum", "tools"], ".git/config", False),
    ],
)
def test_a_link_to_what_git_tracks(importer, write, tracked, target, is_followed):
    repository = (
        write(at("repository/sum") | at("repository/tools", {"a.txt": "", "b.txt": ""})) / "repository"
    )
    (repository / "sum/link").symlink_to(f"../{target}")
    for words in (["init", "-q"], ["add", *tracked]):
        subprocess.run(["git", *words], cwd=repository, check=True)
    if is_followed:
        assert importer.load(repository / "sum").title == "Sum"
    else:
        assert "link leaves the package" in importer.refusal(repository / "sum")


def test_nothing_beside_the_packages_is_passed_over_in_silence(cli, write):
    tests = {"1.in": "1", "1.out": "1"}
    home = write(
        at("all/a")
        | at("all/flat", tests | {"domjudge-problem.ini": "timelimit=1"})
        | {"all/cut.zip": "PK", "problems/.keep": ""}
        | at("days/1")
        | at("days/2")
        | at("loose", tests)
    )
    for name in ("days", "loose"):
        shutil.make_archive(home / "all" / name, "zip", home / name)
    (home / "all/far").symlink_to("../days/1")
    (home / "all/alias").symlink_to("a")
    done = cli("import", "all")
    assert {it.name for it in home.glob("problems/[!.]*")} == {"a", "flat"}
    for words in (
        "cut.zip: this zip is damaged",
        "days.zip: this holds packages",
        "itself: loose.zip, far\n",
    ):
        assert words in done.stderr
