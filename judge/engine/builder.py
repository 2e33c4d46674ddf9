"""Source -> program, built inside the sandbox, once for each state of all that the compiler reads."""

import os
import re
import sys
import time
from contextlib import suppress
from copy import copy
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from judge.cache import Store, key_of, remove
from judge.engine.dependencies import Dependencies
from judge.engine.diagnostics import CompileError
from judge.engine.once import Once
from judge.engine.precompiled import PrecompiledHeaders
from judge.engine.scripts import relocate
from judge.languages.definitions import Language
from judge.languages.folder import SCRIPT
from judge.languages.program import Program
from judge.languages.source import Source
from judge.languages.toolchain import Toolchain, find_toolchain, installation_of, with_libraries
from judge.languages.warm import warm_imports
from judge.model import Listener, Working
from judge.sandbox import Sandbox
from judge.sandbox.job import SandboxError
from judge.sandbox.libraries import LibraryView

if TYPE_CHECKING:
    from judge.engine.compiler import Compiler

_MESSAGE_LENGTH = 16 << 10
_DEVICE_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<][./]*/dev/\w+[">]', re.MULTILINE)
STANDARD = re.compile(r"^// judge: (-std=[\w+]+)$", re.MULTILINE)
_LOADED_AHEAD = {*sys.stdlib_module_names, "sitecustomize", "usercustomize", "launcher"}


class Builder:
    def __init__(self, sandbox: Sandbox, view: LibraryView, store: Store, listener: Listener) -> None:
        self._sandbox = sandbox
        self._view = view
        self._store = store
        self._listener = listener
        self.headers = PrecompiledHeaders(store)

        def compiler() -> "Compiler":
            from judge.engine.compiler import Compiler  # most commands find their builds in the cache

            return Compiler(sandbox, store, listener, self.headers)

        self._compiler = partial(Once["Compiler"]().get, None, compiler)
        self.dependencies = Dependencies(store, view)
        self._installations: Once[Toolchain] = Once()
        self._toolchains: Once[Toolchain] = Once()
        self._builds: Once[tuple[str, Path]] = Once()

    def keeping_builds_in(self, store: Store) -> Self:
        """All else that it keeps is shared with this one."""
        other = copy(self)
        other._store, other._builds = store, Once()
        return other

    def toolchain(self, language: Language) -> Toolchain:
        return self._toolchains.get(key_of(language), partial(self._find_toolchain, language))

    def plan(self, name: str, source: Source, language: Language, debug: bool = False) -> Program:
        """The program as it will be, but not yet built. Until then its key leaves out what `state` covers."""
        toolchain = self.toolchain(language)
        if language.naming != "plain" and ":" in str(self._store.root):
            raise SandboxError(
                f"Java cannot use {self._store.root}, for its colon; set JUDGE_CACHE_DIR to another folder"
            )
        debug = debug and bool(language.debug_flags)
        if language.is_c_family and (standard := STANDARD.search(source.files[source.main])):
            language = replace(language, flags=(standard[1], *language.flags))
        # The isolation counts: without it a compiler can read files that are no part of the key.
        key = key_of(source, language, toolchain.stamp, debug, self._sandbox.isolation == "none")
        warm = (
            None
            if source.data or _hides_a_module(toolchain)
            else warm_imports(language, toolchain, source.files[source.main])
        )
        return Program(
            key=key,
            name=name,
            language=language,
            toolchain=toolchain,
            source=source,
            folder=Path(),
            debug=debug,
            warm_imports=warm,
        )

    def state(self, planned: Program) -> str | None:
        """Of the headers that its last build read, as they are now. None if only a build can tell."""
        return self.dependencies.state(planned.key) if planned.language.is_c_family else ""

    def build(self, program: Program) -> Program:
        try:
            key, folder = self._builds.get(program.key, lambda: self._find(program) or self._make(program))
        except CompileError as error:
            message = program.in_users_terms(str(error)[:_MESSAGE_LENGTH])
            advice = [*filter(None, [program.source.note]), *program.build_hints(message)]
            raise CompileError("\n".join([*advice, message]), str(error)) from None
        built = replace(program, key=key, folder=folder)
        return (
            _with_entry_class(built)
            if program.language.naming == "java" and not program.source.driver
            else built
        )

    def _find_toolchain(self, language: Language) -> Toolchain:
        find = partial(find_toolchain, language, self._store)
        found = self._installations.get(installation_of(language), find)
        toolchain = with_libraries(found, language)
        libraries = toolchain.libraries
        self._view.expose((*libraries.headers, *libraries.others))
        stamp, linked = self.dependencies.survey(libraries)
        return replace(
            toolchain,
            stamp=key_of(toolchain.stamp, stamp),
            readable=(*toolchain.readable, *linked.others),
            libraries=replace(libraries, headers=(*libraries.headers, *linked.headers)),
        )

    def _find(self, program: Program) -> tuple[str, Path] | None:
        if (state := self.state(program)) is None:
            return None
        folder = self._store.folder(key := key_of(program.key, state))
        return (key, folder) if folder else None

    def _make(self, program: Program) -> tuple[str, Path]:
        self._listener(Working(f"building {program.name}"))
        with self._store.draft_folder() as draft:
            _lay_out(program.source, draft)
            if is_script := program.language.name == SCRIPT:
                relocate(draft, draft)
            state, started_ns = "", time.time_ns()
            if program.language.build:
                read, failure = self._compiler().compile(program, draft)
                if program.language.is_c_family:
                    if failure or read is None:  # a compiler that gave up may not have said all
                        read = [*(read or ()), *self.dependencies.files(program.toolchain.libraries.headers)]
                    state = self.dependencies.record(program.key, read, started_ns)
                if failure:
                    raise CompileError(failure)
            remove(draft / ".cache")  # the compiler's own, as this was its home
            for file in draft.iterdir():
                if not file.is_symlink():
                    file.chmod(0o755)  # under Landlock a compiler cannot
            key = key_of(program.key, state)
            if is_script:
                relocate(draft, self._store.unchecked_folder(key))
            return key, self._store.add_folder(key, draft)


def _lay_out(source: Source, folder: Path) -> None:
    for name, text in source.files.items():
        if device := _DEVICE_INCLUDE.search(text):  # else it would read until out of memory
            raise CompileError(f"{name}: {device[0].strip()} names a device, not a header")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    for name, data in source.data.items():
        if not (path := (folder / source.main).parent / name).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
    for name, origin in source.origins.items():
        with suppress(OSError):  # by its time, `#pragma once` knows the copy from the file that -I finds
            os.utime(folder / name, ns=(0, os.stat(origin).st_mtime_ns))


def _hides_a_module(toolchain: Toolchain) -> bool:
    """A warm start would load it outside the sandbox."""
    folders = filter(os.path.isdir, toolchain.environment.get("PYTHONPATH", "").split(":"))
    return any(name.partition(".")[0] in _LOADED_AHEAD for it in folders for name in os.listdir(it))


def _with_entry_class(program: Program) -> Program:
    from judge.languages.java import entry_classes

    found = entry_classes(program.folder, Path(program.name).stem)
    if len(found) > 1:
        names = ", ".join(name.replace("$", ".") for name in found)
        raise CompileError(f"several classes have a `main` ({names}); make one public, or name it Main")
    if not found:
        return program  # a newer Java may still start it, and else says what is missing
    return replace(
        program, key=key_of(program.key, found), source=replace(program.source, main_class=found[0])
    )
