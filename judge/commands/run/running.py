"""One run of a program, on a file or on our stdin, with its output passed on as it comes."""

import os
import stat
import threading
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.commands.run.pipes import Feeder, Outlet, private_terminal, read_all, write_all
from judge.engine import Engine, named_files
from judge.engine.advice import about_files
from judge.engine.crashes import sanitizer_crash
from judge.engine.runner import job_for, result_of
from judge.languages.program import Program
from judge.model import Chunks, Limits, ProblemError, TestResult, Verdict
from judge.parsing.text import clean_chunks
from judge.problem.programs import NamedFiles
from judge.sandbox.job import Cancellation, Cancelled, Job
from judge.sandbox.streams import Stream

_NEVER = 1e9  # seconds


class Ran(Struct, frozen=True):
    result: TestResult
    input: Chunks | None  # for another run, if it could be kept
    is_mid_line: bool = False  # whether the cursor was left there, where stderr goes
    advice: str = ""


def input_at(path: Path | None, encoding: str) -> Chunks | None:
    """A file is read as a test is. None stands for our stdin, which stays None unless it is a file."""
    if path is None:
        status = os.fstat(0)
        if not (stat.S_ISREG(status.st_mode) or os.path.samestat(status, os.stat(os.devnull))):
            return None
        return _held(read_all(0))
    if path.is_file():
        return partial(clean_chunks, path, encoding)
    with path.open("rb") as pipe:  # as from `<(gen)`
        return _held(read_all(pipe.fileno()))


def _held(chunks: Iterable[bytes]) -> Chunks:
    return partial(iter, list(chunks))


def run_live(
    engine: Engine, program: Program, limits: Limits, given: Chunks | None, files: NamedFiles | None
) -> Ran:
    job, cancellation = job_for(program, limits), Cancellation()
    # Its output is passed on, so it cannot be run again with less garbage, as a test near the limit is.
    limits = replace(limits, memory_bytes=limits.memory_bytes + program.garbage_bytes(limits.memory_bytes))
    job = replace(job, limits=replace(job.limits, memory_bytes=limits.memory_bytes))
    # What comes through a pipe or is typed may take any time, so the clock starts at its end.
    patience = 1.5 * (job.wall_seconds or 0)
    timer = threading.Timer(patience, cancellation.cancel)
    timer.daemon = True
    with ExitStack() as stack:
        stack.callback(timer.cancel)
        if files or program.source.data:
            folder = stack.enter_context(engine.store.draft_folder())
            size = 0
            if files:
                given = given or _held(read_all(0))
                size = named_files.put(folder / files.input, given()) if files.input else 0
            size += named_files.put_all(folder, program.source.data)
            job = named_files.working_in(job, folder, size)
        is_typed = given is None and os.isatty(0)
        is_terminal = is_typed and os.isatty(1)
        stdout, their_stdout = private_terminal() if is_terminal else os.pipe()
        stderr, their_stderr = os.pipe()
        feeder = None
        if given is None:
            their_stdin, stdin = (os.dup(their_stdout), os.dup(stdout)) if is_terminal else os.pipe()
            job = replace(job, wall_seconds=_NEVER)
            (feeder := Feeder(stdin, (lambda: None) if is_typed else timer.start)).start()
            stack.callback(feeder.stop)
        else:
            source = stack.enter_context(Stream.holding([] if files and files.input else given()))
            their_stdin = os.dup(source.descriptor)
        out = Outlet(stdout, 1, limits.output_bytes)
        err = Outlet(stderr, 2, limits.output_bytes, program)
        result = _outcome(
            engine, program, job, limits, [their_stdin, their_stdout, their_stderr], cancellation, out, err
        )
        advice, left_stdin = "", not feeder and source.is_unread
        if result and (result.verdict != Verdict.AC or not files):
            advice = about_files(program, result.stderr, files, left_stdin, not out.size)
        if files and files.output and result:
            with Stream.holding([out.end]) as printed:
                result = named_files.requiring_output(result, folder / files.output, printed)
            for chunk in named_files.chunks_left(folder / files.output):
                write_all(1, chunk)
    if result is None:
        message = f"it was still waiting or sleeping {patience:g} s after its input ended"
        result = TestResult(name="", verdict=Verdict.TLE, message=message)
    if feeder and (passed_on := feeder.passed_on) is not None:
        given = _held(passed_on)
    return Ran(result, given, err.is_mid_line or (out.is_mid_line and os.path.sameopenfile(1, 2)), advice)


def _outcome(
    engine: Engine,
    program: Program,
    job: Job,
    limits: Limits,
    streams: list[int],
    cancellation: Cancellation,
    out: Outlet,
    err: Outlet,
) -> TestResult | None:
    """None if it was cancelled. It closes `streams`, which are the program's ends."""
    facts = None
    try:
        with suppress(Cancelled):
            facts = engine.sandbox.run(job, streams, cancellation)
    finally:
        for stream in streams:
            os.close(stream)
    out.finish()
    err.finish()
    if out.error and not isinstance(out.error, BrokenPipeError):
        raise ProblemError(f"cannot write the program's output: {out.error.strerror}")
    if err.held:
        crash = sanitizer_crash(program, err.held.decode(errors="backslashreplace"))
        write_all(2, b"\n" * err.is_mid_line + (crash.stderr.encode() if crash else err.held))
        err.is_mid_line = False
    if facts is None:
        return None
    if max(out.size, err.size) > limits.output_bytes:
        facts = replace(facts, stopped="output")
    with Stream.holding([err.end]) as said:
        result = result_of(program, facts, limits, said)
    if out.error and result.verdict == Verdict.RE:
        return replace(result, verdict=Verdict.OLE, message="whatever read its output has closed the pipe")
    return result
