"""What running processes use, read from /proc. Without /proc, `ps` tells their memory and no more."""

from __future__ import annotations

import os

_TICKS = os.sysconf("SC_CLK_TCK")
_PAGE_KB = os.sysconf("SC_PAGE_SIZE") // 1024
_BLOCK = 4096  # the least that a file costs
HAS_PROC = os.path.exists("/proc/self/stat")


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""


def _entries(folder: str) -> list[str]:
    try:
        return [f"{folder}/{name}" for name in os.listdir(folder)]
    except OSError:
        return []


def children(pid: int) -> list[int]:
    return [
        int(child) for task in _entries(f"/proc/{pid}/task") for child in _read(f"{task}/children").split()
    ]


def largest_in_group_kb(group: int) -> int:
    """The resident memory of a process group's largest member, or 0 if `ps` cannot say."""
    reading, writing = os.pipe()
    with open(reading, "rb") as listing:
        try:
            pid = os.posix_spawn(
                "/bin/ps",
                ["ps", "-A", "-o", "pgid=", "-o", "rss="],
                {},
                file_actions=[(os.POSIX_SPAWN_DUP2, writing, 1)],
            )
        except (AttributeError, OSError):
            return 0
        finally:
            os.close(writing)
        rows = [line.split() for line in listing]
    os.waitpid(pid, 0)
    own = (row[1] for row in rows if len(row) == 2 and row[0] == b"%d" % group)
    return max((int(size) for size in own if size.isdigit()), default=0)


class Usage:
    """One look at all of a job's processes, which are the descendants of the launcher."""

    def __init__(self, main_pid: int, most: int) -> None:
        self.pids: list[int] = []
        self.cpu = 0.0
        self.tasks = self.resident_kb = self.largest_kb = 0
        waiting = children(os.getpid()) or [main_pid]
        while waiting and self.tasks <= most:
            pid = waiting.pop()
            fields = _read(f"/proc/{pid}/stat").rpartition(b")")[2].split()
            if not fields or pid in self.pids:
                continue
            self.pids.append(pid)
            self.cpu += sum(map(int, fields[11:15])) / _TICKS
            self.tasks += int(fields[17])
            resident_kb = int(fields[21]) * _PAGE_KB or _resident_through_threads(pid)
            self.resident_kb += resident_kb
            self.largest_kb = max(self.largest_kb, resident_kb)
            waiting += children(pid)

    def shared_out_kb(self) -> int:
        """Memory with each shared page counted once; too slow to read at every look."""
        total = 0
        for pid in self.pids:
            rollup = _read(f"/proc/{pid}/smaps_rollup").partition(b"Pss:")[2].split()
            total += int(rollup[0]) if rollup else _resident_through_threads(pid)
        return total

    def seconds_queued(self) -> float:
        """How long the job has waited for a busy machine, which is not its fault."""
        rows = (
            _read(f"{task}/schedstat").split() for pid in self.pids for task in _entries(f"/proc/{pid}/task")
        )
        return max((int(row[1]) for row in rows if row), default=0) / 1e9

    def folder_bytes(self, folder: str, most: int) -> int:
        """The size of a folder, with files that were deleted but are still open."""
        sizes: dict[int, int] = {}
        try:
            device = os.stat(folder).st_dev
        except OSError:
            return 0
        held = [
            link for pid in self.pids for link in _entries(f"/proc/{pid}/fd") if int(link.split("/")[4]) > 2
        ]
        waiting = [(path, True) for path in held] + [(path, False) for path in _entries(folder)]
        while waiting and len(sizes) * _BLOCK <= most:
            path, is_held = waiting.pop()
            try:
                status = os.stat(path, follow_symlinks=is_held)
            except OSError:
                continue
            if not is_held or (status.st_nlink == 0 and status.st_dev == device):
                sizes[status.st_ino] = max(status.st_blocks * 512, _BLOCK)
            if not is_held and status.st_mode & 0o170000 == 0o040000:
                waiting += [(inner, False) for inner in _entries(path)]
        return sum(sizes.values())


def _resident_through_threads(pid: int) -> int:
    """A process whose first thread has ended shows its memory only through the others."""
    rows = (_read(f"{task}/statm").split() for task in _entries(f"/proc/{pid}/task"))
    return max((int(row[1]) for row in rows if row), default=0) * _PAGE_KB
