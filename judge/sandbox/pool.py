"""A pool of launchers, under the strongest isolation that works."""

import os
import sys
import threading
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.model import Limits, ProblemError
from judge.sandbox.connection import Connection, NoWarmStart, launcher_kind, spare_count
from judge.sandbox.job import Cancellation, Cancelled, Facts, Job, Overloaded, SandboxError
from judge.sandbox.streams import Stream
from judge.sandbox.view import View, without_sockets

KINDS = ("namespaces", "landlock", "none")  # strongest first
_REMOUNTS_A_LAUNCHER = 5  # they cost about as much as starting one


class Sandbox:
    def __init__(self, isolation: str, scratch_parent: Path, view: View, most_idle: int) -> None:
        """Takes the kind that is asked for, or with "auto" the strongest that works."""
        self.view = view
        self.refusals: dict[str, str] = {}  # why each stronger kind cannot be had
        self._scratch_parent = scratch_parent
        self._most_idle = most_idle
        self._lock = threading.Lock()
        self._idle: list[Connection] = []
        self._busy: set[Connection] = set()
        self._cold_only: set[object] = set()  # kinds of warm launcher that could not be set up
        self._displaced: Counter[tuple[str, ...]] = Counter()
        self._closed = False
        for self.isolation in KINDS if isolation == "auto" else (isolation,):
            try:
                self._probe()
                return
            except (SandboxError, OSError) as refusal:
                self.refusals[self.isolation] = str(refusal)
        reason = self.refusals[self.isolation]
        if self.isolation == "none":
            raise ProblemError(f"programs cannot be started: {reason}")
        raise ProblemError(f"isolation by {isolation} does not work here ({reason}); try --isolation auto")

    def run(self, job: Job, streams: Sequence[int], cancellation: Cancellation | None = None) -> Facts:
        """Run a job on these descriptors for stdin, stdout and stderr."""
        limits = job.limits
        rules = self.view.rules(job.readable)
        has_sockets = job.local_sockets and self.isolation != "landlock"  # which cannot keep them in
        if has_sockets and self.isolation == "namespaces":
            rules = without_sockets(rules)
        if launcher_kind(job) in self._cold_only:
            job = replace(job, warm=None)
        request = {
            "argv": job.argv,
            "environment": job.environment,
            "rules": rules,
            "sockets": has_sockets,
            "folder": job.folder and str(job.folder),
            "folder_bytes": job.folder_bytes,
            "cpu": limits.seconds,
            "wall": job.timeout,
            "patience": job.patience,
            "memory_kb": limits.memory_bytes // 1024,
            "stack_bytes": job.stack_bytes or limits.memory_bytes // 16384 * 16384,
            "output_bytes": limits.output_bytes,
            "processes": job.processes,
            "owns_stdout": job.owns_stdout,
            "warm_code": job.warm and job.warm.code,
        }
        connection = self._take(job)
        try:
            answer = connection.ask(request, streams, cancellation or Cancellation())
        except BaseException as error:
            self._give_back(connection, healthy=False)
            if self._closed:
                raise Cancelled from None
            if not isinstance(error, NoWarmStart):
                raise
            self._cold_only.add(connection.kind)
            return self.run(job, streams, cancellation)
        self._give_back(connection, healthy=True)
        if answer["stopped"] == "cancelled":
            raise Cancelled
        if answer["stopped"] == "load":
            raise Overloaded(f"a program waited over {job.patience:g} s for a core", answer["load"])
        return Facts(
            exit_code=os.waitstatus_to_exitcode(answer["status"]),
            stopped=answer["stopped"],
            cpu=answer["cpu"],
            wall=answer["wall"],
            memory_kb=answer["memory_kb"] if answer["memory_kb"] > answer["floor_kb"] else None,
            floor_kb=answer["floor_kb"],
            held=answer["held"],
            load=answer["load"],
            isolation=self.isolation,
        )

    def close(self) -> None:
        """End every job and launcher. Threads that wait for a job get `Cancelled`."""
        with self._lock:
            self._closed = True
            idle, self._idle = self._idle, []
            for connection in (*idle, *self._busy):
                connection.hang_up()
        for connection in idle:
            connection.close()

    def _probe(self) -> None:
        """Only running a job proves a kind: some systems refuse it at a late step."""
        if self.isolation != "none" and sys.platform != "linux":
            raise SandboxError("it needs Linux")
        job = Job(argv=("/bin/sh", "-c", ":"), limits=Limits(seconds=10))
        # Those that were started ahead set themselves up side by side.
        self._idle = [Connection(self.isolation, self._scratch_parent, job) for _ in range(spare_count())]
        try:
            with Stream() as nothing:
                facts = self.run(job, [nothing.descriptor] * 3)
            if not facts.succeeded:
                raise SandboxError(f"a trial program ended with status {facts.exit_code}")
        except BaseException:
            while self._idle:
                self._idle.pop().close()
            raise

    def _take(self, job: Job) -> Connection:
        kind = launcher_kind(job)
        with self._lock:
            if self._closed:
                raise Cancelled
            fitting = [connection for connection in reversed(self._idle) if connection.kind == kind]
            # One that last showed the same files has no mounts or rules to redo.
            connection = next((it for it in fitting if it.last_readable == job.readable), None)
            if fitting and not connection and not self._deserves_its_own(job):
                connection = fitting[0]
            if connection:
                connection.last_readable = job.readable
                self._idle.remove(connection)
            else:
                connection = Connection(self.isolation, self._scratch_parent, job)
            self._busy.add(connection)
        return connection

    def _deserves_its_own(self, job: Job) -> bool:
        """Programs that take turns, as in `stress`, would else redo each other's mounts for every run."""
        if len(self._displaced) > 256:
            self._displaced.clear()
        self._displaced[job.readable] += 1
        has_room = len(self._idle) + len(self._busy) < self._most_idle
        return has_room and self._displaced[job.readable] > _REMOUNTS_A_LAUNCHER

    def _give_back(self, connection: Connection, healthy: bool) -> None:
        spare: Connection | None = connection
        with self._lock:
            self._busy.remove(connection)
            if healthy and not self._closed:
                self._idle.append(connection)
                spare = self._idle.pop(0) if len(self._idle) > self._most_idle else None
        if spare:
            spare.close()
