"""A Kattis package's output and input validators, and the files that it adds to each submission."""

import re
from pathlib import Path

from judge.commands.formats.kattis.data import Data, Settings
from judge.commands.formats.kattis.metadata import Metadata
from judge.commands.formats.package import Keys, Package, seconds_text, size_text
from judge.commands.formats.settings import words
from judge.commands.formats.sources import is_python_2
from judge.languages.definitions import Languages
from judge.model import MB, ProblemError
from judge.problem.folders import is_folder, listing, walk
from judge.problem.solutions import is_solution

SCRIPTS = {"build", "run"}
_HEADERS, _INCLUDING = (".h", ".hh", ".hpp"), (".c", ".C", ".cc", ".cpp", ".cxx")
_NO_PROGRAM = r"(?i)\.(md|txt|template|bak|orig)$|^(readme|licen[cs]e)$"
_UNBOUND = "600s"  # the format sets input validators no limit


def files_of(program: Path) -> dict[str, Path]:
    """A program is a file or a folder. Kattis takes .C for C++."""
    below = (
        {Path(*folders, it.name): Path(it.path) for folders, it in walk(program)}
        if program.is_dir()
        else None
    )
    files = {Path(program.name): program} if below is None else below
    return {re.sub(r"\.C$", ".cpp", name.as_posix()): path for name, path in files.items()}


def _programs(folder: Path, package: Package) -> dict[Path, dict[str, Path]]:
    """Each with its files. A header is no program: it serves the C and C++ sources beside it."""
    paths = [Path(entry.path) for entry in listing(folder) if entry.name != "__pycache__"]
    headers = {it.name: it for it in paths if it.suffix in _HEADERS}
    programs = {}
    for path in (it for it in paths if it.name not in headers):
        if re.search(_NO_PROGRAM, path.name):
            package.leave(f"{folder.name}/{path.name}", "it is no program")
        else:
            programs[path] = files_of(path) | (headers if path.suffix in _INCLUDING else {})
    return programs


def obstacle(files: dict[str, Path], languages: Languages) -> str | None:
    """Why a program cannot run here."""
    if files.keys() & SCRIPTS:
        return None
    if any(
        it.suffix == ".py2" or (it.suffix == ".py" and is_python_2(it.read_bytes())) for it in files.values()
    ):
        return "it is Python 2"
    if not any(languages.knows(Path(name)) and is_solution(path) for name, path in files.items()):
        return "its language is not known here; languages.yaml can add it"
    return None


def add_output_validator(
    package: Package, root: Path, metadata: Metadata, data: Data, languages: Languages
) -> bool:
    """Whether there is one."""
    programs = _programs(root / "output_validators", package)
    if entries := listing(root / "output_validator"):
        is_wrapped = len(entries) == 1 and is_folder(entries[0])
        folder = Path(entries[0].path) if is_wrapped else root / "output_validator"
        programs = {folder: files_of(folder)}
    is_declared = bool(metadata.kinds & {"custom", "interactive", "multi-pass"})
    if metadata.is_legacy and not is_declared:
        if programs:
            package.leave("the output validator", "problem.yaml does not say `validation: custom`")
        return False
    if not programs and not is_declared:
        return False
    if len(programs) != 1:
        message = f"the problem needs one output validator to be judged here, and has {len(programs)}"
        fix = "put the files of one program in one folder" if programs else "add it in output_validators/"
        raise ProblemError(f"{message}; {fix}", root)
    path, files = programs.popitem()
    if reason := obstacle(files, languages):
        raise ProblemError(f"this output validator cannot run, and is needed: {reason}", path)
    role = "interactor" if "interactive" in metadata.kinds else "checker"
    keys = _added(package, role, {name: metadata.filled(path) for name, path in files.items()})
    if arguments := package.usual([{f"{role}_args": it} for it in data.output_arguments])[f"{role}_args"]:
        keys["args"] = arguments
    keys["time_limit"] = seconds_text(min(metadata.limits.validation_time, 3600))
    keys["memory_limit"] = size_text(round(metadata.limits.validation_memory * MB))
    package.spec[role] = keys | ({} if metadata.is_legacy else {"sees_solution": True})
    if "multi-pass" in metadata.kinds:
        package.spec["passes"] = metadata.limits.validation_passes
    return True


def add_input_validators(
    package: Package, root: Path, metadata: Metadata, data: Data, languages: Languages
) -> None:
    usable = {}
    for folder in ("input_validators", "input_format_validators"):
        for path, sources in _programs(root / folder, package).items():
            files = {name: metadata.filled(it) for name, it in sources.items()}
            try:
                if path.suffix == ".ctd":
                    files = {f"{path.stem}.py": _from_checktestdata(files[path.name])}
                elif reason := obstacle(sources, languages):
                    raise ValueError(reason)
                usable[path] = files
            except ValueError as error:
                package.leave(f"{folder}/{path.name}", str(error))
    if not usable:
        return
    validators = [
        _added(package, "validator" + f"-{number}" * (len(usable) > 1), files) | {"time_limit": _UNBOUND}
        for number, files in enumerate(usable.values(), 1)
    ]
    by_test = [
        {
            keys["file"]: _input_arguments(settings, path)
            for keys, path in zip(validators, usable, strict=True)
        }
        for settings in data.tests
    ]
    usual = package.usual([{"validator_args": it if validators[1:] else it.popitem()[1]} for it in by_test])
    for keys in validators:
        if arguments := usual["validator_args"][keys["file"]] if validators[1:] else usual["validator_args"]:
            keys["args"] = arguments
    package.spec["validator"] = validators if validators[1:] else validators[0]


def _from_checktestdata(source: bytes) -> bytes:
    """The same validator in Python. Raises ValueError."""
    from checktestdata.parser import ParserException, parse
    from checktestdata.tokenizer import tokenize

    try:
        return str(parse(tokenize(source)).python_code(standalone=True)).encode()
    except ParserException as error:
        raise ValueError(f"line {error.token.line}: {error}") from None
    except Exception as error:  # it raises many kinds
        raise ValueError(f"checktestdata cannot read it: {error}") from None


def _input_arguments(settings: Settings, validator: Path) -> list[str]:
    given = settings.input_validator_args
    if isinstance(given, dict):
        is_named = given.get("name") in (validator.name, validator.stem)  # the legacy form
        given = given.get("flags" if is_named else validator.name) or given.get(validator.stem, "")
    return [] if validator.suffix == ".ctd" else list(words(given))


def _added(package: Package, folder: str, files: dict[str, bytes]) -> Keys:
    package.files |= {f"{folder}/{name}": content for name, content in files.items()}
    is_one_source = len(files) == 1 and not files.keys() & SCRIPTS
    return {"file": f"{folder}/{min(files)}" if is_one_source else folder, "protocol": "kattis"}


def add_includes(package: Package, root: Path, metadata: Metadata, languages: Languages) -> None:
    folders = {
        entry.name: files_of(Path(entry.path)) for entry in listing(root / "include") if is_folder(entry)
    }
    for name, files in folders.items():
        try:
            language = name if name == "default" else languages.named(name).name
        except ProblemError:
            package.leave(f"include/{name}", "that language is not known here")
            continue
        if metadata.is_legacy:  # its tools add the default files for all languages
            files = folders.get("default", {}) | files
        if files:
            package.files |= {f"grader/{language}/{it}": metadata.filled(path) for it, path in files.items()}
            package.spec.setdefault("grader", {})[language] = f"grader/{language}"
