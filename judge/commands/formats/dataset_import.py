"""Imports every line of a data set, and tells of them in a few lines: there may be thousands."""

import sys
from collections import Counter
from pathlib import Path

from judge.commands.formats.datasets import Unsupported, read_data_set
from judge.commands.formats.package import Package
from judge.commands.formats.writing import taken, write_package
from judge.model import ProblemError, Working, diagnostic, display_path
from judge.parsing.json_lines import BadLine
from judge.parsing.phrases import counted, some_of
from judge.parsing.spelling import quoted
from judge.problem.naming import id_for
from judge.report.progress import live_progress
from judge.report.screen import Screen, show_diagnostics


def import_data_set(root: Path, path: Path, id: str | None) -> int:
    """Returns the exit status."""
    if id is not None:
        raise ProblemError("each line has an id of its own; leave out --id", path)
    screen = Screen(sys.stdout)
    lines: dict[str, int] = {}  # by id
    formats: Counter[str] = Counter()
    errors, warnings = [], []
    tests = skipped = 0
    with live_progress(screen) as listener:
        try:
            for number, package in read_data_set(path):
                listener(Working(f"importing {display_path(path)}:{number}"))
                try:
                    if isinstance(package, BadLine):
                        raise package
                    lines[_write(package, root, lines)] = number
                except Unsupported as error:
                    skipped += 1
                    warnings.append(diagnostic(f"skipped: {error}", path, number))
                except BadLine as error:
                    errors.append(diagnostic(f"not imported: {error}", path, number))
                else:
                    formats[package.format] += 1
                    tests += len(package.tests)
                    warnings += [
                        diagnostic(f"{quoted(package.name)}: {it}", path, number) for it in package.notes
                    ]
        except ProblemError as error:  # of the whole file, such as a download that was cut short
            errors.append(error.diagnostic)
    failed = sum(error.line is not None for error in errors)
    if not lines and not errors:
        errors.append(diagnostic("no line of this holds a problem that can be imported", path))
    show_diagnostics(errors, warnings)
    if lines:
        source = (
            f"{counted(len(lines), 'problem')} from {' and '.join(formats)}, with {counted(tests, 'test')}"
        )
        left = "".join(
            f"; {counted(n, 'line')} {how}" for n, how in ((skipped, "skipped"), (failed, "failed")) if n
        )
        screen.show([[("imported ", "green"), (source + left, "")]])
        screen.show(screen.paragraph(some_of(list(lines)), 2))
        screen.say("Next: judge grade samples.jsonl")
    return 2 if errors else 0


def _write(package: Package, root: Path, lines: dict[str, int]) -> str:
    if not (id := id_for(package.name.strip())):
        raise BadLine(f"{quoted(package.name)} cannot be an id; it needs a letter or a digit")
    if id in lines:
        raise BadLine(f"line {lines[id]} has the id {quoted(id)} too; rename one of them")
    if place := taken(root, id):
        raise BadLine(f"{display_path(place)} exists already; move it away, or use another workspace")
    try:
        return write_package(package, root, id).id
    except ProblemError as error:
        raise BadLine(error.diagnostic.message) from None
