"""A problem -> the data of its pages in booklet.typ."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from markdown_it.tree import SyntaxTreeNode

from judge.commands.formats.markdown import parse_markdown
from judge.commands.formats.pdf.constraints import bounds, constraints
from judge.commands.formats.pdf.formulas import Node, formula
from judge.commands.formats.pdf.typesetting import Typesetter
from judge.model import MB, NO_ANSWER, Diagnostic, Limits, diagnostic
from judge.parsing.text import read_text, whole_text
from judge.problem.groups import Group
from judge.problem.record import Problem
from judge.report.grid import describe_limits
from judge.report.text import clip_end, visible

_SAMPLE_BYTES, _SAMPLE_LINES = 20_000, 200
_FIGURE_BYTES = 32 * MB
_DEEPEST = 8  # Typst limits the depth of calls
_DISPLAYS = ("$$", "\\[")
_CONTAINERS = ("paragraph", "em", "strong", "blockquote")
_NOTES = re.compile(r"(?i)\W*(notes?|hints?|(sample )?explanations?|примечани|замечани|提示|说明|样例解释)")


class Statement:
    def __init__(self, problem: Problem, typesetter: Typesetter) -> None:
        self.warnings: list[Diagnostic] = []
        self._problem = problem
        self._typesetter = typesetter
        self._file = problem.statement or problem.spec_file or problem.folder
        self._line: int | None = None

    def data(self) -> dict[str, object]:
        problem = self._problem
        text = read_text(problem.statement, MB, "statement") if problem.statement else ""
        if not text.strip():
            self._warn("there is no statement; write one in statement.md")
        blocks = parse_markdown(text)
        title = problem.title
        if blocks and blocks[0].tag == "h1":
            heading, *blocks = blocks
            title = _plain(heading) if title in ("", problem.id) else title
        # Notes explain the samples, and so follow them.
        notes = (n for n, it in enumerate(blocks) if it.type == "heading" and _NOTES.match(_plain(it)))
        end = next(notes, len(blocks))
        body = [self._node(block, 0) for block in blocks]
        self._line = None
        return {
            "title": visible(title or problem.id),
            "facts": self._facts(),
            "body": body[:end],
            "notes": body[end:],
            "constraints": list(map(self._markdown, constraints(problem.input))) if problem.input else [],
            "subtasks": list(map(self._subtask, problem.groups)),
            "samples": [
                [self._sample(path) for path in (it.input, it.answer) if path != NO_ANSWER]
                for it in problem.samples
            ],
            "interactive": problem.interactor is not None,
        }

    def _subtask(self, group: Group) -> list[Node]:
        problem, values = self._problem, group.values
        usual = problem.input.domains if problem.input else {}
        own = [name for name, it in values.domains.items() if it != usual[name]] if values else []
        is_unbounded = not group.patterns and any(it.values for it in problem.groups)
        text = "; ".join(bounds(values, own)) if values and own else "No further constraints" * is_unbounded
        limits = next((it for each, it in self._group_limits() if each == group), problem.limits)
        return [
            visible(group.name),
            f"{group.points:g}" + ", shared among its tests" * group.each,
            text and self._markdown(text),
            describe_limits(limits) * any(each.is_scored for each, _ in self._group_limits()),
            visible(", ".join(group.needs)),
        ]

    def _group_limits(self) -> list[tuple[Group, Limits]]:
        usual = self._problem.limits
        return [
            (it.group, own) for it in self._problem.variants if (own := it.settings.limits(usual)) != usual
        ]

    def _facts(self) -> list[str]:
        problem = self._problem
        facts = [
            visible(who) + describe_limits(limits)
            for who, limits in [
                ("Limits: ", problem.limits),
                *((f"{name}: ", it) for name, it in problem.language_limits.items()),
                *(
                    (f"Tests of {group.name}: ", it)
                    for group, it in self._group_limits()
                    if not group.is_scored
                ),
            ]
        ]
        if files := problem.files:
            facts += [
                f"Input: {files.input or 'standard input'}",
                f"Output: {files.output or 'standard output'}",
            ]
        facts = ["Output only"] if problem.output_only else facts
        facts += [f"Run up to {problem.passes} times"] * (problem.passes > 1)
        return facts + ["Interactive"] * bool(problem.interactor)

    def _sample(self, path: Path) -> list[str]:
        if (
            path.stat().st_size <= _SAMPLE_BYTES
            and len(lines := whole_text(path, self._problem.encoding).splitlines()) <= _SAMPLE_LINES
        ):
            return [visible(line.expandtabs(4)) for line in lines]
        self.warnings.append(diagnostic("this sample is too long to print; make it a hidden test", path))
        return ["(too long to print)"]

    def _markdown(self, line: str) -> Node:
        return ["row", [self._node(it, 0) for block in parse_markdown(line) for it in block.children]]

    def _warn(self, message: str) -> None:
        self.warnings.append(diagnostic(message, self._file, self._line))

    def _node(self, node: SyntaxTreeNode, depth: int) -> Node:
        kind = node.type
        self._line = node.map[0] + 1 if node.map else self._line
        if depth > _DEEPEST:
            return _plain(node)
        if kind == "table":
            rows = [row for part in node.children for row in part.children]
            return ["table", [[self._node(cell, depth + 1) for cell in row.children] for row in rows]]
        parts = [self._node(child, depth + (kind != "inline")) for child in node.children]
        match kind:
            case "text":
                if command := re.search(r"\\[a-zA-Z]{2,30}(?=\{)", node.content):
                    self._warn(
                        f"`{command[0]}` is LaTeX outside a formula, and is shown as typed; use Markdown"
                    )
                return "".join(char if char.isprintable() else " " for char in node.content)
            case "softbreak":
                return "" if (before := node.previous_sibling) and before.markup in _DISPLAYS else " "
            case "hardbreak" | "hr":
                return ["break" if kind == "hardbreak" else "rule"]
            case "code_inline":
                return ["code", visible(node.content)]
            case "fence" | "code_block":
                return ["listing", [visible(line.expandtabs(4)) for line in node.content.splitlines()]]
            case "formula":
                return self._formula(node)
            case "image":
                return self._figure(unquote(str(node.attrs["src"])), ["row", parts])
            case "link" if node.markup != "autolink":
                return ["row", [*parts, f" ({visible(str(node.attrs['href']))})"]]
            case "heading":
                return ["heading", 2 if node.tag in ("h1", "h2") else 3, ["row", parts]]
            case "bullet_list" | "ordered_list":
                return [kind, parts, min(int(node.attrs.get("start", 1)), 10**6)]
        return [kind, ["row", parts]] if kind in _CONTAINERS and not node.hidden else ["row", parts]

    def _formula(self, node: SyntaxTreeNode) -> Node:
        try:
            return ["formula", formula(node.content), node.markup in _DISPLAYS]
        except ValueError as error:
            self._warn(f"the formula `{clip_end(node.content, 60)}` is shown as typed: {error}")
            return ["code", visible(node.content)]

    def _figure(self, name: str, caption: Node) -> Node:
        folder = self._problem.folder
        try:
            path = Path(os.path.realpath(self._file.parent / name))
            if not (path.is_relative_to(folder.resolve()) and path.is_file()):
                raise ValueError("it is no file in the problem's folder; copy it there")
            if path.stat().st_size > _FIGURE_BYTES:
                raise ValueError("it is over the limit of 32 MB")
            return ["figure", self._typesetter.figure(path), caption]
        except (ValueError, OSError) as error:
            self._warn(f"the figure `{clip_end(name, 60)}` is left out: {error}")
            return caption


def _plain(node: SyntaxTreeNode) -> str:
    return "".join(it.content for it in node.walk() if it.token and not it.children)
