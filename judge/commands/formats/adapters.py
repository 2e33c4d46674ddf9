"""Checkers and interactors of other judges, as programs that follow testlib's protocol."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from judge.commands.formats.package import Keys, Package
from judge.commands.formats.sources import add_program, supplied_testlib, with_headers
from judge.languages.definitions import Languages
from judge.model import ProblemError

# Each is the body of a script that gets INPUT OUTPUT ANSWER, and in which `program` runs the original.
# With it come the arguments that the original gets.
_SHARE = "awk '{ print \"points \" %s }' >&2; exit 7"
_USUAL = '"$1" "$2" "$3"'
_CALLS = {
    "testlib": ("program ARGUMENTS", _USUAL),
    "hustoj": ("program ARGUMENTS >&2 || exit 1", '"$1" "$3" "$2"'),
    "qduoj": ("program ARGUMENTS >&2 || exit 1", '"$1" "$2"'),
    "lemon": (
        'program ARGUMENTS || exit 3\necho "$(cat score) $4" | tr -d "\\r\\n" | '
        + _SHARE % "(NF > 1 ? int($1) / $NF : 0)",
        f'{_USUAL} "$4" score message',
    ),
    "syzoj": (
        'cp "$2" user_out; : > code\nscore=$(program 2> message) || exit 3\necho "$score" | head -n 1 | '
        + _SHARE % "$1 / 100",
        "",
    ),
    "peg": (
        "said=$(program ARGUMENTS); status=$?\n[ $status -gt 1 ] && exit 3\n"
        'share=$(echo "$said" | awk \'NF == 1 && last > 0 && $1 + 0 > 0 { print last / $1; exit }\n'
        "  { last = NF == 1 ? $1 + 0 : 0 }')\n"
        '[ -z "$share" ] && echo "$said" >&2 && exit $status\necho "points $share" >&2; exit 7',
        '"$3" "$2" "$1"',
    ),
    "coci": (
        "program ARGUMENTS 2> message; status=$?\n[ $status != 7 ] && cat message >&2 && exit $status\n"
        "sed -n 's/^partial \\([0-9]*\\)\\/\\([0-9]*[1-9][0-9]*\\)$/\\1 \\2/p' message | "
        + _SHARE
        % "$1 / $2",
        _USUAL,
    ),
}
_COMPILERS = {"c": "gcc -O2", "cpp": "g++ -O2"}
_UNORDERED = '''"""Accepts the same {what} in any order."""

import sys


def parts(path):
    with open(path, "rb") as file:
        text = file.read()
    return sorted({parts})


if parts(sys.argv[2]) != parts(sys.argv[3]):
    sys.exit("wrong answer the {what} are not those of the answer")
'''
_PARTS = {
    "lines": "filter(None, map(bytes.split, text.splitlines()))",
    "tokens": "text.split()",
    "letters": 'b"".join(text.lower().split())',
}
_BY_LINE = '''"""Gives credit for each line that is right."""

import sys


def lines(path):
    with open(path, "rb") as file:
        return [line.strip() for line in file.read().splitlines() if line]


output, answer = lines(sys.argv[2]), lines(sys.argv[3])
if len(output) > len(answer):
    sys.exit("wrong answer there are too many lines")
right = sum(ours == theirs for ours, theirs in zip(output, answer))
if right < len(answer):
    print("points %f %d of %d lines are right" % (right / len(answer), right, len(answer)), file=sys.stderr)
    sys.exit(7)
'''


def add_unordered_checker(package: Package, what: str) -> None:
    """`what` is lines, tokens or letters."""
    _add_written(package, _UNORDERED.format(what=what, parts=_PARTS[what]))


def add_line_counting_checker(package: Package) -> None:
    _add_written(package, _BY_LINE)


def _add_written(package: Package, text: str) -> None:
    add_program(package, "checker", {"check.py": text})
    package.spec["checker"] = {"file": "checker/check.py", "protocol": "testlib", "points": "share"}


class Importer:
    """Of programs that a package names by their files."""

    def __init__(self, package: Package, root: Path, languages: Languages, workspace: Path | None) -> None:
        self._package = package
        self._root = root
        self._languages = languages
        self._workspace = workspace
        self.names: set[str] = set()  # of the files that it has read

    def files(self, paths: Sequence[Path], role: str) -> dict[str, str]:
        """The first is the main source."""
        files: dict[str, str] = {}
        for path in paths:
            if not path.is_file():
                raise ProblemError(f"this file of the {role} is not in the package; add it", path)
            text, headers = with_headers(path, self._root)
            if "testlib.h" not in {*headers, *(it.name for it in paths)}:
                headers |= supplied_testlib("\n".join([text, *headers.values()]), path, self._workspace)
            files |= {path.name: text} | headers
        if not self._languages.knows(paths[0]):
            message = f"this {role} cannot run, and is needed: its language is not known here"
            raise ProblemError(f"{message}; languages.yaml can add it", paths[0])
        self.names |= files.keys()
        return files

    def add(
        self,
        role: str,
        paths: Sequence[Path],
        kind: str = "testlib",
        arguments: str = "",
        flags: Sequence[str] = (),
    ) -> Keys:
        """Returns its entry in the spec. `arguments` replace those that are usual for its `kind`."""
        files = self.files(paths, role)
        keys: Keys = {"file": role, "protocol": "testlib"}
        if kind != "testlib" or arguments or flags:
            call, usual = _CALLS[kind]
            files |= self.scripts(paths, call.replace("ARGUMENTS", arguments or usual), flags)
            keys |= {} if kind == "testlib" else {"points": "share"}
        elif sum(map(self._languages.knows, paths)) == 1:
            keys["file"] = f"{role}/{paths[0].name}"
        add_program(self._package, role, files)
        self._package.spec[role] = keys
        return keys

    def scripts(self, paths: Sequence[Path], call: str, flags: Sequence[str]) -> dict[str, str]:
        """Its `build` and `run`."""
        main, sources = paths[0], [path.name for path in paths if self._languages.knows(path)]
        language, scripts = self._languages.of(main).name, {}
        if language in _COMPILERS:
            words = shlex.join([*flags, *(f"./{name}" for name in sources)])
            scripts["build"] = f"#!/bin/sh\n{_COMPILERS[language]} -I. {words} -o program -lm -pthread\n"
            start = '"$here/program"'
        elif language in ("python", "pypy"):
            start = f'python3 "$here"/{shlex.quote(main.name)}'
        else:
            message = "this follows neither testlib nor Kattis, and can be adapted only in C, C++ or Python"
            raise ProblemError(f"{message}; rewrite it", main)
        heading = "#!/bin/sh\n# Calls the original as its own judge would, and answers as testlib does.\n"
        return scripts | {"run": f'{heading}here=$(dirname "$0")\nprogram() {{ {start} "$@"; }}\n{call}\n'}
