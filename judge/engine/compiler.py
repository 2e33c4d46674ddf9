"""Runs a program's build command, and again with other flags where ours may be what it failed by."""

import os
import re
import signal
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.cache import Store
from judge.engine import linking
from judge.engine.causes import inherited_limits
from judge.engine.dependencies import reporting, take_report
from judge.engine.diagnostics import WARNINGS_FILE, wants_warnings
from judge.engine.prebuilt import Prebuilt
from judge.engine.precompiled import PrecompiledHeaders, sources_of
from judge.engine.verdict import describe_ending
from judge.languages.flags import Command, searching_from, with_flags, without
from judge.languages.program import Program
from judge.model import MB, Limits, Listener, Working
from judge.sandbox import Sandbox
from judge.sandbox.job import Facts, Job, SandboxError
from judge.sandbox.streams import Stream

BUILD_LIMITS = Limits(seconds=60, memory_bytes=1536 * MB, output_bytes=8 * MB)
_PREBUILD_LIMITS = Limits(seconds=600, memory_bytes=1536 * MB, output_bytes=8 * MB)
_BUILD_BYTES = 512 * MB
_LEAST_FREE_BYTES = 16 * MB
_MACHINE_FAULT = re.compile(
    "No space left on device|Disk quota exceeded|Input/output error|cannot read PCH file"
)
_DENIED = re.compile("Killed signal terminated program|Resource temporarily unavailable")
_NO_MEMORY = re.compile(
    "memory exhausted|out of memory|Cannot allocate memory|failed to map segment"
    "|Could not (?:reserve|allocate)|insufficient memory|failed to reserve"
)
_LINKER_FAULT = re.compile(r"\bld\b|collect2|linker|-static|judge_support|error: treating .c. input")


class _Attempt(Struct, frozen=True):
    facts: Facts
    message: str
    precompiled: tuple[str, ...] = ()  # the headers that it took in that form


class Compiler:
    def __init__(
        self, sandbox: Sandbox, store: Store, listener: Listener, headers: PrecompiledHeaders
    ) -> None:
        self._sandbox = sandbox
        self._store = store
        self._listener = listener
        self._prebuilt = Prebuilt(store)
        self._headers = headers

    def compile(self, program: Program, folder: Path) -> tuple[list[str] | None, str]:
        """The files that the compiler read, if it says, and its message if it failed."""
        language = program.language
        with self._prebuilt.linked(program, folder, partial(self._prebuild, program)) as shared:
            attempt = first = self._link(program, (), folder, shared)
            for pattern, flags in language.fallback_flags.items():
                if attempt.facts.exit_code > 0 and re.search(pattern, first.message):
                    other = self._link(program, flags, folder, shared)
                    attempt = other if _is_better(other, attempt, program) else attempt
        if (read := take_report(folder)) is not None:
            read += attempt.precompiled
        if attempt.facts.succeeded and attempt.message and wants_warnings(language):
            (folder / WARNINGS_FILE).write_text(attempt.message, encoding="utf-8")
        return read, "" if attempt.facts.succeeded else self._failure(program, attempt, folder)

    def _link(self, program: Program, fallback: Command, folder: Path, shared: list[str]) -> _Attempt:
        language = program.language

        def attempt(flags: Command) -> _Attempt:
            words = with_flags(language.build, flags, fallback, language.flags)
            words = searching_from(words, os.path.dirname(program.source.main))
            return self._headers.compile(
                program, partial(self._run_with_headers, program, words, folder, shared)
            )

        if program.debug:
            return attempt(language.debug_flags)
        done = attempt(language.fast_flags)
        if linking.needs_shared_libraries(folder) and done.facts.succeeded:
            done = attempt(without(language.fast_flags, ["-static"]))
        if done.facts.exit_code > 0 and language.fast_flags and _LINKER_FAULT.search(done.message):
            done = attempt(())  # not every system links statically
        (folder / linking.MAP).unlink(missing_ok=True)
        return done

    def _failure(self, program: Program, attempt: _Attempt, folder: Path) -> str:
        facts, message = attempt.facts, attempt.message
        space = os.statvfs(folder)
        fault = _MACHINE_FAULT.search(message)
        is_own_text = fault and any(fault[0] in text for text in program.source.files.values())
        if (fault and not is_own_text) or space.f_bavail * space.f_frsize < _LEAST_FREE_BYTES:
            raise SandboxError(
                f"building failed: {fault[0] if fault else 'the disk is full'} ({self._store.root})"
            )
        if facts.stopped == "wall":  # its time without a core is not counted, so it was blocked
            raise SandboxError(
                f"building failed: the compiler {describe_ending(facts, BUILD_LIMITS)}; "
                "the machine's load or a slow disk may be the cause, so run this again"
            )
        if starved := not facts.stopped and _starved(program, attempt):
            raise SandboxError(
                f"building failed: {starved}; check the machine's load and memory, and `ulimit -a`"
            )
        if "File size limit exceeded signal" in message:  # which g++ reports as a bug of its own
            return f"the program is over {_BUILD_BYTES // MB} MB; leave large arrays without an initial value"
        if facts.stopped or not message:
            message = f"the compiler {describe_ending(facts, BUILD_LIMITS)}\n{message}".strip()
        return message

    def _prebuild(self, program: Program, folder: Path) -> bool:
        self._listener(Working(f"building {program.language.name}'s standard library, once"))
        return self._run(program, program.language.prebuild, folder, [], _PREBUILD_LIMITS).facts.succeeded

    def _run_with_headers(
        self, program: Program, words: Command, folder: Path, shared: list[str], header: list[str]
    ) -> _Attempt:
        words = (*words, *(f"-I{path}" for path in header))
        attempt = self._run(program, words, folder, [*shared, *header], BUILD_LIMITS)
        return replace(attempt, precompiled=tuple(it for path in header for it in sources_of(Path(path))))

    def _run(
        self, program: Program, words: Command, folder: Path, more: list[str], limits: Limits
    ) -> _Attempt:
        toolchain = program.toolchain
        job = Job(
            argv=program.command(words),
            limits=limits,
            stack_bytes=64 * MB,
            environment=program.environment(limits.memory_bytes)
            | (reporting(folder) if program.language.is_c_family else {}),
            readable=(*toolchain.readable, *toolchain.libraries.headers, *more),
            folder=folder,
            folder_bytes=_BUILD_BYTES,
            processes=512,
        )
        with Stream.holding([]) as nothing, Stream() as log:
            facts = self._sandbox.run(job, [nothing.descriptor, log.descriptor, log.descriptor])
            message = log.head(limits.output_bytes).decode(errors="backslashreplace").strip()
        return _Attempt(facts, message.replace(f"{folder}/", ""))


def _starved(program: Program, attempt: _Attempt) -> str:
    """How the system, and not one of our limits, denied the compiler what it needed; or ""."""
    if attempt.facts.exit_code == -signal.SIGKILL:
        return "the system killed the compiler"
    shell = inherited_limits()
    found = _DENIED.search(attempt.message)
    found = found or ((shell.address_space or shell.data) and _NO_MEMORY.search(attempt.message)) or None
    return found[0] if found and not any(found[0] in text for text in program.source.files.values()) else ""


def _is_better(other: _Attempt, first: _Attempt, program: Program) -> bool:
    """Where both fail, the one with fewer errors took the source as its author meant it."""
    if other.facts.succeeded:
        return True
    errors, before = (len(re.findall(r"\berror\b[:\[]", it.message)) for it in (other, first))
    return program.source.main in other.message and errors < before
