"""Causes of a crash that lie in the machine, and that the exit status does not tell."""

import os
import resource
import signal
import struct

from judge.model import MB, Limits
from judge.sandbox.job import Facts

_ELF_64_LITTLE_ENDIAN = b"\x7fELF\x02\x01"
_LOADED_SEGMENT = 1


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


def inherited_limits() -> tuple[int, int]:
    """The stack and address space, in bytes, beyond which the judge cannot let its programs go."""
    return resource.getrlimit(resource.RLIMIT_STACK)[1], resource.getrlimit(resource.RLIMIT_AS)[0]


def inherited_limit_note(facts: Facts, limits: Limits, was_refused_memory: bool) -> str:
    """What to add to a crash's message where the user's shell may be to blame."""
    stack, address_space = inherited_limits()
    if was_refused_memory and address_space != resource.RLIM_INFINITY:
        return f"; or else the cause is `ulimit -v`, which allows only {address_space // MB} MB here"
    may_have_overflowed = facts.exit_code == -signal.SIGSEGV and not facts.stopped
    if may_have_overflowed and stack != resource.RLIM_INFINITY and stack < limits.memory_bytes:
        return f"; `ulimit -Hs` allows only {stack / MB:.4g} MB of stack here"
    return ""
