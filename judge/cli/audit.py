"""`judge audit`."""

from typing import Any

import click
from msgspec.structs import replace

from judge.cli.errors import explain
from judge.cli.judging import engine_options, open_engine
from judge.engine.options import Options
from judge.model import AuditReport, ProblemError
from judge.report.audit import render_audit_json, show_audit
from judge.report.destination import Destination
from judge.report.screen import show_diagnostics
from judge.workflows.hunting.audit import audit


@click.command("audit")
@click.argument("problems", metavar="[PROBLEM]...", nargs=-1)
@click.option("--fix", is_flag=True, help="Store the input that proves each hole as a test.")
@click.option("--seed", type=click.IntRange(0), default=1, metavar="N", help="Of the search. Default: 1.")
@engine_options
@click.option("--json", metavar="FILE", help="Write a JSON report; - is standard output.")
def audit_command(problems: tuple[str, ...], fix: bool, seed: int, json: str | None, **arguments: Any) -> int:
    """Find bugs that the tests would let through.

    It makes small mistakes in a Python reference and runs each such mutant on the tests. A mutant that
    passes them, but fails on some other valid input, proves a hole. Without PROBLEM, it covers all that
    the workspace holds.
    """
    destination = None if json is None else Destination("--json", json)
    for_people = not (destination and destination.is_stdout)
    try:
        with open_engine(Options(**arguments), progress=for_people) as engine:
            report = audit(engine, list(problems), seed, fix)
    except Exception as error:
        report = AuditReport(seed=seed, errors=(explain(error),))
    try:
        if destination:
            destination.write(render_audit_json(report))
    except ProblemError as error:
        report = replace(report, errors=(*report.errors, error.diagnostic))
    if for_people:
        show_audit(report)
    else:
        show_diagnostics(report.errors, report.warnings, plain=True)
    return report.status
