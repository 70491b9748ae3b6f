"""robodrive read"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from robodrive.cli import options, output
from robodrive.errors import InputError
from robodrive.files.board import load_board
from robodrive.sight.picture_files import is_picture
from robodrive.text import Message


def command(
    board: options.BoardArgument,
    picture: Annotated[
        str, typer.Argument(metavar="PICTURE", help="A photo of cards, or - for standard input.")
    ],
    as_json: options.Json = False,
) -> None:
    """Print the program that lies in a photo of cards."""
    if is_picture(Path(board)):
        raise InputError("bad-usage", Message("cli.read-board-first"))
    source = options.read_picture(picture, load_board(board)).text
    if as_json:
        output.emit({"format": 1, "source": source})
    else:
        output.say(source.rstrip("\n"))
