"""The table of languages: the built-in one, changed by the user's languages.yaml files."""

import codecs
import os
import re
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from judge.languages.files import is_trusted, passed_over, possible_files
from judge.languages.flags import SEARCH_VARIABLES, absolute, absolute_list, anchored
from judge.languages.flags import Command as Command
from judge.model import MB, Diagnostic, ProblemError, diagnostic
from judge.parsing.shapes import Either, ListOf, Located, MapOf, Record, Scalar, Text, choice, read_yaml
from judge.parsing.spelling import quoted, suggestion
from judge.parsing.text import read_bytes
from judge.parsing.units import BYTES

BUILT_IN_FILE = Path(__file__).with_name("languages.yaml")
PLACEHOLDERS = (
    *("tool", "source", "main", "class", "folder", "flags", "include"),
    *("soft_mb", "heap_mb", "young_mb", "start_mb", "stack_kb"),
)
PLACEHOLDER = re.compile(r"(?<!\$)\{(\w+)\}")


class Language(Struct, frozen=True, kw_only=True):
    name: str
    extensions: tuple[str, ...] = ()
    tool: str = ""
    locate: Command = ()
    version: Command = ()
    build: Command = ()
    flags: Command = ()
    include: tuple[str, ...] = ()
    include_variable: str = ""
    shell_variables: tuple[str, ...] = ()
    fallback_flags: dict[str, Command] = {}
    prebuild: Command = ()
    fast_flags: Command = ()
    debug_flags: Command = ()
    support_files: dict[str, str] = {}
    run: Command = ()
    naming: str = "plain"
    environment: dict[str, str] = {}
    readable: tuple[str, ...] = ()
    memory_allowance: int = 0
    out_of_memory: str = ""
    thread_crash: str = ""
    exception: str = ""
    exception_line: str = ""
    build_hints: dict[str, str] = {}
    run_hints: dict[str, str] = {}
    install: str = ""
    self_test: str = ""
    template: str = ""  # the full path of a file for new sources to start from

    @property
    def is_python(self) -> bool:
        return self.extensions[0] in (".py", ".pypy")

    @property
    def is_c_family(self) -> bool:
        return self.include_variable == "CPATH"

    def with_flags(self, flags: Command) -> "Language":
        return replace(self, flags=(*self.flags, *flags))


Table = tuple[dict[str, Language], dict[str, str]]  # by name, and names by extension


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"it must be a regular expression ({error})") from None
    return text


_WORDS = Either(Scalar(shlex.split, {"type": "string"}), ListOf(Text))
_PATTERN = Scalar(_pattern, {"type": "string"})
_ENTRY = Record(
    {
        **dict.fromkeys(["like", "tool", "install", "self_test", "template", "include_variable"], Text),
        **dict.fromkeys(["extensions", "locate", "version", "build", "run", "readable"], _WORDS),
        **dict.fromkeys(
            ["flags", "include", "fast_flags", "debug_flags", "shell_variables", "prebuild"], _WORDS
        ),
        "fallback_flags": MapOf(_WORDS),
        **dict.fromkeys(["environment", "support_files", "build_hints", "run_hints"], MapOf(Text)),
        **dict.fromkeys(["out_of_memory", "thread_crash", "exception", "exception_line"], _PATTERN),
        "naming": choice({name: name for name in ("plain", "java", "kotlin")}),
        "memory_allowance": BYTES,
    }
)
_ALIASES = {"c++": "cpp", "cxx": "cpp", "python3": "python", "node": "javascript", "golang": "go"}
_CLEARLY_CPP = re.compile(rb"(?m)^[ \t]*(#[ \t]*include[ \t]*<(\w+|bits/stdc\+\+\.h)>|using namespace \w+;)")


class Languages:
    def __init__(
        self, workspace: Path | None, *, heed_shell: bool = False, built_in: Table | None = None
    ) -> None:
        """With `heed_shell`, variables such as CPATH and PYTHONPATH count as they do in the shell.

        `built_in` is that of an earlier one, which saves reading it.
        """
        self.by_name: dict[str, Language] = {}
        self.by_extension: dict[str, str] = {}
        self.files: list[Path] = []  # the user's that are in force; a later one wins
        self.warnings: list[Diagnostic] = []
        if built_in:
            self.adopt(dict(built_in[0]), dict(built_in[1]))
        else:
            self._read(BUILT_IN_FILE, is_users=False)
        self.built_in: Table = dict(self.by_name), dict(self.by_extension)
        for file in filter(os.path.exists, possible_files(workspace)):
            if is_trusted(file, workspace):
                self.files.append(file)
                self._read(file)
            else:
                message = (
                    "this is not read: it can name commands, and another user owns it; make a copy your own"
                )
                self.warnings.append(diagnostic(message, file))
        for file in passed_over(workspace):
            message = f"this is not read in a workspace; copy it to {workspace}, or to your config folder"
            self.warnings.append(diagnostic(message, file))
        if heed_shell:
            self.by_name = {name: _with_shell_variables(it) for name, it in self.by_name.items()}

    def adopt(self, table: dict[str, Language], extensions: dict[str, str]) -> None:
        """Takes another machine's `by_name` and `by_extension` in place of its own."""
        self.by_name, self.by_extension = table, extensions

    def named(self, name: str, file: Path | None = None, line: int | None = None) -> Language:
        lower = name.lower()
        for known in (lower, _ALIASES.get(lower), self.by_extension.get(f".{lower}")):
            if known in self.by_name:
                return self.by_name[known]
        raise ProblemError(
            f"there is no language {quoted(name)}; {suggestion(name, self.by_name)}", file, line
        )

    def knows(self, path: Path) -> bool:
        return path.suffix.lower() in self.by_extension

    def of(self, path: Path) -> Language:
        if not self.knows(path):
            raise ProblemError(
                f"this file's extension is none of {' '.join(self.by_extension)}; rename it, give `submit` "
                "a --language, or add its language to languages.yaml",
                path,
            )
        language = self.by_name[self.by_extension[path.suffix.lower()]]
        return self._c_or_cpp(path) if path.suffix == ".C" and language.name == "c" else language

    def _c_or_cpp(self, path: Path) -> Language:
        """GCC takes A.C for C++, and Windows for C."""
        c, cpp = self.by_name["c"], self.by_name["cpp"]
        with suppress(ProblemError):  # reading it as a source will say why
            if _CLEARLY_CPP.search(read_bytes(path, MB, "source file").removeprefix(codecs.BOM_UTF8)):
                return cpp
        standard = [word for word in cpp.build if word.startswith("-std=")]
        return replace(c, fallback_flags=c.fallback_flags | {"error": ("-x", "c++", *standard, "-lstdc++")})

    def _read(self, file: Path, is_users: bool = True) -> None:
        for name, (entry, line) in read_yaml(file, MapOf(Located(_ENTRY))).items():
            name = _ALIASES.get(name.lower(), name.lower())
            base = self.by_name.get(name, Language(name=name))
            if "like" in entry:
                base = replace(
                    self.named(entry.pop("like"), file, line), name=name, extensions=base.extensions
                )
            try:
                changes = {key: tuple(it) if isinstance(it, list) else it for key, it in entry.items()}
                if is_users:
                    changes |= _with_full_paths(base, changes, Path(os.path.realpath(file.parent)))
                self.by_name[name] = language = _changed(base, changes)
            except ValueError as error:
                raise ProblemError(f"the language {quoted(name)} {error}", file, line) from None
            if "extensions" in entry:
                self.by_extension.update(dict.fromkeys(language.extensions, name))


