"""The judge's end of one launcher."""

import _socket  # all that is needed of `socket`, at a fifth of its time to import
import os
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from judge.sandbox.job import SCRATCH_BYTES, Cancellation, Job, SandboxError
from judge.sandbox.launcher import wire

NEWEST_LANDLOCK_ABI = 6
_START = (
    "import sys; sys.path[:1] = [] if sys.path[0] == '' else sys.path[:1]; [*map(__import__, sys.argv[3:])];"
    "sys.path.append(sys.argv[2]); import launcher; launcher.main()"
)
_Started = tuple[subprocess.Popen[bytes], _socket.socket]
_spares: list[_Started] = []


class NoWarmStart(SandboxError):
    """This Python cannot be a launcher, as when it was built without ctypes. The job was not sent."""


def launcher_kind(job: Job) -> object:
    """Jobs for which this is equal can share a launcher."""
    return job.warm and (job.argv[0], job.warm.imports, frozenset(job.environment.items()))


@contextmanager
def launchers_started_ahead() -> Iterator[None]:
    """They start on other cores, and are ready by the time that a command's imports are done."""
    try:
        with suppress(OSError):  # it is reported when one is needed
            _spares.extend(_start(None) for _ in range(min(2, os.cpu_count() or 1)))
        yield
    finally:
        while _spares:
            process, channel = _spares.pop()
            process.kill()  # it has made nothing yet
            process.wait()
            channel.close()


def spare_count() -> int:
    return len(_spares)


def _start(warm_job: Job | None) -> _Started:
    if warm_job and warm_job.warm:
        interpreter, imports = [warm_job.argv[0]], warm_job.warm.imports
        environment = {**warm_job.environment, "LD_BIND_NOW": "1"}  # or each fork would look symbols up
    else:
        # A Python that was built with a shared library may need this to start at all.
        own = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
        interpreter, imports = [sys.executable, "-S", "-s"], ()
        environment = {"PATH": os.defpath, "PYTHONUTF8": "1", **own}
    channel, theirs = _socket.socketpair()
    with closing(theirs):
        process = subprocess.Popen(
            [*interpreter, "-c", _START, str(theirs.fileno()), str(Path(__file__).parent), *imports],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd="/",
            env=environment,
            pass_fds=[theirs.fileno()],
            start_new_session=True,  # it outlives a Ctrl-C or a kill just long enough to clean up
        )
    return process, channel


class Connection:
    def __init__(self, isolation: str, scratch_parent: Path, job: Job) -> None:
        self.kind = launcher_kind(job)
        self.last_readable = job.readable
        self._is_in_doubt = job.warm is not None
        self._last_request: dict[str, Any] = {}
        self._process, self._channel = _spares.pop(0) if _spares and not job.warm else _start(job)
        self._send(
            {
                "kind": isolation,
                "warm": job.warm is not None,
                "scratch": str(scratch_parent / f"run-{os.urandom(8).hex()}"),
                "scratch_bytes": SCRATCH_BYTES,
                "landlock_abi": NEWEST_LANDLOCK_ABI,
            }
        )

    def ask(
        self, request: dict[str, Any], streams: Sequence[int], cancellation: Cancellation
    ) -> dict[str, Any]:
        if self._is_in_doubt:
            self._await_warm_launcher()
        self._send(wire.AGAIN if request == self._last_request else request, streams)
        self._last_request = request
        if request["owns_stdout"]:
            wire.let_go(streams[1])
        try:
            with cancellation.calling(lambda: self._send(wire.STOP)):
                answer, _ = wire.receive(self._channel)
        except EOFError:
            raise SandboxError("the process that starts programs ended unexpectedly") from None
        if "error" in answer:
            raise SandboxError(answer["error"])
        return answer

    def hang_up(self) -> None:
        """The launcher ends its job, and then itself."""
        with suppress(OSError):
            self._channel.shutdown(_socket.SHUT_WR)

    def close(self) -> None:
        self.hang_up()
        deadline = threading.Timer(5, self._process.kill)  # `wait` with a timeout sleeps, ever longer
        deadline.start()
        try:
            self._process.wait()
        finally:
            deadline.cancel()
        self._channel.close()

    def _await_warm_launcher(self) -> None:
        with suppress(EOFError):
            self._is_in_doubt = wire.receive(self._channel)[0] != wire.READY
        if self._is_in_doubt:
            raise NoWarmStart

    def _send(self, message: dict[str, Any], streams: Sequence[int] = ()) -> None:
        with suppress(BrokenPipeError, ConnectionResetError):  # the answer tells why it is gone
            wire.send(self._channel, message, streams)
