"""Pairing input files with answer files, under the names that judges and tools give them."""

import os
import re
import stat
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from judge.model import NO_ANSWER, ProblemError, Test, display_path
from judge.problem.folders import is_compiled, natural_key, walk

MAX_TEST_BYTES = 1 << 30

_INPUT, _ANSWER, _UNTOLD = "input", "answer", "untold"
_WORDS = dict.fromkeys(["in", "input", "inputs"], _INPUT) | dict.fromkeys(
    ["out", "output", "outputs", "ans", "answer", "answers", "expected"], _ANSWER
)
_EXTENSIONS = _WORDS | {"i": _INPUT, "inp": _INPUT} | dict.fromkeys(["a", "ou", "ok", "sol"], _ANSWER)
_NUMBER = r"(?P<number>\d+[a-z]?)"
_BY_EXTENSION = re.compile(rf"(?P<stem>.+)\.(?P<word>{'|'.join(_EXTENSIONS)})(\.?{_NUMBER})?", re.I | re.A)
_BY_LETTER = re.compile(rf"(?P<word>[io])\.{_NUMBER}", re.I | re.A)
_BY_WORD = re.compile(rf"(?<![a-z])({'|'.join(_WORDS)})(?![a-z])[-_. ]?", re.I | re.A)
_WORD_BEFORE_NUMBER = re.compile(r"^(input|output|answer)[-_]?(?=\d|$)", re.I)
_DATA_SUFFIX = re.compile(r"\.(txt|dat)$", re.I)
_OTHER_SUFFIX = re.compile(r"\.[a-z][\w+]*$", re.I)


class _File(NamedTuple):
    name: str
    entry: os.DirEntry[str]


def find_tests(
    folder: Path, prefix: str, needs_answers: bool = True, apart: Sequence[Path] = ()
) -> list[Test]:
    """The tests at and below `folder` in natural order, named `prefix/name`. A missing folder has none."""
    found: dict[str, dict[str, list[_File]]] = {}
    for folders, entry in walk(folder):
        if any(Path(entry.path).is_relative_to(path) for path in apart):
            continue  # a checker's own files
        if told := _role_and_name(folders, entry.name):
            role, name = told
            found.setdefault(name.lower(), {}).setdefault(role, []).append(_File(name, entry))
    prefix = prefix.rstrip("/") + "/" if prefix else ""
    paired = (_pair(found[key], prefix, needs_answers) for key in sorted(found, key=natural_key))
    return [test for test in paired if test]


def _role_and_name(folders: tuple[str, ...], file_name: str) -> tuple[str, str] | None:
    bare = _DATA_SUFFIX.sub("", file_name)
    folder_roles = [_WORDS[folder.lower()] for folder in folders if folder.lower() in _WORDS]
    if match := _BY_LETTER.fullmatch(bare):
        role, stem = _INPUT if match["word"] in "iI" else _ANSWER, match["number"]
    elif match := _BY_EXTENSION.fullmatch(bare):
        role = _EXTENSIONS[match["word"].lower()]
        stem = "-".join(filter(None, [_WORD_BEFORE_NUMBER.sub("", match["stem"]), match["number"]]))
    elif _OTHER_SUFFIX.search(bare) or bare.lower() == "readme":
        return None
    elif match := _BY_WORD.search(bare):
        role, stem = _WORDS[match[1].lower()], (bare[: match.start()] + bare[match.end() :]).strip("-_. ")
    else:
        role, stem = folder_roles[-1] if folder_roles else _UNTOLD, bare
    parts = [folder for folder in folders if folder.lower() not in _WORDS]
    return role, "/".join([*parts, stem] if stem else parts) or "test"


def _pair(by_role: dict[str, list[_File]], prefix: str, needs_answers: bool) -> Test | None:
    # `01` or `1.txt` is whichever half is missing, unless it is the program built from 01.cpp.
    untold = [file for file in by_role.get(_UNTOLD, []) if not is_compiled(file.entry.path)]
    inputs, answers = by_role.get(_INPUT, []), by_role.get(_ANSWER, [])
    answers = [file for file in answers if file.entry.name != "a.out" or not is_compiled(file.entry.path)]
    if inputs:
        answers = answers or untold
    else:
        inputs = untold if answers else [file for file in untold if Path(file.name).name.isdigit()]
    if not inputs and not answers:
        return None
    if len(inputs) == 1 and not answers and not needs_answers:
        return Test(prefix + inputs[0].name, _checked(inputs[0].entry), NO_ANSWER)
    for role, files, others, missing, extension in (
        (_INPUT, inputs, answers, _ANSWER, "out"),
        (_ANSWER, answers, inputs, _INPUT, "in"),
    ):
        if len(files) > 1:
            message = f"{display_path(files[0].entry.path)} is the {role} of the same test; keep one of them"
            raise ProblemError(message, files[1].entry.path)
        if files and not others:
            example = f"{Path(files[0].name).name}.{extension}"
            message = f"this {role} has no {missing} file; add one, such as {example}, or remove it"
            raise ProblemError(message, files[0].entry.path)
    return Test(prefix + inputs[0].name, _checked(inputs[0].entry), _checked(answers[0].entry))


def _checked(entry: os.DirEntry[str]) -> Path:
    try:
        status = entry.stat()
    except OSError as error:
        raise ProblemError(f"cannot read this test file: {error.strerror}", entry.path) from None
    if not stat.S_ISREG(status.st_mode):
        raise ProblemError("a test file must be a regular file, not a pipe or device", entry.path)
    if status.st_size > MAX_TEST_BYTES:
        raise ProblemError("this test file is over the limit of 1 GB; make it smaller", entry.path)
    return Path(entry.path)
