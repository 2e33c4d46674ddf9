"""Pairing input files with answer files, under the names that judges and tools give them."""

import os
import re
import shlex
import stat
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from judge.model import NO_ANSWER, Diagnostic, ProblemError, Test, diagnostic, display_path
from judge.problem.folders import is_compiled, natural_key, walk

MAX_TEST_BYTES = 1 << 30

_INPUT, _ANSWER, _UNTOLD = "input", "answer", "untold"
_WORDS = dict.fromkeys(["in", "input", "inputs"], _INPUT) | dict.fromkeys(
    ["out", "output", "outputs", "ans", "answer", "answers", "expected"], _ANSWER
)
_EXTENSIONS = _WORDS | {"i": _INPUT, "inp": _INPUT} | dict.fromkeys(["a", "ou", "ok", "sol"], _ANSWER)
_NUMBER = r"(?P<number>\d+[a-z]?)"
# Compiled when first used: most folders hold only NAME.in and NAME.out, and need none of them.
_BY_EXTENSION = rf"(?ia)(?P<stem>.+)\.(?P<word>{'|'.join(_EXTENSIONS)})(\.?{_NUMBER})?"
_BY_LETTER = rf"(?ia)(?P<word>[io])\.{_NUMBER}"
_BY_WORD = rf"(?ia)(?<![a-z])({'|'.join(_WORDS)})(?![a-z])[-_. ]?"
_WORD_BEFORE_NUMBER = r"(?i)^(input|output|answer)[-_]?(?=\d|$)"
_DATA_SUFFIX = r"(?i)\.(txt|dat)$"
_OTHER_SUFFIX = r"(?i)\.[a-z][\w+]*$"
_RUN_OUTPUT = r"(?i)\.(out|output)(\.txt)?$"
_SURE_ANSWER = r"(?i)\.(a|ans|answer|expected|ok)(\.txt)?$"

_Place = tuple[tuple[str, ...], str]  # a file's folders, and its name


class _File(NamedTuple):
    name: str
    entry: os.DirEntry[str]


def find_tests(
    folder: Path,
    prefix: str,
    needs_answers: bool = True,
    apart: Sequence[Path] = (),
    warnings: list[Diagnostic] | None = None,
) -> list[Test]:
    """The tests at and below `folder` in natural order, named `prefix/name`. A missing folder has none."""
    ordered = _by_test(folder, apart)
    if (left := _drop_run_outputs(ordered)) and warnings is not None:
        (output, answer), more = left[0], f", as for {len(left) - 1:,} more" * (len(left) > 1)
        message = f"this is taken for a run's output, and {answer.entry.name} for the answer{more}"
        warnings.append(diagnostic(f"{message}; remove whichever is not the answer", output.entry.path))
    prefix = prefix.rstrip("/") + "/" if prefix else ""
    return [test for by_role in ordered if (test := _pair(by_role, prefix, needs_answers))]


def find_inputs(folder: Path) -> list[Path]:
    """With or without answers. Where no name says that it is an input, those that say nothing are."""
    tests = _by_test(folder, ())
    is_told = any(_INPUT in by_role for by_role in tests)
    inputs = []
    for by_role in tests:
        untold = by_role.get(_UNTOLD, [])
        if is_told and _ANSWER not in by_role:
            untold = [file for file in untold if Path(file.name).name.isdigit()]
        inputs += by_role.get(_INPUT) or [file for file in untold if not is_compiled(file.entry.path)]
    return [_checked(file.entry) for file in inputs]


def _by_test(folder: Path, apart: Sequence[Path]) -> list[dict[str, list[_File]]]:
    """Each test's files, by their role."""
    entries = {
        (folders, entry.name): entry
        for folders, entry in walk(folder, natural=False)
        if not (apart and any(map(Path(entry.path).is_relative_to, apart)))  # a checker's own files
        and not (entry.name == "a.out" and is_compiled(entry.path))
    }
    found: dict[str, dict[str, list[_File]]] = {}
    for place, (role, stem) in _roles_and_stems(list(entries)).items():
        name = _test_name(place[0], stem)
        found.setdefault(name.lower(), {}).setdefault(role, []).append(_File(name, entries[place]))
    return [found[key] for key in sorted(found, key=natural_key)]


