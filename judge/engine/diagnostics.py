"""What a compiler says about a source."""

import re

from judge.languages.definitions import Language
from judge.languages.program import Program

_WARNING_FLAG = re.compile(r"-W(?!no-|[alp],)|--?pedantic|-Xlint|--warn")
WARNINGS_FILE = "judge.warnings"


class CompileError(Exception):
    """The source's fault. Its message is for the author."""

    def __init__(self, message: str, log: str = "") -> None:
        super().__init__(message)
        self.log = log  # all that the compiler said, of which the message has the start


def wants_warnings(language: Language) -> bool:
    """Whether the user's own flags ask for some."""
    return any(map(_WARNING_FLAG.match, language.flags))


def warnings_of(built: Program) -> str:
    """What the compiler said, if `wants_warnings`."""
    try:
        said = (built.folder / WARNINGS_FILE).read_text(encoding="utf-8")
    except FileNotFoundError:
        return ""
    for name in built.language.support_files:
        said = re.sub(rf"(?m)^{re.escape(name)}:.*(\n .*)*\n?", "", said)
    return built.in_users_terms(said)
