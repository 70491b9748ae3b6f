"""Arguments and options that several commands share."""

from __future__ import annotations

import io
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from robodrive.errors import InputError
from robodrive.files.bundled import GAMES
from robodrive.files.program import Program, load_program, program_in
from robodrive.files.text import read_stream
from robodrive.text import did_you_mean, quoted

if TYPE_CHECKING:
    from robodrive.devices.options import DriveOptions

WATCHABLE_SPEED = 4.0
"""The simulator's pace for somebody who is watching, unless --speed is given."""

_ROBOTS = "Robots"
_SIMULATOR = "Simulator"

BoardArgument = Annotated[
    str, Argument(metavar="BOARD", help="A board file, or the name of a bundled board.")
]
ProgramArgument = Annotated[
    str, Argument(metavar="PROGRAM", help="A program file, or - for standard input.")
]
Json = Annotated[bool, Option("--json", help="Print JSON only, one object a line.")]
EventSeed = Annotated[int, Option(metavar="N", help="Fixes which Witbots events are drawn.")]
Together = Annotated[
    bool, Option("--together", help="Move every robot as soon as the squares it needs are free.")
]
Return = Annotated[bool, Option("--return", help="Drive back to the start afterwards.")]
JournalFile = Annotated[
    Path | None, Option("--journal", metavar="FILE", help="Keep the run's journal here.")
]
Robots = Annotated[
    list[str] | None,
    Option(
        "--robot",
        metavar="PIECE=LINK",
        help="Who plays a piece: serial:PORT, ble:NAME, a URL, sim, or a fleet robot. Repeatable.",
        rich_help_panel=_ROBOTS,
    ),
]
FleetFile = Annotated[
    Path | None,
    Option("--fleet", metavar="FILE", help="Your robots and your mat.", rich_help_panel=_ROBOTS),
]
Yes = Annotated[
    bool,
    Option(
        "--yes",
        help="Nobody is at the mat: robots are in place, and tokens are on the screen only.",
        rich_help_panel=_ROBOTS,
    ),
]
Seed = Annotated[
    int, Option(metavar="N", help="Fixes the simulator's chance.", rich_help_panel=_SIMULATOR)
]
Uncalibrated = Annotated[
    bool,
    Option(
        "--uncalibrated",
        help="Simulate robots that have not been calibrated.",
        rich_help_panel=_SIMULATOR,
    ),
]
Faults = Annotated[
    list[str] | None,
    Option(
        "--fault",
        metavar="FAULT",
        help="Inject a fault, such as loss=0.2 or beep:bump@12. Repeatable.",
        rich_help_panel=_SIMULATOR,
    ),
]
NoReferee = Annotated[
    bool,
    Option(
        "--no-referee",
        help="The simulator never stops a run, so that it ends as it would on hardware.",
        rich_help_panel=_SIMULATOR,
    ),
]
Speed = Annotated[
    float | None,
    Option(
        metavar="TIMES",
        min=0.1,
        max=1000,
        help="How many times faster than real time.",
        rich_help_panel=_SIMULATOR,
    ),
]


def read_game(word: str) -> str:
    if word.lower() not in GAMES:
        raise InputError("bad-usage", f"{quoted(word)} is not a game. {did_you_mean(word, GAMES)}")
    return word.lower()


def read_program(argument: str) -> Program:
    if argument == "-":
        stream = sys.stdin.buffer if sys.stdin else io.BytesIO()
        return program_in(read_stream(stream, "<stdin>"), "<stdin>")
    return load_program(argument)


def drive_options(
    robots: list[str] | None = None,
    fleet: Path | None = None,
    *,
    yes: bool = False,
    seed: int = 0,
    uncalibrated: bool = False,
    faults: list[str] | None = None,
    no_referee: bool = False,
) -> DriveOptions:
    from robodrive.devices.options import DriveOptions
    from robodrive.files.fleet import load_fleet

    links: dict[str, str] = {}
    for text in robots or ():
        piece, _, link = (part.strip() for part in text.partition("="))
        if not link or not re.fullmatch(r"[\w-]+", piece):
            message = f"--robot {quoted(text)} must name a piece and a link, like beep=serial:COM3."
            raise InputError("bad-usage", message)
        if piece.lower() in links:
            raise InputError("bad-usage", f"--robot names {quoted(piece)} twice. Keep one of them.")
        links[piece.lower()] = link
    return DriveOptions(
        links,
        load_fleet(fleet) if fleet else None,
        attended=not yes,
        seed=seed,
        calibrated=not uncalibrated,
        faults=tuple(faults or ()),
        referee=not no_referee,
    )
