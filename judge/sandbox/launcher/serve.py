"""The launcher's loop: take a job, start it confined, watch it, answer."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _socket
import gc
import os
import resource
import sys

from . import wire
from .jail import Jail
from .start import resident_kb
from .watch import MAXRSS_PER_KB, Watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Callable

    from .spawn import Spawner
    from .warm import WarmPython

_COULD_NOT_START = 127
_MOST_DESCRIPTORS = 1024


def serve(channel_descriptor: int, cold_modules: dict[str, ModuleType], cold_kb: int) -> None:
    channel = _socket.socket(fileno=channel_descriptor)
    os.set_inheritable(channel_descriptor, False)
    # A handler would let a program signal the first process of a namespace.
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
    _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
    _signal.pthread_sigmask(_signal.SIG_SETMASK, [])
    jail = None
    _import_ahead()
    try:
        setup, _ = wire.receive(channel)
        jail = _open_jail(setup, channel)
        spawner, warm = None if jail.needs_fork else _spawner(), None
        if setup["warm"]:
            from .warm import WarmPython

            warm = WarmPython(cold_modules, cold_kb)
        launcher = _Launcher(channel, jail, spawner, warm)
        if warm:
            wire.send(channel, wire.READY)
        job = wire.STOP
        while True:
            message, streams = wire.receive(channel)
            if message != wire.STOP:
                job = job if message == wire.AGAIN else message
                wire.send(channel, launcher.run(job, streams))
                jail.tidy()
    except (EOFError, BrokenPipeError):
        pass
    except Exception as error:
        wire.send(channel, {"error": str(error)})
    finally:
        if jail:
            jail.close()
        os._exit(0)


def _import_ahead() -> None:
    """What it most likely needs. One that was started ahead has nothing else to do yet."""
    if sys.platform == "linux":
        try:  # noqa: SIM105
            from . import namespaces, spawn  # noqa: F401
        except ImportError:
            pass  # it is reported if it matters


def _open_jail(setup: wire.Message, channel: _socket.socket) -> Jail:
    scratch = setup["scratch"], setup["scratch_bytes"]
    if setup["kind"] == "namespaces":
        from .namespaces import Namespaces

        return Namespaces(*scratch, release=channel.close)
    if sys.platform == "linux":
        try:
            from .linux import adopt_orphans

            adopt_orphans()
        except (ImportError, OSError):
            if setup["kind"] != "none":
                raise
    if setup["kind"] == "landlock":
        from .landlock import Landlock

        return Landlock(*scratch, newest_abi=setup["landlock_abi"])
    return Jail(*scratch)


def _through_shell(argv: tuple[str, ...], stack_bytes: int) -> tuple[str, ...]:
    """macOS refuses any stack limit to a process that was linked with a stack size, as its Python is."""
    if not os.access(argv[0], os.X_OK):
        return argv  # so that the failure is the launcher's, and no status of the program
    return "/bin/sh", "-c", f'ulimit -S -s {stack_bytes // 1024} 2>/dev/null; exec "$@"', "sh", *argv


def _spawner() -> Spawner | None:
    """It needs Linux, glibc and ctypes."""
    if sys.platform != "linux":
        return None
    try:
        from .spawn import Spawner

        return Spawner()
    except (ImportError, AttributeError, OSError):
        return None


def _own_kb() -> int:
    return resident_kb() or resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // MAXRSS_PER_KB


class _Launcher:
    def __init__(
        self, channel: _socket.socket, jail: Jail, spawner: Spawner | None, warm: WarmPython | None
    ) -> None:
        self._channel = channel
        self._jail = jail
        self._warm = warm
        self._failures, self._failure_report = os.pipe()
        os.set_blocking(self._failures, False)
        self._hard_limits: dict[int, int] = {}
        self._idle_kb: int | None = None
        self._prepared: object = None
        self._spawner = spawner
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if not warm:  # Python ignores these two, and a program would inherit that
            _signal.signal(_signal.SIGXFSZ, _signal.SIG_DFL)
            _signal.signal(_signal.SIGPIPE, lambda *_: None)  # exec resets a handler

    def run(self, job: wire.Message, streams: tuple[int, ...]) -> wire.Message:
        try:
            self._prepare(job, streams)
            if not self._warm:
                started = self._spawner.start() if self._spawner and self._is_planned else None
                # A fork is also the way to learn why a program cannot start.
                pid, floor_kb = started or (self._fork(job, streams), _own_kb())
                return {**self._watch(pid, job, streams, floor_kb), "floor_kb": floor_kb}
            if self._idle_kb is None:
                self._warm_kb = resident_kb()
                nothing = {**job, "warm_code": None, "owns_stdout": False}
                idle = self._watch(self._fork(nothing, streams), nothing, streams, self._warm_kb)
                if "error" in idle or idle["stopped"] == "cancelled":
                    return {**idle, "floor_kb": 0}
                self._idle_kb = idle["memory_kb"]
            facts = self._watch(self._fork(job, streams), job, streams, self._warm_kb)
            if "error" not in facts and self._warm.cold_kb:
                facts["memory_kb"] = self._warm.cold_kb + max(0, facts["memory_kb"] - self._idle_kb)
            facts["floor_kb"] = 0
            return facts
        finally:
            for stream in streams:
                os.close(stream)

    def _prepare(self, job: wire.Message, streams: tuple[int, ...]) -> None:
        """All that can be worked out is, ahead, and once for a solution's tests."""
        folder = self._jail.prepare(job["rules"], job["folder"])
        confinement = self._jail.confinement(job["sockets"])
        if self._prepared == (job, streams, confinement):
            return
        self._prepared, self._is_planned = None, False
        temporary = self._jail.socket_folder if job["sockets"] else folder
        self._folder = folder
        self._environment = {"HOME": folder, "TMPDIR": temporary, **job["environment"]}
        self._limits = self._resource_limits(job)
        self._set_up: Callable[[], None] | None = None
        if self._spawner:
            steps = self._spawner.setting_up(streams, self._limits, confinement, folder)
            if self._warm:
                self._set_up = self._spawner.in_one_call(steps)
            else:
                self._is_planned = self._spawner.plan(steps, job["argv"], self._environment)
        if self._warm:
            self._warm.prepare(job["argv"], self._environment)
            gc.collect()
            gc.freeze()  # a collection in the child would copy every page
        self._prepared = job, streams, confinement

    def _fork(self, job: wire.Message, streams: tuple[int, ...]) -> int:
        """Each page that the child touches is copied, so it does little."""
        pid = os.fork()
        if pid:
            return pid
        try:
            argv = job["argv"]
            if self._set_up:
                self._set_up()
            else:
                argv = self._set_up_step_by_step(job, streams)
            if self._warm:
                self._warm.become(job["warm_code"], _MOST_DESCRIPTORS)
            for stream in streams:
                os.close(stream)
            os.execve(argv[0], argv, self._environment)
        except BaseException as error:
            os.write(self._failure_report, f"cannot start {job['argv'][0]}: {error}".encode(errors="replace"))
        finally:
            os._exit(_COULD_NOT_START)

    def _set_up_step_by_step(self, job: wire.Message, streams: tuple[int, ...]) -> tuple[str, ...]:
        """As `Spawner.setting_up` has it, in plain POSIX. Returns the command."""
        os.setsid()
        for target, stream in enumerate(streams):
            os.dup2(stream, target)
        argv: tuple[str, ...] = job["argv"]
        for which, value in self._limits:
            try:
                resource.setrlimit(which, value)
            except (ValueError, OSError):
                if which != resource.RLIMIT_STACK:
                    raise
                argv = _through_shell(argv, value[0])
        self._jail.enter(job["sockets"])
        os.chdir(self._folder)
        return argv

    def _watch(self, pid: int, job: wire.Message, streams: tuple[int, ...], floor_kb: int) -> wire.Message:
        if job["owns_stdout"]:
            wire.let_go(streams[1])
        facts = Watch(pid, job, streams[1:], self._jail, floor_kb).until_done(self._channel)
        if facts["status"] == _COULD_NOT_START << 8:
            try:
                return {"error": os.read(self._failures, 4096).decode(errors="replace")}
            except BlockingIOError:
                pass  # the status is the program's own
        return facts

    def _resource_limits(self, job: wire.Message) -> list[tuple[int, tuple[int, int]]]:
        wanted = {
            resource.RLIMIT_STACK: job["stack_bytes"],
            resource.RLIMIT_FSIZE: max(job["output_bytes"], job["folder_bytes"]) + 1,
            resource.RLIMIT_CPU: int(job["cpu"]) + 2,  # for where there is no /proc to watch
            resource.RLIMIT_NOFILE: _MOST_DESCRIPTORS,
        }
        if self._jail.counts_own_processes:
            wanted[resource.RLIMIT_NPROC] = 2 * job["processes"]
        limits = []
        for which, value in wanted.items():
            if which not in self._hard_limits:
                self._hard_limits[which] = resource.getrlimit(which)[1]
            hard = self._hard_limits[which]
            allowed = value if hard == resource.RLIM_INFINITY else min(value, hard)
            # Solutions raise their own stack limit, and what they then use counts as memory.
            limits.append((which, (allowed, hard if which == resource.RLIMIT_STACK else allowed)))
        return limits
