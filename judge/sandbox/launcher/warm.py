"""Run a Python program in a fork of the launcher, as a fresh interpreter would run it."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import atexit
import builtins
import gc
import marshal
import os
import sys
from _frozen_importlib_external import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

_FLUSH_FAILED = 120  # Python's own status for it


class WarmPython:
    def __init__(self, cold_modules: dict[str, Any], cold_kb: int) -> None:
        self.cold_kb = cold_kb
        self._nothing = compile("", "", "exec")
        self._main = type(sys)("__main__")
        self._prepared: object = None
        # The launcher's modules live on here, out of the program's sight. It imports no more after this.
        self._own_modules = dict(sys.modules)
        sys.modules.clear()
        sys.modules.update(cold_modules, __main__=self._main)
        sys.path.insert(0, "")

    def prepare(self, argv: tuple[str, ...], environment: dict[str, str]) -> None:
        if self._prepared == (argv, environment):
            return
        self._prepared = argv, environment
        source = argv[1]
        os.environ.update(environment)
        sys.argv = list(argv[1:])
        sys.path[0] = os.path.dirname(source)
        if hasattr(sys, "orig_argv"):
            sys.orig_argv = list(argv)
        loader = SourceFileLoader("__main__", source)
        vars(self._main).update(__file__=source, __loader__=loader, __builtins__=builtins)
        if sys.version_info < (3, 14):
            vars(self._main)["__annotations__"] = {}
        if sys.version_info < (3, 15):
            vars(self._main)["__cached__"] = None

    def become(self, compiled: str | None, most_descriptors: int) -> NoReturn:
        """Run the code that the build left in the file `compiled`; with None, run nothing."""
        code = self._nothing
        if compiled:
            file = os.open(compiled, os.O_RDONLY)
            code = marshal.loads(os.read(file, os.fstat(file).st_size))
        os.closerange(3, most_descriptors)
        _signal.signal(_signal.SIGINT, _signal.default_int_handler)
        status = 1
        try:
            status = _finish(_execute(code, vars(self._main)))
        finally:
            os._exit(status)


def _execute(code: Any, names: dict[str, Any]) -> int:
    try:
        exec(code, names)
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return (request.code or 0) & 0xFF
        print(request.code, file=sys.stderr)
        return 1
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
        return 1
    return 0


def _finish(status: int) -> int:
    """The visible part of an interpreter's shutdown, without taking every module apart."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    if not _flush():
        status = _FLUSH_FAILED
    sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
    # Finalisers run while the globals that they may use are still there, as in a real shutdown.
    for leftover in gc.get_objects():
        if hasattr(type(leftover), "__del__"):
            try:
                type(leftover).__del__(leftover)
            except Exception:
                return status or 1  # not worth imitating: a failure is run again cold
    _flush()
    return status


def _flush() -> bool:
    try:
        for stream in (sys.stdout, sys.stderr):
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
    except Exception:
        return False
    return True
