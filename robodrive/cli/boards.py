"""robodrive boards"""

from __future__ import annotations

from typing import Annotated, Any

import typer

from robodrive.cli import options, output
from robodrive.files.board import Board, bundled_boards
from robodrive.files.bundled import GAMES


def command(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help=", ".join(GAMES))] = None,
    as_json: options.Json = False,
) -> None:
    """List the bundled boards, in teaching order."""
    boards = [summary(board) for board in bundled_boards(options.read_game(game) if game else None)]
    if as_json:
        for board in boards:
            output.emit(board)
        return
    rows = [
        (b["board"], str(b["lesson"] or ""), f"{b['width']} x {b['height']}", b["title"])
        for b in boards
    ]
    output.say_table([("Board", "Lesson", "Size", "Title"), *rows])


def summary(board: Board) -> dict[str, Any]:
    scene = board.start.scene
    return {
        "format": 1,
        "board": board.name,
        "game": board.game,
        "title": board.title,
        "hint": board.hint,
        "lesson": board.lesson,
        "width": scene.width,
        "height": scene.height,
    }
