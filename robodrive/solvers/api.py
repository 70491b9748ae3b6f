"""Solving and hints for any game. The async forms search in another process."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from robodrive.arguments import require_loaded, require_types
from robodrive.errors import NOWHERE, InputError, Where
from robodrive.files.board import Board
from robodrive.files.program import parse_program
from robodrive.games import all_games, find_game
from robodrive.model.position import Position
from robodrive.model.trace import play_through
from robodrive.solvers.base import Frog, Hint, Question, Search, Solution, SolveProgress, Solver
from robodrive.text import Message, Text, listed, titled

HINT_TIME_LIMIT_S = 3.0


def solve(
    board: Board,
    *,
    frog: bool = False,
    time_limit_s: float = 10.0,
    on_progress: Callable[[SolveProgress], None] | None = None,
) -> Solution:
    """Find a shortest winning program for a board of a game that needs no opponent.

    With `frog`, the fewest cards in the main line and the frog line together. When the time is
    up, the best program found is returned with `optimal` false.
    """
    find = _search_for(board, frog, time_limit_s, on_progress)
    return find(board.start, Search(time_limit_s, on_progress))


async def solve_async(
    board: Board,
    *,
    frog: bool = False,
    time_limit_s: float = 10.0,
    on_progress: Callable[[SolveProgress], object] | None = None,
) -> Solution:
    """`solve`, in another process, which cancelling ends. `on_progress` may be async."""
    from robodrive.solvers.worker import in_process

    find = _search_for(board, frog, time_limit_s, on_progress)
    return await in_process(find, board.start, time_limit_s=time_limit_s, on_progress=on_progress)


async def hint_async(
    game: str, position: Position, question: Question, *, time_limit_s: float = HINT_TIME_LIMIT_S
) -> Hint:
    """The next card, found in another process. Cancelling it ends that process."""
    from robodrive.solvers.worker import in_process

    return await in_process(solver_of(game).hint, position, question, time_limit_s=time_limit_s)


def solver_of(name: str, where: Where = NOWHERE) -> Solver[Any]:
    game = find_game(name)
    if not game.has("solver"):
        raise InputError("cannot-solve", Message("solvers.no-solver", game=game), where)
    return game.part("solver", Solver)


def can_solve(board: Board) -> bool:
    return find_game(board.game).has("solver") and solver_of(board.game).solve is not None


def frog_of(board: Board) -> Frog[Any] | None:
    frog = solver_of(board.game).frog if can_solve(board) else None
    return frog if frog and frog.is_allowed(board.start) else None


def has_frog(board: Board) -> bool:
    return frog_of(board) is not None


def proved_shortest(board: Board, *, frog: bool, time_limit_s: float) -> int | None:
    """The fewest cards that win, if that is proved in time."""
    if time_limit_s <= 0 or not can_solve(board):
        return None
    solution = solve(board, frog=frog, time_limit_s=time_limit_s)
    return solution.cards if solution.optimal else None


def left_out(board: Board, solution: Solution) -> list[Text]:
    """The pieces for which a solution does not win the solver's `prize`."""
    if not solver_of(board.game).prize:
        return []
    end = play_through(board.start, board.turns_of(parse_program(solution.source or ""))).end
    return [titled(piece) for piece in board.pieces if piece not in end.winners]


def _search_for(
    board: Board, frog: bool, time_limit_s: float, on_progress: object
) -> Callable[[Position, Search], Solution]:
    require_loaded(board, Board)
    require_types(frog=frog, time_limit_s=time_limit_s, on_progress=on_progress)
    where = Where(board.name)
    solver = solver_of(board.game, where)
    if solver.solve is None:
        raise InputError("cannot-solve", Message("solvers.has-opponent", game=board.game), where)
    if frog and not solver.frog:
        games = [g for g in all_games().values() if g.has("solver") and solver_of(g.name).frog]
        message = Message("solvers.no-frog", count=len(games), games=listed(games))
        raise InputError("frog-not-allowed", message, where)
    if not time_limit_s > 0:
        raise InputError("bad-usage", Message("solvers.no-time"))
    return solver.frog.solve if frog and solver.frog else solver.solve
