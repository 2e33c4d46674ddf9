"""`judge clean`."""

import sys

import click

from judge.cache import Store
from judge.cache.eviction import clean
from judge.model import ProblemError
from judge.parsing.phrases import megabytes
from judge.report.screen import Screen

_WAIT_SECONDS = 30  # enough for a header that is being precompiled in the background


@click.command("clean")
def clean_command() -> int:
    """Empty the cache of builds, generated tests and results. Only the judge's own files are deleted."""
    store = Store.default()
    if (freed := clean(store)) is None:
        click.echo(f"another judge is using the cache; waiting up to {_WAIT_SECONDS} s", err=True)
        freed = clean(store, _WAIT_SECONDS)
    if freed is None:
        raise ProblemError("the cache is still in use; stop the other judge, then try again", store.root)
    Screen(sys.stdout).say(f"Freed {megabytes(freed)} in {store.root}")
    return 0
