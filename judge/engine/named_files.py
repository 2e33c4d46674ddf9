"""Files in a folder that a program works in, and that it may have tampered with."""

import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from judge.model import Limits, TestResult, Verdict
from judge.sandbox.job import SCRATCH_BYTES, Facts, Job
from judge.sandbox.streams import Stream


def put(path: Path, chunks: Iterable[bytes], mode: str = "xb") -> int:
    """Makes its folders too. Returns the size."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open(mode) as file:
        return sum(map(file.write, chunks))


def put_all(folder: Path, files: Mapping[str, bytes]) -> int:
    """Those that are not there yet. Returns the size."""
    new = {folder / name: data for name, data in files.items() if not os.path.lexists(folder / name)}
    return sum(put(path, [data]) for path, data in new.items())


def size_left(path: Path) -> int | None:
    """None unless the program left a plain file: a link could lead to the answer."""
    try:
        status = path.lstat()
    except OSError:
        return None
    is_plain = stat.S_ISREG(status.st_mode) and status.st_mode & stat.S_IRUSR
    return status.st_size if is_plain else None


def chunks_left(path: Path) -> Iterator[bytes]:
    if size_left(path):
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            yield from iter(partial(file.read, 1 << 18), b"")


def working_in(job: Job, folder: Path, given_bytes: int) -> Job:
    return replace(job, folder=folder, folder_bytes=given_bytes + job.limits.output_bytes + SCRATCH_BYTES)


def counting_output(facts: Facts, path: Path, limits: Limits, printed_bytes: int) -> Facts:
    """The output file counts towards the output limit."""
    is_over = (size_left(path) or 0) + printed_bytes > limits.output_bytes
    return replace(facts, stopped="output") if is_over and facts.stopped != "memory" else facts


def requiring_output(result: TestResult, path: Path, stdout: Stream) -> TestResult:
    if result.verdict != Verdict.AC or size_left(path) is not None:
        return result
    if os.path.lexists(path):
        message = f"{path.name} is not a plain, readable file"
    else:
        message = f"it wrote no file {path.name}" + "; what it printed is not read" * bool(stdout.size)
    return replace(result, verdict=Verdict.WA, message=message)
