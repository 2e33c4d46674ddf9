"""Finds a language's programs on this machine, past any shim, and what they need to read."""

import hashlib
import os
import re
import subprocess
from contextlib import suppress
from glob import escape, glob
from pathlib import Path
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from judge.languages.definitions import Command, Language
from judge.languages.libraries import Libraries, libraries_of

# Parts of an installation, beside its bin/. Never the folder itself, which may be somebody's home.
_INSTALLED = (
    "bin lib lib64 libexec include conf jre release build.txt pyvenv.cfg lib_pypy lib-python *-linux-gnu "
    "ssl/openssl.cnf"
)
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
_LOADER_VARIABLES = ("LD_LIBRARY_PATH", "LIBRARY_PATH", "DYLD_LIBRARY_PATH")  # a toolchain may need them
_ANSWER_SECONDS = 30
_USUAL_VERSION = ("{tool}", "--version")


class MissingToolchain(Exception):
    """Its message says what to install."""


class Toolchain(Struct, frozen=True):
    programs: dict[str, str]  # a command's first word -> its full path
    version: str
    readable: tuple[str, ...]
    environment: dict[str, str]
    stamp: str  # changes when a program, its packages or the user's libraries do
    installed: str  # the same, without the libraries
    libraries: Libraries = Libraries((), ())


class Answers(Protocol):
    """Where slow answers of tools are kept between commands."""

    def read(self, key: str) -> bytes | None: ...

    def write(self, key: str, record: bytes) -> None: ...


def installation_of(language: Language) -> object:
    """Languages for which this is equal have the same `find_toolchain`."""
    return language.tool, language.locate, language.version, _programs(language)


def _programs(language: Language) -> Command:
    return *language.build[:1], *language.prebuild[:1], *language.run[:1]


def with_libraries(toolchain: Toolchain, language: Language) -> Toolchain:
    """With what the language's entry adds to its installation, but for the libraries' stamp."""
    for folder in language.include:
        if not os.path.exists(folder):
            raise MissingToolchain(f"there is no folder {folder}; fix `include` in languages.yaml")
    environment = toolchain.environment | language.environment
    if language.include and (name := language.include_variable):
        environment[name] = ":".join(filter(None, [environment.get(name), *language.include]))
    libraries = libraries_of(language)
    readable = (*toolchain.readable, *libraries.others)
    return replace(toolchain, readable=readable, environment=environment, libraries=libraries)


def find_toolchain(language: Language, answers: Answers) -> Toolchain:
    tool = _which(language, language.tool)
    lines = _recall_or_ask(language, language.locate, tool, answers) if language.locate else []
    if lines and os.path.isfile(lines[0]):
        tool = lines.pop(0)
    settings = dict(line.split("=", 1) for line in lines if re.match(r"[A-Z_]+=", line))
    prefix = os.environ.get("CONDA_PREFIX")
    if prefix and Path(tool).is_relative_to(prefix):
        settings["CONDA_PREFIX"] = prefix  # conda's wrapper scripts find the real program by it
    paths = [line for line in lines if line.startswith("/")]
    loaded = []
    for name in _LOADER_VARIABLES:
        if named := [os.path.abspath(it) for it in os.environ.get(name, "").split(":") if it]:
            settings[name] = ":".join(named)
            loaded += named
    version = next((line for line in lines if not re.match(r"/|[A-Z_]+=", line)), "")
    if not version:
        asked = _recall_or_ask(language, language.version or _USUAL_VERSION, tool, answers)
        version = next((line for line in asked if not line.startswith("Picked up")), language.tool)
    programs = {"{tool}": tool}
    beside = os.path.dirname(os.path.realpath(tool))
    for word in _programs(language):
        if "{" not in word and not word.startswith("./"):
            programs[word] = _which(language, word, beside)
    paths += [part for program in programs.values() for part in _installation(program)] + loaded
    home = Path(os.path.realpath(os.path.expanduser("~")))
    readable = tuple(sorted({path for path in paths if not home.is_relative_to(os.path.realpath(path))}))
    folders = dict.fromkeys([*map(os.path.dirname, programs.values()), *_SYSTEM_PATH])
    environment = {"PATH": ":".join(folders), "LANG": "C.UTF-8", **settings}
    # People keep files of their own in these, and change them in place.
    own = [it for path in loaded for it in glob(f"{escape(path)}/*.so")]
    own += [it for path in paths if path.endswith("-packages") for it in glob(f"{escape(path)}/*.py")]
    stamp = _stamp(f"{version} {loaded!a}", [*programs.values(), *paths, *sorted(own)])
    return Toolchain(programs, version, readable, environment, stamp, stamp)


