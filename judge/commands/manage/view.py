"""What `list` and `show` print."""

import re
from collections.abc import Iterator, Sequence

from judge.model import Comparison
from judge.parsing.phrases import counted
from judge.problem.record import Problem
from judge.report.grid import describe_limits
from judge.report.screen import Line, Screen
from judge.report.text import clip_end, pad, width

_OPENS_BLOCK = re.compile(r"\s|$|[#|>]|([-*+]|\d+[.)]) |```|~~~|\$\$|---|===")


def problem_table(screen: Screen, problems: Sequence[Problem]) -> Iterator[Line]:
    rows = [("id", "title", "limits", "stored tests", "")]
    for problem in problems:
        title = clip_end(screen.safe(problem.title), max(12, screen.width - 54))
        origin = "bundled" if problem.bundled else ""
        rows.append(
            (screen.safe(problem.id), title, describe_limits(problem.limits), str(len(problem.tests)), origin)
        )
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    for index, row in enumerate(rows):
        yield [("  ".join(map(pad, row, widths)).rstrip(), "" if index else "bold")]


def problem_page(
    screen: Screen, problem: Problem, statement: str, samples: Sequence[tuple[str, str]]
) -> Iterator[Line]:
    heading = problem.id if problem.title in ("", problem.id) else f"{problem.id}: {problem.title}"
    yield from screen.paragraph(heading, style="bold")
    if problem.source:
        yield [(problem.source, "dim")]
    limits = [describe_limits(problem.limits)]
    limits += [f"{describe_limits(own)} ({language})" for language, own in problem.language_limits.items()]
    own = ((it.settings.limits(problem.limits), it.group.name) for it in problem.variants)
    limits += [f"{describe_limits(it)} (group {name})" for it, name in own if it != problem.limits]
    yield from screen.paragraph(f"limits: {'; '.join(limits)}")
    tests = counted(len(problem.tests), "stored test")
    yield from screen.paragraph(f"{_describe_judging(problem)}; {tests}")
    if problem.output_only:
        yield from screen.paragraph("output only: submit a folder or zip with NAME.out for each test")
    if problem.passes > 1:
        yield from screen.paragraph(f"passes: up to {problem.passes}, each with the full limits")
    if problem.graders:
        yield from screen.paragraph(f"built with a grader: {', '.join(problem.graders)}")
    if problem.files:
        names = problem.files.input or "stdin", problem.files.output or "stdout"
        yield from screen.paragraph("input: {}; output: {}".format(*names))
    if problem.groups:
        yield from screen.paragraph(
            "points: " + ", ".join(f"{it.name} {it.points:g}" for it in problem.groups)
        )
    yield []
    for line in _reflowed(statement.strip().removeprefix(f"# {problem.title}\n")):
        yield from screen.paragraph(line, style="bold" if line.startswith("#") else "")
    for number, sample in enumerate(samples, 1):
        for part, text in zip(("input", "output"), sample, strict=True):
            if problem.interactor and not text:
                continue
            yield []
            yield [(f"Sample {number} {part}", "bold")]
            # Neither indented nor wrapped, so that it can be copied.
            yield from ([(line, "")] for line in text.removesuffix("\n").split("\n"))


def _describe_judging(problem: Problem) -> str:
    if problem.lacks_interactor:
        return "interactive, with no interactor: a sample is a transcript, whose input is the judge's side"
    if problem.interactor:
        return "interactive: a sample's input is what the interactor reads"
    return (
        "judged by a checker" if problem.checker else f"compare: {_describe_comparison(problem.comparison)}"
    )


def _describe_comparison(comparison: Comparison) -> str:
    parts: list[str] = [comparison.mode]
    if comparison.ignore_case:
        parts.append("in any letter case")
    if tolerance := comparison.tolerance:
        errors = (("absolute", tolerance.absolute), ("relative", tolerance.relative))
        if allowed := " or ".join(f"{error:g} {kind}" for kind, error in errors if error):
            parts.append(f"within {allowed} error")
    return ", ".join(parts)


def _reflowed(markdown: str) -> list[str]:
    """Joins the lines of each paragraph of prose, which its author broke for another width."""
    lines: list[str] = []
    fenced = in_prose = False
    for line in markdown.strip().split("\n"):
        fenced ^= line.startswith(("```", "~~~"))
        is_prose = not fenced and not _OPENS_BLOCK.match(line)
        if is_prose and in_prose:
            lines[-1] += " " + line
        else:
            lines.append(line)
        in_prose = is_prose and not line.endswith("  ")
    return lines
