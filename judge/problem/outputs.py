"""What is handed in for an output-only problem: a folder or zip with NAME.out for each test."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from judge.model import GBK, MB, ProblemError, Test
from judge.parsing.phrases import megabytes
from judge.parsing.text import BYTES, clean_chunks, is_plain_utf8
from judge.problem.folders import files_below

_MOST_BYTES = 512 * MB  # they are held in memory
_OUTPUT = re.compile(r"(?i)\.out(\.txt)?$")


def are_outputs(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip" or bool(_OUTPUT.search(path.name))


def read_outputs(path: Path, encoding: str = GBK) -> dict[str, bytes]:
    """By their path in it."""
    from judge.problem.unpacking import inspect, unpacked

    if not are_outputs(path):
        raise ProblemError(
            "this problem is output-only; submit a folder or zip with NAME.out for each test", path
        )
    if not path.exists():
        raise ProblemError("there is no such folder or zip", path)
    if path.is_file() and _OUTPUT.search(path.name):
        return _contents({path.name: path}, encoding, path)
    with unpacked(path, "judged") as given:
        inspect(given.top, given.top, follow_git=False)
        files = files_below(given.top)
        return _contents({name: it for name, it in files.items() if _OUTPUT.search(name)}, encoding, path)


def _contents(files: dict[str, Path], encoding: str, path: Path) -> dict[str, bytes]:
    if not files:
        raise ProblemError("this holds no output; name each after its test, as in 1.out", path)
    if sum(file.stat().st_size for file in files.values()) > _MOST_BYTES:
        raise ProblemError(
            f"the outputs come to over {megabytes(_MOST_BYTES)}, the most that is judged", path
        )
    # Text that is plain already keeps its layout, which is the comparison's to judge.
    return {
        name.encode(errors="replace").decode(): b"".join(
            clean_chunks(it, BYTES if is_plain_utf8(it) else encoding)
        )
        for name, it in files.items()
    }


def outputs_for(test: Test, tests: Sequence[Test], names: Collection[str]) -> tuple[str, list[str]]:
    """What its output is best called, and those of `names` that are meant for it.

    A name may leave out `testdata/`, or `samples/` where no other test would then have it.
    """
    owners = {
        it.name.partition("/")[2].lower(): it.name for it in (*tests, test) if it.name.startswith("samples/")
    }
    owners |= {
        it.name.partition("/")[2].lower(): it.name for it in tests if not it.name.startswith("samples/")
    }
    owners |= {it.name.lower(): it.name for it in (*tests, test)}

    def owner(name: str) -> str | None:
        parts = _OUTPUT.sub("", name).lower().split("/")
        return next(filter(None, (owners.get("/".join(parts[start:])) for start in range(len(parts)))), None)

    short = test.name.partition("/")[2]
    called = short if owners.get(short.lower()) == test.name else test.name
    return f"{called}.out", [name for name in names if owner(name) == test.name]
