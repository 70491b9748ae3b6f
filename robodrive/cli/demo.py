"""robodrive demo"""

from __future__ import annotations

from typing import Annotated

import typer

from robodrive.api.drive import Drive
from robodrive.cli import options, output
from robodrive.cli.run import watch
from robodrive.errors import InputError
from robodrive.files.board import load_board
from robodrive.files.bundled import solution_path
from robodrive.files.program import parse_program
from robodrive.files.text import read_text
from robodrive.games import all_games
from robodrive.text import Message, listed

_BOARDS = {name: f"{name}/{game.demo}" for name, game in all_games().items() if game.demo}
_FIRST = next(iter(_BOARDS))
_WATCH_S = 14.0


@options.driving_command
def command(
    game: Annotated[str, typer.Argument(metavar="[GAME]", help=", ".join(_BOARDS))] = _FIRST,
    as_json: options.Json = False,
    *,
    driving: options.Driving,
    speed: options.Speed = None,
) -> None:
    """Play a bundled example on simulated robots. It needs no set-up."""
    if not (name := _BOARDS.get(options.read_game(game))):
        raise InputError("bad-usage", Message("cli.demo-none", games=listed(_BOARDS, "or")))
    program = parse_program(read_text(solution_path(name)), f"{name}.txt")
    drive = Drive(load_board(name), program, driving())
    status = watch(drive, as_json=as_json, speed=speed, watch_s=_WATCH_S)
    if status == 0 and not as_json:
        output.tell(Message("cli.demo-next"))
    raise typer.Exit(status)
