"""Build generated tests, rewrite their locks, and write them out as files."""

import shutil
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from judge.commands.gen.seeds import seed_warnings
from judge.engine import Engine
from judge.inputs.generation.entries import PLAN_VERSION
from judge.model import Diagnostic, ProblemError, diagnostic, display_path
from judge.parsing.phrases import counted
from judge.problem.lock import Lock, lock_path, read_lock
from judge.problem.record import Problem
from judge.report.destination import refuse_to_replace, replace_file
from judge.testgen.generated import PREFIX, generated_tests, lock_of
from judge.testgen.prepared import PreparedProblem


class Generation(Struct):
    lines: list[str] = []  # what was done
    errors: list[Diagnostic] = []
    warnings: list[Diagnostic] = []


def gen(engine: Engine, names: list[str], out: Path | None = None) -> Generation:
    """Unless one problem is named, each gets a folder of its own in `out`."""
    done = Generation(warnings=list(engine.warnings))
    for name in engine.workspace.selected(names):
        try:
            prepared = PreparedProblem(engine, engine.workspace.resolve(name))
            prepared.validate()
            problem = prepared.complete()
            done.warnings += [*prepared.warnings, *seed_warnings(prepared)]
            done.lines.append(f"{problem.id}: {_summary(problem)}; {_renew_lock(problem)}")
            if out and generated_tests(problem):
                folder = out if len(set(names)) == 1 else out / problem.id
                _write_out(problem, folder)
                done.lines.append(f"{problem.id}: wrote them to {display_path(folder)}")
        except ProblemError as error:
            done.errors.append(error.diagnostic)
        except OSError as error:
            done.errors.append(diagnostic(f"cannot write here: {error.strerror}", error.filename))
    return done


def _summary(problem: Problem) -> str:
    if tests := generated_tests(problem):
        kilobytes = -(-sum(test.input.stat().st_size for test in tests) // 1024)
        return f"{counted(len(tests), 'generated test')}, {kilobytes:,} KB of input"
    if problem.generate is not None:
        return "`generate` asks for no tests"
    return f"no tests are generated without {'a reference' if problem.input else '`input` or `generate`'}"


def _renew_lock(problem: Problem) -> str:
    path, lock = lock_path(problem), lock_of(problem)
    if problem.bundled:
        return "a bundled problem keeps its lock"
    if path is None or not (lock.hashes or path.exists()):
        return "no lock is needed"
    if not lock.hashes:
        path.unlink()
        return f"removed {display_path(path)}"
    old: Lock | None = None
    with suppress(ProblemError):  # missing or damaged
        old = read_lock(path, PLAN_VERSION)
    if old == lock:
        return "the lock is up to date"
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, [lock.text().encode()])
    changes = f" ({lock.changes_since(old)})" if old and old.plan == lock.plan else ""
    return f"wrote {display_path(path)}{changes}"


def _write_out(problem: Problem, folder: Path) -> None:
    """A file that is there with other contents stops it before anything is written."""
    if problem.bundled and (path := lock_path(problem)):
        for own in (problem.folder, path.parent):
            if folder.resolve().is_relative_to(own.resolve()):
                raise ProblemError("this belongs to a bundled problem; give --out another folder", folder)
    sources = {
        folder / f"{test.name.removeprefix(PREFIX)}{suffix}": source
        for test in generated_tests(problem)
        for suffix, source in ((".in", test.input), (".out", test.answer))
    }
    for target, source in sources.items():
        refuse_to_replace(target, source.name)
    folder.mkdir(parents=True, exist_ok=True)
    for target, source in sources.items():
        if not target.exists():
            shutil.copyfile(source, target)
