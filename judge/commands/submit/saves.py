"""Which files a verdict depends on, and waiting until one of them is saved."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from judge.engine.options import Options
from judge.languages.definitions import Languages
from judge.languages.files import possible_files
from judge.languages.libraries import HEADER_SUFFIXES, libraries_of
from judge.languages.source import read_source
from judge.model import ProblemError
from judge.problem.folders import walk
from judge.problem.lock import lock_path
from judge.problem.record import Problem
from judge.problem.workspace import Workspace
from judge.rules.solver import rules_path

Batches = list[tuple[Problem, list[Path]]]
Stamps = dict[Path, tuple[int, ...] | None]

_LONGEST_BURST_MS = 300
_MOST_LIBRARY_FOLDERS = 200
_POLL_MS = 1000  # for what sends no events: a network drive, a folder that is yet to be made


class Saves:
    """Events only wake it; what counts is each file's stamp. So any way of saving is seen,
    and a swap file, a log or a report beside the source starts no run."""

    def __init__(
        self, workspace: Workspace, batches: Callable[[], Batches], named: list[Path], options: Options
    ) -> None:
        self._workspace = workspace
        self._batches = batches
        self._named = named
        self._options = options
        self._files: Stamps = {}
        self._folders: Stamps = {}
        self._trouble = ""

    def survey(self) -> bool:
        """Takes the files as they are now for the ones to compare with. Returns whether they had changed."""
        before = self._files, self._trouble
        self._folders = _stamps(self._folders)
        files = [path for path in self._named if not os.path.isdir(path)]
        self._trouble = ""
        try:
            for file in self._dependencies():
                files.append(file)
        except (ProblemError, OSError) as error:
            self._trouble += str(error)
        self._files = _stamps(files)
        self._add_folders({file.parent for file in files})
        self._add_folders(Path(os.path.realpath(file)).parent for file in files if os.path.islink(file))
        return before != (self._files, self._trouble)

    def wait(self, stop: threading.Event) -> bool:
        """Returns True at the first change since the survey, or False once `stop` is set."""
        for _ in self._wakings(stop):
            if _stamps(self._files) != self._files:
                return True
            if (self._trouble or _stamps(self._folders) != self._folders) and self.survey():
                return True
        return False

    def _wakings(self, stop: threading.Event) -> Iterator[object]:
        from watchfiles import watch

        yield None
        with suppress(OSError, RuntimeError, ValueError):  # out of inotify watches, or a folder has just gone
            yield from watch(
                *filter(os.path.isdir, self._folders),
                watch_filter=None,
                debounce=_LONGEST_BURST_MS,
                stop_event=stop,
                rust_timeout=_POLL_MS,
                yield_on_timeout=True,
                recursive=False,
            )
        while not stop.wait(_POLL_MS / 1000):
            yield None

    def _add_folders(self, folders: Iterable[Path]) -> None:
        """None is ever forgotten: a header that was deleted may come back."""
        self._folders |= _stamps(folder for folder in folders if folder not in self._folders)

    def _dependencies(self) -> Iterator[Path]:
        root = self._workspace.root
        yield from possible_files(root)
        languages = Languages(root, heed_shell=True)
        for problem, sources in self._batches():
            homes = filter(None, (root, problem.folder.parent.parent))
            for tree in (problem.folder, *(home / "testdata" / problem.id for home in homes)):
                self._add_folders([tree, *_folders_below(tree)])
            yield from filter(
                None, (problem.spec_file, lock_path(problem), self._workspace.reference(problem))
            )
            yield rules_path(problem)
            yield from (file for test in problem.tests for file in (test.input, test.answer))
            programs = problem.own_paths
            for program in (*programs, *(entry.program for entry in problem.generate or () if entry.program)):
                yield from (Path(entry.path) for _, entry in walk(program)) if program.is_dir() else [program]
            for path in sources:
                yield from self._headers(path, languages)

    def _headers(self, path: Path, languages: Languages) -> list[Path]:
        try:
            named = self._options.language
            language = languages.named(named) if named else languages.of(path)
            language = language.with_flags(self._options.flags or ())
            source = read_source(path, language)
        except ProblemError as error:  # the other sources are still judged, and so watched
            self._trouble += str(error)
            return []
        libraries = libraries_of(language)
        files = [Path(os.fsdecode(origin)) for origin in source.origins.values()]
        files += [Path(it) for it in libraries.others if os.path.isfile(it)]
        suffixes = HEADER_SUFFIXES if language.is_c_family else (*language.extensions, ".py")
        for library in map(Path, filter(os.path.isdir, (*libraries.headers, *libraries.others))):
            folders = list(islice(_folders_below(library), _MOST_LIBRARY_FOLDERS))
            self._add_folders(folders)
            files += [it for folder in folders for it in folder.glob("[!.]*") if it.suffix in suffixes]
        return files


def _folders_below(tree: Path) -> Iterator[Path]:
    for folder, names, _ in os.walk(tree):
        names[:] = [name for name in names if not name.startswith(".")]
        yield Path(folder)


def _stamps(paths: Iterable[Path]) -> Stamps:
    return {path: _stamp(path) for path in paths}


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
