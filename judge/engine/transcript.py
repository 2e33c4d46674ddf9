"""What two programs said to each other: its start and its end, in bounded memory."""

from collections import deque

from judge.parsing.phrases import counted

_FIRST_LINES, _LAST_LINES, _LINE_BYTES = 6, 14, 200
SOLUTION, INTERACTOR = "> ", "< "


class Transcript:
    def __init__(self) -> None:
        self._first: list[tuple[str, bytes]] = []
        self._last: deque[tuple[str, bytes]] = deque(maxlen=_LAST_LINES)
        self._count = 0
        self._unfinished = {SOLUTION: b"", INTERACTOR: b""}

    def add(self, speaker: str, data: bytes) -> None:
        *lines, rest = (self._unfinished[speaker] + data).split(b"\n")
        self._unfinished[speaker] = rest[: _LINE_BYTES + 1]
        self._count += len(lines)
        room = _FIRST_LINES - len(self._first)
        self._first += [(speaker, line[: _LINE_BYTES + 1]) for line in lines[:room]]
        self._last += [(speaker, line[: _LINE_BYTES + 1]) for line in lines[room:][-_LAST_LINES:]]

    def __str__(self) -> str:
        left_out = self._count - len(self._first) - len(self._last)
        return "".join(
            [
                *(f"{_shown(*line)}\n" for line in self._first),
                f"... {counted(left_out, 'more line')}\n" * bool(left_out),
                *(f"{_shown(*line)}\n" for line in self._last),
                *(f"{_shown(*line)} (no line break)\n" for line in self._unfinished.items() if line[1]),
            ]
        )


def _shown(speaker: str, line: bytes) -> str:
    return speaker + line[:_LINE_BYTES].decode(errors="backslashreplace") + "…" * (len(line) > _LINE_BYTES)
