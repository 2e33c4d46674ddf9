"""The `input` block -> the constraints that a statement lists, in Markdown with TeX."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from judge.inputs.records import Description, Domain
from judge.parsing.phrases import counted

_Subscripts = Mapping[str, str]  # by name; empty for a single value

_SIGNS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "*": r"\cdot", "%": r"\bmod"}
_SIGNS |= {
    "//": r"\text{ div }",
    "⌊": r"\lfloor",
    "⌋": r"\rfloor",
    "∑": r"\sum",
    "^ {": "^{",
    "{": "{",
    "}": "}",
}
_SIGNS |= {word: rf"\text{{ {word} }}" for word in ("and", "or", "not")}
_FACTOR = r"(?:\w*\((?:[^()]|\([^()]*\))*\)|\w+)"
_REWRITES = (
    (r"\*\*", "^"),
    (r"\b(\d+)[eE](\d+)\b", r"\1*10^\2"),
    (r"(?<![\w.])1\*(?=10\^)", ""),
    (rf"((?:{_FACTOR}\s*[*^]\s*)*{_FACTOR})\s*//\s*({_FACTOR})", r"⌊\1/\2⌋"),
    (r"\b(?:len|abs)\(([^()]*)\)", r"|\1|"),
    (r"\bsum\((\w+)\)(?=\s*[-+*/%^])", r"(∑ \1)"),
    (r"\bsum\((\w+)\)", r"∑ \1"),
    (r"\bfactorial\((\w+)\)", r"\1!"),
    (r"\bfactorial(\([^()]*\))", r"\1!"),
    (r"\bat\((\w+),([^()]*)\)", r"\1[\2]"),
    (r"\^\s*(?:\(([^()]*)\)|(\w+))", r"^ {\1\2}"),
)
_TOKEN = re.compile(r""""[^"]*"|'[^']*'|\^ \{|(?:and|or|not)\b|[\w.]+[(\[]?|[<>=!]=|//|\S""")
_HOW_MANY = {"==": "exactly", "<=": "at most", ">=": "at least"}
_GUARANTEES = {
    "tree": "The edges ({1}, {2}) form a tree.",
    "connected": "The graph with edges ({1}, {2}) is connected.",
    "acyclic": "The directed graph with edges ({1}, {2}) has no cycle.",
    "reaches": "Directed edges ({1}, {2}) lead from {3} to {4}.",
    "simple": "The edges ({0}, {1}) have no loop, and no edge is there twice.",
    "prime": "{0} is prime.",
    "convex": "The points ({0}, {1}) form a convex polygon, in counterclockwise order.",
    "strictly_convex": "The points ({0}, {1}) form a strictly convex polygon, in counterclockwise order.",
    "permutation": "{1} is a rearrangement of {0}.",
    "distinct": "No two ({all}) are the same.",
}


def constraints(description: Description) -> Iterator[str]:
    cases, subscripts = description.cases, _subscripts(description)
    if cases.kind != "single" and cases.capped:
        yield f"The number of cases is from ${_number(cases.low)}$ to ${_number(cases.high)}$."
    yield from bounds(description, description.domains)
    for condition in description.conditions:
        yield _condition(condition.text.strip(), subscripts)


def bounds(description: Description, names: Iterable[str]) -> Iterator[str]:
    """Neighbours with the same bounds share a line."""
    subscripts = _subscripts(description)
    for line, alike in groupby(names, key=lambda name: _bounds(name, description.domains[name], subscripts)):
        bar = "|" * ("|\0|" in line)
        yield line.replace("\0", f"{bar}, {bar}".join(_tex(name, subscripts) for name in alike))


def _subscripts(description: Description) -> _Subscripts:
    return {name: ",".join("ijk"[: len(lengths)]) for name, lengths in description.lengths.items()}


