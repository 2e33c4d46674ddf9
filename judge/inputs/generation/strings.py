"""Strings of given lengths, from a shape."""

from msgspec.structs import replace

from judge.inputs.records import Domain
from judge.inputs.shapes import numbers, texts
from judge.inputs.shapes.chance import Chance
from judge.inputs.shapes.slot import Shape, Slot
from judge.inputs.walk import cut

_OPEN, _WALLS = ".0", "#*X1"
_ROOMY = 40  # at this length, two letters give more strings than any file holds
_REDRAWS = 30
_MOST_ALIKE = 2000  # in a longer list, strings of one length repeat


def letters_of(domain: Domain, alphabet: int, rare: set[str], is_grid: bool) -> str:
    """In a grid, an open cell comes first and a wall last."""
    chars = domain.chars[:alphabet]
    letters = [it for it in (chars if domain.pattern else sorted(chars)) if it not in rare]
    letters.sort(
        key=lambda it: (it == " ") + (is_grid and len(letters) < 9) * ((it in _WALLS) - (it in _OPEN))
    )
    return "".join(letters) or domain.chars


def strings_of(shape: Shape, slot: Slot, lengths: list[int]) -> list[str]:
    """A shape for numbers picks the letters of all the strings at once."""
    if not any(lengths):
        return [""] * len(lengths)
    if shape.__module__ != texts.__name__:
        own = replace(
            slot, low=0, high=len(slot.letters) - 1, count=sum(lengths), width=max(lengths), pool=()
        )
        return cut("".join(map(slot.letters.__getitem__, shape(replace(own, singles=())))), lengths)
    made: dict[tuple[int, int], str] = {}
    strings: list[str] = []
    for row, length in enumerate(lengths):
        if (key := (length, row % _MOST_ALIKE)) not in made:
            own = replace(slot, count=length, place=slot.place + row, peers=slot.peers + len(lengths) - 1)
            made[key] = shape(replace(own, text=slot.text or "".join(strings[:1]))) if length else ""
        strings.append(made[key])
    return strings


def conforming(domain: Domain, strings: list[str]) -> list[str]:
    """To its pattern, and to its characters where a shape took another string's."""
    if domain.pattern:
        from judge.inputs.patterns import pattern_of

        fitted = {it: pattern_of(domain.pattern).fitted(it, domain.chars) for it in dict.fromkeys(strings)}
        strings = list(map(fitted.__getitem__, strings))
    stray = set("".join(strings)).difference(domain.chars)
    table = {ord(char): domain.chars[ord(char) % len(domain.chars)] for char in stray}
    return [it.translate(table) for it in strings] if table else strings


def lengths_for(domain: Domain, lengths: list[int], low: int, high: int) -> list[int]:
    """The nearest that its pattern allows."""
    if not domain.pattern:
        return lengths
    from judge.inputs.patterns import pattern_of

    near = {it: pattern_of(domain.pattern).length_near(it, low, high) for it in set(lengths)}
    return [it if (found := near[it]) is None else found for it in lengths]


def all_match(domain: Domain, strings: list[str]) -> bool:
    from judge.inputs.patterns import pattern_of

    return all(map(pattern_of(domain.pattern).matches, set(strings)))


def made_distinct(domain: Domain, slot: Slot, strings: list[str]) -> list[str]:
    """It may fail to."""
    if not domain.pattern:
        return _without_repeats(slot.chance, strings, slot.letters, slot.low, slot.high)
    kept = dict.fromkeys(strings)
    for _ in range(_REDRAWS):
        if missing := len(strings) - len(kept):
            lengths = lengths_for(domain, slot.any(missing), slot.low, slot.high)
            kept |= dict.fromkeys(conforming(domain, strings_of(numbers.random, slot, lengths)))
    return list(kept) if len(kept) == len(strings) else strings


def _without_repeats(chance: Chance, strings: list[str], chars: str, low: int, high: int) -> list[str]:
    """Replaces each repeat, by a string of its own length while those last."""
    seen: set[str] = set()
    counters: dict[int, int] = {}
    full: set[int] = set()
    kept, result = set(strings), []
    for string in strings:
        wanted = len(string)
        while string in seen:
            length = (
                next((it for it in range(low, high + 1) if it not in full), 0) if wanted in full else wanted
            )
            if not length and wanted in full:
                return strings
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
    text = ""
    while number:
        number, digit = divmod(number, len(chars))
        text = chars[digit] + text
    return text.rjust(length, chars[0])
