"""C or C++ source -> its mutants. The source is parsed, never run."""

from collections.abc import Collection, Iterator, Sequence

from tree_sitter import Node

from judge.commands.audit.c.declarations import Change, Declarations, Splice
from judge.commands.audit.c.directives import names_in
from judge.commands.audit.c.edits import Edit, edits_at
from judge.commands.audit.c.outline import Outline, Site
from judge.commands.audit.c.syntax import Code, ancestors, descendants
from judge.commands.audit.mutator import SHOWN, Mutant, describe_change

_MOST_NUMBERS = 8


def list_mutants(outline: Outline, executed: Collection[int]) -> dict[Mutant, Site | None]:
    """In the order of the text, each with the site at which it can be chosen at run time, if it can."""
    code, declarations = outline.code, Declarations(outline, executed)
    folded = run_by_compiler(outline, executed)
    found: dict[Mutant, Site | None] = {_of_change(code, it): None for it in declarations.changes()}
    for site in outline.sites:
        is_folded = site.statement in folded
        is_named_constant = site.is_fixed and site.node in code.constants.values() and code.value(site.node)
        if (is_folded or declarations.is_live(site.node, site.statement)) and not is_named_constant:
            is_fixed = is_folded or site.is_fixed
            for mutant in _at(code, site, None if is_folded else site.statement, is_fixed):
                found[mutant] = None if is_fixed else site
    return dict(sorted(found.items(), key=lambda pair: (pair[0].line, pair[0].start)))


def run_by_compiler(outline: Outline, executed: Collection[int]) -> set[int]:
    """The statements of the `constexpr` functions that no test calls, and that a constant in use names."""
    code = outline.code
    waiting = [it for it, first in outline.functions if first not in executed and code.is_constant(it)]
    if not waiting:
        return set()
    declarations = Declarations(outline, executed)
    live = (it for it, at in outline.declarations if code.is_constant(it) and declarations.is_live(it, at))
    names = names_in(" ".join(code[it] for it in live))
    reached: list[Node] = []
    while more := [it for it in waiting if it not in reached and outline.name(it) in names]:
        reached += more
        names |= names_in(" ".join(code[it] for it in more))
    return {number for number, probe in enumerate(outline.probes) if probe.function in reached}


def _at(code: Code, site: Site, statement: int | None, is_fixed: bool) -> Iterator[Mutant]:
    start, end = site.node.byte_range
    seen = {"".join(code[site.node].split())}
    for edit in edits_at(code, site):
        splice = (*edit.node.byte_range, edit.text)
        if (changed := "".join(_spliced(code, start, end, [splice]).split())) not in seen:
            seen.add(changed)
            shown = edit.dropped or _shown(code, site, edit)
            yield Mutant(
                line=code.line((edit.dropped or edit.node).start_byte),
                change=_describe(
                    code, *shown.byte_range, (*shown.byte_range, "") if edit.dropped else splice
                ),
                start=splice[0],
                end=splice[1],
                text=edit.text,
                numbers=_numbers(code, edit.node, site.node),
                statement=statement,
                needs_own_build=is_fixed,
                rank=0 if edit.is_classic else 3 if is_fixed else 1,
            )


def _of_change(code: Code, change: Change) -> Mutant:
    splices = sorted([change.splice, *change.knock_on], key=lambda splice: splice[:2])
    start, end = splices[0][0], splices[-1][1]
    return Mutant(
        line=code.line(change.splice[0]),
        change=_describe(code, *change.shown, change.splice),
        start=start,
        end=end,
        text=_spliced(code, start, end, splices, code.text),
        numbers=() if change.number is None else (int(change.number),),
        statement=change.statement,
        needs_own_build=True,
        rank=change.rank,
    )


def _spliced(code: Code, start: int, end: int, splices: Sequence[Splice], text: str = "") -> str:
    text, parts = text or code.plain, []
    for its_start, its_end, its_text in splices:
        parts += [text[start:its_start], its_text]
        start = its_end
    return "".join(parts) + text[start:end]


def _shown(code: Code, site: Site, edit: Edit) -> Node:
    """As much of the code around the change as is short."""
    shown = edit.node
    for outer in ancestors(edit.node):
        is_macro = site.kind == "bound" and outer.type in ("comma_expression", "condition_clause")
        is_code = outer.type.endswith(("expression", "_list", "init_declarator", "subscript_argument_list"))
        if shown.is_named and not ((is_code or is_macro) and len(" ".join(code[outer].split())) <= SHOWN):
            break
        shown = outer
    return shown


def _describe(code: Code, start: int, end: int, splice: Splice) -> str:
    if code.plain[start] == "(" and (name := code.word_before(start)) in code.macros.by_name:
        start = code.plain.rindex(name, 0, start)
    before, after = code.plain[start:end], _spliced(code, start, end, [splice])
    return describe_change(*(" ".join(text.split()).removesuffix(";") for text in (before, after)))


def _numbers(code: Code, node: Node, site: Node) -> tuple[int, ...]:
    """Those of the changed code, and of the conditions under which it runs."""
    conditions = (it.child_by_field_name("condition") for it in ancestors(site))
    found: dict[int, None] = {}
    for tree in filter(None, (node, *conditions, site)):
        valued_until = 0
        for part in descendants(tree, into_lambdas=False):
            if part.start_byte >= valued_until and (value := code.value(part)) is not None:
                found[int(value)], valued_until = None, part.end_byte
            if len(found) == _MOST_NUMBERS:
                return tuple(found)
    return tuple(found)
