"""A package -> a problem in a workspace. It is staged and loaded first, so it arrives whole or not at all."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml
from msgspec import Struct

from judge.commands.formats.naming import named_tests
from judge.commands.formats.package import Content, Package, size_text
from judge.commands.formats.staging import staging_folder
from judge.engine.named_files import put
from judge.model import MB, Limits, ProblemError
from judge.parsing.spelling import quoted
from judge.parsing.text import clean_chunks, is_plain_utf8
from judge.problem.naming import is_id
from judge.problem.record import Problem
from judge.problem.unpacking import MAX_BYTES
from judge.problem.workspace import Workspace

_KINDS = ("testdata", "solutions", "problems")  # the last makes it a problem


class Imported(Struct, frozen=True, kw_only=True):
    id: str
    format: str
    folder: Path
    samples: int
    tests: int  # with the samples
    solutions: int
    notes: tuple[str, ...]


def taken(root: Path, id: str) -> Path | None:
    return next((root / kind / id for kind in reversed(_KINDS) if os.path.lexists(root / kind / id)), None)


def refuse_bad_id(root: Path, id: str) -> None:
    if not is_id(id):
        raise ProblemError(f"{quoted(id)} cannot be an id: use up to 64 letters, digits, '_', '-' and '.'")
    if path := taken(root, id):
        raise ProblemError("this exists already; choose another id with --id, or move it away", path)


def write_package(
    package: Package, root: Path, id: str, trial: Callable[[Workspace, Problem], dict[str, Any]] | None = None
) -> Imported:
    """`trial` gives the keys of the spec that only running the staged problem can tell."""
    refuse_bad_id(root, id)
    contents = (content for case in package.tests for content in (case.input, case.answer))
    if sum(map(_size, contents)) > MAX_BYTES:
        raise ProblemError(f"the tests come to over {MAX_BYTES >> 30} GB, the most that is imported")
    with staging_folder(root, _KINDS) as temporary:
        stage = Workspace(temporary)
        _stage(package, temporary, id)
        problem = _loaded(stage, id, package)
        if trial and (found := trial(stage, problem)):
            put(problem.folder / "problem.yaml", [_spec_text(package.spec | found)], "wb")
            problem = _loaded(stage, id, package)
        solutions = len(stage.solutions(problem))
        _move_in(temporary, root, id)
    return Imported(
        id=id,
        format=package.format,
        folder=root / "problems" / id,
        samples=len(problem.samples),
        tests=len(problem.tests),
        solutions=solutions,
        notes=tuple(package.notes),
    )


def _stage(package: Package, stage: Path, id: str) -> None:
    folder, spec = stage / "problems" / id, package.spec
    for key in spec.keys() & {"title", "source"}:
        spec[key] = " ".join("".join(it if it.isprintable() else " " for it in spec[key][:1000]).split())
    names, groups = named_tests(package)
    for case, name in zip(package.tests, names, strict=True):
        place = folder / name if case.sample else stage / "testdata" / id / name.partition("/")[2]
        for suffix, content in ((".in", case.input), (".out", case.answer)):
            if content is not None or "interactor" not in spec:
                _put_test(package, content or b"", place.with_name(place.name + suffix))
    largest = max((_size(case.answer) for case in package.tests), default=0)
    if "output_limit" not in spec and 2 * largest > Limits().output_bytes:
        spec["output_limit"] = size_text((2 * largest // MB + 1) * MB)
        package.notes.append(f"`output_limit` is {spec['output_limit']}: twice the largest answer")
    if groups:
        spec["groups"] = groups
    put(folder / "problem.yaml", [_spec_text(spec), package.comment.encode()])
    if package.statement.strip():
        put(folder / "statement.md", [package.statement.strip().encode(errors="replace"), b"\n"])
    for base, files in ((folder, package.files), (stage / "solutions" / id, package.solutions)):
        for name, content in files.items():
            _copy(content, base / name)


def _size(content: Content | None) -> int:
    return content.stat().st_size if isinstance(content, Path) else len(content or b"")


def _put_test(package: Package, content: Content, path: Path) -> None:
    """Only line endings are changed: a guess at an encoding could change a verdict."""
    if isinstance(content, Path) and not package.is_bytes and is_plain_utf8(content):
        put(path, clean_chunks(content))
        return
    _copy(content, path)
    if package.is_bytes and "encoding" not in package.spec and not is_plain_utf8(path):
        package.spec["encoding"] = "bytes"
        package.notes.append(
            "some tests are not plain UTF-8, so all are used byte for byte: `encoding: bytes`"
        )


class _Dumper(yaml.SafeDumper):
    """Writes what a person would: no aliases, and a list of words on one line."""

    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_sequence(
        self, tag: str, sequence: Any, flow_style: bool | None = None
    ) -> yaml.SequenceNode:
        return super().represent_sequence(tag, sequence, all(isinstance(it, str) for it in sequence))


def _spec_text(spec: dict[str, Any]) -> bytes:
    first = {key: spec[key] for key in ("title", "source", "time_limit") if key in spec}
    text = yaml.dump(first | spec, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1 << 30)
    return text.encode() if spec else b""


def _copy(content: Content, path: Path) -> None:
    put(path, [content] if isinstance(content, bytes) else [])
    if isinstance(content, Path):
        shutil.copyfile(content, path)


def _loaded(stage: Workspace, id: str, package: Package) -> Problem:
    try:
        problem = stage.load(id)
        stage.solutions(problem)
    except ProblemError as error:
        raise ProblemError(f"this package gives no sound problem: {error.diagnostic.message}") from None
    if len(problem.tests) != len(package.tests):
        raise ProblemError("some of this package's other files would be taken for tests; rename them")
    return problem


def _move_in(stage: Path, root: Path, id: str) -> None:
    refuse_bad_id(root, id)
    claimed = []
    try:
        for kind in _KINDS:
            if (stage / kind / id).exists():
                (target := root / kind / id).parent.mkdir(exist_ok=True)
                target.mkdir()  # fails where a rename would replace an empty folder
                claimed.append(target)
                (stage / kind / id).rename(target)
    except BaseException:
        for target in claimed:
            shutil.rmtree(target)
        raise
