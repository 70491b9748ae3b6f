"""The board editor's side of things: its brushes, and a drawing as a board file."""

from __future__ import annotations

import asyncio
import tomllib
from typing import Annotated, Any, Literal

import tomlkit
from pydantic import Field

from robodrive.api.check import without_a_jewel
from robodrive.classroom.hand_ins import label_from
from robodrive.classroom.limits import EDITOR_SIDE
from robodrive.classroom.requests import Posted, Word
from robodrive.errors import InputError
from robodrive.files.board import FORMAT, Board, parse_board
from robodrive.games.mari.rules.game import Mari
from robodrive.games.mari.rules.level import TILES
from robodrive.games.rotodo.rules.nodes import CELLS as NODE_CELLS
from robodrive.games.turtles.rules.deck import TURTLES, Mode
from robodrive.games.turtles.rules.field import CELLS as TURTLE_CELLS
from robodrive.model.grid import Facing, Pose, Square
from robodrive.model.position import card_noun
from robodrive.model.tokens import Kind, Token
from robodrive.render.art.catalogue import Cast
from robodrive.render.page.frames import Json, describe_piece
from robodrive.solvers.api import has_frog, solve_async
from robodrive.solvers.base import SOLVED_GAMES
from robodrive.text import counted, listed, titled

_SOLVING_S = 5.0
_ANYWHERE = Square(0, 0)
_SETTINGS = ("laser", "mode", "deck", "events", "tokens", "tiles")
_ROVER_COLOURS = ("red", "blue", "green", "yellow")
_MARI_PIECES = ("mari", "partner", "guard1", "guard2", "guard3", "guard4")
_ROVER_MARKS = (Kind.BASE, Kind.DRONE)

_Index = Annotated[int, Field(ge=0, lt=EDITOR_SIDE)]
_Row = Annotated[list[Annotated[str, Field(pattern="^[A-Za-z.#~-]{1,2}$")]], Field(min_length=1)]


class Drawing(Posted):
    """A board as it is being drawn, which need not be valid."""

    game: Literal["turtles", "witbots", "mari", "rotodo"]
    title: Word
    hint: Annotated[str, Field(max_length=1000)]
    cells: Annotated[
        list[Annotated[_Row, Field(max_length=EDITOR_SIDE)]],
        Field(min_length=1, max_length=EDITOR_SIDE),
    ]
    """Rows from south to north."""
    places: dict[Word, tuple[_Index, _Index, Annotated[int, Field(ge=0, le=3)]]]
    """The column, row and facing of each piece, and of "red base", "red drone" and the like."""
    settings: dict[Literal["laser", "mode", "deck", "events", "tokens", "tiles"], Any]


def start_editing(board: Board) -> Json:
    """The board as a drawing, and what can be drawn on it."""
    start, scene = board.start, board.start.scene
    if max(scene.width, scene.height) > EDITOR_SIDE:
        message = f"The editor takes boards of up to {EDITOR_SIDE} squares a side. Edit its file."
        raise InputError("too-large", message)
    places = {name: [*pose.square, pose.facing] for name, pose in scene.pieces.items()}
    places |= {
        token.name: [*token.square, 0] for token in scene.tokens if token.kind in _ROVER_MARKS
    }
    written = {key.lower(): value for key, value in tomllib.loads(board.text).items()}
    settings = {key: written[key] for key in _SETTINGS if key in written}
    if isinstance(start, Mari):
        settings["tiles"] = " ".join(start.hand)
    cells = [row.split() for row in reversed(start.grid)]
    return {
        "drawing": {"game": board.game, "title": board.title, "hint": board.hint}
        | {"cells": cells, "places": places, "settings": settings},
        "brushes": _cell_brushes(board.game) + _piece_brushes(board),
        "modes": list(Mode),
        "tiles": list(TILES),
        "most": EDITOR_SIDE,
    }


def board_of(drawing: Drawing) -> Board:
    """Through the text of its file, so that what is checked is what will be saved."""
    document: dict[str, Any] = {"format": FORMAT, "game": drawing.game}
    document |= {key: text for key in ("title", "hint") if (text := getattr(drawing, key))}
    document |= drawing.settings.items()
    rows = "".join(f"{' '.join(row)}\n" for row in reversed(drawing.cells))
    try:
        document["grid"] = tomlkit.string(f"\n{rows}", multiline=True)
        text = tomlkit.dumps(document | _piece_tables(drawing))
    except (TypeError, ValueError):
        raise InputError("bad-request", "A setting makes no sense. Reload the page.") from None
    return parse_board(text, f"{label_from(drawing.title).lower() or 'my-board'}.toml")


