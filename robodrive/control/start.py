"""Beginning a live game on any board."""

from __future__ import annotations

from typing import Any

from robodrive.control.live_game import LiveGame
from robodrive.errors import InputError
from robodrive.files.board import Board
from robodrive.games.mari.live import LiveMari
from robodrive.games.rotodo.live import LiveRotodo
from robodrive.games.turtles.live import LiveTurtles
from robodrive.games.witbots.live import LiveWitbots

AnyGame = LiveGame[Any, Any]


def start_game(
    board: Board,
    *,
    event_seed: int = 0,
    timer_s: float | None = None,
    computer: str | None = None,
    level: str | None = None,
    seed: int = 0,
) -> AnyGame:
    """`timer_s` is for Witbots. `computer` is the side of ROTODO that it plays, at `level`."""
    if timer_s and board.game != "witbots":
        raise InputError("bad-usage", "Only Witbots has a timer. Play this board without one.")
    if (computer or level) and board.game != "rotodo":
        raise InputError("bad-usage", "The computer plays ROTODO only. Play this board without it.")
    if board.game == "witbots":
        return LiveWitbots(board, event_seed, timer_s)
    if board.game == "rotodo":
        return LiveRotodo(board, computer, level, seed)
    return LiveMari(board) if board.game == "mari" else LiveTurtles(board)
