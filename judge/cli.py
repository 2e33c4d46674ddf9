"""The `judge` command: its entry point, signals and exit statuses."""

import io
import os
import signal
import sys
import time
from contextlib import AbstractContextManager, nullcontext
from typing import NoReturn

import click

from judge.commands.registry import judge

FAILED = 2
INTERRUPTED = 130
_GRACE_SECONDS = 2
_AWAITED = {"run", "submit", "check", "stress"}


def main() -> NoReturn:
    if os.name == "nt":
        click.echo(
            "error: judge does not run on Windows itself. Run `wsl --install`, "
            "then install and start judge inside WSL (Windows Subsystem for Linux).",
            err=True,
        )
        sys.exit(FAILED)
    _replace_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    _stop_on_signals()
    sys.exit(_run())


def is_awaited() -> bool:
    """Whether this is a command whose start-up is much of its time."""
    return not _AWAITED.isdisjoint(sys.argv[1:4]) and "--help" not in sys.argv and "-h" not in sys.argv


def _replace_closed_streams() -> None:
    """As after `>&-`. In this order each takes its own descriptor, which no test's file may then get."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode, encoding="utf-8"))


def _run() -> int:
    try:
        with _head_start():
            return int(judge.main(prog_name="judge", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return FAILED
    except (click.Abort, KeyboardInterrupt):
        click.echo("interrupted", err=True)
        return INTERRUPTED
    except Exception as error:
        from judge.report.screen import show_diagnostics
        from judge.wiring.errors import explain

        show_diagnostics([explain(error)], plain=True)
        return FAILED


def _head_start() -> AbstractContextManager[None]:
    if not is_awaited():
        return nullcontext()
    from judge.sandbox.connection import launchers_started_ahead

    return launchers_started_ahead()


def _stop_on_signals() -> None:
    """The first signal stops the run cleanly. A repeat waits for that, unless it is taking too long."""
    first: float | None = None

    def stop(number: int, frame: object) -> None:
        nonlocal first
        if first is None:
            first = time.monotonic()
            raise KeyboardInterrupt
        if time.monotonic() - first > _GRACE_SECONDS:
            os._exit(INTERRUPTED)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
