"""robodrive boards"""

from __future__ import annotations

from typing import Annotated, Any

import typer

from robodrive.cli import options, output
from robodrive.files.board import Board, bundled_boards
from robodrive.games import all_games
from robodrive.text import Message, Text

_HEADINGS = ("board", "lesson", "size", "title")


def command(
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help=", ".join(all_games()))
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List the bundled boards, in teaching order."""
    boards = bundled_boards(options.read_game(game) if game else None)
    if as_json:
        for board in boards:
            output.emit(summary(board))
        return
    rows: list[list[Text]] = [[Message(f"cli.boards-heading-{column}") for column in _HEADINGS]]
    for board in boards:
        size = f"{board.start.scene.width} x {board.start.scene.height}"
        rows.append([board.name, str(board.lesson or ""), size, board.shown_title])
    output.say_table(rows)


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
