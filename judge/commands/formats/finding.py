"""Tells a folder's format, and finds the packages in a folder that holds several."""

import re
import zipfile
from pathlib import Path

from judge.commands.formats.hydro import is_hydro
from judge.commands.formats.kattis.domjudge import INI
from judge.commands.formats.kattis.reader import is_kattis
from judge.problem.folders import is_folder, listing, natural_key

_DEEPEST = 6
_ZIPS = (".zip", ".kpp")
_MARKS = {"problem.xml": "polygon", "init.yml": "dmoj", "info.toml": "library checker"}
_SETTINGS = ("config.yml", INI)  # that plain tests may have beside them
_TEST = re.compile(r"(?i)\.(in|out|ans|a)$|^(in|out)put")


def is_zip(path: Path) -> bool:
    return path.is_file() and (path.suffix.lower() in _ZIPS or zipfile.is_zipfile(path))


def format_of(folder: Path) -> str | None:
    """None for plain tests, too."""
    if is_kattis(folder):
        return "kattis"
    marked = next((name for mark, name in _MARKS.items() if (folder / mark).is_file()), None)
    return marked or ("hydro" if is_hydro(folder) else None)


def packages_in(top: Path) -> tuple[list[Path], list[Path]]:
    """Folders and zips, and what else has tests but is left out. Nothing, if `top` is one problem."""
    folders, zips, plain, links = [], [], [], []
    pending = [] if format_of(top) else [(top, 0)]
    while pending:
        folder, depth = pending.pop()
        entries = listing(folder)
        files = [Path(entry.path) for entry in entries if not is_folder(entry) and not entry.is_symlink()]
        has_tests = sum(bool(_TEST.search(path.name)) for path in files) > (folder == top)
        has_spec = (folder / "problem.yaml").is_file() or (
            has_tests and any(it.name in _SETTINGS for it in files)
        )
        if depth and (has_spec or format_of(folder)):
            folders.append(folder)
            continue
        if has_tests:
            plain.append(folder)
        else:
            zips += [path for path in files if path.suffix.lower() in _ZIPS]
        links += [Path(it.path) for it in entries if it.is_symlink()]
        if depth < _DEEPEST:
            pending += [(Path(it.path), depth + 1) for it in entries if it.is_dir(follow_symlinks=False)]
    names = {path: _names_in(path) for path in zips if path.with_suffix("") not in folders}
    marks = {*_MARKS, *_SETTINGS, "problem.yaml", "config.yaml"}
    # Beside other problems, a zip with no mark may as well be a handout.
    found = folders + [it for it, own in names.items() if own & marks or (own and not (folders or plain))]
    if found or not plain:
        found += [it for it, own in names.items() if not own]  # importing it says what is wrong
    plain += [it for it, own in names.items() if it not in found and any(map(_TEST.search, own))]
    targets = {it.resolve() for it in found}
    plain += [it for it in links if _is_package(it) and it.resolve() not in targets]
    return sorted(found, key=lambda path: natural_key(str(path))), plain


def _is_package(path: Path) -> bool:
    return bool(format_of(path)) if path.is_dir() else path.is_file() and path.suffix.lower() in _ZIPS


def _names_in(path: Path) -> set[str]:
    """Nothing, for a damaged zip."""
    try:
        with zipfile.ZipFile(path) as archive:
            return {Path(name).name for name in archive.namelist()}
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        return set()