def _condition(text: str, subscripts: _Subscripts) -> str:
    def math(part: str) -> str:
        return f"${_tex(part, subscripts)}$"

    if cells := re.fullmatch(r"""connected\(\w+,\s*(?:"(.+)"|'(.+)')\s*\)""", text):
        return f"The cells with {' or '.join(map(_code, cells[1] or cells[2]))} are joined by their sides."
    if (call := re.fullmatch(r"(\w+)\(([^()]*)\)", text)) and call[1] in _GUARANTEES:
        arguments = list(map(math, call[2].split(",")))
        return _GUARANTEES[call[1]].format(*arguments, all=", ".join(arguments))
    if total := re.fullmatch(r"total\(((?:[^()]|\([^()]*\))*)\)\s*<=([^<>=]*)", text):
        return f"The sum of {math(total[1])} over all cases is at most {math(total[2])}."
    if count := re.fullmatch(r"""count\((\w+),\s*(?:"(.+)"|'(.+)'|(\w+))\s*\)\s*(==|<=|>=)([^<>=]*)""", text):
        sought = math(count[4]) if count[4] else _code(count[2] or count[3])
        how = _HOW_MANY[count[5]]
        times = "once" if count[6].strip() == "1" else f"{math(count[6])} times"
        return f"{sought} occurs {how} {times} in {'all ' * bool(subscripts[count[1]])}{math(count[1])}."
    if among := re.fullmatch(r"(\w+)\s+(not\s+)?in\s+(\w+)", text):
        return f"{math(among[1])} is {'not ' * bool(among[2])}among the values of {_code(among[3])}."
    if varied := re.fullmatch(r"unique\((\w+)\)\s*(==|<=|>=)([^<>=]*)", text):
        return f"{_code(varied[1])} holds {_HOW_MANY[varied[2]]} {math(varied[3])} different values."
    if letters := re.fullmatch(r"alphabet\((\w+)\)\s*<=([^<>=]*)", text):
        return f"{math(letters[1])} uses only the first {math(letters[2])} of the characters allowed."
    return math(text)


def _bounds(name: str, domain: Domain, subscripts: _Subscripts) -> str:
    """With NUL where the names go."""
    if domain.kind == "choice":
        line = f"$\0$: one of {', '.join(_code(str(option)) for option in domain.options)}"
    else:
        low, *high = (_tex(it, subscripts, name) for it in re.split(r"\.{2,3}|…", domain.text))
        subject = "|\0|" if domain.kind == "string" else "\0"
        line = rf"${low} \le {subject} \le {high[0]}$" if set(high) - {low} else f"${subject} = {low or 1}$"
        line = line if domain.capped else "$\0$"
    details = {
        f"with {counted(domain.decimals, 'decimal')}": domain.decimals,
        f"of the characters {_code(_ranges(domain.chars))}": domain.chars.strip() and not domain.pattern,
        "and spaces": " " in domain.chars and not domain.pattern,
        f"matching {_code(domain.pattern)}": domain.pattern,
        "all different": domain.distinct,
        f"in {'descending' if domain.descending else 'ascending'} order": domain.sorted,
    }
    return ", ".join([line, *(text for text, applies in details.items() if applies)])


def _ranges(chars: str) -> str:
    runs = groupby(enumerate(sorted(chars.replace(" ", ""))), key=lambda it: ord(it[1]) - it[0])
    texts = ("".join(char for _, char in run) for _, run in runs)
    return "".join(f"{text[0]}-{text[-1]}" if len(text) > 4 else text for text in texts)


def _code(text: str) -> str:
    fence = "`" * (text.count("`") + 1)
    return f"{fence} {text} {fence}"


def _number(value: int) -> str:
    return f"10^{{{len(str(value)) - 1}}}" if re.fullmatch("10{4,}", str(value)) else str(value)


def _tex(expression: str, subscripts: _Subscripts, owner: str = "") -> str:
    """`index` is the last subscript of `owner`, or else of the names beside it."""
    around = max((subscripts.get(it, "") for it in (owner, *_TOKEN.findall(expression))), key=len)

    def spelt(token: str) -> str:
        word = re.sub(r"([_#%&{}])", r"\\\1", token)
        if token in _SIGNS:
            return _SIGNS[token]
        if token == "index" and token not in subscripts:
            return around[-1:] or "i"
        if word[0] in "\"'":
            return rf"\texttt{{{word[1:-1]}}}"
        if word[0].isalpha() and word[-1] in "([":
            return rf"\{'operatorname' if word[-1] == '(' else 'textit'}{{{word[:-1]}}}{word[-1]}"
        word = rf"\textit{{{word}}}" if word[0].isalpha() and len(word) > 1 else word
        return f"{word}_{{{subscripts[token]}}}" if subscripts.get(token) else word

    for pattern, replacement in _REWRITES:
        expression = re.sub(pattern, replacement, expression)
    return " ".join(map(spelt, _TOKEN.findall(expression)))
