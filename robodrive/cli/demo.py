"""robodrive demo"""

from __future__ import annotations

from typing import Annotated

import typer

from robodrive.api.drive import Drive
from robodrive.cli import options, output
from robodrive.cli.run import watch
from robodrive.files.board import load_board
from robodrive.files.bundled import solution_path
from robodrive.files.program import parse_program
from robodrive.files.text import read_text

_BOARDS = {
    "turtles": "turtles/ice-gate",
    "witbots": "witbots/drone-race",
    "mari": "mari/night-watch",
    "rotodo": "rotodo/small-duel",
}
_WATCH_S = 14.0


def command(
    game: Annotated[str, typer.Argument(metavar="[GAME]", help=", ".join(_BOARDS))] = "turtles",
    as_json: options.Json = False,
    robots: options.Robots = None,
    fleet: options.FleetFile = None,
    yes: options.Yes = False,
    seed: options.Seed = 0,
    uncalibrated: options.Uncalibrated = False,
    faults: options.Faults = None,
    no_referee: options.NoReferee = False,
    speed: options.Speed = None,
) -> None:
    """Play a bundled example on simulated robots. It needs no set-up."""
    name = _BOARDS[options.read_game(game)]
    program = parse_program(read_text(solution_path(name)), f"{name}.txt")
    rig = options.drive_options(
        robots,
        fleet,
        yes=yes,
        seed=seed,
        uncalibrated=uncalibrated,
        faults=faults,
        no_referee=no_referee,
    )
    drive = Drive(load_board(name), program, rig)
    status = watch(drive, as_json=as_json, speed=speed, watch_s=_WATCH_S)
    if status == 0 and not as_json:
        output.tell("Next: `robodrive boards` lists the boards, and `robodrive serve` opens them.")
    raise typer.Exit(status)