def _with_shell_variables(language: Language) -> Language:
    environment = dict(language.environment)
    for name in language.shell_variables:
        if folders := os.environ.get(name):
            own = filter(None, [environment.get(name)])
            environment[name] = ":".join([*map(os.path.abspath, folders.split(":")), *own])
            if _is_undecoded(environment[name]):
                raise ProblemError(
                    f"{name} names a folder whose path is not UTF-8; rename it, or unset {name}"
                )
    return replace(language, environment=environment)


def _is_undecoded(value: object) -> bool:
    return "\\udc" in ascii(value)


def _with_full_paths(base: Language, entry: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The keys of `entry` that name paths, which count from its file's `folder`."""
    build = entry.get("build", base.build)
    made = {"main", *map(os.path.normpath, build), *base.support_files, *entry.get("support_files", ())}
    changes: dict[str, Any] = {
        key: anchored(entry[key], folder, None if key == "build" else made)
        for key in entry.keys() & {"build", "run", "flags", "debug_flags"}
    }
    for key in entry.keys() & {"include", "readable"}:
        whole = " ".join(entry[key])  # as in `include: My Library`
        paths = [whole] if whole and os.path.exists(absolute(whole, folder)) else entry[key]
        changes[key] = tuple(absolute(path, folder) for path in paths)
    if "template" in entry:
        changes["template"] = absolute(entry["template"], folder)
    changes["environment"] = {
        name: absolute_list(value, folder) if name in SEARCH_VARIABLES and value else value
        for name, value in entry.get("environment", {}).items()
    }
    if _is_undecoded(changes):
        raise ValueError("names a path that is not UTF-8; rename that folder")
    return changes


def _changed(base: Language, entry: dict[str, Any]) -> Language:
    changes = dict(entry)
    changes["flags"] = (*base.flags, *entry.get("flags", ()))
    changes["include"] = (*entry.get("include", ()), *base.include)
    if "build" in entry or "fallback_flags" in entry:  # ours were meant for our own command
        fallbacks = entry.get("fallback_flags", {})
        changes["fallback_flags"] = {pattern: tuple(flags) for pattern, flags in fallbacks.items()}
    if "extensions" in changes:
        changes["extensions"] = tuple("." + word.lower().strip("*.,") for word in changes["extensions"])
    for key in ("environment", "support_files", "build_hints", "run_hints"):
        changes[key] = getattr(base, key) | changes.get(key, {})  # one more must not drop the rest
    language = replace(base, **changes)
    if not language.extensions or not language.run:
        raise ValueError("needs `extensions` and `run`, such as `extensions: [.rb]` and `run: ruby {main}`")
    for word in (*language.build, *language.run, *language.locate, *language.version, *language.flags):
        for name in PLACEHOLDER.findall(word):
            if name not in PLACEHOLDERS:
                raise ValueError(
                    f"uses {{{name}}}, which stands for nothing; {suggestion(name, PLACEHOLDERS)}"
                )
    for name in language.support_files:
        if not re.fullmatch(r"\w[\w.+-]*", name):
            raise ValueError(f"has the support file {quoted(name)}; give it a plain name, with no folder")
    for pattern in (*entry.get("build_hints", ()), *entry.get("run_hints", ()), *language.fallback_flags):
        _pattern(pattern)
    # A command that names its own program replaces the tool, so `build: clang++ ...` needs no g++.
    for step in ("build", "run"):
        first = changes.get(step, ())[:1]
        leads = step == "build" or not language.build or base.run[:1] == ("{tool}",)
        if first and leads and "tool" not in changes and "{" not in first[0] and first[0] != "./main":
            language = replace(language, tool=first[0], install="", **{step: ("{tool}", *changes[step][1:])})
    if entry.get("flags") and not language.build:
        raise ValueError("has `flags`, which are added to `build`, and no `build`; put them in `run`")
    if not language.tool:
        raise ValueError("needs `tool`: the program that builds or runs it")
    return language
