"""DMOJ's init.yml. Its Python is never run."""

from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from judge.commands.formats.adapters import Importer
from judge.commands.formats.dmoj.cases import Entry, Keys, Names, read_entries, refuse_code
from judge.commands.formats.dmoj.programs import add_checker, add_interactor, add_signature_grader, paths_of
from judge.commands.formats.making import Maker
from judge.commands.formats.package import Case, Content, Package, bytes_of, size_text
from judge.commands.formats.settings import checked, read_settings
from judge.engine import Engine
from judge.languages.program import Program
from judge.model import MB, ProblemError
from judge.parsing.phrases import some_of
from judge.parsing.spelling import quoted
from judge.parsing.text import read_text
from judge.problem.folders import files_below
from judge.problem.unpacking import Quota, extract, inside, inspect

_READ = {*Keys.__struct_encode_fields__, "archive", "test_cases", "pretest_test_cases"}
_READ |= {"interactive", "signature_grader", "unbuffered", "file_io"}
_FORKS = ("communication", "output_only")  # kinds of problem that DMOJ's forks add
_COSMETIC = {"output_prefix_length", "wall_time_factor", "short_circuit", "hints"}


class _Generator(Struct):
    source: Names
    args: list[str] = []
    flags: list[str] = []


def read_dmoj(root: Path, name: str, engine: Engine, scratch: Path) -> Package:
    file = root / "init.yml"
    settings = read_settings(file)
    refuse_code(settings, file)
    if "custom_judge" in settings:
        message = "`custom_judge` is Python for DMOJ's own API, which is never run here"
        raise ProblemError(f"{message}; the problem would be misjudged", file)
    if kind := next((key for key in _FORKS if settings.get(key, "false") not in ("false", "False")), None):
        raise ProblemError(f"a problem with `{kind}` would be misjudged here, so it is not imported", file)
    package = Package(format="DMOJ", name=name, is_bytes=True)
    archive = _archive(settings, file, scratch / "archive")
    archived = files_below(archive)
    entries = read_entries(settings, list(archived), file)
    tests = [keys for entry in entries for keys in entry.cases]
    if any(keys.symlinks for keys in tests):
        raise ProblemError("`symlinks` gives solutions other files, so they would be misjudged here", file)

    used = {file, root / "README.md", inside(root, settings.get("archive", ""))}

    def content(name: str) -> Content:
        if not name:
            return b""
        paths = (inside(folder, name) for folder in (root, archive))
        if not (path := next((path for path in paths if path.is_file()), None)):
            raise ProblemError(f"there is no test file {quoted(name)}; add it, or remove its case", file)
        used.add(path)
        return path

    package.tests = [
        Case(input=content(it.input), answer=content(it.output), label=Path(it.input).stem) for it in tests
    ]
    importer = Importer(package, root, engine.languages, engine.workspace.root)
    if "signature_grader" in settings:
        used.update(add_signature_grader(package, settings["signature_grader"], root, file))
    if "interactive" in settings and "signature_grader" not in settings:
        add_interactor(package, settings["interactive"], importer, file)
    else:
        add_checker(package, tests, importer, file)
    given = [content(keys.generator_in) for keys in tests]
    _generate(
        package, tests, given, importer, Maker(engine, scratch, "fix it, and import again"), engine, file
    )
    for place, (case, keys) in enumerate(zip(package.tests, tests, strict=True)):
        if not keys.binary_data:
            package.tests[place] = replace(
                case,
                input=_with_line_feeds(case.input, scratch / f"{place}.given"),
                answer=_with_line_feeds(case.answer or b"", scratch / f"{place}.answer"),
            )
    halves = [it.input for it in tests if it.input and not (it.output or it.generator)]
    if halves and "compare" in package.spec:
        package.notes.append(f"no `out` is given for {some_of(halves)}, so the answer is empty")
    _add_groups(package, entries, file)
    if "file_io" in settings:
        package.spec["files"] = checked(settings["file_io"], dict[str, str], file)
    if "interactor" in package.spec and checked(settings.get("unbuffered", False), bool, file):
        package.leave("`unbuffered`", "a solution must flush its output here")
    if any(keys.binary_data for keys in tests):
        package.spec["encoding"] = "bytes"
    if size := max(keys.output_limit_length for keys in tests):
        package.spec["output_limit"] = size_text(size)
    package.note_default_limits("time", "memory")
    if (root / "README.md").is_file():
        package.statement = read_text(root / "README.md", MB, "statement")
    if others := sorted(settings.keys() - _READ - _COSMETIC):
        package.leave(some_of([f"`{key}`" for key in others]), "there is no place for it here")
    files = (*files_below(root).items(), *archived.items())
    if rest := [name for name, path in files if path not in used and path.name not in importer.names]:
        package.leave(some_of(sorted(rest)), "init.yml does not use them")
    return package


