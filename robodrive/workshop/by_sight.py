"""Measures a floor robot's errors with a camera, in place of a tape."""

from __future__ import annotations

import asyncio
import itertools
import math
from statistics import fmean

from robodrive.compiler.actions import Drive, Spin
from robodrive.devices.base import Driver
from robodrive.devices.guide import Guide, Question, WheelErrors
from robodrive.devices.witness import UNSEEN, UNSURE
from robodrive.errors import DeviceError
from robodrive.model.grid import Facing, Pose, Square
from robodrive.sight.camera import Camera
from robodrive.sight.places import Place, pose_at
from robodrive.sight.witness import PATIENCE_S, CameraWitness

_RUN_MM = 1000
_HALF_TURNS = 6
_TRIES = 3
_MOST_ERROR = 0.1
"""A move that is further out was held up, or is that of a robot that needs repair."""


def start_for(camera: Camera) -> Pose:
    return Pose(Square(0, camera.surveyor.mat.rows // 2), Facing.EAST)


async def measure(driver: Driver, guide: Guide, camera: Camera) -> WheelErrors:
    """It drives out and back along the middle row, and then spins. Raises DeviceError."""
    (name,) = camera.plan.robots
    witness = CameraWitness(camera, name)
    places = [await _placed(guide, camera, witness)]
    mat = camera.surveyor.mat
    leg = Drive(max(1, min(mat.columns - 1, math.ceil(_RUN_MM / mat.square_mm))))
    leg_mm = leg.squares * mat.square_mm
    moves: list[Drive | Spin] = [leg, Spin(2), leg, *[Spin(2)] * (_HALF_TURNS - 1)]
    guide.say("It now drives about. Do not touch it, or lean over it.")
    for move in moves:
        await driver.perform(move)
        places.append(await _located(witness))
    distances, veers, turns = [], [], []
    for move, (before, after) in zip(moves, itertools.pairwise(places), strict=True):
        turned_deg = after.heading_deg - before.heading_deg
        if move is leg:
            distances.append(math.dist(before[:2], after[:2]) / leg_mm)
            veers.append(math.remainder(turned_deg, 360) / leg_mm)
        else:
            turns.append(turned_deg % 360 / 180)
    if any(abs(share - 1) > _MOST_ERROR for share in (*distances, *turns)):
        raise DeviceError(
            "bad-measurement",
            f"One of its moves was more than {_MOST_ERROR:.0%} out, so nothing was changed. "
            "Check that its wheels grip and that nothing is in its way, and try again.",
        )
    return WheelErrors(fmean(distances), fmean(turns), fmean(veers))


async def _placed(guide: Guide, camera: Camera, witness: CameraWitness) -> Place:
    now_s = asyncio.get_running_loop().time()
    await camera.glimpse(now_s, now_s + PATIENCE_S)  # This may be what tells the mat's size.
    for _ in range(_TRIES):
        start = start_for(camera)
        text = f"Clear the mat. Put it in the middle of {start.square}, facing {start.facing}."
        await guide.ask(Question("on-the-start", text))
        place = await _located(witness)
        if (pose := pose_at(place, camera.surveyor.mat)) == start_for(camera):
            return place
        guide.say(f"The camera sees it on {pose}." if pose else "The camera sees it off the mat.")
    raise DeviceError(UNSURE, f"It was not seen on {start}. Put it there, and try again.")


async def _located(witness: CameraWitness) -> Place:
    found = await witness.rest()
    if not isinstance(found, Place):
        raise DeviceError(UNSEEN, found)
    return found
