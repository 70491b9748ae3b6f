"""What a child's hand can do to any floor robot, without its wheels knowing."""

from __future__ import annotations

import math
import random

from robodrive.model.grid import Pose
from robodrive.sim.faults import FaultKind
from robodrive.sim.floor import Floor

HAND_FAULTS = {
    "shoved": FaultKind("shoves the robot this many millimetres, in any direction", 40.0),
    "moved": FaultKind("puts the robot neatly on a square beside its own"),
    "swapped": FaultKind("makes the robot change places with another"),
}
_TWIST_DEG_PER_MM = 0.2


def meddle(floor: Floor, piece: str, name: str, value: float, chance: random.Random) -> None:
    """One of `HAND_FAULTS`."""
    body = floor.bodies[piece]
    if not body.on_mat:
        return
    pose = floor.pose_of(piece)
    others = {other: floor.pose_of(other) for other, it in floor.bodies.items() if it.on_mat}
    del others[piece]
    if name == "shoved":
        way_rad = chance.uniform(0, math.tau)
        body.x_mm += value * math.cos(way_rad)
        body.y_mm += value * math.sin(way_rad)
        body.heading_rad += math.radians(chance.uniform(-1, 1) * value * _TWIST_DEG_PER_MM)
    elif name == "swapped" and others:
        other = chance.choice(list(others))
        floor.place(piece, others[other])
        floor.place(other, pose)
    elif name == "moved":
        taken = {each.square for each in others.values()}
        beside = pose.square.neighbours()
        free = [s for s in beside if floor.scene.has_ground(s) and s not in taken]
        floor.place(piece, Pose(chance.choice(free or [pose.square]), pose.facing))
