"""Solutions -> submissions/, where fewer verdicts have a folder."""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import count
from pathlib import Path

from judge.commands.formats.export.package import Package, plain_name
from judge.engine.fitting import OUTPUTS, grader_paths
from judge.languages.definitions import Language, Languages
from judge.languages.graders import with_grader
from judge.languages.source import Source, read_source, source_of
from judge.model import OR, REJECTED, Solution, Verdict, display_path
from judge.parsing.text import BYTES, clean_chunks
from judge.problem.outputs import are_outputs, outputs_for, read_outputs
from judge.problem.record import Problem

_FOLDERS: dict[str, str] = {
    Verdict.AC: "accepted",
    Verdict.WA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RE: "run_time_error",
}
_USUAL_SUFFIXES = (".c", ".cpp", ".cc", ".cxx", ".c++", ".py", ".java", ".kt", ".rs", ".js", ".go")
_NEAREST: dict[str, str] = {Verdict.PE: Verdict.WA, Verdict.MLE: Verdict.RE}
# DOMjudge's names, for a submission that may get any of several.
_TAGS: dict[str, str] = {
    Verdict.AC: "CORRECT",
    **dict.fromkeys([Verdict.WA, Verdict.PE], "WRONG-ANSWER"),
    Verdict.TLE: "TIMELIMIT",
    **dict.fromkeys([Verdict.RE, Verdict.MLE], "RUN-ERROR"),
    Verdict.OLE: "OUTPUT-LIMIT",
    Verdict.CE: "COMPILER-ERROR",
    REJECTED: "WRONG-ANSWER, TIMELIMIT, RUN-ERROR",
}
_CODES = {"python": "python3", "pypy": "python3"}
START = """import os
import runpy

runpy.run_path(os.path.join(os.path.dirname(__file__), {main!a}), run_name="__main__")
"""


def own_files(source: Source, language: Language) -> dict[str, str]:
    return {name: text for name, text in source.files.items() if name not in language.support_files}


def add_graders(package: Package, problem: Problem, languages: Languages) -> None:
    for name in problem.graders:
        language = OUTPUTS if name == "default" else languages.named(name, problem.spec_file)
        folder = f"include/{name if name == 'default' else _CODES.get(language.name, language.name)}"
        paths = grader_paths(problem, language, languages) or {}
        package.files |= {f"{folder}/{it}": partial(clean_chunks, path, BYTES) for it, path in paths.items()}
        if name == "default":
            continue
        source = _with_grader(source_of("", language), language, "solution", paths)
        if language.is_python and source.driver not in ("", "__main__.py"):
            package.files[f"{folder}/__main__.py"] = START.format(main=source.driver)
        elif source.driver and Path(source.driver).stem.lower() not in ("main", "__main__"):
            package.losses.append(
                f"{folder}/{source.driver} will not be started: a driver must be named main"
            )
        elif language.is_c_family and source.main not in source.compiled:
            package.losses.append(
                f"{folder} includes the solution, which other systems also compile by itself"
            )
    if "default" in problem.graders and len(problem.graders) > 1:
        package.losses.append(
            "verifyproblem adds include/default to every language, not only those with no folder"
        )


def _with_grader(source: Source, language: Language, name: str, paths: dict[str, Path] | None) -> Source:
    return with_grader(source, language, name, {it: path.read_bytes() for it, path in (paths or {}).items()})


def _add_outputs(package: Package, problem: Problem, path: Path, folder: str) -> None:
    if not are_outputs(path):
        package.losses.append(f"{display_path(path)} is left out: a submission is outputs, not a program")
        return
    outputs = read_outputs(path, problem.encoding)
    for place, test in package.places.items():
        name = place.removeprefix("data/secret/").replace("data/sample/", "samples/")
        _, found = outputs_for(test, problem.tests, outputs)
        package.files |= {f"{folder}/{name}.out": partial(iter, [outputs[it]]) for it in found[:1]}


def add_submissions(
    package: Package,
    problem: Problem,
    solutions: Sequence[Solution],
    languages: Languages,
    scoring: Collection[Path],
    keeps_memory: bool,
) -> None:
    """`scoring` holds those that fail, yet earn points."""
    taken: set[str] = set()
    for solution in solutions:
        path, expected = solution.path, solution.expected
        folder = "mixed" if OR in expected else _FOLDERS.get(_NEAREST.get(expected, expected))
        if expected == Verdict.MLE and not keeps_memory:
            package.losses.append(f"{display_path(path)} is left out: it may fit the raised memory limit")
            continue
        if path in scoring:
            folder = "partially_accepted"
            package.losses.append(f"{display_path(path)} earns points, so it is {folder}, not {expected}")
        elif folder is None:
            verdict = "`rejected`" if expected == REJECTED else expected
            package.losses.append(f"{display_path(path)} is left out: there is no folder for {verdict}")
            continue
        elif expected in _NEAREST:
            package.losses.append(f"{display_path(path)} is under {folder}: there is no {expected}")
        if problem.output_only:
            _add_outputs(package, problem, path, f"submissions/{folder}/{plain_name(path.name)}")
            continue
        language = languages.of(path)
        grader = grader_paths(problem, language, languages)
        source = _with_grader(read_source(path, language), language, path.name, grader)
        main = source.main
        files = {it: text for it, text in own_files(source, language).items() if it not in (grader or ())}
        if folder == "mixed":
            tags = ", ".join(dict.fromkeys(_TAGS[verdict] for verdict in expected.split(OR)))
            files[main] += f"\n{'#' if language.is_python else '//'} @EXPECTED_RESULTS@: {tags}\n"
        stem, suffix = f"submissions/{folder}/{plain_name(path.stem)}", Path(main).suffix
        if suffix not in _USUAL_SUFFIXES:
            package.losses.append(f"{display_path(path)} may not run: few systems know {suffix} files")
        if language.flags or language.include:
            package.losses.append(
                f"{display_path(path)} goes without the `flags` and `include` of its language"
            )
        names = (f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
        name = next(name for name in names if name.lower() not in taken)
        taken.add(name.lower())
        is_name_free = suffix != ".java" and not (grader and (source.driver or main not in source.compiled))
        if len(files) == 1 and (is_name_free or Path(name).name == main):
            package.files[name] = files[main]
        else:
            package.add_folder(name.replace(".", "_"), files)
    if not any(solution.expected == Verdict.AC for solution in solutions):
        package.losses.append("there is no accepted solution, which verifyproblem demands")
