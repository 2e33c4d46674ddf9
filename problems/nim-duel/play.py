"""A perfect Nim player. Called as Kattis calls an interactor: INPUT ANSWER FEEDBACK_DIR."""

import sys
from functools import reduce
from operator import xor

ACCEPTED, WRONG = 42, 43


def reject(reason):
    with open(f"{sys.argv[3]}/judgemessage.txt", "w") as message:
        message.write(reason)
    sys.exit(WRONG)


def play_their_move(piles, game):
    line = sys.stdin.buffer.readline(100)
    words = line.split()
    if len(words) != 2 or not all(map(bytes.isdigit, words)):
        reject(f"game {game}: " + ("a move is a line of two numbers" if line else "no move came"))
    place, taken = map(int, words)
    if not (1 <= place <= len(piles) and 1 <= taken <= piles[place - 1]):
        reject(f"game {game}: cannot take {taken} from pile {place} of {piles}")
    piles[place - 1] -= taken


def play_our_move(piles, game):
    """With no winning move, it varies the pile and takes few stones, to give room for a mistake."""
    total = reduce(xor, piles)
    moves = [(place, pile - (pile ^ total)) for place, pile in enumerate(piles) if pile ^ total < pile]
    moves = moves or [(place, 1 + pile * (game % 3) // 4) for place, pile in enumerate(piles) if pile]
    place, taken = moves[sum(piles) // 2 % len(moves)]
    piles[place] -= taken
    print(place + 1, taken, flush=True)


with open(sys.argv[1]) as file:
    given = map(int, file.read().split())
games = next(given)
print(games, flush=True)
for game in range(1, games + 1):
    piles = [next(given) for _ in range(next(given))]
    print(len(piles))
    print(*piles, flush=True)
    play_their_move(piles, game)
    while any(piles):
        play_our_move(piles, game)
        if not any(piles):
            reject(f"game {game}: the opponent took the last stone")
        play_their_move(piles, game)
if sys.stdin.buffer.read(1000).strip():
    reject("there is more output after the last game")
sys.exit(ACCEPTED)
