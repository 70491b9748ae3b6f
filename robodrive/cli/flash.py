"""`robodrive flash`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from robodrive.cli import output
from robodrive.cli.options import Json
from robodrive.errors import InputError
from robodrive.makes import Flasher, flashable_makes
from robodrive.text import did_you_mean, listed, quoted, sentences

if TYPE_CHECKING:
    from robodrive.workshop.flash import Flashed

_NAMES = list(flashable_makes())
_FORCE = f"Turn a {_NAMES[0]}'s board into a {_NAMES[-1]}'s, or the other way."


def command(
    make: Annotated[str, Argument(metavar="|".join(_NAMES), help="What the board is in.")],
    name: Annotated[
        str | None,
        Option("--name", metavar="NAME", help="What to call it. Otherwise it keeps its name."),
    ] = None,
    port: Annotated[
        str | None,
        Option("--port", "--robot", metavar="PORT", help="Such as COM3, if there are several."),
    ] = None,
    image: Annotated[
        Path | None, Option(metavar="FILE", help="A .hex file that you have built yourself.")
    ] = None,
    force: Annotated[bool, Option("--force", help=_FORCE)] = False,
    as_json: Json = False,
) -> None:
    from robodrive.cli.loop import run_main

    chosen = flashable_makes().get(make.lower())
    if chosen is None or chosen.flasher is None:
        advice = did_you_mean(make, _NAMES)
        raise InputError("bad-usage", f"There is no firmware for {quoted(make.lower())}. {advice}")
    flashing = chosen.flasher.flash(
        chosen, port, name=name, image_file=image, force=force, on_progress=output.tell
    )
    try:
        flashed = run_main(flashing, virtual=False)
    except KeyboardInterrupt:
        output.tell("Stopped. If it was being written, flash the board again before you use it.")
        raise
    if as_json:
        output.emit(flashed.to_dict())
    else:
        _describe(flashed, chosen.flasher, renamed=name is not None)


command.__doc__ = (
    f"Put the firmware on {listed((f'a {name}' for name in _NAMES), 'or')} over USB, and name it. "
    "Calibration is kept."
)


def _describe(flashed: Flashed, flasher: Flasher, *, renamed: bool) -> None:
    called = f'is called "{flashed.name}"' if flashed.name else "has no name"
    output.say(f"Done. The {flashed.make} has firmware {flashed.firmware}, and {called}.")
    if not flashed.name:
        output.say(f"To give it one: robodrive flash {flashed.make} --name alpha")
    if advice := sentences(flasher.advice, flasher.advice_if_renamed if renamed else None):
        output.say(advice)
    if flashed.calibrated:
        output.say("It has kept its calibration.")
    else:
        output.say("Next: `robodrive selftest --robot LINK`, then the same with `calibrate`.")
