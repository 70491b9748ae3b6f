"""The ROTODO opponent's levels, against random play and against each other."""

from __future__ import annotations

import math
import random
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise, product

from robodrive.files.board import Board, bundled_boards
from robodrive.games.rotodo import OPPONENT
from robodrive.games.rotodo.rules.move import Move
from robodrive.games.rotodo.rules.nodes import Side
from robodrive.games.rotodo.solver import choose_flips, choose_turn
from tests.support.rotodo import Counted

RANDOM = "random"
OPENINGS = 8
"""For each set-up. Each is played twice, with the sides changed."""
OPENINGS_AT_THE_TOP = 4
"""Games between the two best levels are long, and take most of the time."""
OPENING_MOVES = 4
POSITIONS_A_MOVE = 4000
"""In place of a time limit, so that the games are the same on any computer."""
MOVES_AT_MOST = 150
TARGET_AGAINST_RANDOM = 0.95
MOST_LUCK = 0.01
FIRST_SEED = 50_000
"""The weights were tuned on seeds below 200."""
ENDINGS = ("won", "lost", "drawn", "unfinished")


def _after_a_move(position, level, seed, chance):
    """Both sides take every flip that the move earns them."""
    if level == RANDOM:
        move = choose_flips(position, chance.choice(position.legal_moves()), position.to_move)
    else:
        move = Move.read(choose_turn(position, level, seed, Counted(POSITIONS_A_MOVE)).lines[-1])
    return position.play(choose_flips(position, move, position.to_move.other).turn).position


def opening(board: Board, seed: int):
    """A few random moves, drawn again if they end the game."""
    chance = random.Random(f"opening {seed}")
    while True:
        position = board.start
        for _ in range(OPENING_MOVES):
            if not position.ended:
                position = _after_a_move(position, RANDOM, seed, chance)
        if not position.ended:
            return position


def game(board: Board, level: str, rival: str, side: Side, seed: int) -> str:
    """How it ends for `level`, which plays `side`."""
    position, chance = opening(board, seed), random.Random(seed)
    for _ in range(MOVES_AT_MOST):
        mover = level if position.to_move is side else rival
        position = _after_a_move(position, mover, seed, chance)
        if position.ended:
            return "drawn" if position.drawn else "won" if position.winner is side else "lost"
    return "unfinished"


def luck(won: int, lost: int) -> float:
    """The chance that a player who is no better wins so many of the decided games: a sign test."""
    decided = won + lost
    return sum(math.comb(decided, wins) for wins in range(won, decided + 1)) / 2**decided


def _start_match(cores, boards, level, rival):
    openings = OPENINGS_AT_THE_TOP if (rival, level) == OPPONENT.levels[-2:] else OPENINGS
    games = list(product(Side, range(FIRST_SEED, FIRST_SEED + openings)))
    return [[cores.submit(game, board, level, rival, *each) for each in games] for board in boards]


def main() -> int:
    boards = bundled_boards("rotodo")
    matches = [(level, RANDOM) for level in OPPONENT.levels]
    matches += [(b, a) for a, b in pairwise(OPPONENT.levels)]
    print(f"Each cell: {' / '.join(ENDINGS)}.\n")
    print("| Level | Against | All |", *(f"{board.name} |" for board in boards))
    print("|---" * (3 + len(boards)) + "|")
    missed = []
    with ProcessPoolExecutor() as cores:
        coming = {match: _start_match(cores, boards, *match) for match in matches}
        for (level, rival), by_board in coming.items():
            tallies = [Counter(each.result() for each in games) for games in by_board]
            total = sum(tallies, Counter())
            cells = (" / ".join(str(t[ending]) for ending in ENDINGS) for t in (total, *tallies))
            print(f"| {level} | {rival} | {' | '.join(cells)} |", flush=True)
            least = TARGET_AGAINST_RANDOM * total.total() if rival == RANDOM else 0
            if total["won"] < least or luck(total["won"], total["lost"]) > MOST_LUCK:
                missed.append(f"{level} does not beat {rival} clearly enough")
    for each in missed:
        print("MISSED:", each)
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