def _roles_and_stems(places: list[_Place]) -> dict[_Place, tuple[str, str]]:
    """In `in/` and `out/` the folder decides, unless both halves of a test lie in the one folder."""
    told = {place: named for place in places if (named := _by_name(place[1]))}
    if not any(it.lower() in _WORDS for folders in {folders for folders, _ in places} for it in folders):
        return told
    halves = {(place[0], role, stem.lower()) for place, (role, stem) in told.items()}
    alike: dict[str, list[tuple[_Place, str, str]]] = {}
    for place in places:
        folders, file_name = place
        role = next((_WORDS[it.lower()] for it in reversed(folders) if it.lower() in _WORDS), None)
        literal = re.sub(
            _WORD_BEFORE_NUMBER, "", re.sub(_OTHER_SUFFIX, "", re.sub(_DATA_SUFFIX, "", file_name))
        )
        if role is None or literal.lower() == "readme":
            continue
        alike.setdefault(_test_name(folders, literal).lower(), []).append((place, role, literal))
        if place in told:
            stem = told[place][1]
            if not all((folders, half, stem.lower()) in halves for half in (_INPUT, _ANSWER)):
                told[place] = role, stem
    for files in alike.values():  # no word of a name that both folders hold says anything about its role
        if sorted(role for _, role, _ in files) == [_ANSWER, _INPUT]:
            told |= {place: (role, literal) for place, role, literal in files}
    return told


def _by_name(file_name: str) -> tuple[str, str] | None:
    stem, _, extension = file_name.rpartition(".")
    if stem and extension in _EXTENSIONS and not stem.lower().startswith(("input", "output", "answer")):
        return _EXTENSIONS[extension], stem
    bare = re.sub(_DATA_SUFFIX, "", file_name)
    if match := re.fullmatch(_BY_LETTER, bare):
        return _INPUT if match["word"] in "iI" else _ANSWER, match["number"]
    if match := re.fullmatch(_BY_EXTENSION, bare):
        stem = "-".join(filter(None, [re.sub(_WORD_BEFORE_NUMBER, "", match["stem"]), match["number"]]))
        return _EXTENSIONS[match["word"].lower()], stem
    if re.search(_OTHER_SUFFIX, bare) or bare.lower() == "readme":
        return None
    if match := re.search(_BY_WORD, bare):
        return _WORDS[match[1].lower()], (bare[: match.start()] + bare[match.end() :]).strip("-_. ")
    return _UNTOLD, bare


def _test_name(folders: tuple[str, ...], stem: str) -> str:
    if stem and not folders:
        return stem
    parts = [folder for folder in folders if folder.lower() not in _WORDS]
    return "/".join([*parts, stem] if stem else parts) or "test"


def _drop_run_outputs(tests: list[dict[str, list[_File]]]) -> list[tuple[_File, _File]]:
    """Editors' plugins leave the last run's `0.out` beside `0.ans`. Returns each such pair."""
    dropped = []
    for by_role in tests:
        if len(answers := by_role.get(_ANSWER, [])) != 2:
            continue
        outputs = [file for file in answers if re.search(_RUN_OUTPUT, file.entry.name)]
        sure = [file for file in answers if re.search(_SURE_ANSWER, file.entry.name)]
        if outputs and sure:
            by_role[_ANSWER] = sure
            dropped.append((outputs[0], sure[0]))
    return dropped


def _pair(by_role: dict[str, list[_File]], prefix: str, needs_answers: bool) -> Test | None:
    # `01` or `1.txt` is whichever half is missing, unless it is the program built from 01.cpp.
    untold = [file for file in by_role.get(_UNTOLD, []) if not is_compiled(file.entry.path)]
    inputs, answers = by_role.get(_INPUT, []), by_role.get(_ANSWER, [])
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
            if role == _INPUT:
                message += (
                    f"; `judge run FILE {shlex.quote(display_path(files[0].entry.path))}` needs no answer"
                )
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
