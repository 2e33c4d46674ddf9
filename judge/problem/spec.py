"""problem.yaml. A new key needs an entry in `SPEC` and an argument in `read_spec`."""

import re
from pathlib import Path
from typing import Any

from judge.cache.parsed import recall_or_parse
from judge.inputs.records import Description
from judge.inputs.shape import INPUT, VALUES
from judge.model import GBK, Comparison, Limits, ProblemError
from judge.parsing.shapes import BOOLEAN, Located, MapOf, Record, Text, choice, read_yaml
from judge.parsing.spelling import nearest, quoted
from judge.parsing.text import BYTES
from judge.problem.folders import listing
from judge.problem.generate import GENERATE, read_entries
from judge.problem.groups import GROUPS, read_groups
from judge.problem.limits import COMPARISON, LIMITS, read_comparison, size_from
from judge.problem.programs import (
    CHECKER,
    FILES,
    GRADER,
    INTERACTOR,
    PASSES,
    VALIDATORS,
    read_files,
    read_graders,
    read_program,
    refuse_contradictions,
)
from judge.problem.record import Problem
from judge.problem.variants import read_variants

_SPEC_NAMES = ("problem.yaml", "problem.yml")


_LANGUAGE = Record(LIMITS | {"run_as": Text("A language to run it as, where that is installed: pypy.")})
SPEC = Record(
    {
        "title": Text("The problem's name."),
        "source": Text("Where the problem comes from, such as a link."),
        **LIMITS,
        "output_limit": size_from(1, "1B")("Stdout and stderr together. Default 64MB."),
        "languages": MapOf(Located(_LANGUAGE))("Other limits for some languages."),
        **COMPARISON,
        "encoding": choice({"detect": GBK, "bytes": BYTES})(
            "bytes: test files are used exactly as they are."
        ),
        "checker": CHECKER("A program that decides whether an output is right."),
        "interactor": INTERACTOR("A program that the solution talks to."),
        "interactive": BOOLEAN("With no `interactor`: its samples are transcripts, and it cannot be judged."),
        "validator": VALIDATORS(
            "A program that checks inputs, for what `input` cannot say, or a list of them."
        ),
        "passes": PASSES("The most times that the solution runs on one test."),
        "grader": GRADER("Files that are built with the solution, by language or as `default`."),
        "output_only": BOOLEAN("Whether a submission is a folder or zip with NAME.out for each test."),
        "files": FILES("Files that the solution uses instead of stdin and stdout."),
        "groups": GROUPS("Subtasks, each with its points and tests."),
        "input": INPUT("The input's format, for validation, generated tests and shrinking."),
        "generate": GENERATE("Adjusts the default plan of generated tests. [] turns them off."),
        "exhaustive": Located(VALUES)("The values for which a search of rules.py checks the reference."),
    }
)


def read_spec(folder: Path) -> Problem:
    """The problem in `folder`, as yet without its tests. With no spec, it has the defaults."""
    files = [Path(entry.path) for entry in listing(folder)]
    file = _spec_file(files)
    spec = read_yaml(file, SPEC, recall_or_parse) if file else {}
    if "validator" in spec and not isinstance(spec["validator"], list):
        spec["validator"] = [spec["validator"]]
    refuse_contradictions(spec, file)
    limits = _limits(spec, Limits())
    description = _input(spec, file)
    comparison, languages = read_comparison(spec, file, Comparison()), _languages(spec, file)
    groups = read_groups(spec.get("groups", []), description, file)
    return Problem(
        id=folder.name,
        folder=folder,
        spec_file=file,
        title=spec.get("title") or folder.name,
        source=spec.get("source", ""),
        statement=next((path for path in files if path.name.lower() == "statement.md"), None),
        limits=limits,
        language_limits=_language_limits(languages, limits),
        run_as={name: keys["run_as"] for name, keys in languages.items() if "run_as" in keys},
        encoding=spec.get("encoding", GBK),
        comparison=comparison,
        chose_comparison=bool(spec.keys() & {"compare", "ignore_case", "tolerance"}),
        checker=read_program(spec.get("checker"), "checker", file),
        interactor=read_program(spec.get("interactor"), "interactor", file),
        lacks_interactor=spec.get("interactive", False) and "interactor" not in spec,
        validators=tuple(
            filter(None, (read_program(it, "validator", file) for it in spec.get("validator", [])))
        ),
        passes=spec.get("passes", (1, None))[0],
        graders=read_graders(spec, file),
        output_only=spec.get("output_only", False),
        files=read_files(spec, file),
        groups=tuple(group for group in groups if group.is_scored),
        variants=read_variants(spec, groups, limits, comparison, file),
        input=description,
        exhaustive=_exhaustive(spec, description, file),
        exhaustive_line=spec.get("exhaustive", (None, None))[1],
        generate=read_entries(spec["generate"], description, file) if file and "generate" in spec else None,
    )


def _input(spec: dict[str, Any], file: Path | None) -> Description | None:
    if "input" not in spec:
        return None
    from judge.inputs.describe import describe

    return describe(spec["input"], file)


def _exhaustive(
    spec: dict[str, Any], description: Description | None, file: Path | None
) -> Description | None:
    if "exhaustive" not in spec:
        return None
    values, line = spec["exhaustive"]
    if description is None:
        raise ProblemError("`exhaustive` narrows the values of `input`; add an `input` block", file, line)
    from judge.inputs.domains import narrow

    return narrow(description, values, file)


def _spec_file(files: list[Path]) -> Path | None:
    specs = [path for path in files if path.name.lower() in _SPEC_NAMES]
    if len(specs) > 1:
        raise ProblemError(f"{specs[0].name} is a spec too; keep one of them", specs[1])
    if specs:
        return specs[0]
    for path in files:
        if re.search(r"\.y[aml]{2,3}(\.txt)?$", path.name.lower()) and nearest(path.name, _SPEC_NAMES, 0.8):
            raise ProblemError("a spec is not read under this name; rename it to problem.yaml", path)
    return None


def _limits(keys: dict[str, Any], defaults: Limits) -> Limits:
    return Limits(
        keys.get("time_limit", defaults.seconds),
        keys.get("memory_limit", defaults.memory_bytes),
        keys.get("output_limit", defaults.output_bytes),
    )


def _languages(spec: dict[str, Any], file: Path | None) -> dict[str, dict[str, Any]]:
    by_language = {}
    for name, (keys, line) in spec.get("languages", {}).items():
        if name.lower() in by_language:
            raise ProblemError(f"the language {quoted(name)} is named twice; keep one entry", file, line)
        by_language[name.lower()] = keys
    return by_language


def _language_limits(languages: dict[str, dict[str, Any]], limits: Limits) -> dict[str, Limits]:
    """A language's limits go with it to the one that it is run as, unless that has its own."""
    own = {name: keys for name, keys in languages.items() if keys.keys() != {"run_as"}}
    lent = {keys["run_as"].lower(): keys for keys in own.values() if "run_as" in keys}
    return {name: _limits(keys, limits) for name, keys in (lent | own).items()}
