"""Hydro's config.yaml: beside the tests, or in an exported problem's testdata/."""

import re
from pathlib import Path

from msgspec import Struct

from judge.commands.formats.adapters import Importer, add_unordered_checker
from judge.commands.formats.package import Case, Keys, Package, seconds_text, size_text
from judge.commands.formats.settings import Points, Positive, checked, read_settings
from judge.commands.formats.sources import HEADERS
from judge.commands.formats.statements import figures_in
from judge.engine import Engine
from judge.languages.definitions import Languages
from judge.model import MB, ProblemError, Test
from judge.parsing.phrases import some_of
from judge.parsing.spelling import quoted
from judge.parsing.text import read_text
from judge.problem.folders import files_below, listing
from judge.problem.tests import find_tests
from judge.problem.unpacking import inside

_CONFIGS = ("config.yaml", "config.yml")
_MOST_HALVES = 50
_Source = str | dict[str, str]
_TIME_UNITS = {"": 1e-3, "s": 1, "m": 1e-3, "ms": 1e-3, "u": 1e-6, "us": 1e-6}
_SIZE_UNITS = {"": MB} | {
    it + end: 1024**power for power, it in enumerate("kmg", 1) for end in ("", "b", "ib")
}
_TOKENS: Keys = {"compare": "tokens"}
# The checkers that come with testlib, as comparisons.
_STOCK: dict[str, Keys] = {
    **dict.fromkeys(["wcmp", "ncmp", "icmp", "hcmp", "caseicmp", "casencmp", "casewcmp"], _TOKENS),
    **dict.fromkeys(["yesno", "nyesno"], _TOKENS | {"ignore_case": True}),
    "lcmp": {"compare": "token_lines"},
    "fcmp": {"compare": "exact"},
    **{
        name: {"tolerance": {"absolute": error, "relative": error, "integers": True}}
        for name, error in (("rcmp4", 1e-4), ("rcmp6", 1e-6), ("dcmp", 1e-6), ("rcmp9", 1e-9))
    },
    **{
        name: {"tolerance": {"absolute": error, "integers": True}}
        for name, error in (("acmp", 1.5e-6), ("rcmp", 1.5e-6), ("rncmp", 1.5e-5))
    },
}
_LANGUAGES = {
    "cc": "cpp",
    "py": "python",
    "py.pypy3": "pypy",
    "kt": "kotlin",
    "rs": "rust",
    "js": "javascript",
}


class _Limited(Struct):
    time: str = ""
    memory: str = ""
    score: Points = 0
    id: int | None = None


class _Case(_Limited):
    input: str = ""
    output: str = ""


class _Subtask(_Limited, rename={"needs": "if"}):
    type: str = "min"
    needs: list[int] = []
    cases: list[_Case] = []


class _Config(_Limited, rename={"sub_type": "subType"}):
    type: str = "default"
    sub_type: str = ""
    filename: str = ""
    checker_type: str = "default"
    checker: _Source = ""
    interactor: _Source = ""
    validator: _Source = ""
    user_extra_files: list[str] = []
    judge_extra_files: list[str] = []
    multi_pass: int = 0
    time_limit_rate: dict[str, Positive] = {}
    memory_limit_rate: dict[str, Positive] = {}
    cases: list[_Case] = []
    subtasks: list[_Subtask] = []


_KEYS = {*_Config.__struct_encode_fields__} - {"id", "score"}


def is_hydro(root: Path) -> bool:
    if (root / "testdata").is_dir() and (root / "problem.yaml").is_file():
        try:
            if read_settings(root / "problem.yaml").keys() & {"pid", "owner", "tag", "nSubmit"}:
                return True
        except ProblemError:
            return False
        if any(_is_statement(entry.name) for entry in listing(root)) and not (root / "data").exists():
            return True
    file = _config_file(root / "testdata") or _config_file(root)
    if file is None:
        return False
    # Luogu's config.yml has the names of files for keys, and other programs' have no tests beside them.
    text = read_text(file, MB, "YAML file")
    has_key = re.search(rf"(?<![\w.-])({'|'.join(_KEYS)})[\"']? *:", text)
    has_tests = re.search(r"\bcases\b|objective|remote_judge", text) or any(
        re.search(r"(?i)\.in\d*(\.txt)?$|^input", entry.name) for entry in listing(file.parent)
    )
    is_luogu = re.search(r"timeLimit|memoryLimit|subtaskId|\.(in|out|ans)[\"']? *:", text)
    return bool(has_key and has_tests and not is_luogu)


