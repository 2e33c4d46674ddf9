"""Run a Python program in a fork of the launcher, as a fresh interpreter would run it."""

from __future__ import annotations

import _io
import _signal  # type: ignore[import-not-found]
import atexit
import builtins
import ctypes
import gc
import marshal
import os
import sys
from _frozen_importlib_external import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, NoReturn

_Function: Any = type(lambda: None)
_FLUSH_FAILED = 120  # Python's own status for it
# Nobody sees the first two finalised. The others have no finaliser, and asking them would copy pages.
_NEED_NO_SHUTDOWN = {_io.BytesIO, _io.StringIO, tuple, list, dict, set, _Function}


class WarmPython:
    def __init__(self, cold_modules: dict[str, Any], cold_kb: int) -> None:
        self.cold_kb = cold_kb
        self._nothing = compile("", "", "exec")
        self._shut_down = ctypes.pythonapi.Py_Exit
        self._depth = _DepthCounter()
        self._prepared: object = None
        del os.environ["LD_BIND_NOW"]
        # The launcher's modules live on here, out of the program's sight. It imports no more after this.
        self._own_modules = dict(sys.modules)
        sys.modules.clear()
        sys.modules.update(cold_modules, __main__=type(sys)("__main__"))
        # But os.wait4 imports this one, and must not look for it in a program's folder.
        self._lent = {"resource": self._own_modules["resource"]} if "resource" not in cold_modules else {}
        sys.modules.update(self._lent)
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
        names = vars(sys.modules["__main__"])
        names.update(__file__=source, __loader__=loader, __builtins__=builtins)
        if sys.version_info < (3, 14):
            names["__annotations__"] = {}
        if sys.version_info < (3, 15):
            names["__cached__"] = None

    def become(self, compiled: str | None, most_descriptors: int) -> NoReturn:
        """Run the code that the build left in the file `compiled`; with None, run nothing."""
        code = self._nothing
        if compiled:
            file = os.open(compiled, os.O_RDONLY)
            code = marshal.loads(os.read(file, os.fstat(file).st_size))
        for name in self._lent:
            del sys.modules[name]
        os.closerange(3, most_descriptors)
        _signal.signal(_signal.SIGINT, _signal.default_int_handler)
        status = 1
        try:
            # No frame here may keep the program's globals, or a shutdown would not finalise them.
            status = _finish(_execute(code, vars(sys.modules["__main__"]), self._depth), self._shut_down)
        finally:
            os._exit(status)


class _DepthCounter:
    """The interpreter's count of frames, which is reset so that the launcher's cost the program nothing.

    A raised recursion limit would show, and would give threads more than they have in a fresh interpreter.
    The count's place differs by version, so it is found as the one number that each call moves by one.
    """

    def __init__(self) -> None:
        thread_state = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThreadState_Get", ctypes.pythonapi))()
        numbers = (ctypes.c_int * 32).from_address(thread_state)

        def seen_from(depth: int) -> list[int]:
            return seen_from(depth - 1) if depth else numbers[:]

        near, far = seen_from(0), seen_from(37)
        # Any other outcome is an error, after which this Python's programs start cold.
        [place] = [at for at, (a, b) in enumerate(zip(near, far)) if abs(a - b) == 37]
        self.count = ctypes.c_int.from_address(thread_state + place * ctypes.sizeof(ctypes.c_int))
        self.no_frames = 0 if far[place] > near[place] else sys.getrecursionlimit()  # 3.11 counts down


def _execute(code: Any, names: dict[str, Any], depth: _DepthCounter) -> int:
    try:
        depth.count.value = depth.no_frames
        _Function(code, names)()  # `exec` would count as a frame in some versions
    except SystemExit as request:
        return _status(request)
    except BaseException as error:
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next  # without this frame
        try:
            sys.excepthook(type(error), error, error.__traceback__)
        except SystemExit as request:
            return _status(request)
        return -_signal.SIGINT if type(error) is KeyboardInterrupt else 1
    return 0


def _status(request: SystemExit) -> int:
    code = 0 if request.code is None else request.code
    if isinstance(code, int):
        return code & 0xFF if -sys.maxsize - 1 <= code <= sys.maxsize else 0xFF
    print(code, file=sys.stderr)
    return 1


def _finish(status: int, shut_down: Callable[[int], object]) -> int:
    """The visible part of an interpreter's shutdown, without taking every module apart."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    sys.modules.get("atexit", atexit)._run_exitfuncs()  # before 3.10 each import has its own list
    if not _flush():
        return _FLUSH_FAILED
    if status < 0:
        _signal.signal(-status, _signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    # Only the program's objects are listed: the launcher's are frozen.
    if any(hasattr(kind, "__del__") for kind in set(map(type, gc.get_objects())) - _NEED_NO_SHUTDOWN):
        gc.unfreeze()
        shut_down(status)  # the order of finalisers decides what open files still write
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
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
