"""Seeded random Witbots and MARI games, as the text of a board file and of a legal program."""

import random

from robodrive.files.board import parse_board
from robodrive.games.mari.rules.level import TILES
from robodrive.model.effects import Moved
from robodrive.model.grid import Facing, Square
from robodrive.model.turn import Card, Line, Turn

ROVERS = ("red", "blue", "green", "yellow")
_DRIVING = ("forward", "forward2", "dash")


def random_witbots(seed, rovers=None, crowded=None, events=None, rounds=4):
    """(board, program). What is left at None is chosen by the seed.

    A crowded board has hardly more squares than bases and drones, so rovers keep meeting.
    Every event drawn is written in the program, so the event seed does not matter.
    """
    chance = random.Random(f"witbots {seed}")
    names = ROVERS[: rovers or chance.randint(2, 4)]
    crowded = chance.random() < 0.5 if crowded is None else crowded
    events = chance.random() < 0.5 if events is None else events
    width, height = chance.randint(5, 8), chance.randint(4, 8)
    if crowded:
        width, height = chance.randint(len(names), len(names) + 1), chance.randint(3, 4)
    # Bases and drones block, so on a crowded board they keep to the south and the rest is open.
    squares = _shuffled_squares(chance, width, height)
    if crowded:
        squares.sort(key=lambda square: square.row > 1)
    homes, free = squares[: 2 * len(names)], squares[2 * len(names) :]
    tables = ""
    for name, base, drone in zip(names, homes[::2], homes[1::2], strict=True):
        start = free.pop() if crowded or chance.random() < 0.5 else base
        tables += f'[rovers.{name}]\nstart = "{_pose(chance, start)}"\n'
        tables += f'base = "{base}"\ndrone = "{drone}"\n'
    cells = {square: chance.choice("###-") for square in free[:16] if chance.random() < 0.25}
    board = f'game = "witbots"\nevents = {str(events).lower()}\n{_grid(width, height, cells)}'
    board += tables
    position = parse_board(board).start.seeded(chance.randrange(1000))
    turns = []
    while len(turns) < rounds and not position.ended:
        tries = [Turn(tuple(_choose(chance, position, name) for name in names)) for _ in range(5)]
        played = max(map(position.play, tries), key=_moves)
        turns.append(played.turn)
        position = played.position
    return board, _text(turns)


def random_mari(seed, guards=None, partner=None, crowded=None, tiles=6):
    """(board, program). The player mostly avoids losing, so that games last."""
    chance = random.Random(f"mari {seed}")
    guards = chance.randint(0, 2) if guards is None else guards
    partner = chance.random() < 0.5 if partner is None else partner
    crowded = chance.random() < 0.5 if crowded is None else crowded
    width, height = (chance.randint(3, 4) if crowded else chance.randint(5, 8) for _ in range(2))
    free = _shuffled_squares(chance, width, height)
    start = f'[start]\nmari = "{_pose(chance, free.pop())}"\n'
    if partner:
        start += f'partner = "{_pose(chance, free.pop())}"\n'
    if guards:
        start += f"guards = {[_pose(chance, free.pop()) for _ in range(guards)]}\n"
    cells = {free.pop(): "E"} | {square: "-" for square in free if chance.random() < 0.08}
    hand = ["forward", *["guards"] * bool(guards), *["battery"] * partner]
    others = [tile for tile in TILES if tile not in ("guards", "battery")]
    hand += chance.choices([*others, "forward", "left", "right"], k=max(tiles - len(hand), 0))
    board = f'game = "mari"\ntiles = "{" ".join(hand)}"\n{_grid(width, height, cells)}{start}'
    position = parse_board(board).start
    turns = []
    while not position.ended:
        options = [position.play(insertion.turn) for insertion in position.insertions]
        safe = [played for played in options if not played.position.crew.lost]
        played = chance.choice(safe if safe and chance.random() < 0.9 else options)
        turns.append(played.turn)
        position = played.position
    return board, _text(turns)


def _choose(chance, position, name):
    pool = [word for word, count in position.available(name).items() for _ in range(count)]
    pool.sort(key=lambda word: chance.random() * (0.7 if word in _DRIVING else 1))
    return Line(name, tuple(map(Card, chance.sample(pool[:4], 4))))


def _moves(played):
    return sum(isinstance(effect, Moved) for effect in played.effects)


def _shuffled_squares(chance, width, height):
    squares = [Square(column, row) for column in range(width) for row in range(height)]
    return chance.sample(squares, len(squares))


def _pose(chance, square):
    return f"{square} {chance.choice(list(Facing))}"


def _grid(width, height, cells):
    rows = (
        " ".join(cells.get(Square(column, row), ".") for column in range(width))
        for row in reversed(range(height))
    )
    return 'grid = """\n' + "\n".join(rows) + '\n"""\n'


def _text(turns):
    return "".join(f"{turn}\n" for turn in turns)
