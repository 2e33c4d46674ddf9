"""Builds a C or C++ reference's mutants."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress

from msgspec.structs import replace

from judge.cache import key_of
from judge.commands.audit.c import directives
from judge.commands.audit.c.hosting import CHOICE, RUNTIME, with_mutants, with_probes
from judge.commands.audit.c.listing import list_mutants, run_by_compiler
from judge.commands.audit.c.outline import Outline, Site
from judge.commands.audit.c.syntax import Code
from judge.commands.audit.coverage import Statement, listed_lines
from judge.commands.audit.mutator import Host, Mutant
from judge.engine.builder import Builder
from judge.engine.diagnostics import CompileError
from judge.languages.program import Program

_RUNTIME_FILE = "judge_audit.c"
_MOST_ATTEMPTS = 6  # an error can hide others, in templates above all
# Errors that a mutant may not have when it is built alone, such as two types of `return` in one lambda.
_OF_THE_CHOICE = re.compile(
    r"\?:|incompatible operand|conditional expression|narrow|judge_mutant"
    r"|inconsistent (types|deduction)|previous return type|earlier return statement"
)


class CMutator:
    def __init__(self, builder: Builder, reference: Program) -> None:
        self._builder, self._reference = builder, reference
        source = reference.source
        self._text = source.files[source.main]
        headers = (text for name, text in source.files.items() if name != source.main)
        plain = self._as_compiled(directives.without_comments(self._text))
        self._outline = Outline(Code(self._text, plain, headers, is_cpp=not source.main.endswith(".c")))
        self._sites: dict[Mutant, Site | None] = {}
        self._unprobed: set[int] = set()
        self.statements: Sequence[Statement] = self._outline.statements()
        self.notes: list[str] = []
        if unread := self._outline.unread:
            self.notes.append(f"what the parser could not read was not mutated ({listed_lines(unread)})")

    def probed(self) -> Program:
        for attempts_left in reversed(range(_MOST_ATTEMPTS)):
            written = with_probes(self._outline, self._unprobed)
            try:
                return self._built(written.text(), len(self.statements))
            except CompileError as error:
                blamed = {number for number, _ in written.blamed(error.log, self._reference.source.main)}
                if not blamed or not attempts_left:
                    raise
                self._unprobed |= blamed
        raise AssertionError

    def mutants(self, executed: Collection[int]) -> list[Mutant]:
        found = list_mutants(self._outline, executed)
        self._sites |= found
        return list(found)

    def unlisted(self, executed: Collection[int]) -> Collection[int]:
        return self._unprobed | run_by_compiler(self._outline, executed)

    def host(self, mutants: Sequence[Mutant]) -> Host:
        sites: dict[Site, list[Mutant]] = {}
        for mutant in mutants:
            if site := self._sites[mutant]:
                sites.setdefault(site, []).append(mutant)
        uncompiled: list[Mutant] = []
        for attempts_left in reversed(range(_MOST_ATTEMPTS)):
            written, numbered = with_mutants(self._outline.code, sites)
            try:
                built = self._built(written.text(), 0)
                break
            except CompileError as error:
                blamed = list(written.blamed(error.log, self._reference.source.main))
                if not blamed or not attempts_left:
                    raise
            unfit = {
                owner for owner, said in blamed if isinstance(owner, Site) or _OF_THE_CHOICE.search(said)
            }
            wrong = {owner for owner, _ in blamed} - unfit
            kept = {site: each for site, each in sites.items() if site not in unfit}
            uncompiled += [it for each in kept.values() for it in each if it in wrong]
            left = {
                site: [it for it in each if it not in wrong and it not in unfit]
                for site, each in kept.items()
            }
            sites = {site: each for site, each in left.items() if each}
        programs = {mutant: _choosing(built, number) for number, mutant in enumerate(numbered)}
        return Host(unchanged=built, programs=programs, uncompiled=tuple(uncompiled))

    def alone(self, mutant: Mutant) -> Program | None:
        # As many lines as before, or the text of an `assert` would make an equal program look different.
        lost_lines = self._text.count("\n", mutant.start, mutant.end) - mutant.text.count("\n")
        return self._built(
            self._text[: mutant.start] + mutant.text + "\n" * lost_lines + self._text[mutant.end :]
        )

    def _as_compiled(self, plain: str) -> str:
        if marked := directives.with_branches_marked(plain):
            with suppress(CompileError, OSError):  # then every branch is read
                output = self._built(marked, only_preprocess=True).folder / "main"
                return directives.without_skipped_branches(plain, output.read_text(errors="replace"))
        return plain

    def _built(self, text: str, statements: int | None = None, only_preprocess: bool = False) -> Program:
        """With a number of `statements`, it is linked with the runtime."""
        source, language = self._reference.source, self._reference.language
        source = replace(source, files=source.files | {source.main: text})
        if statements is not None:
            runtime = {_RUNTIME_FILE: RUNTIME.replace("STATEMENTS", str(statements))}
            source = replace(source, files=source.files | runtime, compiled=(*source.compiled, _RUNTIME_FILE))
            language = replace(language, fast_flags=(*language.fast_flags, "-w"))
        if only_preprocess:
            source, language = replace(source, compiled=(source.main,)), replace(language, fast_flags=("-E",))
        name = source.main.rpartition("/")[2]
        return self._builder.build(self._builder.plan(name, source, language))


def _choosing(host: Program, number: int) -> Program:
    toolchain = replace(host.toolchain, environment=host.toolchain.environment | {CHOICE: str(number)})
    return replace(host, key=key_of(host.key, number), toolchain=toolchain)
