"""robodrive read"""

from __future__ import annotations

from typing import Annotated

import typer

from robodrive.cli import options, output
from robodrive.files.board import load_board


def command(
    board: options.BoardArgument,
    picture: Annotated[
        str, typer.Argument(metavar="PICTURE", help="A photo of cards, or - for standard input.")
    ],
    as_json: options.Json = False,
) -> None:
    """Print the program that lies in a photo of cards."""
    source = options.read_picture(picture, load_board(board)).text
    if as_json:
        output.emit({"format": 1, "source": source})
    else:
        output.say(source.rstrip("\n"))
