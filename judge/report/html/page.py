"""A report as one HTML page. It needs no network, and no script except to filter."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from judge.model import Report, Verdict
from judge.parsing.phrases import counted
from judge.report import grid, terminal
from judge.report.html import marks
from judge.report.html.plot import plot
from judge.report.html.rows import sections, standing
from judge.report.text import visible

_FOLDER = Path(__file__).parent


def render_html(report: Report) -> bytes:
    return b"".join(stream_page(report))


def stream_page(
    report: Report,
    people: object = None,
    summary: str = "",
    template: Path = _FOLDER / "page.html",
    **more: object,
) -> Iterator[bytes]:
    """A few rows at a time, so that results which wait on disk can stay there.

    `people` is the table of who solved what, for a class. `template` extends the usual one, and gets `more`.
    """
    verdicts = Counter(result.verdict for result in report.results)
    yield from stream_template(
        template,
        report=report,
        summary=summary or terminal.summary(report),
        tally=[(verdict, verdicts[verdict]) for verdict in Verdict if verdict in verdicts],
        agreements=list(map(terminal.agreed, report.exhaustive)),
        people=people,
        standing=standing,
        sections=sections(report.results),
        plot=plot(report.results),
        **more,
    )


def stream_template(template: Path, **values: object) -> Iterator[bytes]:
    """Any page with the report's style, macros and escaping."""
    page = _environment(template.parent).get_template(template.name).stream(values)
    page.enable_buffering(200)
    yield from map(str.encode, page)
    yield b"\n"


@cache
def _environment(folder: Path) -> Environment:
    environment = Environment(
        loader=FileSystemLoader([folder, _FOLDER]),
        autoescape=True,
        finalize=marks.harmless,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(data=marks.data, one_line=visible, counted=counted, usage=grid.usage)
    style, script = (Markup((_FOLDER / name).read_text("utf-8")) for name in ("page.css", "filter.js"))
    environment.globals.update(
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}; "
        "base-uri 'none'; form-action 'none'",
    )
    return environment


def _allowed(code: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"
