"""`judge table`."""

from typing import Any

import click

from judge.cli.errors import explain
from judge.cli.judging import isolation_option, open_engine
from judge.engine.options import Options
from judge.games.table import Table
from judge.model import ProblemError
from judge.report.destination import Destination
from judge.report.screen import show_diagnostics
from judge.report.table import render_table_json, show_table
from judge.report.table_svg import SvgDestination, render_table_svg
from judge.workflows.searching.table import problem_table, take_table


@click.command("table")
@click.argument("arguments", metavar="[PROBLEM] NAME=VALUE...", nargs=-1)
@click.option(
    "--take", metavar="AMOUNTS", help="In place of PROBLEM: one pile, from which a move takes these."
)
@click.option("--grundy", is_flag=True, help="Show Grundy values in place of P and N.")
@click.option("--misere", is_flag=True, help="Who cannot move wins.")
@click.option("--svg", metavar="FILE", help="Draw the table; - is standard output.")
@click.option("--json", metavar="FILE", help="Write the cells and the pattern; - is standard output.")
@isolation_option
def table_command(svg: str | None, json: str | None, **request: Any) -> int:
    """Tabulate a game's positions from its rules, and state their pattern.

    In a P position the player to move loses; in an N position that player wins. One or two values may
    be ranges, and the first of two names the rows. An array's length follows from its entries.

    \b
      judge table hdu2147 n=1..6 m=1..6
      judge table hdu1846 n=0..20 m=3
      judge table nim a=3,0..7,0..7 --grundy
      judge table --take 1,4 n=0..20
    """
    picture = None if svg is None else SvgDestination("--svg", svg)
    data = None if json is None else Destination("--json", json)
    if picture and data and picture.collides_with(data):
        raise ProblemError(f"--svg and --json both write to {svg}; give each its own file")
    for_people = not any(destination and destination.is_stdout for destination in (picture, data))
    try:
        table = _tabulate(with_grundy=data is not None, **request)
        if picture:
            picture.write(render_table_svg(table))
    except Exception as error:
        errors = [explain(error)]
        show_diagnostics(errors, plain=not for_people)
        if data:  # so that an old table is never taken for this run's
            data.write(render_table_json(None, errors))
        return 2
    if data:
        data.write(render_table_json(table))
    if for_people:
        show_table(table)
    return 0


def _tabulate(arguments: tuple[str, ...], take: str | None, isolation: Any, **kind: bool) -> Table:
    if kind["grundy"] and kind["misere"]:
        raise ProblemError("a misère game has no Grundy values; leave out --grundy or --misere")
    if take is not None:
        return take_table(take, arguments, **kind)
    if not arguments or ("=" in arguments[0] and "/" not in arguments[0]):
        raise ProblemError("name a problem first, as in `judge table hdu1846 n=0..20 m=3`, or use --take")
    with open_engine(Options(isolation=isolation), progress=False) as engine:
        table = problem_table(engine, engine.workspace.resolve(arguments[0]), arguments[1:], **kind)
        show_diagnostics((), engine.warnings)
        return table
