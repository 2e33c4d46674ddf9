"""Hold a started program to its limits, end all of it, and say what it used."""

from __future__ import annotations

import os
import select
import sys
import time

from . import wire
from .usage import HAS_PROC, Usage, children, largest_in_group_kb

TYPE_CHECKING = False
if TYPE_CHECKING:
    import _socket

    from .jail import Jail

_POLL_SECONDS = 0.005
_PS_SECONDS = 0.1  # starting `ps` costs far more than reading /proc
_SIGKILL = 9
_MAXRSS_PER_KB = 1024 if sys.platform == "darwin" else 1


class Watch:
    def __init__(self, pid: int, job: wire.Message, outputs: tuple[int, ...], jail: Jail, floor_kb: int):
        self._pid = pid
        self._job = job
        self._outputs = outputs
        self._memory_limit_kb = max(job["memory_kb"], floor_kb)
        self._measured_folder = job["folder"] or (None if jail.bounds_scratch else jail.scratch)
        self._started = self._asked_ps_at = time.monotonic()
        self._status: int | None = None
        self._reaped_cpu = self._seen_cpu = 0.0
        self._peak_kb = self._last_shared_kb = self._looks = 0

    def until_done(self, channel: _socket.socket) -> wire.Message:
        try:
            stopped = self._wait(channel)
            wall = time.monotonic() - self._started
        finally:
            self._end_everything()
        return {
            "status": self._status,
            "stopped": stopped or self._written_too_much(None),
            "cpu": max(self._reaped_cpu, self._seen_cpu),
            "wall": wall,
            "memory_kb": self._peak_kb,
        }

    def _wait(self, channel: _socket.socket) -> str:
        """Why the program has to be stopped, or "" when it ends by itself."""
        try:
            exit_notice = [os.pidfd_open(self._pid)]
        except (AttributeError, OSError):
            exit_notice = []
        pause = _POLL_SECONDS if exit_notice else _POLL_SECONDS / 5
        try:
            while True:
                ready = select.select([channel.fileno(), *exit_notice], [], [], pause)[0]
                if channel.fileno() in ready:
                    wire.receive(channel)
                    return "cancelled"
                while self._status is None and self._reap(os.WNOHANG):
                    pass
                if self._status is not None:
                    return ""
                broken_limit = self._look()
                if broken_limit:
                    return broken_limit
        finally:
            for descriptor in exit_notice:
                os.close(descriptor)

    def _look(self) -> str:
        job = self._job
        usage = Usage(self._pid, job["processes"])
        self._looks += 1
        self._seen_cpu = self._reaped_cpu + usage.cpu
        self._peak_kb = max(self._peak_kb, usage.largest_kb)
        if not HAS_PROC and time.monotonic() - self._asked_ps_at > _PS_SECONDS:
            self._peak_kb = max(self._peak_kb, largest_in_group_kb(self._pid))
            self._asked_ps_at = time.monotonic()
        if usage.tasks > job["processes"]:
            return "processes"
        if len(usage.pids) > 1 and usage.resident_kb > self._peak_kb:
            if usage.resident_kb > self._memory_limit_kb or self._looks % 10 < 2:
                # Between vfork and exec two processes show the same memory, so one look proves nothing.
                shared_kb = usage.shared_out_kb()
                self._peak_kb = max(self._peak_kb, min(shared_kb, self._last_shared_kb))
                self._last_shared_kb = shared_kb
        else:
            self._last_shared_kb = 0
        if self._peak_kb > self._memory_limit_kb:
            return "memory"
        if self._seen_cpu > job["cpu"]:
            return "time"
        overrun = time.monotonic() - self._started - job["wall"]
        if overrun > 0 and overrun > usage.seconds_queued():
            return "wall"
        return self._written_too_much(usage)

    def _written_too_much(self, usage: Usage | None) -> str:
        job = self._job
        if sum(os.fstat(output).st_size for output in self._outputs) > job["output_bytes"]:
            return "output"
        if self._measured_folder and (usage or os.access(self._measured_folder, os.R_OK)):
            most = job["folder_bytes"]
            if (usage or Usage(self._pid, -1)).folder_bytes(self._measured_folder, most) > most:
                return "scratch"
        return ""

    def _reap(self, options: int) -> bool:
        pid, status, used = os.wait4(-1, options)
        if pid:
            self._reaped_cpu += used.ru_utime + used.ru_stime
            self._peak_kb = max(self._peak_kb, used.ru_maxrss // _MAXRSS_PER_KB)
        if pid == self._pid:
            self._status = status
        return pid != 0

    def _end_everything(self) -> None:
        try:
            _kill(-self._pid)
            while True:
                if not self._reap(os.WNOHANG):
                    # Orphans come to the launcher, so this finds those that left the group too.
                    for pid in children(os.getpid()) or [self._pid if self._status is None else -self._pid]:
                        _kill(pid)
                    time.sleep(0.0005)
        except ChildProcessError:
            pass


def _kill(pid: int) -> None:
    try:
        os.kill(pid, _SIGKILL)
    except OSError:
        return  # it has ended already
