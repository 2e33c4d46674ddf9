"""Impartial two-player games: a search that knows only the rules, and the classic closed forms.

>>> Game(lambda n: [n - take for take in (1, 4) if take <= n]).winning_moves(8)
[7]
>>> nim([3, 6, 9]).winning_moves
[(3, 6, 5)]

The names in `__all__` are public. The modules of this package are private.
"""

from judge.games.search import CycleError, Game, GameError, LimitError, Result
from judge.games.templates import bash, nim, subtraction, sum_games, wythoff

__all__ = [
    "CycleError",
    "Game",
    "GameError",
    "LimitError",
    "Result",
    "bash",
    "nim",
    "subtraction",
    "sum_games",
    "wythoff",
]
