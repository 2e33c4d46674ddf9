"""A Java source's file name, from its text, and its entry class, from what the compiler made of it."""

import re
import struct
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from judge.parsing.c_syntax import CHARACTER, COMMENT, STRING

_TEXT = re.compile(f'{COMMENT}|""".*?"""|{STRING}|{CHARACTER}', re.DOTALL)
_PART = re.compile(
    r"(?<![.\w])(?:class|interface|enum|record(?=\s+[\w$]+\s*[(<]))\s+([\w$]+)|(\bvoid\s+main\s*\()|(\bpublic\b)|[{};]"
)
_PACKAGE = re.compile(r"^\s*package\s+([\w$.]+)", re.MULTILINE)
_PUBLIC, _STATIC = 1, 8
_UTF8, _CLASS, _LONG, _DOUBLE = 1, 7, 5, 6
_CONSTANT_BYTES = {7: 2, 8: 2, 16: 2, 19: 2, 20: 2, 15: 3, 5: 8, 6: 8}  # the others take 4


def package_of(text: str) -> str:
    """With its dot, or ""."""
    return "".join(f"{name}." for name in _PACKAGE.findall(_TEXT.sub(" ", text))[:1])


def classes_in(text: str) -> tuple[str, str]:
    """The class that the file must be named after, and the one that seems to have `main`."""
    enclosing: list[str | None] = []
    opening = file_class = None
    is_public = False
    with_main = []
    for part in _PART.finditer(_TEXT.sub(" ", text)):
        name, main, public = part.groups()
        if name:
            opening = name
            file_class = name if is_public and not enclosing else file_class
        elif main and enclosing and None not in enclosing:
            with_main.append("$".join(filter(None, enclosing)))
        elif part[0] == "{":
            enclosing.append(opening)
            opening = None
        elif part[0] == "}":
            del enclosing[-1:]
        is_public = bool(public)
    likeliest = [name for name in (file_class, "Main") if name in with_main] + with_main
    return (file_class or "Main")[:100], next(iter(likeliest), file_class or "Main")


class _Class(Struct, frozen=True):
    name: str
    parent: str
    is_public: bool
    declares_main: bool

    @property
    def own_name(self) -> str:
        return re.split("[.$]", self.name)[-1]


def entry_classes(folder: Path, file_stem: str) -> list[str]:
    """Of the classes with a real `main(String[])`, the likeliest: several, if nothing decides."""
    classes = {it.name: it for it in (_read(file.read_bytes()) for file in sorted(folder.rglob("*.class")))}

    def has_main(it: _Class) -> bool:
        return it.declares_main or (it.parent in classes and has_main(classes[it.parent]))

    preferences: list[Callable[[_Class], bool]] = [
        lambda it: it.is_public and "$" not in it.name,
        lambda it: it.own_name == "Main",
        lambda it: it.own_name == file_stem,
        lambda it: it.own_name.casefold() == file_stem.casefold(),
        lambda it: it.declares_main,
        lambda it: "$" not in it.name,
    ]
    left = list(filter(has_main, classes.values()))
    for preferred in preferences:
        left = list(filter(preferred, left)) or left
    return [it.name for it in left]


def _read(data: bytes) -> _Class:
    """The layout is that of The Java Virtual Machine Specification, chapter 4."""
    position = 8

    def take(layout: str) -> tuple[int, ...]:
        nonlocal position
        position += struct.calcsize(layout)
        return struct.unpack_from(layout, data, position - struct.calcsize(layout))

    texts, class_names = {}, {}
    indexes = iter(range(1, take(">H")[0]))
    for index in indexes:
        [tag] = take("B")
        if tag == _UTF8:
            [size] = take(">H")
            texts[index] = data[position : (position := position + size)].decode(errors="replace")
        elif tag == _CLASS:
            [class_names[index]] = take(">H")
        else:
            position += _CONSTANT_BYTES.get(tag, 4)
            if tag in (_LONG, _DOUBLE):
                next(indexes)
    access, own, parent, interfaces = take(">4H")
    position += 2 * interfaces
    declares_main = False
    for _ in ("fields", "methods"):
        for _ in range(take(">H")[0]):
            flags, name, signature, attributes = take(">4H")
            is_main = (texts[name], texts[signature]) == ("main", "([Ljava/lang/String;)V")
            declares_main |= is_main and flags & (_PUBLIC | _STATIC) == _PUBLIC | _STATIC
            for _ in range(attributes):
                [size] = take(">2xI")
                position += size
    own_name, parent_name = (texts.get(class_names.get(it, 0), "").replace("/", ".") for it in (own, parent))
    return _Class(own_name, parent_name, bool(access & _PUBLIC), declares_main)
