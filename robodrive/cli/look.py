"""robodrive look"""

from __future__ import annotations

import math
from typing import Any

import typer

from robodrive.cli import options, output
from robodrive.cli.loop import run_main
from robodrive.errors import InputError
from robodrive.files.board import load_board
from robodrive.sight.places import offset_from, pose_at
from robodrive.sight.plan import SIM
from robodrive.sim.referee import OFF_THE_MAT
from robodrive.status import Status
from robodrive.text import Message, Text
from robodrive.workshop.looking import Outlook, look, summary


def command(
    board: options.BoardArgument,
    camera: options.CameraSource = None,
    fleet: options.FleetFile = None,
    as_json: options.Json = False,
    seed: options.Seed = 0,
    faults: options.Faults = None,
) -> None:
    """Say what the camera sees, and what is wrong with its set-up. No robot is touched."""
    scene = load_board(board).start.scene
    chosen = options.drive_options(None, fleet, camera=camera, seed=seed, faults=faults)
    if (source := chosen.camera_source) is None:
        raise InputError("bad-usage", Message("sight.which-camera"))
    outlook = run_main(look(source, chosen, scene), virtual=source.lower() == SIM)
    if as_json:
        output.emit(_record(outlook))
    else:
        _print(outlook)
    raise typer.Exit(Status.FAULT if outlook.problems else Status.DONE)


def _record(outlook: Outlook) -> dict[str, Any]:
    robots = {
        name: {key: round(getattr(place, key), 1) for key in ("x_mm", "y_mm", "heading_deg")}
        | {"pose": str(pose_at(place, outlook.mat) or OFF_THE_MAT)}
        for name, place in outlook.view.places.items()
    }
    return {
        "format": 1,
        "simulated": outlook.plan.simulated,
        "robots": robots,
        "unseen": outlook.unseen,
        "tags": sorted(tag.number for tag in outlook.view.tags),
        "warnings": [warning.to_dict() for warning in outlook.warnings],
        "errors": [problem.to_dict() for problem in outlook.problems],
    }


def _print(outlook: Outlook) -> None:
    if outlook.plan.simulated:
        output.say(Message("sight.simulated"))
    if found := summary(outlook):
        output.say(found)
        output.say_table((name, _where(name, outlook)) for name in outlook.plan.robots)
    elif numbers := sorted({tag.number for tag in outlook.view.tags}):
        output.say(Message("sight.tags-in-view", tags=", ".join(map(str, numbers))))
    output.warn(outlook.warnings)
    for problem in outlook.problems:
        output.tell(str(problem))


def _where(name: str, outlook: Outlook) -> Text:
    place = outlook.view.places.get(name)
    if place is None:
        return Message("sight.look-unseen", tag=outlook.plan.robots[name].number)
    if (pose := pose_at(place, outlook.mat)) is None:
        return Message("sight.look-off-the-mat")
    ahead_mm, left_mm, turned_deg = offset_from(pose, place, outlook.mat)
    off = {"off_mm": math.hypot(ahead_mm, left_mm), "off_deg": abs(turned_deg)}
    return Message("sight.look-on", **pose._asdict(), **off)
