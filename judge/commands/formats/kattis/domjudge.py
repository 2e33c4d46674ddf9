"""What DOMjudge adds to a Kattis package: domjudge-problem.ini, and its own names for verdicts."""

import re
from pathlib import Path

from judge.commands.formats.package import Package
from judge.commands.formats.settings import Positive, checked
from judge.model import MB, ProblemError
from judge.parsing.spelling import quoted
from judge.parsing.text import read_text
from judge.problem.unpacking import inside

INI = "domjudge-problem.ini"
_STOCK = {"special_run": "run", "special_compare": "compare"}
_ENTRY = re.compile(r"""(?m)^[ \t]*([\w-]+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|([^;\n]*))""")
_TAG = re.compile(rb"(?i)@EXPECTED_(?:RESULTS|SCORE)@:([^\n]*)")
_VERDICTS = {
    **dict.fromkeys(["correct", "accepted"], "accepted"),
    **dict.fromkeys(["wrong_answer", "no_output"], "wrong_answer"),
    **dict.fromkeys(["timelimit", "time_limit_exceeded"], "time_limit_exceeded"),
    **dict.fromkeys(["run_error", "run_time_error"], "run_time_error"),
    "compiler_error": "compile_error",
    "output_limit": "output_limit_exceeded",
}


def read_ini(root: Path) -> dict[str, str]:
    path = inside(root, INI)
    text = read_text(path, MB, "file") if path.exists() else ""
    return {key: "".join(values).strip() for key, *values in _ENTRY.findall(text)}


def stated_seconds(root: Path) -> float | None:
    if given := read_ini(root).get("timelimit"):
        return checked([given], list[Positive], root / INI)[0]
    path = inside(root, ".timelimit")
    words = read_text(path, MB, "file").split() if path.exists() else []
    return checked(words[:1], list[Positive], path)[0] if words else None


def refuse_server_programs(package: Package, root: Path) -> None:
    """Once the package's own validator has been added, if it has one."""
    for key, name in read_ini(root).items():
        if key in _STOCK and name not in ("", _STOCK[key]):
            if not package.spec.keys() & {"checker", "interactor"}:
                message = f"`{key}` names {quoted(name)}, a program on the DOMjudge server"
                fix = "add it as the package's output validator, with `validation: custom` in problem.yaml"
                raise ProblemError(
                    f"{message}, and the problem would be misjudged without it; {fix}", root / INI
                )
            package.leave(f"`{key}`", "the package's own output validator is used")


def named_verdicts(folder: str, source: bytes) -> list[str]:
    """Our folders for those that a submission's tag allows, or else for the one that its folder names."""
    tag = _TAG.search(source)
    words = re.findall(r"[a-z][\w-]*", tag[1].decode(errors="replace").lower()) if tag else []
    names = [word.replace("-", "_") for word in words or folder.lower().split("_or_")]
    return [_VERDICTS[name] for name in names] if set(names) <= _VERDICTS.keys() else []
