"""A position is the size of the board that is left, with the coin in its top right corner."""


def start(n, m):
    return n, m


def moves(position):
    n, m = position
    left, down, diagonal = (n, m - 1), (n - 1, m), (n - 1, m - 1)
    return [board for board in (left, down, diagonal) if min(board) >= 1]


def answer(result):
    return "Wonderful!" if result.wins else "What a pity!"


def describe(position):
    return "the {} x {} board".format(*position)
