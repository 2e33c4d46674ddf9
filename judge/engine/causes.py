"""Causes of a crash that lie in the machine, and that the exit status does not tell."""

import os
import re
import resource
import signal
import struct
from typing import NamedTuple

from judge.languages.program import Program
from judge.model import Limits
from judge.parsing.phrases import megabytes
from judge.sandbox.job import Facts

_ELF_64_LITTLE_ENDIAN = b"\x7fELF\x02\x01"
_LOADED_SEGMENT = 1
_POOLS = ("multiprocessing", "ProcessPoolExecutor")
# A traceback whose last frame is the library's own, or that of the socket which it opens.
_REFUSED_MULTIPROCESSING = re.compile(
    r'/multiprocessing/\w+\.py", line \d+.*\n(?:    .*\n)*'
    r'(?:  File ".*/(?:socket|tempfile)\.py".*\n(?:    .*\n)*)*PermissionError'
)


def was_too_large_to_load(executable: str, facts: Facts, limits: Limits) -> bool:
    """Linux ends a program whose globals exceed the machine's memory with SIGSEGV, before it starts."""
    if facts.exit_code != -signal.SIGSEGV:
        return False
    machine_bytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return _largest_segment(executable) > max(machine_bytes, limits.memory_bytes)


def _largest_segment(executable: str) -> int:
    try:
        with open(executable, "rb") as file:
            head = file.read(4096)
        if not head.startswith(_ELF_64_LITTLE_ENDIAN):
            return 0
        start, step, count = struct.unpack_from("<32xQ14xHH", head)
        segments = [struct.unpack_from("<I36xQ", head, start + step * place) for place in range(count)]
    except (OSError, OverflowError, struct.error):
        return 0
    return max((size for kind, size in segments if kind == _LOADED_SEGMENT), default=0)


class InheritedLimits(NamedTuple):
    """Those of the user's shell, beyond which the judge cannot let its programs go. None: no limit."""

    stack: int | None
    address_space: int | None
    data: int | None
    cpu: int | None
    file_size: int | None
    descriptors: int | None
    processes: int | None


def inherited_limits() -> InheritedLimits:
    def limit(which: int, is_hard: bool, ample: int = 1 << 62) -> int | None:
        value = resource.getrlimit(which)[is_hard]
        return value if 0 <= value < ample else None

    # The launcher sets some limits afresh, and only the hard ones bind it.
    return InheritedLimits(
        stack=limit(resource.RLIMIT_STACK, True),
        address_space=limit(resource.RLIMIT_AS, False),
        data=limit(resource.RLIMIT_DATA, False),
        cpu=limit(resource.RLIMIT_CPU, True),
        file_size=limit(resource.RLIMIT_FSIZE, True),
        descriptors=limit(resource.RLIMIT_NOFILE, True, 1024),
        processes=limit(resource.RLIMIT_NPROC, False, 4096),
    )


def inherited_limit_note(facts: Facts, limits: Limits, was_refused_memory: bool) -> str:
    """What to add to a failure's message where the user's shell, or the machine's load, may be to blame."""
    shell = inherited_limits()
    ending = 0 if facts.stopped else -facts.exit_code
    has_crashed = ending in (signal.SIGSEGV, signal.SIGBUS)
    if has_crashed and shell.stack is not None and shell.stack < limits.memory_bytes:
        return f"; `ulimit -Hs` allows only {megabytes(shell.stack)} of stack here"
    for flag, most in (("-v", shell.address_space), ("-d", shell.data)):
        # Globals that do not fit, or a stack that cannot grow, end in a crash too.
        if most is not None and (was_refused_memory or (has_crashed and most < 2 * limits.memory_bytes)):
            return f"; or else the cause is `ulimit {flag}`, which allows only {megabytes(most)} here"
    if ending in (signal.SIGKILL, signal.SIGXCPU) and shell.cpu is not None and facts.cpu > shell.cpu - 0.1:
        return f"; `ulimit -t` allows only {shell.cpu} s of CPU time here"
    if ending == signal.SIGXFSZ and shell.file_size is not None and shell.file_size < limits.output_bytes:
        return (
            f"; or else the cause is `ulimit -f`, which allows files of only {shell.file_size:,} bytes here"
        )
    if not facts.stopped and facts.held > facts.cpu > limits.seconds:
        return f"; the machine's load, which kept it waiting for {facts.held:.1f} s, may have slowed it too"
    return ""


def needs_local_sockets(program: Program) -> bool:
    """From Python 3.14, `multiprocessing` starts its workers through a server; a `Manager` is one too."""
    files = program.source.files.values()
    return "{main}" in program.language.run and any(name in text for text in files for name in _POOLS)


def isolation_fault(facts: Facts, stderr: str) -> str:
    """Why the isolation, and not the program, is to blame for its failure; or ""."""
    if facts.isolation != "landlock" or not _REFUSED_MULTIPROCESSING.search(stderr[-4000:]):
        return ""
    return (
        "Landlock isolation cannot give `multiprocessing` the /dev/shm and sockets that it needs, as runs "
        "would share them; use `--isolation namespaces` (`judge doctor` says whether it works here), "
        "or `--isolation none` for code that you trust"
    )
