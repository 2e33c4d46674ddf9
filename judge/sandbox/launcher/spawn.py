"""Start a program as vfork does, without copying the launcher's page tables.

Such a child shares the launcher's memory, so it must run no Python, and `posix_spawn` cannot confine it.
So it runs a list of C library calls, each made a context (see makecontext(3)) that leads to the next.
"""

from __future__ import annotations

import ctypes
import os
import struct

from .linux import Call, libc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Callable, Sequence

_SHARE_MEMORY_UNTIL_EXEC = 0x100 | 0x4000 | 17  # CLONE_VM, CLONE_VFORK, and SIGCHLD at its end
_STACK_BYTES, _FRAME_BYTES = 256 << 10, 256
_CONTEXT_BYTES = 4864  # at least a ucontext_t
_CONTEXT_HEAD = struct.Struct("@PPiN")  # uc_link and uc_stack, after one word
_MOST_STEPS = 24
_RESOURCE_USAGE = struct.Struct("@4ll13l")
_LATE_KB = 256  # what the launcher may yet grow by, between the last look at its size and the exec


class Spawner:
    """It holds one list of steps at a time."""

    def __init__(self) -> None:
        """Raises AttributeError or OSError where the C library or the processor will not do."""
        if os.uname().machine not in ("x86_64", "aarch64") or struct.calcsize("P") != 8:
            raise OSError("the layout of a context is unknown")
        locate_errno = libc["__errno_location"]
        libc.malloc.restype = locate_errno.restype = ctypes.c_void_p
        self._stack = libc.malloc(_STACK_BYTES)  # unlike a buffer of ctypes, it stays untouched
        self._contexts = libc.malloc(_MOST_STEPS * _CONTEXT_BYTES)
        self._errno = locate_errno()
        self._usage = ctypes.create_string_buffer(_RESOURCE_USAGE.size)
        self._make_context = libc.makecontext
        self._clone = Call(
            "clone", libc.setcontext, self._stack_top(-1), _SHARE_MEMORY_UNTIL_EXEC, self._contexts
        )
        self._frames = (ctypes.c_char * ((_MOST_STEPS + 1) * _FRAME_BYTES)).from_address(self._stack_top(-1))

    @staticmethod
    def setting_up(
        streams: tuple[int, ...],
        limits: list[tuple[int, tuple[int, int]]],
        confinement: list[Call],
        folder: str,
    ) -> list[Call]:
        """What a child does before it becomes the program. An exec closes the `streams` themselves."""
        return [
            Call("setsid"),
            *(Call("dup2", stream, target) for target, stream in enumerate(streams)),
            *(Call("setrlimit", which, struct.pack("2q", *value)) for which, value in limits),
            *confinement,
            Call("chdir", os.fsencode(folder)),
        ]

    def plan(self, set_up: list[Call], argv: tuple[str, ...], environment: dict[str, str]) -> bool:
        """What each child will do from now on. False for words that a C string cannot hold."""
        settings = [f"{name}={value}" for name, value in environment.items()]
        if "\0" in "".join([*argv, *settings]):
            return False
        self._argv, self._environment = _strings(argv), _strings(settings)
        self._gate = ctypes.c_int.from_buffer(self._environment, len(environment) * 8)
        self._link(
            [
                *set_up,
                Call("getrusage", 0, self._usage),
                # A list has no branches. So errno, which a failed step has set, is copied over the null
                # pointer that ends the environment: execve then fails, and nothing runs half confined.
                Call("memcpy", ctypes.byref(self._gate), self._errno, ctypes.sizeof(self._gate)),
                Call("execve", self._argv[0], self._argv, self._environment),
                Call("_exit", 127),
            ]
        )
        self._unused_frames = self._frames.raw
        return True

    def start(self) -> tuple[int, int] | None:
        """The process, and the peak memory in KB that it inherits. None if the program was not started."""
        self._frames.raw = self._unused_frames  # a child uses them up
        self._gate.value = 0
        ctypes.set_errno(0)
        try:
            pid = self._clone()
        except OSError:
            return None
        if ctypes.get_errno():
            os.waitpid(pid, 0)
            return None
        return pid, _RESOURCE_USAGE.unpack(self._usage.raw)[4] + _LATE_KB

    def in_one_call(self, steps: list[Call]) -> Callable[[], None]:
        """For a forked child to call once. Python would copy pages for each step that it made itself."""
        self._link(steps)
        there_and_back = Call("swapcontext", self._contexts + len(steps) * _CONTEXT_BYTES, self._contexts)

        def take_steps() -> None:
            ctypes.set_errno(0)
            there_and_back()
            if failure := ctypes.get_errno():
                raise OSError(f"confining it: {os.strerror(failure)}")

        return take_steps

    def _link(self, steps: list[Call]) -> None:
        assert len(steps) < _MOST_STEPS
        self._steps = steps  # they hold what the contexts point to
        for place, step in enumerate(steps):
            context = self._contexts + place * _CONTEXT_BYTES
            Call("getcontext", context)()
            head = _CONTEXT_HEAD.pack(
                context + _CONTEXT_BYTES, self._stack, 0, self._stack_top(place) - self._stack
            )
            ctypes.memmove(context + 8, head, len(head))
            self._make_context(ctypes.c_void_p(context), step.function, len(step.arguments), *step.arguments)

    def _stack_top(self, place: int) -> int:
        """The steps share a stack. Each starts above the last, so it overwrites only those that are done."""
        top: int = self._stack + _STACK_BYTES - (_MOST_STEPS - place) * _FRAME_BYTES
        return top


def _strings(texts: Sequence[str]) -> ctypes.Array[ctypes.c_char_p]:
    return (ctypes.c_char_p * (len(texts) + 1))(*map(os.fsencode, texts))
