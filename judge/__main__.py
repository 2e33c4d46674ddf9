"""The process around `judge.cli`, for the `judge` script and `python -m judge`: a quick start and exit."""

import gc
import os
import sys


def main() -> None:
    gc.set_threshold(50_000)  # start-up makes many objects and little garbage
    from judge import cli

    try:
        cli.main()
    except SystemExit as ending:
        gc.freeze()  # nor is any worth collecting on the way out
        if not cli.is_awaited() or not isinstance(ending.code, int):
            raise
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        except OSError:
            raise ending from None  # an ordinary exit reports it
        os._exit(ending.code)  # taking every module apart would be a twentieth of a short command


if __name__ == "__main__":
    main()