class Judge:
    """Says whether a drawing can be solved. A newer drawing ends the search for an older one."""

    def __init__(self) -> None:
        self._search: asyncio.Task[tuple[bool | None, str]] | None = None

    def cancel(self) -> None:
        if self._search:
            self._search.cancel()

    async def verdict(self, board: Board) -> Json:
        self.cancel()
        search = self._search = asyncio.create_task(_solvability(board))
        await asyncio.wait([search])
        solvable, text = (None, "Checking...") if search.cancelled() else search.result()
        return {"solvable": solvable, "text": text, "warnings": [w.message for w in board.warnings]}


async def _solvability(board: Board) -> tuple[bool | None, str]:
    if board.game not in SOLVED_GAMES:
        return True, "This board can be played. Who wins depends on the players."
    solution = await solve_async(board, time_limit_s=_SOLVING_S)
    frog = solution.solvable is False and has_frog(board)
    if frog:
        solution = await solve_async(board, frog=True, time_limit_s=_SOLVING_S)
    if solution.solvable is None:
        return None, f"No answer after {_SOLVING_S:g} seconds. Save it, and try `robodrive solve`."
    if not solution.solvable:
        return False, "This board cannot be solved."
    length = counted(solution.cards or 0, card_noun(board.game))
    if left_out := without_a_jewel(board, solution.source or ""):
        return False, f"No way was found for {listed(left_out, 'or')} to get a jewel too."
    length += "" if solution.optimal else " or fewer"
    return True, f"It can be solved, with {length}{', but only with the frog' * frog}."


def _cell_brushes(game: str) -> list[Json]:
    tokens = {
        "turtles": {cell: Token(kind, _ANYWHERE) for cell, kind in TURTLE_CELLS.items()},
        "witbots": {"#": Token(Kind.OBSTACLE, _ANYWHERE)},
        "mari": {"E": Token(Kind.EXIT, _ANYWHERE)},
        "rotodo": {c: Token(kind, _ANYWHERE, str(side)) for c, (side, kind) in NODE_CELLS.items()},
    }[game]
    bare = {".": "floor"} if game != "rotodo" else {}
    bare |= {"-": "no ground"} if game in ("witbots", "mari") else {}
    cast = Cast.of(game, [])
    return [{"cell": cell, "title": title} for cell, title in bare.items()] + [
        {"cell": cell, "title": token.name, "art": cast.token(token)}
        for cell, token in tokens.items()
    ]


def _piece_brushes(board: Board) -> list[Json]:
    usual = {"turtles": TURTLES, "witbots": _ROVER_COLOURS, "mari": _MARI_PIECES, "rotodo": ()}
    names = list(dict.fromkeys([*board.start.scene.pieces, *usual[board.game]]))
    names = names[: len(_ROVER_COLOURS)] if board.game == "witbots" else names
    cast = Cast.of(board.game, names)
    brushes = []
    for name in names:
        brushes.append({"place": name, "faces": True, **describe_piece(cast, name)})
        for kind in _ROVER_MARKS if board.game == "witbots" else ():
            token = Token(kind, _ANYWHERE, name)
            brushes.append({"place": token.name, "title": token.name, "art": cast.token(token)})
    return brushes


def _piece_tables(drawing: Drawing) -> dict[str, Any]:
    poses = {
        name: Pose(Square(column, row), Facing(facing))
        for name, (column, row, facing) in drawing.places.items()
    }
    if drawing.game == "rotodo":
        return {}
    if drawing.game == "witbots":
        rovers: dict[str, dict[str, str]] = {}
        for name, pose in poses.items():
            rover, _, mark = name.partition(" ")
            rovers.setdefault(rover, {})[mark or "start"] = str(pose.square if mark else pose)
        for rover, table in rovers.items():
            if missing := {"start", *_ROVER_MARKS} - table.keys():
                what = min(missing).replace("start", "rover")
                raise InputError("missing-key", f"{titled(rover)} has no {what} yet. Put it down.")
        return {"rovers": rovers}
    if not poses or (drawing.game == "mari" and "mari" not in poses):
        who = "MARI" if drawing.game == "mari" else "a turtle"
        raise InputError("missing-key", f"Put {who} on the board.")
    start: dict[str, Any] = {n: str(pose) for n, pose in poses.items() if not n.startswith("guard")}
    guards = sorted(poses.keys() - start.keys(), key=lambda name: (len(name), name))
    return {"start": start | ({"guards": [str(poses[name]) for name in guards]} if guards else {})}
