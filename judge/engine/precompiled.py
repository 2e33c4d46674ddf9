"""A precompiled `bits/stdc++.h`. It takes longer to make than any one build, so no run waits for it."""

import fcntl
import re
import subprocess
import sys
from pathlib import Path

import msgspec

from judge.engine.once import Once
from judge.languages.program import Program
from judge.model import MB
from judge.store import Store, key_of
from judge.store.upkeep import Lease

_HEADER = "bits/stdc++.h"
# A macro or pragma before it could change what the header means.
_STARTS_WITH_HEADER = re.compile(
    r'(?:\s|//[^\n]*\n|/\*.*?\*/)*+#\s*include\s*[<"]bits/stdc\+\+\.h[>"]', re.DOTALL
)
_MOST_SECONDS = 300
_LEAST_CACHE_BYTES = 256 * MB  # a smaller cache would drop it as soon as it was made


class Recipe(msgspec.Struct, frozen=True):
    key: str
    command: tuple[str, ...]
    environment: dict[str, str]


class PrecompiledHeaders:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._folders: Once[Path | None] = Once()
        self._wanted: dict[str, Recipe] = {}

    def folder_for(self, program: Program) -> Path | None:
        """The folder to search for headers first, if this program can use one and it is ready."""
        source, toolchain = program.source, program.toolchain
        is_gcc = "++" in toolchain.version and "clang" not in toolchain.version
        if not is_gcc or _HEADER in source.files or not _STARTS_WITH_HEADER.match(source.files[source.main]):
            return None
        words = [part for word in program.language.build for part in _for_header(word)]
        command = program.command((*words, *(program.language.debug_flags if program.debug else ())))
        key = key_of(_HEADER, command, toolchain.stamp, toolchain.environment)
        folder = self._folders.get(key, lambda: self._store.folder(key))
        if folder is None and self._store.limit >= _LEAST_CACHE_BYTES and self._store.read(key) is None:
            self._wanted[key] = Recipe(key, command, toolchain.environment)
        return folder

    def make_in_background(self) -> None:
        for command in self._take_commands():
            detached = ["/bin/sh", "-c", '"$@" </dev/null >/dev/null 2>&1 &', "sh", *command]
            subprocess.run(detached, cwd="/", start_new_session=True)

    def start_making(self) -> list[subprocess.Popen[bytes]]:
        """For a caller that stays, and ends them itself. Each leads a process group."""
        nothing = subprocess.DEVNULL
        return [
            subprocess.Popen(
                it, cwd="/", start_new_session=True, stdin=nothing, stdout=nothing, stderr=nothing
            )
            for it in self._take_commands()
        ]

    def _take_commands(self) -> list[list[str]]:
        wanted, self._wanted = list(self._wanted.values()), {}
        maker = ["nice", "-n", "19", sys.executable, "-P", "-m", __name__, str(self._store.root)]
        return [[*maker, msgspec.json.encode(recipe).decode()] for recipe in wanted]


def _for_header(word: str) -> list[str]:
    return ["-x", "c++-header", "all.h"] if word in ("{source}", "{main}") else [word]


def make(store: Store, recipe: Recipe) -> None:
    with (store.drafts / f"{recipe.key}.lock").open("w") as lock, store.draft_folder() as draft:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if store.folder(recipe.key):
            return
        (draft / "all.h").write_text(f"#include <{_HEADER}>\n")
        done = subprocess.run(recipe.command, cwd=draft, env=recipe.environment, timeout=_MOST_SECONDS)
        if done.returncode != 0 or not (draft / "main").exists():
            store.write(recipe.key, b"this compiler cannot make it")
            return
        (draft / "bits").mkdir()
        (draft / "main").rename(draft / f"{_HEADER}.gch")
        (draft / _HEADER).write_text(f"#include_next <{_HEADER}>\n")  # for a second #include of it
        store.add_folder(recipe.key, draft)


if __name__ == "__main__":
    cache = Store(Path(sys.argv[1]))
    lease = Lease(cache)
    make(cache, msgspec.json.decode(sys.argv[2], type=Recipe))
    lease.end()
