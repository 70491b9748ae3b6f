"""A class folder as a term leaves it, written as the first release wrote them."""

import random

from robodrive.api.check import check
from robodrive.files.board import bundled_boards, parse_board
from robodrive.files.bundled import solution_path
from robodrive.files.program import parse_program
from robodrive.games import find_game
from tests.support.games import turtles_board


def solo_boards(count):
    """Each with a program that wins: the course's boards, and then lanes of our own."""
    bundled = [board for board in bundled_boards() if find_game(board.game).solo][:count]
    boards = [(board, solution_path(board.name).read_text("utf-8")) for board in bundled]
    for length in range(2, 2 + count - len(boards)):
        text = turtles_board(". " * length + "J", f'title = "Lane {length}"')
        boards.append((parse_board(text, f"lane-{length}"), "forward " * length + "\n"))
    return boards


def write_term(folder, names, boards, hand_ins, seed=0):
    """About half of the programs win, and few are alike."""
    chance = random.Random(seed)
    for number in range(hand_ins):
        (board, winning), name = boards[number % len(boards)], chance.choice(names)
        lines = [line for line in winning.splitlines() if line.strip() and line[0] != "#"]
        if chance.random() < 0.5:
            lines = lines[: chance.randrange(len(lines))] or [lines[0].rsplit(" ", 1)[0]]
        cards = "".join(f"{line}\n" for line in lines) + f"# try {number}\n"
        outcome = check(board, parse_program(cards)).outcome
        subfolder = folder / board.name.rpartition("/")[2]
        subfolder.mkdir(parents=True, exist_ok=True)
        (subfolder / "board.toml").write_text(board.text, "utf-8")
        text = f"# pupil: {name}\n# board: board.toml\n# expect: {outcome}\n{cards}"
        (subfolder / f"{number // len(boards) + 1:03}-{name}.txt").write_text(text, "utf-8")