def _config_file(folder: Path) -> Path | None:
    return next((folder / name for name in _CONFIGS if (folder / name).is_file()), None)


def read_hydro(root: Path, name: str, engine: Engine) -> Package:
    data = root if _config_file(root) or not (root / "testdata").is_dir() else root / "testdata"
    file = _config_file(data) or data / _CONFIGS[0]
    settings = read_settings(file)
    config = checked(settings, _Config, file)
    if config.type not in ("default", "interactive", "submit_answer"):
        raise ProblemError(
            f"a {quoted(config.type)} problem would be misjudged here, so it is not imported", file
        )
    if "redirect" in settings or (data / "config.ini").exists() > file.exists():
        what = "`redirect`" if "redirect" in settings else "config.ini"
        raise ProblemError(
            f"{what} is not read, so this would be misjudged; list the tests in config.yaml", file
        )
    package = Package(format="Hydro", name=name)
    _add_statement(package, root)
    _add_tests(package, config, data, file, engine.languages)
    importer = Importer(package, data, engine.languages, engine.workspace.root)
    _add_judging(package, config, data, file, importer)
    if others := sorted(settings.keys() - _KEYS - {"detail", "target"}):
        package.leave(some_of([f"`{key}`" for key in others]), "there is no place for it here")
    used = {it for case in package.tests for it in (case.input, case.answer)} | {file}
    names = {Path(name).name for name in package.files} | {"problem.yaml"}
    rest = [
        name
        for name, path in files_below(root).items()
        if path not in used and path.name not in names and not _is_statement(path.name)
    ]
    if rest:
        package.leave(some_of(sorted(rest)), "config.yaml does not use them")
    return package


def _is_statement(name: str) -> bool:
    return bool(re.fullmatch(r"problem(_\w+)?\.md", name))


def _add_statement(package: Package, root: Path) -> None:
    if isinstance(title := read_settings(root / "problem.yaml").get("title"), str):
        package.spec["title"] = title
    names = [entry.name for entry in listing(root) if _is_statement(entry.name)]
    names.sort(key=lambda name: name not in ("problem.md", "problem_en.md"))
    if names:
        text = read_text(root / names[0], MB, "statement")
        package.statement = re.sub(r"\]\(file://", "](", text)
        package.files |= figures_in(root / "additional_file")
    if names[1:]:
        package.leave(some_of(names[1:]), "one statement is kept")


def _quantity(text: str, units: dict[str, float] | dict[str, int], file: Path) -> float:
    found = re.fullmatch(r"([0-9]{1,12}(?:\.[0-9]*)?) *([a-z]*)", text.lower())
    if not found or found[2] not in units:
        raise ProblemError(f"{quoted(text)} is no limit, such as `1500ms` or `256m`; fix it", file)
    return float(found[1]) * units[found[2]]


def _limits(file: Path, *levels: _Limited, time_rate: float = 1, memory_rate: float = 1) -> Keys:
    seconds = _quantity(next((it.time for it in levels if it.time.strip("0")), "1s"), _TIME_UNITS, file)
    size = _quantity(next((it.memory for it in levels if it.memory.strip("0")), "256m"), _SIZE_UNITS, file)
    return {
        "time_limit": seconds_text(seconds * time_rate),
        "memory_limit": size_text(round(size * memory_rate / 1024) * 1024),
    }


def _shares(total: float, scores: list[float]) -> list[float]:
    """Those with no score share what is left, in whole points; the last get the odd ones."""
    open_places = [place for place, score in enumerate(scores) if not score]
    share, odd = divmod(int(max(total - sum(scores), 0)), len(open_places) or 1)
    given = {place: share + (rank >= len(open_places) - odd) for rank, place in enumerate(open_places)}
    return [given.get(place, score) for place, score in enumerate(scores)]


