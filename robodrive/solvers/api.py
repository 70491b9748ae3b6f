"""Solving and hints for any game. The async forms search in another process."""

from __future__ import annotations

from collections.abc import Callable

from robodrive.arguments import require_loaded, require_types
from robodrive.errors import InputError, Where
from robodrive.files.board import Board
from robodrive.games.turtles.rules.deck import Mode
from robodrive.games.turtles.rules.game import Turtles
from robodrive.model.position import Position
from robodrive.solvers.base import (
    SOLVED_GAMES,
    Hint,
    Question,
    Search,
    Solution,
    SolveProgress,
    solver_of,
)

HINT_TIME_LIMIT_S = 3.0


def solve(
    board: Board,
    *,
    frog: bool = False,
    time_limit_s: float = 10.0,
    on_progress: Callable[[SolveProgress], None] | None = None,
) -> Solution:
    """Find a shortest winning program for a turtles or MARI board.

    With `frog`, the fewest cards in the main line and the frog line together. When the time is
    up, the best program found is returned with `optimal` false.
    """
    _require_solvable(board, frog, time_limit_s, on_progress)
    return _solve(board.game, board.start, frog, Search(time_limit_s, on_progress))


async def solve_async(
    board: Board,
    *,
    frog: bool = False,
    time_limit_s: float = 10.0,
    on_progress: Callable[[SolveProgress], object] | None = None,
) -> Solution:
    """`solve`, in another process, which cancelling ends. `on_progress` may be async."""
    from robodrive.solvers.worker import in_process

    _require_solvable(board, frog, time_limit_s, on_progress)
    return await in_process(
        _solve, board.game, board.start, frog, time_limit_s=time_limit_s, on_progress=on_progress
    )


async def hint_async(
    game: str, position: Position, question: Question, *, time_limit_s: float = HINT_TIME_LIMIT_S
) -> Hint:
    """The next card, found in another process. Cancelling it ends that process."""
    from robodrive.solvers.worker import in_process

    return await in_process(_hint, game, position, question, time_limit_s=time_limit_s)


def has_frog(board: Board) -> bool:
    game = board.start
    if not isinstance(game, Turtles) or Mode.PROGRAM not in game.modes.values():
        return False
    return game.deck is None or game.deck["frog"] > 0


def _solve(game: str, start: Position, frog: bool, search: Search) -> Solution:
    if frog and isinstance(start, Turtles):
        from robodrive.games.turtles import solver as turtles

        return turtles.solve(start, search, frog=True)
    return solver_of(game).solve(start, search)


def _hint(game: str, position: Position, question: Question, search: Search) -> Hint:
    return solver_of(game).hint(position, question, search)


def _require_solvable(board: Board, frog: bool, time_limit_s: float, on_progress: object) -> None:
    require_loaded(board, Board)
    require_types(frog=frog, time_limit_s=time_limit_s, on_progress=on_progress)
    if board.game not in SOLVED_GAMES:
        message = (
            f"A game of {board.game} depends on what the other players do, so no program is sure "
            "to win. Ask for a hint in `robodrive play` instead."
        )
        raise InputError("cannot-solve", message, Where(board.name))
    if frog and board.game != "turtles":
        message = "Only Robot Turtles has a frog. Solve this board without it."
        raise InputError("frog-not-allowed", message, Where(board.name))
    if not time_limit_s > 0:
        raise InputError("bad-usage", "The time limit must be more than 0 seconds.")
