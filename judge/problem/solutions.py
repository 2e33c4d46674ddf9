"""The files in `solutions/<id>/`, and the verdict that each must get."""

import re
from collections.abc import Iterator
from pathlib import Path

from judge.model import OR, VERDICT_FOLDERS, ProblemError, Solution
from judge.parsing.spelling import nearest, quoted, suggestion
from judge.problem.folders import is_compiled, is_folder, listing, walk

_NOT_A_SOLUTION = (
    r"\.(h|hh|hpp|hxx|inc|inl|tcc|gch|pch"  # headers
    r"|md|markdown|txt|rst|tex|pdf|docx?|html?|png|jpe?g|gif|svg|log|in|ans"  # notes
    r"|class|jar|o|obj|exe|out|pdb|so|dll|dylib|py[co])$"  # what compilers leave
    r"|^(readme|licen[cs]e|notes?|todo|makefile)$"
)
_FOLDERS_BY_VERDICT = {verdict.lower(): folder for folder, verdict in VERDICT_FOLDERS.items()}


def is_solution(path: Path) -> bool:
    return not re.search(_NOT_A_SOLUTION, path.name.lower()) and not is_compiled(path)


def find_reference(folder: Path) -> Path | None:
    files = (Path(entry.path) for entry in listing(folder) if not is_folder(entry))
    references = [path for path in files if path.stem.lower() == "reference" and is_solution(path)]
    if len(references) > 1:
        raise ProblemError(f"{references[0].name} is the reference too; rename one of them", references[1])
    return references[0] if references else None


def find_solutions(folder: Path, output_only: bool = False) -> list[Solution]:
    """The reference, those beside it, then each verdict folder. Outputs are folders and zips."""
    reference = find_reference(folder)
    found: dict[str, list[Solution]] = {name: [] for name in ("", *VERDICT_FOLDERS)}
    for name, path in _outputs(folder) if output_only else _sources(folder):
        if path != reference:
            found.setdefault(name, []).append(Solution(path, _expected(name or "accepted", folder)))
    first = [Solution(reference, is_reference=True)] if reference else []
    return first + [solution for solutions in found.values() for solution in solutions]


def _sources(folder: Path) -> Iterator[tuple[str, Path]]:
    """Each with the name of its verdict folder."""
    for folders, entry in walk(folder):
        if is_solution(path := Path(entry.path)):
            yield folders[0] if folders else "", path


def _outputs(folder: Path) -> Iterator[tuple[str, Path]]:
    for entry in listing(folder):
        path = Path(entry.path)
        is_verdict = is_folder(entry) and set(entry.name.split("_or_")) <= VERDICT_FOLDERS.keys()
        inner = [Path(it.path) for it in listing(path)] if is_verdict else [path]
        if is_verdict and any(it.suffix == ".out" for it in inner):
            inner = [path]  # the verdict folder is itself the submission
        yield from ((entry.name * is_verdict, it) for it in inner if it.is_dir() or is_solution(it))


def _expected(name: str, parent: Path) -> str:
    """`a_or_b` allows both."""
    for part in name.split("_or_"):
        if part not in VERDICT_FOLDERS:
            meant = _FOLDERS_BY_VERDICT.get(part.lower()) or nearest(part, VERDICT_FOLDERS)
            fix = f"did you mean `{meant}`?" if meant else suggestion(part, VERDICT_FOLDERS)
            raise ProblemError(f"{quoted(part)} is not a verdict folder; {fix}", parent / name)
    return OR.join(dict.fromkeys(VERDICT_FOLDERS[part] for part in name.split("_or_")))
