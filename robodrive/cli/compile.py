"""robodrive compile"""

from __future__ import annotations

from robodrive.api.compile import compile
from robodrive.cli import options, output
from robodrive.files.board import load_board
from robodrive.text import counted


def command(
    board: options.BoardArgument,
    program: options.ProgramArgument,
    together: options.Together = False,
    return_home: options.Return = False,
    event_seed: options.EventSeed = 0,
    as_json: options.Json = False,
    robots: options.Robots = None,
    fleet: options.FleetFile = None,
    camera: options.CameraSource = None,
    yes: options.Yes = False,
) -> None:
    """Show the motion commands, what each waits for, and the expected time."""
    chosen = options.drive_options(robots, fleet, camera=camera)
    loaded = load_board(board)
    result = compile(
        loaded,
        options.read_program(program, loaded),
        robots=chosen.robots,
        fleet=chosen.fleet,
        together=together,
        return_home=return_home,
        yes=yes,
        camera=chosen.camera,
        event_seed=event_seed,
    )
    if as_json:
        output.emit(result.to_dict())
        return
    rows = [
        (
            str(each.id),
            ",".join(map(str, each.waits_for)),
            each.card or "",
            f"{each.seconds:.1f} s" if each.kind == "command" else each.kind,
            each.text,
        )
        for each in result.instructions
    ]
    output.say_table([("#", "After", "Card", "Time", "What happens"), *rows])
    output.warn(result.warnings)
    kinds = [each.kind for each in result.instructions]
    commands, cues = (counted(kinds.count(kind), kind) for kind in ("command", "cue"))
    output.say(f"{commands} and {cues}, about {result.seconds:.0f} s.")