def _which(language: Language, name: str, first_folder: str | None = None) -> str:
    for folder in (*filter(None, [first_folder]), *os.get_exec_path()):
        path = os.path.join(folder, os.path.expanduser(name))
        if os.path.isfile(path) and os.access(path, os.X_OK):
            return os.path.abspath(path)
    raise MissingToolchain(
        f"`{name}` was not found; {language.install or 'install it, or put it on the PATH'}"
    )


def _recall_or_ask(language: Language, command: Command, tool: str, answers: Answers) -> list[str]:
    """Starting a tool to ask it takes time. A shim is asked each time: it may lead elsewhere by now."""
    real = os.path.realpath(tool)
    # Debian links g++ to x86_64-linux-gnu-g++-12; a link to a shim such as ccache has another name.
    is_itself = f"-{os.path.basename(tool)}-" in f"-{os.path.basename(real)}-"
    if command[0] != "{tool}" or not is_itself or not _is_elf(real):
        return _ask(language, command, tool)
    status = os.stat(real)
    identity = "toolchain", command, real, status.st_ino, status.st_size, status.st_ctime_ns
    key = hashlib.sha256(ascii(identity).encode()).hexdigest()
    if known := answers.read(key):
        return os.fsdecode(known).splitlines()
    lines = _ask(language, command, tool)
    if command != language.locate or (len(lines) == 2 and lines[0] == real):  # itself, and its version
        answers.write(key, os.fsencode("\n".join(lines)))
    return lines


def _is_elf(program: str) -> bool:
    """On macOS a shim may be a compiled program under the tool's own name."""
    with suppress(OSError), open(program, "rb") as file:
        return file.read(4) == b"\x7fELF"
    return False


def _ask(language: Language, command: Command, tool: str) -> list[str]:
    """Runs in the user's own environment, where shims such as pyenv's find their settings."""
    load = os.getloadavg()[0] / (os.cpu_count() or 1)
    try:
        done = subprocess.run(
            [word.replace("{tool}", tool) for word in command],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=round(_ANSWER_SECONDS * max(1, load)),
            env={**os.environ, "PYTHONSAFEPATH": "", "PYTHONPATH": ""},  # as programs will have them
        )
        lines = os.fsdecode(done.stdout or done.stderr).strip().splitlines()
        if done.returncode == 0 or command is _USUAL_VERSION:  # an added language's tool need not know it
            return lines if done.returncode == 0 else []
        reason = (os.fsdecode(done.stderr).strip().splitlines() or [f"status {done.returncode}"])[0]
    except subprocess.TimeoutExpired as error:
        reason = f"no answer in {error.timeout} s, at a load of {load:.1f} tasks a core"
    except OSError as error:
        reason = str(error)
    raise MissingToolchain(f"`{tool}` does not work ({reason}); {language.install or 'install it again'}")


def _installation(program: str) -> list[str]:
    parts = [program]
    for path in (Path(program), Path(os.path.realpath(program))):
        prefix = path.parent.parent
        is_installed = not path.is_symlink() or (prefix / "pyvenv.cfg").exists()
        if path.parent.name == "bin" and is_installed and prefix != Path(os.path.expanduser("~")):
            parts += [part for name in _INSTALLED.split() for part in glob(f"{escape(str(prefix))}/{name}")]
    return parts


def _stamp(version: str, paths: list[str]) -> str:
    stamps = [version]
    for path in paths:
        with suppress(OSError):
            if os.path.isfile(path) or path.endswith("-packages"):
                status = os.stat(path)
                stamps.append(f"{path!a} {status.st_size} {status.st_mtime_ns}")
    return "\n".join(stamps)
