"""Accepts any winning move. Called as testlib calls a checker: INPUT OUTPUT ANSWER."""

import sys
from functools import reduce
from operator import xor


def reject(reason):
    print(reason, file=sys.stderr)
    sys.exit(1)


def words(path):
    with open(path, "rb") as file:
        return iter(file.read().split())


def number(output, low, high, what):
    word = next(output, b"")
    if not (word.isdigit() and len(word) < 20 and low <= int(word) <= high):
        reject(f"{what} must be from {low} to {high}, not {word[:20].decode(errors='replace') or 'missing'}")
    return int(word)


given, output = map(int, words(sys.argv[1])), words(sys.argv[2])
for case in range(1, next(given) + 1):
    piles = [next(given) for _ in range(next(given))]
    place = number(output, 0, len(piles), f"case {case}: the pile")
    if place:
        piles[place - 1] -= number(output, 1, piles[place - 1], f"case {case}: the number of stones")
    if reduce(xor, piles):
        reject(
            f"case {case}: " + ("the opponent wins after this move" if place else "there is a winning move")
        )
if next(output, None):
    reject("there is more output after the last case")