def _with_line_feeds(content: Content, copy: Path) -> Content:
    """As DMOJ gives a test, whatever its encoding."""
    data = bytes_of(content)
    if not data or (b"\r" not in data and data.endswith(b"\n")):
        return content
    copy.write_bytes(data.replace(b"\r\n", b"\n").replace(b"\r", b"\n").removesuffix(b"\n") + b"\n")
    return copy


def _archive(settings: dict[str, Any], file: Path, folder: Path) -> Path:
    folder.mkdir()
    if name := checked(settings.get("archive", ""), str, file):
        if not (path := inside(file.parent, name)).is_file():
            raise ProblemError(f"the archive {quoted(name)} is not in the package; add it", file)
        extract(path, folder, Quota())
        inspect(folder, folder)
    return folder


def _generate(
    package: Package,
    tests: list[Keys],
    given: list[Content],
    importer: Importer,
    maker: Maker,
    engine: Engine,
    file: Path,
) -> None:
    """A generator prints the input, and writes the answer to stderr."""
    programs: dict[str, Program] = {}
    runs = {}
    for place, keys in enumerate(tests):
        if keys.generator and not (keys.input and keys.output):
            own = keys.generator if isinstance(keys.generator, dict) else {"source": keys.generator}
            generator = checked(own, _Generator, file)
            if (key := repr((generator.source, generator.flags))) not in programs:
                paths = paths_of(generator.source, file.parent, file)
                files = importer.files(paths, "generator")
                if generator.flags:
                    files |= importer.scripts(paths, 'program "$@"', generator.flags)
                texts = {name: text.encode(errors="replace") for name, text in files.items()}
                programs[key] = maker.build(paths[0], texts)
            runs[place] = (
                programs[key],
                f"test {place + 1}",
                keys.generator_args or generator.args,
                given[place],
            )
    for place, made in zip(
        runs, engine.pool.map(lambda run: maker.both_outputs(*run), runs.values()), strict=True
    ):
        case, keys = package.tests[place], tests[place]
        package.tests[place] = replace(
            case, input=case.input if keys.input else made[0], answer=case.answer if keys.output else made[1]
        )
    if runs:
        package.notes.append(f"the package's generator made {len(runs)} of the tests here")


def _add_groups(package: Package, entries: list[Entry], file: Path) -> None:
    """Failing an entry that is worth nothing ends the judging, so all later ones need it."""
    gates: list[str] = []
    start = batches = 0
    loose: dict[int, float] = {}

    def close_loose() -> None:
        if loose:
            first, last = min(loose) + 1, max(loose) + 1
            name = f"case {first}" if first == last else f"cases {first}-{last}"
            package.add_subtask(name, list(loose), list(loose.values()), gates[-1:])
            gates.extend([name] * (not any(loose.values())))
            loose.clear()

    for entry in entries:
        points = entry.keys.points
        if entry.is_batch or points not in loose.values():
            close_loose()
        if entry.is_batch:
            batches += 1
            if not all(0 < number < batches for number in entry.keys.dependencies):
                raise ProblemError(f"batch {batches} depends on one that is not before it; fix it", file)
            needs = [*gates[-1:], *(f"batch {number}" for number in entry.keys.dependencies)]
            if entry.cases:
                package.add_subtask(f"batch {batches}", range(start, start + len(entry.cases)), points, needs)
                gates.extend([f"batch {batches}"] * (not points))
        else:
            loose[start] = points
        start += len(entry.cases)
    close_loose()
