"""Which languages.yaml files are read, and what their paths mean."""

import os

import pytest

from judge.languages.definitions import Languages
from judge.languages.program import hints
from judge.languages.source import text_of
from judge.model import ProblemError


@pytest.fixture
def files(write, monkeypatch):
    root = write(
        {
            "config/pn-judge/languages.yaml": "cpp: {flags: -DA, include: [acl], template: t.cpp}",
            "cp/languages.yaml": "cpp: {flags: -DB, include: ../lib}",
            "cp/week/languages.yml": "c++: {flags: [-DC]}\npython: {environment: {PYTHONPATH: 'a:/b'}}",
            "cp/week/day/a.cpp": "",
        }
    )
    monkeypatch.setattr("judge.languages.files.config_folder", lambda: root / "config/pn-judge")
    monkeypatch.chdir(root / "cp/week/day")
    return root


def test_files_add_up_and_the_nearest_wins(files):
    languages = Languages(None)
    cpp = languages.named("cpp")
    assert cpp.flags == ("-DA", "-DB", "-DC")
    assert cpp.include == (f"{files}/lib", f"{files}/config/pn-judge/acl")
    assert cpp.template == f"{files}/config/pn-judge/t.cpp"
    assert languages.named("python").environment["PYTHONPATH"] == f"{files}/cp/week/a:/b"
    assert [file.parent.name for file in languages.files] == ["pn-judge", "cp", "week"]


def test_a_workspace_takes_the_place_of_the_parents(files):
    assert Languages(files / "cp/week").named("cpp").flags == ("-DA", "-DC")


def test_another_users_file_is_named_and_not_read(files, monkeypatch):
    other = os.geteuid() + 1
    monkeypatch.setattr(os, "geteuid", lambda: other)
    languages = Languages(None)
    assert (languages.named("cpp").flags, languages.files, len(languages.warnings)) == ((), [], 3)
    assert "another user owns it" in languages.warnings[0].message


@pytest.mark.parametrize(("mode", "flags"), [(0o755, ("-DC",)), (0o1777, ())])
def test_another_users_workspace_is_trusted_unless_anyone_can_add_to_it(files, monkeypatch, mode, flags):
    other = os.geteuid() + 1
    monkeypatch.setattr(os, "geteuid", lambda: other)
    (files / "cp/week").chmod(mode)
    assert Languages(files / "cp/week").named("cpp").flags == flags


def test_a_workspace_with_no_file_names_those_that_it_passes_over(files):
    languages = Languages(files / "cp/week/day")
    assert languages.named("cpp").flags == ("-DA",)
    assert [it.file for it in languages.warnings] == [
        f"{files}/cp/languages.yaml",
        f"{files}/cp/week/languages.yml",
    ]
    assert not Languages(files / "cp/week").warnings


@pytest.mark.parametrize(
    ("start", "is_hinted"),
    [("", True), ("raw_input = input", False), ("def raw_input(): pass", False), ("x = 1", True)],
)
def test_a_source_that_defines_raw_input_is_not_called_python_2(start, is_hinted):
    assert bool(hints(Languages(None).named("python").run_hints, f"{start}\nprint(raw_input())")) == is_hinted


def test_the_shells_variables_come_first_and_only_if_asked(files, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", "..:/x")
    own = f"{files}/cp/week/a:/b"
    assert Languages(None).named("python").environment["PYTHONPATH"] == own
    heeding = Languages(None, heed_shell=True)
    assert heeding.named("python").environment["PYTHONPATH"] == f"{files}/cp/week:/x:{own}"


def test_flags_need_a_build(write):
    with pytest.raises(ProblemError, match="put them in `run`"):
        Languages(write({"languages.yaml": "sh: {extensions: .sh, run: 'sh {main}', flags: -e}"}))


def test_a_capital_c_is_cpp_where_that_is_plain(write):
    root = write({"A.C": "#include <iostream>", "B.C": "#include <stdio.h>", "c.c": "#include <iostream>"})
    assert [Languages(root).of(root / name).name for name in ("A.C", "B.C", "c.c")] == ["cpp", "c", "c"]


@pytest.mark.parametrize(
    ("start", "saved_as", "read_as"),
    [
        ("# -*- coding: latin-1-unix -*-\n", "utf-8", "latin-1"),
        ("\r\n# vim: set fileencoding=cp1251\r\n", "cp1252", "cp1251"),
        ("pass\n# coding: latin-1\n", "utf-8", "utf-8"),  # too late to count
        ("# coding: ascii\n", "utf-8", "utf-8"),
        ("# coding: nothing\n", "utf-8", "utf-8"),
        ("# coding: hex\n", "utf-8", "utf-8"),
    ],
)
def test_a_declared_coding_is_used_where_it_fits(start, saved_as, read_as):
    text = text_of(f"{start}'Größe'".encode(saved_as), Languages(None).named("python"))
    assert text.splitlines()[-1] == "'Größe'".encode(saved_as).decode(read_as)


def test_one_folder_may_have_a_blank_in_its_name(write):
    root = write({"languages.yaml": "cpp: {include: My Library}\nc: {include: a b}", "My Library/x.h": ""})
    languages = Languages(root)
    assert languages.named("cpp").include == (f"{root}/My Library",)
    assert languages.named("c").include == (f"{root}/a", f"{root}/b")