def _paired(data: Path, needs_answers: bool) -> list[Test]:
    """Hydro passes over half a test. It is named with the other files that are not used."""
    halves: list[Path] = []
    while True:
        try:
            return find_tests(data, "", needs_answers, apart=halves)
        except ProblemError as error:
            if not re.match(r"this \w+ has no", error.args[0]) or len(halves) >= _MOST_HALVES:
                raise
            halves.append(Path(error.args[1]))


def _subtasks(config: _Config, data: Path) -> list[_Subtask]:
    if config.cases:
        return [_Subtask(id=1, type="sum", cases=config.cases)]
    if any(subtask.cases for subtask in config.subtasks):
        return [subtask for subtask in config.subtasks if subtask.cases]
    by_id = {subtask.id: subtask for subtask in config.subtasks}
    for test in _paired(data, config.type != "interactive"):
        numbers = re.fullmatch(r".*?(?:(\d{1,9})[-_])?(\d{1,9})", test.name)
        is_in_subtask = bool(numbers and numbers[1])
        number = int(numbers[1]) if numbers and is_in_subtask else 1
        subtask = by_id.setdefault(number, _Subtask(id=number, type="min" if is_in_subtask else "sum"))
        names = [
            str(it.relative_to(data)) if it.is_relative_to(data) else "" for it in (test.input, test.answer)
        ]
        subtask.cases.append(_Case(input=names[0], output=names[1], id=numbers and int(numbers[2])))
    return [subtask for subtask in by_id.values() if subtask.cases]


def _answer_name(config: _Config, number: int, given: Path | bytes) -> str:
    """Of the file that is handed in for a test, without its extension. The input may be just that name."""
    if "#" in config.filename:
        return Path(config.filename.replace("#", str(number))).stem
    text = read_text(given, MB, "input") if isinstance(given, Path) and given.stat().st_size < 200 else ""
    is_name = config.sub_type == "multi" or re.fullmatch(r"\s*[\w.-]+\.[a-z]+\s*", text)
    return Path(text.strip()).stem if is_name else ""


def _add_tests(package: Package, config: _Config, data: Path, file: Path, languages: Languages) -> None:
    def content(name: str) -> Path | bytes:
        if name in ("", "/dev/null"):
            return b""
        if not (path := inside(data, name)).is_file():
            raise ProblemError(f"there is no test file {quoted(name)}; add it, or remove its case", file)
        return path

    subtasks = _subtasks(config, data)
    if not subtasks:
        raise ProblemError("there are no tests; add a pair such as 1.in and 1.out", data)
    kept = set(map(id, subtasks))
    if idle := [f"entry {n}" for n, it in enumerate(config.subtasks, 1) if id(it) not in kept]:
        why = "the top-level `cases` win" if config.cases else "no test belongs there, by `cases` or by `id`"
        package.leave(f"{some_of(idle)} of `subtasks`", why)
    for number, subtask in enumerate(subtasks, 1):
        subtask.id = number if subtask.id is None else subtask.id
    subtasks.sort(key=lambda subtask: subtask.id or 0)
    limits = []
    for subtask, score in zip(subtasks, _shares(100, [it.score for it in subtasks]), strict=True):
        if subtask.type not in ("min", "sum", "max"):
            raise ProblemError(f"a subtask's `type` is min, sum or max, not {quoted(subtask.type)}", file)
        start, scores = len(package.tests), [case.score for case in subtask.cases]
        for number, case in enumerate(subtask.cases, 1):
            given, label = content(case.input), Path(case.input or case.output).stem
            if config.type == "submit_answer":
                label = _answer_name(config, case.id or number, given) or label
            package.tests.append(Case(input=given, answer=content(case.output), label=label))
            limits.append(_limits(file, case, subtask, config))
        points = _shares(score, scores) if subtask.type == "sum" else min(it or score for it in (0, *scores))
        needs = [f"subtask {number}" for number in subtask.needs]
        package.add_subtask(f"subtask {subtask.id}", range(start, len(package.tests)), points, needs)
    if any(subtask.type == "max" and subtask.cases[1:] for subtask in subtasks):
        package.groups = []
        package.tests = [Case(input=it.input, answer=it.answer, label=it.label) for it in package.tests]
        package.leave(
            "the scores", "a subtask of type `max` scores its best test; solutions get verdicts alone"
        )
    package.spec |= (usual := package.usual(limits, _limits(file, config)))
    if not config.time or not config.memory:
        package.notes.append("where config.yaml states no limit, Hydro's default holds: 1s and 256MB")
    base = _Limited(usual["time_limit"], usual["memory_limit"])
    for key in sorted({*config.time_limit_rate, *config.memory_limit_rate}, reverse=True):
        family = key.partition(".")[0]
        if (language := _LANGUAGES.get(key) or _LANGUAGES.get(family, family)) not in languages.by_name:
            package.leave(f"the limits for {quoted(key)}", "that language is not known here")
            continue
        rates = config.time_limit_rate.get(key, 1), config.memory_limit_rate.get(key, 1)
        own = _limits(file, base, time_rate=rates[0], memory_rate=rates[1])
        package.spec.setdefault("languages", {})[language] = own


