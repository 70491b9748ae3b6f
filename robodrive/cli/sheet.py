"""`robodrive sheet`."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from robodrive.cli import options, output
from robodrive.errors import InputError
from robodrive.files.board import Board, bundled_boards, load_board
from robodrive.files.writing import refuse_other_kinds, refuse_to_replace, write_atomically
from robodrive.games import all_games
from robodrive.render.printed.paper import MOST_PAGES, Page, Paper
from robodrive.solvers.api import can_solve
from robodrive.solvers.base import SolveProgress
from robodrive.text import Message

_PATIENCE_S = 1.0


def command(
    names: Annotated[
        list[str],
        Argument(metavar="BOARD", help="A board, or a game for all of its bundled boards."),
    ],
    file: Annotated[Path, Option("--output", "-o", metavar="FILE.pdf", help="The PDF to write.")],
    answers: Annotated[
        bool, Option("--answers", help="Make the answer key: a shortest program, and its route.")
    ] = False,
    paper: Annotated[
        Page, Option(case_sensitive=False, help="A3 and tabloid are a large print of the page.")
    ] = Page.A4,
    time_limit: Annotated[
        float, Option(metavar="SECONDS", help="For each search. Then use the best program so far.")
    ] = 10.0,
    as_json: options.Json = False,
) -> None:
    """Make a one-page worksheet for each board, or the answer key."""
    from robodrive.render.printed.answers import find_answer, why_no_answer
    from robodrive.render.printed.worksheet import print_worksheets

    boards = [board for name in names for board in _boards_named(name)]
    if len(boards) > MOST_PAGES:
        raise InputError("too-large", Message("cli.sheet-too-many", most=MOST_PAGES))
    if not time_limit > 0:
        raise InputError("bad-usage", Message("solvers.no-time"))
    if answers and not any(map(can_solve, boards)):
        message = Message("cli.sheet-no-key", why=why_no_answer(boards[0]))
        raise InputError("cannot-solve", message)
    refuse_to_replace(file, names)
    refuse_other_kinds(file, ".pdf", opening="%PDF")
    found = {
        name: find_answer(
            board, for_key=answers, time_limit_s=time_limit, on_progress=_telling_once(name)
        )
        for name, board in {board.name: board for board in boards}.items()
    }
    pages = [(board, found[board.name]) for board in boards]
    printed = print_worksheets(pages, paper=Paper(paper), answers=answers)
    write_atomically(file, printed.pdf)
    misread = [each for b in boards for each in b.warnings if each.code == "assumed-encoding"]
    warnings = list(dict.fromkeys(misread + printed.warnings))
    if as_json:
        records = [{"board": b.name} | (a.solution.to_dict() if answers else {}) for b, a in pages]
        output.emit(
            {"format": 1, "file": str(file), "pages": len(pages), "paper": paper}
            | {"answers": answers, "boards": records}
            | {"warnings": [warning.to_dict() for warning in warnings]}
        )
        return
    output.warn(warnings)
    wrote = "cli.sheet-wrote-key" if answers else "cli.sheet-wrote"
    output.say(Message(wrote, file=file, count=len(pages)))


def _boards_named(name: str) -> list[Board]:
    if name.lower() in all_games() and not os.path.isfile(name):
        return bundled_boards(name.lower())
    return [load_board(name)]


def _telling_once(board: str) -> Callable[[SolveProgress], None]:
    """Says why the command is silent, if a search takes long."""
    told = False

    def report(progress: SolveProgress) -> None:
        nonlocal told
        if not told and progress.elapsed_s > _PATIENCE_S:
            told = True
            output.tell(Message("cli.sheet-solving", board=board))

    return report
