"""`judge pdf`."""

import json
import sys
import tempfile
from pathlib import Path

import click

from judge.model import Diagnostic, ProblemError, display_path
from judge.parsing.phrases import counted
from judge.problem.record import Problem
from judge.problem.workspace import Workspace
from judge.report.destination import PDF_MARK, Destination
from judge.report.screen import Screen, show_diagnostics
from judge.report.text import visible


@click.command("pdf")
@click.argument("names", metavar="[PROBLEM]...", nargs=-1)
@click.option("--out", metavar="FILE", required=True, help="The PDF to write.")
@click.option("--title", metavar="TEXT", default="", help="The contest's name, for the cover and each page.")
@click.pass_obj
def pdf_command(folder: Path | None, names: tuple[str, ...], out: str, title: str) -> int:
    """Typeset one statement, or a booklet of several in the order given.

    Without PROBLEM, it covers all that the workspace holds. It needs the `pdf` extra.
    """
    destination = Destination("--out", out)
    workspace = Workspace.find(folder)
    problems = [workspace.resolve(name) for name in workspace.selected(list(names))]
    pdf, warnings = _typeset(problems, visible(title))
    destination.write(pdf)
    show_diagnostics([], dict.fromkeys(warnings))
    if not destination.is_stdout:
        Screen(sys.stdout).say(f"wrote {counted(len(problems), 'problem')} to {display_path(out)}")
    return 0


def _typeset(problems: list[Problem], title: str) -> tuple[bytes, list[Diagnostic]]:
    try:
        from judge.commands.formats.pdf.statement import Statement
        from judge.commands.formats.pdf.typesetting import Typesetter
    except ImportError:
        raise ProblemError("this needs Typst; install it with: pip install 'pn-judge[pdf]'") from None
    pages, warnings = [], []
    with tempfile.TemporaryDirectory(prefix="judge-pdf-") as scratch:
        typesetter = Typesetter(Path(scratch))
        for problem in problems:
            statement = Statement(problem, typesetter)
            pages.append(statement.data())
            text = title + json.dumps(pages[-1], ensure_ascii=False)
            warnings += statement.warnings + typesetter.missing_fonts(
                text, problem.statement or problem.folder
            )
        head, _, rest = typesetter.booklet({"title": title, "problems": pages}).partition(b"\n")
    # The second line is a comment of four high bytes. Ours tell that a later run may replace the file.
    return head + b"\n" + PDF_MARK + rest[len(PDF_MARK) :], warnings