def _add_judging(package: Package, config: _Config, data: Path, file: Path, importer: Importer) -> None:
    def paths(source: _Source, role: str) -> list[Path]:
        if not (name := source if isinstance(source, str) else source.get("file", "")):
            raise ProblemError(f"this problem needs a `{role}`, and names none; add it", file)
        return [inside(data, name)]

    for name in config.judge_extra_files:
        if Path(name).suffix not in HEADERS:
            message = f"`judge_extra_files` gives {quoted(name)} to the checker, which is not done here"
            raise ProblemError(f"{message}; the problem would be misjudged", file)
    kind = config.checker_type
    stock = config.checker if isinstance(config.checker, str) else config.checker.get("file", "")
    if config.type == "interactive":
        importer.add("interactor", paths(config.interactor, "interactor"))["points"] = "share_or_percent"
    elif kind in ("default", "strict"):
        package.spec["compare"] = "lines" if kind == "default" else "exact"
    elif kind == "testlib" and stock == "uncmp":
        add_unordered_checker(package, "tokens")
    elif kind == "testlib" and stock in _STOCK:
        package.spec |= _STOCK[stock]
        package.notes.append(f"testlib's own checker {stock} became a comparison in problem.yaml")
    elif kind == "testlib":
        importer.add("checker", paths(config.checker, "checker"))["points"] = "share_or_percent"
    elif kind == "kattis":
        importer.add("checker", paths(config.checker, "checker"))["protocol"] = "kattis"
    elif kind in ("lemon", "hustoj", "qduoj", "syzoj"):
        keys = importer.add("checker", paths(config.checker, "checker"), kind)
        if kind == "lemon":
            keys["args"] = package.usual([{"checker_args": [it]} for it in _worths(package)])["checker_args"]
    else:
        raise ProblemError(f"the `checker_type` {quoted(kind)} is not known, so it would be misjudged", file)
    if config.validator:
        try:
            importer.add("validator", paths(config.validator, "validator"))
        except ProblemError as error:
            package.leave("the validator", error.diagnostic.message)
    if config.multi_pass > 1:
        package.spec["passes"] = config.multi_pass
    if config.type == "submit_answer":
        package.spec["output_only"] = True
        package.notes.append(
            "a submission is a folder or zip of NAME.out files, whatever they end in on Hydro"
        )
    elif config.filename and config.type == "default":
        package.spec["files"] = {"input": f"{config.filename}.in", "output": f"{config.filename}.out"}
    for name in config.user_extra_files:
        if name in ("compile.sh", "execute.sh"):
            raise ProblemError(f"{name} builds or runs each solution, which is not done here", file)
        if not (path := inside(data, name)).is_file():
            raise ProblemError(f"there is no file {quoted(name)}, which `user_extra_files` names", file)
        package.files[f"grader/{path.name}"] = path
        package.spec["grader"] = {"default": "grader"}
        if path.suffix in (".c", ".cc", ".cpp", ".java"):
            package.notes.append(f"{name} is built with each solution here; Hydro only puts it beside them")


def _worths(package: Package) -> list[str]:
    """Each test's full score, which a Lemon checker is told."""
    names = [case.group for case in package.tests]
    worths = {it.name: (it.points or 0) / (names.count(it.name) if it.each else 1) for it in package.groups}
    return [f"{worths.get(name or '') or 100:g}" for name in names]
