"""Witbots' board and program files."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from pydantic import Field as Setting

from robodrive.errors import InputError, Problem
from robodrive.files.board_parts import (
    BoardFile,
    Grid,
    box_warnings,
    read_grid,
    read_pose,
    read_square,
    require_names,
)
from robodrive.files.cards import FORWARD2, Vocabulary
from robodrive.files.document import Document, Table
from robodrive.files.file_format import FileFormat
from robodrive.files.program import Program, require_card_limit
from robodrive.games.witbots import GAME
from robodrive.games.witbots.rules.events import EVENTS
from robodrive.games.witbots.rules.field import OBSTACLES_IN_BOX, Field, Rover
from robodrive.games.witbots.rules.game import EVENT_LABEL, SLOTS, TOKENS, Witbots
from robodrive.games.witbots.rules.terrain import LAYOUTS, TILE_SIDE, TILES, detached, tile_squares
from robodrive.model.grid import Pose, Square
from robodrive.model.turn import Card, Line, Turn
from robodrive.text import did_you_mean, listed, quoted

_X3 = ("x 3", "3x", "\u00d73", "\u00d7 3", "3\u00d7")
_VOCABULARY = Vocabulary(TOKENS, GAME.noun, {"forward2": FORWARD2, "x3": _X3})
_CELLS = {".": "floor", "#": "obstacle", "-": "no ground"}
_RUBBISH = "rubbish"
_NAME = re.compile(r"[^\W\d_][\w-]{0,19}")
_HEADING = re.compile(r"round ?\d*")


class _RoverTable(Table):
    start: str
    base: str
    drone: str


class _WitbotsFile(BoardFile):
    grid: str = ""
    terrain: Any = None
    events: bool = False
    tokens: dict[str, int] = Setting(default={})
    rovers: dict[str, _RoverTable] = Setting(default={})


def read_board(document: Document) -> tuple[Witbots, Sequence[Problem]]:
    file = document.read(_WitbotsFile)
    grid = _read_ground(document, file)
    rovers = _read_rovers(document, file.rovers, grid)
    covered = {
        at for rover in rovers.values() for at in (rover.pose.square, rover.base, rover.drone)
    }
    obstacles = grid.squares_of("#") | grid.squares_of(_RUBBISH).difference(covered)
    board = Field(grid.width, grid.height, grid.squares_of("-"), obstacles, rovers)
    _require_free_squares(document, board)
    warnings = box_warnings(document, {"obstacles": (len(obstacles), OBSTACLES_IN_BOX)})
    return Witbots(board, _read_tokens(document, file.tokens), file.events), warnings


def _read_ground(document: Document, file: _WitbotsFile) -> Grid:
    if file.terrain is None:
        if "grid" not in document.values:
            message = '"grid" is missing. Add grid = ..., or terrain = "standard".'
            raise document.error("missing-key", message)
        return read_grid(document, file.grid, _CELLS)
    if "grid" in document.values:
        message = 'This board has both "grid" and "terrain". Keep one of them.'
        raise document.error("bad-value", message, "terrain")
    layout = _read_layout(document, file.terrain)
    cells: dict[Square, str] = {}
    for name, place in layout.items():
        squares = tile_squares(name, place)
        if shared := squares.keys() & cells.keys():
            raise document.error(
                "tiles-overlap",
                f"The {name} tile lies on another tile, at {min(shared)}. "
                f"Move it: each tile covers {TILE_SIDE} x {TILE_SIDE} squares.",
                *("terrain", name),
            )
        cells |= {square: _RUBBISH if rubbish else "." for square, rubbish in squares.items()}
    if apart := detached(layout):
        message = f"The {apart[0]} tile is not joined to the {next(iter(layout))} tile."
        advice = "Make the tiles touch along at least one square."
        raise document.error("tiles-apart", f"{message} {advice}", "terrain", apart[0])
    width, height = (max(values) + 1 for values in zip(*cells, strict=True))
    return Grid(width, height, _bare(width, height) | cells, {})


def _read_layout(document: Document, setting: object) -> Mapping[str, Pose]:
    if isinstance(setting, str):
        if (word := setting.strip().lower()) in LAYOUTS:
            return LAYOUTS[word]
        message = f"{quoted(setting)} is not a layout. {did_you_mean(word, LAYOUTS)}"
        raise document.error("bad-value", message, "terrain")
    if not isinstance(setting, dict) or not setting:
        message = '"terrain" must be "standard", "long", or a table like { crater = "a1 north" }.'
        raise document.error("bad-value", message, "terrain")
    require_names(document, setting, TILES, "a terrain tile", "terrain")
    side = TILE_SIDE * len(TILES)
    table = Grid(side, side, _bare(side, side), {})
    return {
        name: read_pose(document, str(text), table, "terrain", name)
        for name, text in setting.items()
    }


def _bare(width: int, height: int) -> dict[Square, str]:
    return {Square(column, row): "-" for column in range(width) for row in range(height)}


def _read_rovers(
    document: Document, tables: Mapping[str, _RoverTable], grid: Grid
) -> dict[str, Rover]:
    if not 2 <= len(tables) <= 4:
        raise document.error(
            "rover-count",
            f"Witbots needs 2 to 4 rovers, and this board has {len(tables) or 'none'}. "
            "Give each a heading like [rovers.red], with its start, base and drone.",
            "rovers",
        )
    rovers = {}
    for name, table in tables.items():
        if not _NAME.fullmatch(name) or name in (EVENT_LABEL, "lifter") or _HEADING.fullmatch(name):
            message = f'{quoted(name)} cannot be a rover\'s name. Use one short word, like "red".'
            raise InputError("bad-value", message, document.where(("rovers", name), of_key=True))
        rovers[name] = Rover(
            read_pose(document, table.start, grid, "rovers", name, "start"),
            read_square(document, table.base, grid, "rovers", name, "base"),
            read_square(document, table.drone, grid, "rovers", name, "drone"),
        )
    return rovers


def _require_free_squares(document: Document, board: Field) -> None:
    started: dict[Square, str] = {}
    for name, rover in board.rovers.items():
        assert rover.drone
        start = rover.pose.square
        for key, square in {"start": start, "base": rover.base, "drone": rover.drone}.items():
            there = "no ground" if square in board.holes else board.blocker(name, square)
            if key == "start" and square in started:
                there = started[square].title()
            if key == "drone" and square == rover.base:
                there = "its base"
            if there:
                raise document.error(
                    "start-blocked",
                    f"{name.title()}'s {key} cannot be on {square}: "
                    f"{there.removesuffix(f' on {square}')} is there. Choose a free square.",
                    *("rovers", name, key),
                )
        started[start] = name


def _read_tokens(document: Document, counts: Mapping[str, int]) -> dict[str, int]:
    require_names(document, counts, TOKENS, "a token", "tokens")
    for word, count in counts.items():
        if count < 0:
            message = f"The number of {word} tokens must be 0 or more."
            raise document.error("bad-value", message, "tokens", word)
    tokens = {**TOKENS, **counts}
    if sum(tokens.values()) < 2 * SLOTS:
        message = f"A player needs {2 * SLOTS} tokens or more: {SLOTS} play while {SLOTS} recharge."
        raise document.error("bad-value", f"{message} Raise a count.", "tokens")
    return tokens


def read_turns(start: Witbots, program: Program) -> list[Turn]:
    """The n-th line with each label belongs to round n, wherever it stands."""
    names = list(start.board.rovers)
    by_label: dict[str | None, list[Line]] = {label: [] for label in (EVENT_LABEL, *names)}
    written = 0
    for raw in program.lines:
        if raw.label and not raw.cards and _HEADING.fullmatch(raw.label):
            continue
        if raw.label not in by_label:
            raise _unknown_label(raw, names, start.events)
        is_event = raw.label == EVENT_LABEL
        line = _read_event(raw) if is_event else _VOCABULARY.read(raw)
        written += len(line.cards) or 1
        require_card_limit(written, line.where)
        by_label[raw.label].append(line)
    return [Turn(tuple(filter(None, lines))) for lines in zip_longest(*by_label.values())]


def _read_event(line: Line) -> Line:
    """A name may be written with a space for its hyphen."""
    words = [card.word for card in line.cards]
    if (joined := "-".join(words)) in EVENTS:
        return replace(line, cards=(Card(joined, line.cards[0].where),))
    if any(word not in EVENTS for word in words):
        message = f"{quoted(' '.join(words))} is not an event. {did_you_mean(joined, EVENTS)}"
        raise InputError("unknown-word", message, line.cards[0].where)
    return line


def _unknown_label(line: Line, names: list[str], events: bool) -> InputError:
    if line.label is None:
        choices = listed([f'"{name}:"' for name in names], "or")
        message = f"Whose tokens are these? Start the line with {choices}."
        return InputError("name-missing", message, line.where)
    advice = did_you_mean(line.label, [*names, EVENT_LABEL] if events else names)
    message = f"{quoted(line.label)} is not a rover on this board. {advice}"
    return InputError("unknown-name", message, line.where)


PART = FileFormat(read_board, read_turns, _VOCABULARY)
