"""Writes two programs: one that notes what it executes, one that holds the mutants."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Generic, TypeVar

from judge.commands.audit.c.outline import Outline, Site
from judge.commands.audit.c.syntax import Code, ancestors
from judge.commands.audit.coverage import MARK
from judge.commands.audit.mutator import Mutant

Owner = TypeVar("Owner")

CHOICE = "JUDGE_MUTANT"  # the variable of the environment that holds the number of the mutant to run
# It is a file of its own, so that its headers and the reference's macros never meet.
RUNTIME = f"""\
#include <stdio.h>
#include <stdlib.h>
#ifdef __cplusplus
extern "C" {{
#endif
unsigned judge_mutant = -1;
char judge_ran[STATEMENTS + 6] = {{0}};
__attribute__((constructor(101))) static void choose(void) {{
  if (getenv("{CHOICE}")) judge_mutant = atoi(getenv("{CHOICE}"));
}}
__attribute__((destructor)) void judge_tell(void) {{
  static char digits[STATEMENTS / 6 + 2];
  int at;
  for (at = 0; at < STATEMENTS; at++) {{
    if (at % 6 == 0) digits[at / 6] = '0';
    digits[at / 6] += !!judge_ran[at] << at % 6;
  }}
  if (STATEMENTS) fprintf(stderr, "{MARK}%s\\n", digits), fflush(stderr);
}}
#ifdef __cplusplus
}}
#endif
"""
_PRELUDE = """
#ifdef __cplusplus
#define JUDGE_AT_RUN_TIME !__builtin_is_constant_evaluated()
extern "C" {
#else
#define JUDGE_AT_RUN_TIME 1
#endif
extern unsigned judge_mutant;
extern char judge_ran[];
void judge_tell(void);
#ifdef __cplusplus
}
#endif
#define JUDGE_RAN(number) (JUDGE_AT_RUN_TIME && !(judge_ran[number] = 1))
#define JUDGE_AMONG(first, count) __builtin_expect(judge_mutant - first < count, 0)
"""
# The precompiled header serves only a source that starts with it.
_FIRST_INCLUDE = re.compile(r'\s*#\s*include\s*[<"]bits/stdc\+\+\.h[>"]')
_ABRUPT_EXIT = re.compile(r"(std::|::)?(_exit|_Exit|quick_exit)\b")
_WRAPPED = {"condition": "(({}) ? 1 : 0)", "effect": "(void)({})", "value": "({})", "bound": "({})"}


class Written(Generic[Owner]):
    """A source with insertions, that knows whom to blame for an error on each of its lines."""

    def __init__(self, code: Code) -> None:
        first = _FIRST_INCLUDE.match(code.plain)
        self._code, self._done = code, first.end() if first else 0
        self._parts = [code.plain[: self._done], _PRELUDE]
        self._line = "".join(self._parts).count("\n") + 1
        self._owners: dict[int, Owner] = {}

    def copy_to(self, offset: int, owner: Owner | None = None) -> None:
        self.add(self._code.text[self._done : offset], owner)
        self._done = offset

    def add(self, text: str, owner: Owner | None = None) -> None:
        """Its owner gets each line that it ends."""
        self._parts.append(text)
        ended = range(self._line, self._line + text.count("\n"))
        self._owners |= dict.fromkeys(ended, owner) if owner is not None else {}
        self._line = ended.stop

    def text(self) -> str:
        return "".join(self._parts) + self._code.text[self._done :]

    def blamed(self, log: str, file: str) -> Iterator[tuple[Owner, str]]:
        """For each of the compiler's errors, its owner: that of its line, or else of what led to it."""
        place = re.compile(rf"(?:\S*/)?{re.escape(os.path.basename(file))}:(\d+):")
        lines = log.splitlines()
        errors = [at for at, line in enumerate(lines) if re.match(r"\S.*?\berror: ", line)]
        for before, at, after in zip([-1, *errors], errors, [*errors[1:], len(lines)], strict=False):
            causes = [it for it in lines[at + 1 : after] if re.search("in expansion of|requested here", it)]
            causes += [it for it in lines[before + 1 : at] if "required from" in it]
            numbers = (int(found[1]) for line in (lines[at], *causes) if (found := place.match(line)))
            if (owner := next((self._owners[it] for it in numbers if it in self._owners), None)) is not None:
                yield owner, lines[at]


def with_probes(outline: Outline, left_out: Collection[int]) -> Written[int]:
    written: Written[int] = Written(outline.code)
    for number, probe in sorted(enumerate(outline.probes), key=lambda pair: pair[1].node.start_byte):
        if number not in left_out:
            is_exit = _ABRUPT_EXIT.match(outline.code.plain, probe.node.start_byte)
            noted = f"(JUDGE_RAN({number}), judge_tell(), 0)" if is_exit else f"JUDGE_RAN({number})"
            written.copy_to(probe.node.start_byte)
            written.add("\n")
            written.add(f"(void){noted};\n" if probe.is_in_block else f"if ({noted}) {{}} else\n", number)
    return written


def with_mutants(
    code: Code, sites: Mapping[Site, Sequence[Mutant]]
) -> tuple[Written[Mutant | Site], list[Mutant]]:
    """And the mutants, by the number that chooses each. The original stands first, to fix an `auto` type."""
    written: Written[Mutant | Site] = Written(code)
    numbered: list[Mutant] = []
    open_sites: list[tuple[Site, int]] = []  # a lambda's are inside another

    def close(site: Site, first: int) -> None:
        start, end = site.node.byte_range
        written.copy_to(end, site)
        is_statement = site.kind == "statement"
        written.add(" }\n" if is_statement else _WRAPPED[site.kind].partition("{}")[2] + " :\n", site)
        for number, mutant in enumerate(sites[site], first):
            text = (code.plain[start : mutant.start] + mutant.text + code.plain[mutant.end : end]).replace(
                "\n", " "
            )
            choice = "" if mutant is sites[site][-1] else f"judge_mutant == {number}"
            if is_statement:
                line = f"else {choice and f'if ({choice})'} {{ {text} }}"
            else:
                line = (
                    f"{choice} ? {_WRAPPED[site.kind].format(text)} :"
                    if choice
                    else _WRAPPED[site.kind].format(text)
                )
            written.add(line + "\n", mutant)
        written.add("}\n" if is_statement else ")\n", site)

    for site in sorted(sites, key=lambda site: site.node.start_byte):
        while open_sites and open_sites[-1][0].node.end_byte <= site.node.start_byte:
            close(*open_sites.pop())
        outer = open_sites[-1][0] if open_sites else None
        written.copy_to(site.node.start_byte, outer)
        written.add("\n", outer)
        guard = "JUDGE_AT_RUN_TIME && " * _may_be_run_by_compiler(code, site)
        is_original = f"!({guard}JUDGE_AMONG({len(numbered)}, {len(sites[site])}))"
        if site.kind == "statement":
            written.add(f"{{ if ({is_original}) {{ ")
        else:
            written.add(f"({is_original} ? {_WRAPPED[site.kind].partition('{}')[0]}")
        open_sites.append((site, len(numbered)))
        numbered += sites[site]
    while open_sites:
        close(*open_sites.pop())
    return written, numbered


def _may_be_run_by_compiler(code: Code, site: Site) -> bool:
    """Elsewhere a guard would let the compiler settle the choice, as it would for `int dx[] = {0, 1}`."""
    return any(
        it.type == "lambda_expression" or (it.type == "function_definition" and code.is_constant(it))
        for it in ancestors(site.node)
    )
