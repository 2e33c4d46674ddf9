"""Users' text in a page: it stays text, and what would be unseen is shown."""

import re

from markupsafe import Markup, escape

from judge.report.text import bounded, visible

# Any blank but a lone one between words, and any character but plain ASCII.
_SUSPECT = re.compile(r"(?<![^\n ]) | (?![^\n ])|[^ -~\n]")


def harmless(value: object) -> object:
    """Every value that a template prints passes through here, before it is escaped."""
    if isinstance(value, Markup) or not isinstance(value, str):
        return value
    lines = bounded(value).replace("\r\n", "\n").split("\n")
    return "\n".join(visible(line.expandtabs(4)) for line in lines)


def data(text: str, at: int | None = None) -> Markup:
    """Input or output, exactly. The character at `at`, where it first differs, is picked out."""
    text = bounded(text.removesuffix("\n"))
    shown: list[str] = [escape(character) for character in text]
    for match in _SUSPECT.finditer(text):
        shown[match.start()] = _unmistakable(match[0])
    if at is not None:
        first = _unmistakable(text[at]) if at < len(text) else '<u title="the line ends here">↵</u>'
        shown[at : at + 1] = [f"<mark>{first}</mark>"]
    return Markup("".join(shown).replace("</u><u>", ""))


def _unmistakable(character: str) -> str:
    shown = "␣" if character == " " else visible(character)
    return escape(character) if shown == character else f"<u>{shown}</u>"
