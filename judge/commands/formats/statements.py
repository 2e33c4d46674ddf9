"""Statements in LaTeX -> Markdown, and their figures. Mathematics, and whatever is not known here, stay."""

import re
from collections.abc import Collection
from pathlib import Path
from urllib.parse import quote

from judge.problem.folders import files_below

# Code and formulas, which no rewrite may touch.
_KEPT = re.compile(
    r"\\verb(?P<mark>[^\w\s*])(?P<code>[^\n]*?)(?P=mark)|(?<!\\)%[^\n]*"
    r"|(?<!\\)(?P<sign>\$\$?)(?P<tex>.*?)(?<!\\)(?P=sign)|\\\(.{1,4000}?\\\)|(?<!\\)\\\[.{1,4000}?\\\]",
    re.DOTALL,
)
_MACRO = re.compile(r"\\(?:def|newcommand)\{?(\\[a-zA-Z]+)\}?\{([^{}#]{0,200})\}")
_VERBATIM = re.compile(r"\\begin\{(?:verbatim|lstlisting)\}(.*?)\\end\{(?:verbatim|lstlisting)\}", re.DOTALL)
_BRACED = r"\s*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
_ILLUSTRATION = re.compile(rf"\\illustration{_BRACED * 3}")
_GRAPHICS = re.compile(rf"\\includegraphics\*?\s*(?:\[[^\]]*\])?{_BRACED}")
_CAPTION = re.compile(rf"\\caption{_BRACED}")
_TABLE = re.compile(rf"\\begin\{{tabular\}}{_BRACED}(.{{0,20000}}?)\\end\{{tabular\}}", re.DOTALL)
_RULE = re.compile(r"\\(?:hline|toprule|midrule|bottomrule|cline\{[^{}]*\})")
_FIGURE_LABEL = re.compile(r"\\begin\{figure\}|\\label\{([^{}]*)\}")
_REWRITES = (
    (r"\\problemname\{[^\n]*\}", ""),
    (r"\\section\*?\{([^{}]*)\}", r"## \1"),
    (r"\\subsection\*?\{([^{}]*)\}", r"### \1"),
    (r"(?:\\(?:textbf|bf)\{|\{\\bf\b\s*)([^{}]*)\}", r"**\1**"),
    (r"(?:\\(?:emph|textit|it)\{|\{\\(?:em|it)\b\s*)([^{}]*)\}", r"*\1*"),
    (r"``(.{0,200}?)''", r"“\1”"),
    (r"(?:\\(?:texttt|tt|t)\{|\{\\tt\b\s*)([^{}]*)\}", r"`\1`"),
    (r"\\href\{([^{}]*)\}\{([^{}]*)\}", r"[\2](\1)"),
    (r"\\(?:begin|end)\{(?:itemize|enumerate|center|figure)\}(\[[!a-zH]*\])?|\\(centering|noindent)\b", ""),
    (r"\\url\{([^{}]*)\}", r"<\1>"),
    (r"\\footnote\{([^{}]*)\}", r" (\1)"),
    (r"\\(?:label|[vh]space\*?)\{[^{}]*\}|\\(?:ragged(?:left|right)|(?:small|med|big)skip|newpage)\b", ""),
    (r"\\l?dots\b(\{\})?", "…"),
    (r"(?m)^[ \t]*\\item\b\s*", "- "),
    (r"(?<!\\)~", " "),
    (r"\\([%&#])", r"\1"),
    (r"\n\s*\n[ \t]*", "\n\n"),  # four blanks would start a block of code
)
PICTURES = (".png", ".jpg", ".jpeg", ".svg", ".gif", ".pdf")


def figures_in(folder: Path) -> dict[str, Path]:
    """By their path from it. A statement that has been typeset is none."""
    files = files_below(folder)
    return {
        name: path
        for name, path in files.items()
        if path.suffix.lower() in PICTURES and not re.fullmatch(r"problem([._][\w-]+)?\.pdf", name)
    }


def from_latex(text: str, figures: Collection[str] = ()) -> str:
    macros = dict(_MACRO.findall(text))
    text = re.sub(r"(\\[a-zA-Z]+)(\{\})?", lambda it: macros.get(it[1], it[0]), _MACRO.sub("", text))
    number = 0
    for mark in _FIGURE_LABEL.finditer(text):
        number += mark[1] is None
        macros[f"\\ref{{{mark[1]}}}"] = str(number)
    parts = _VERBATIM.split(re.sub(r"\\ref\{[^{}]*\}", lambda it: macros.get(it[0], it[0]), text))
    return "".join(
        f"```{part}```" if index % 2 else _prose(part, figures) for index, part in enumerate(parts)
    ).strip()


def _prose(text: str, figures: Collection[str]) -> str:
    def figure(name: str) -> str:
        name = re.sub(r"[{}]|^\./", "", name.strip())
        name = next((name + end for end in ("", *PICTURES) if name + end in figures), name)
        return f"\n\n![]({quote(name)})\n\n"

    def set_aside(match: re.Match[str]) -> str:
        if match[0].startswith("%"):
            return ""
        formula = f"{match['sign']}{match['tex'].strip()}{match['sign']}" if match["sign"] else match[0]
        kept.append(f"`{match['code']}`" if match["mark"] else formula)
        return f"\0{len(kept) - 1}\0"

    def restored(text: str) -> str:
        return re.sub("\0([0-9]+)\0", lambda it: kept[int(it[1])], text)

    def table(match: re.Match[str]) -> str:
        lines = filter(str.strip, _RULE.sub("", match[2]).split("\\\\"))
        rows = [re.split(r"(?<!\\)&", line) for line in lines] or [[""]]
        width = max(map(len, rows))
        rows[:1] = [rows[0] + [""] * (width - len(rows[0])), ["-"] * width]
        cells = (
            [" ".join(restored(_rewritten(it)).split()).replace("|", "\\|") for it in row] for row in rows
        )
        kept.append("\n".join(f"| {' | '.join(row)} |" for row in cells))
        return f"\n\n\0{len(kept) - 1}\0\n\n"

    kept: list[str] = []
    text = _TABLE.sub(table, _KEPT.sub(set_aside, text.replace("\0", "")))
    text = _ILLUSTRATION.sub(lambda it: f"{figure(it[2])}{it[3].strip()}\n\n", text)
    text = _CAPTION.sub(lambda it: f"\n\n{it[1].strip()}\n\n", _GRAPHICS.sub(lambda it: figure(it[1]), text))
    return restored(_rewritten(text))


def _rewritten(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text


def dialogue(text: str) -> str:
    """A sample interaction: the solution reads the lines that start with `<`, and writes those with `>`."""
    rows = ["| Read | Write |", "| - | - |"]
    for line in filter(None, text.splitlines()):
        said = line[1:].replace("|", "\\|")
        fence = "`" * (said.count("`") + 1)
        cell = f"{fence} {said} {fence}" if said.strip() else ""
        rows.append({"<": f"| {cell} | |", ">": f"| | {cell} |"}.get(line[0], "| (next pass) | |"))
    return "\n".join(rows)
