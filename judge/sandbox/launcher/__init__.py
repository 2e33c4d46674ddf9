"""The small process that starts programs, so that their time and memory are their own.

For warm runs it lives in the user's Python, which may be 3.8 and has none of our dependencies. So it is
loaded as a top-level package, imports nothing from `judge`, and avoids heavy modules: its size is the
least memory that can be measured.
"""

import sys


def resident_kb() -> int:
    """This process's resident memory, or 0 where there is no /proc."""
    try:
        with open("/proc/self/status", "rb") as status:
            return int(status.read().partition(b"VmRSS:")[2].split()[0])
    except (OSError, IndexError):
        return 0


def main() -> None:
    # What a cold interpreter would have at this point; a warm program gets to see no more.
    cold_modules = {name: module for name, module in sys.modules.items() if name != __name__}
    cold_kb = resident_kb()
    from .serve import serve

    sys.path.pop()
    serve(int(sys.argv[1]), cold_modules, cold_kb)
