"""Stores an input that was found to matter as a test. Nothing is ever replaced."""

import os
from itertools import count
from pathlib import Path

from judge.model import ProblemError
from judge.problem.loading import home_of
from judge.problem.record import Problem
from judge.problem.workspace import BUNDLED_ROOT, Workspace


def add_test(problem: Problem, folder: Path, stem: str, text: str, answer: bytes) -> Path:
    """Writes `stem-N.in` and `.out` under the first free N, unless that input is stored. Returns its path."""
    given = text.encode()
    taken = {test.name.rpartition("/")[2].lower() for test in problem.tests}
    paths = (folder / f"{stem}-{number}.in" for number in count(1))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path in folder.glob(f"{stem}-*.in"):
            if path.read_bytes() == given:
                return path
        path = next(
            path
            for path in paths
            if path.stem not in taken and not any(map(os.path.lexists, (path, path.with_suffix(".out"))))
        )
        _create({path.with_suffix(".out"): answer, path: given})
    except OSError as error:
        raise ProblemError(f"cannot store the test: {error.strerror}", error.filename or folder) from None
    return path


def folder_for_new_tests(workspace: Workspace, problem: Problem) -> Path:
    home = workspace.root if problem.bundled else home_of(problem.folder)
    folder = home / "testdata" / problem.id if home else problem.folder
    is_installed = BUNDLED_ROOT.name == "bundled" and folder.resolve().is_relative_to(BUNDLED_ROOT)
    if is_installed or (problem.bundled and home is None):
        raise ProblemError(
            f"{problem.id} is bundled, so the test cannot be stored with it; "
            "make a workspace with `judge init`, and run this there"
        )
    return folder


def _create(contents: dict[Path, bytes]) -> None:
    """All or none: half a test would break the problem."""
    made = []
    try:
        for path, content in contents.items():
            with path.open("xb") as file:
                made.append(path)
                file.write(content)
    except BaseException:
        for path in made:
            path.unlink()
        raise
