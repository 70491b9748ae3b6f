"""robodrive solve"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from rich.console import Console

from robodrive.api.check import without_a_jewel
from robodrive.cli import options, output
from robodrive.files.board import Board, load_board
from robodrive.games.turtles.rules.deck import Mode
from robodrive.games.turtles.rules.game import Turtles
from robodrive.model.position import card_noun
from robodrive.solvers.api import has_frog, solve
from robodrive.solvers.base import Solution, SolveProgress
from robodrive.status import Status
from robodrive.text import counted, listed

_PLAIN_REPORT_EVERY_S = 1.0


def command(
    board: options.BoardArgument,
    frog: Annotated[
        bool, typer.Option("--frog", help="Use the frog: the fewest cards in both lines together.")
    ] = False,
    time_limit: Annotated[
        float, typer.Option(metavar="SECONDS", help="Then give the best program found so far.")
    ] = 10.0,
    as_json: options.Json = False,
) -> None:
    """Find a shortest program for a Robot Turtles or MARI board."""
    loaded = load_board(board)
    output.warn(loaded.warnings)
    with _progress_shown() as show:
        solution = solve(loaded, frog=frog, time_limit_s=time_limit, on_progress=show)
    if as_json:
        output.emit(solution.to_dict())
    elif solution.source:
        output.say(f"# {_summary(loaded, solution, frog)}\n{solution.source.rstrip()}")
    elif solution.solvable is None:
        output.tell(f"Nothing was found in {time_limit:g} s. Try a longer --time-limit.")
    else:
        output.tell(f"No program can win this board.{_advice(loaded, frog)}")
    statuses = {True: Status.DONE, False: Status.NOT_WON, None: Status.OUT_OF_TIME}
    raise typer.Exit(statuses[solution.solvable])


@contextmanager
def _progress_shown() -> Iterator[Callable[[SolveProgress], None]]:
    console = Console(stderr=True, highlight=False)
    if console.is_terminal and not console.is_dumb_terminal:
        with console.status("Searching", spinner="line") as status:
            yield lambda progress: status.update(_in_words(progress))
        return
    reported_s = 0.0

    def report(progress: SolveProgress) -> None:
        nonlocal reported_s
        if progress.elapsed_s - reported_s >= _PLAIN_REPORT_EVERY_S:
            reported_s = progress.elapsed_s
            output.tell(_in_words(progress))

    yield report


def _in_words(progress: SolveProgress) -> str:
    best = f", best so far {counted(progress.best, 'card')}" if progress.best else ""
    return (
        f"Searching: {progress.elapsed_s:.0f} of {progress.limit_s:g} s, "
        f"{progress.tried:,} positions{best}"
    )


def _summary(board: Board, solution: Solution, frog: bool) -> str:
    cards = counted(solution.cards or 0, card_noun(board.game))
    turtles = list(board.start.modes) if isinstance(board.start, Turtles) else []
    if len(turtles) > 1:
        left_out = without_a_jewel(board, solution.source or "")
        cards += f" in all, with no jewel for {listed(left_out, 'or')}" if left_out else " in all"
    if solution.optimal:
        but = " without the frog" if has_frog(board) and not frog else ""
        return f"{cards}: proved shortest{but}."
    if frog and len(turtles) > 1:
        return f"{cards}: the best found, not proved shortest."
    return f"{cards}: the best found, not proved shortest. A longer --time-limit may find better."


def _advice(board: Board, frog: bool) -> str:
    if not isinstance(board.start, Turtles):
        return " Check its tiles, and that there is a way to the exit."
    if set(board.start.modes.values()) == {Mode.ON_JEWEL}:
        return " In on-jewel mode a turtle waits for another to win. Give one a different mode."
    advice = " Check that there is a way to a jewel, and that the deck has the cards for it."
    return advice + (" If cards are too few, try --frog." if has_frog(board) and not frog else "")
