"""A local judge for competitive programming.

Public: `submit`, `check`, `ProblemError` and `games`. Everything else is private and may change.
"""

__version__ = "0.1.0"
__all__ = ["ProblemError", "check", "games", "submit"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge import games
    from judge.api import check, submit
    from judge.model import ProblemError


def __getattr__(name: str) -> object:
    """Imported on first use, so that the command starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'judge' has no attribute {name!r}")
    from importlib import import_module

    if name == "games":
        return import_module("judge.games")
    return getattr(import_module("judge.model" if name == "ProblemError" else "judge.api"), name)
