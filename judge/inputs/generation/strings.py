"""Strings of given lengths, in the shapes that break solutions."""

from judge.inputs.generation.chance import Chance
from judge.inputs.generation.patterns import Pattern, run_of

_ROOMY = 40  # at this length, two letters give more strings than any file holds


def strings_of(chance: Chance, pattern: Pattern, chars: str, lengths: list[int]) -> list[str]:
    total = sum(lengths)
    if pattern == "related":  # periodic, or a palindrome
        unit = "".join(chance.picks(chars, 1 + chance.magnitude(7)))
        repeats = [(unit * (length // len(unit) + 1))[:length] for length in lengths]
        return (
            repeats
            if chance.one_in(2)
            else [it[: len(it) // 2] + it[: (len(it) + 1) // 2][::-1] for it in repeats]
        )
    text = "".join(map(sorted(chars).__getitem__, run_of(chance, pattern, 0, len(chars) - 1, total)))
    strings, start = [], 0
    for length in lengths:
        strings.append(text[start : (start := start + length)])
    return strings


def made_distinct(chance: Chance, strings: list[str], chars: str, low: int, high: int) -> list[str]:
    """Replaces each repeat, by a string of its own length while those last. May come out short."""
    kept = dict.fromkeys(strings)
    if len(kept) == len(strings):
        return strings
    seen: set[str] = set()
    counters: dict[int, int] = {}
    full: set[int] = set()
    result: list[str] = []
    for string in strings:
        wanted = len(string)
        while string in seen:
            spare = (each for each in range(low, high + 1) if each not in full)
            length = next(spare, 0) if wanted in full else wanted
            if not length:
                return result
            count = len(chars) ** min(length, _ROOMY)
            number = counters[length] = counters.get(length, -1) + 1
            if number >= count:
                full.add(length)
                continue
            fresh = _numbered(
                chance.between(0, count - 1) if count > 4 * len(strings) else number, chars, length
            )
            string = string if fresh in kept else fresh
        seen.add(string)
        result.append(string)
    return result


def _numbered(number: int, chars: str, length: int) -> str:
    digits = []
    while number:
        number, digit = divmod(number, len(chars))
        digits.append(chars[digit])
    return "".join(reversed(digits)).rjust(length, chars[0])
