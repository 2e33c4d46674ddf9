"""DMOJ's checkers, interactors and signature graders."""

import re
import shlex
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from judge.commands.formats.adapters import Importer, add_line_counting_checker, add_unordered_checker
from judge.commands.formats.dmoj.cases import Keys, Names
from judge.commands.formats.package import Package, bytes_of
from judge.commands.formats.settings import checked
from judge.commands.formats.sources import add_program, source_text
from judge.model import ProblemError
from judge.parsing.spelling import quoted
from judge.problem.unpacking import inside

_ERRORS = {"default": ("absolute", "relative"), "absolute": ("absolute",), "relative": ("relative",)}
_FLOATS = {"floats": None, "floatsabs": "absolute", "floatsrel": "relative"}
_MODES = {"standard": "token_lines", "identical": "exact", "rstripped": "lines"}
_TYPES = {"default": "testlib", "testlib": "testlib", "coci": "coci", "peg": "peg"}
_FILES = {"{input_file}": '"$1"', "{output_file}": '"$2"', "{answer_file}": '"$3"'}


class _Arguments(Struct):
    precision: int = 6
    error_mode: str = "default"
    split_on: str = "lines"
    filter_new_line: bool = False
    files: Names = ""
    type: str = "default"
    flags: list[str] = []
    args_format_string: str = ""
    unbuffered: bool = True


class _Checker(Struct):
    name: str
    args: _Arguments = field(default_factory=_Arguments)


class _Signature(Struct):
    entry: str
    header: str
    allow_main: bool = False


def paths_of(names: Names, root: Path, file: Path) -> list[Path]:
    if not names:
        raise ProblemError("a program here names no files; add them", file)
    return [inside(root, name) for name in ([names] if isinstance(names, str) else names)]


def add_checker(package: Package, tests: list[Keys], importer: Importer, file: Path) -> None:
    given = [{"name": it.checker} if isinstance(it.checker, str) else it.checker for it in tests]
    checkers = checked(given, list[_Checker], file)
    for checker in checkers:
        if "." in checker.name:
            message = (
                f"the checker {quoted(checker.name)} is Python for DMOJ's own API, which is never run here"
            )
            raise ProblemError(f"{message}; rewrite it as a `bridged` checker", file)
    comparisons = [_comparison(checker, file) for checker in checkers]
    if all(comparisons):
        package.spec |= package.usual(comparisons)
        if any(checker.name in ("identical", "rstripped") for checker in checkers):
            package.notes.append("unlike on DMOJ, newlines at the very end of an output do not count")
        return
    name, arguments = checkers[0].name, checkers[0].args
    if any(checker != checkers[0] for checker in checkers):
        raise ProblemError("the tests have different checkers, and a problem here has one; keep one", file)
    if name == "bridged":
        _add_bridged(package, "checker", arguments, importer, file)
    elif name == "linecount":
        add_line_counting_checker(package)
    elif name in ("sorted", "unordered", "easy"):
        by_line = name == "sorted" and arguments.split_on == "lines"
        add_unordered_checker(package, "letters" if name == "easy" else "lines" if by_line else "tokens")
    else:
        raise ProblemError(f"the checker {quoted(name)} is not known here, so it would be misjudged", file)


def _comparison(checker: _Checker, file: Path) -> dict[str, Any]:
    if checker.name in _MODES and not checker.args.filter_new_line:
        return {"compare": _MODES[checker.name]}
    if checker.name not in _FLOATS:
        return {}
    mode = _FLOATS[checker.name] or checker.args.error_mode
    if mode not in _ERRORS or not 0 < checker.args.precision < 100:
        raise ProblemError(
            f"`error_mode` is {', '.join(_ERRORS)}, and `precision` at least 1; fix them", file
        )
    errors = dict.fromkeys(_ERRORS[mode], float(f"1e-{checker.args.precision}"))
    return {"compare": "token_lines", "tolerance": errors | {"integers": True}}


def add_interactor(package: Package, given: object, importer: Importer, file: Path) -> None:
    _add_bridged(package, "interactor", checked(given, _Arguments, file), importer, file)


def _add_bridged(package: Package, role: str, arguments: _Arguments, importer: Importer, file: Path) -> None:
    if arguments.type not in _TYPES:
        message = f"the {role}'s type {quoted(arguments.type)} is not known here, so it would be misjudged"
        raise ProblemError(message, file)
    lacks_output = role == "interactor" and arguments.type != "testlib"
    try:
        words = shlex.split(arguments.args_format_string or "{input_file} {answer_file}" * lacks_output)
    except ValueError as error:
        raise ProblemError(f"`args_format_string` cannot be read ({error}); fix it", file) from None
    parts = (re.split(r"(\{\w+_file\})", word) for word in words)
    call = " ".join("".join(_FILES.get(it) or shlex.quote(it) for it in word if it) or "''" for word in parts)
    paths = paths_of(arguments.files, file.parent, file)
    keys = importer.add(role, paths, _TYPES[arguments.type], call, arguments.flags)
    if role == "interactor" and arguments.unbuffered:
        name = f"{role}/{paths[0].name}"
        package.files[name] = _unbuffered(bytes_of(package.files[name]), paths[0].suffix)
    if arguments.type == "testlib":
        keys["points"] = "absolute"
    if arguments.type != "default":
        keys["partial"] = "accepted"


def _unbuffered(source: bytes, suffix: str) -> bytes:
    """DMOJ spares an interactor the flushing."""
    if suffix == ".py" and b"__future__" not in source:
        return b"import sys; sys.stdout.reconfigure(line_buffering=True)\n" + source
    if suffix not in (".c", ".cc", ".cpp"):
        return source
    return source + (
        b"\n#include <stdio.h>\n"
        b"__attribute__((constructor)) static void as_on_dmoj(void) { setvbuf(stdout, 0, _IONBF, 0); }\n"
    )


def add_signature_grader(package: Package, given: object, root: Path, file: Path) -> list[Path]:
    """Returns the files that it is made of."""
    signature = checked(given, _Signature, file)
    entry, header = paths_of([signature.entry, signature.header], root, file)
    defined = "#define SIGNATURE_GRADER 1\n"
    for language in ("c", "cpp") if entry.suffix == ".c" else ("cpp",):
        renaming = "" if signature.allow_main else "#define main main_of_the_solution\n"
        solution = f'#include "solution.{language}"\n'
        files = {
            f"entry.{language}": defined + source_text(entry),
            f"wrapper.{language}": f'{defined}#include "{header.name}"\n{renaming}{solution}',
            header.name: source_text(header),
        }
        add_program(package, f"grader/{language}", files)
        package.spec.setdefault("grader", {})[language] = f"grader/{language}"
    return [entry, header]
