"""A photo of cards, as a program."""

from __future__ import annotations

from robodrive.errors import InputError, Where
from robodrive.files.board import Board
from robodrive.files.program import Program, parse_program
from robodrive.sight import require_extra
from robodrive.sight.cards.deck import Rows, card_tags_of, laid_in, require_cards


def program_in_photo(board: Board, data: bytes, name: str) -> Program:
    """It holds only the text. Whether that is legal is for the rules to say. Raises InputError."""
    try:
        require_cards(board.game)
        return parse_program(source_of(board, rows_in_photo(data)), name)
    except InputError as error:
        raise InputError(error.problem.code, error.problem.text, Where(name)) from None


def rows_in_photo(data: bytes) -> Rows:
    require_extra()
    from robodrive.sight.cards.reading import read_rows
    from robodrive.sight.photos import photo_in

    return read_rows(photo_in(data, "<photo>"))


def source_of(board: Board, rows: Rows) -> str:
    laid = laid_in(rows, board.game, board.start)
    lines = card_tags_of(board.game).lines(board.start, laid)
    return "".join(f"{line}\n" for line in lines)
