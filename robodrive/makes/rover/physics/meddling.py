"""What children's hands do to a rover: hold it, lift it, turn it and slide it."""

from __future__ import annotations

import math

from robodrive.model.grid import Facing, Pose
from robodrive.sim.faults import FaultKind
from robodrive.sim.floor import Body
from robodrive.sim.world import World

MEDDLING = {
    "stall": FaultKind("holds the robot still for this many seconds, its wheels slipping", 4.0),
    "left-wheel-held": FaultKind("holds the left side still for this many seconds", 2.0),
    "right-wheel-held": FaultKind("holds the right side still for this many seconds", 2.0),
    "picked-up": FaultKind("lifts the robot off the mat"),
    "carried": FaultKind("lifts it for this many seconds, and puts it on a square nearby", 1.0),
    "turned-left": FaultKind("turns it by this many degrees", 90.0, 360.0),
    "turned-right": FaultKind("turns it by this many degrees", 90.0, 360.0),
    "slid": FaultKind("slides it this many millimetres to its left", 180.0),
}
TURN_DEG_PER_S = (30.0, 240.0)
SLIDE_MM_PER_S = 150.0
PUT_DOWN_S = 0.2
"""The floor puts a robot in its place at once. Its sensors see it lifted for this long."""


class Meddling:
    def __init__(self, world: World, piece: str, disc: Body) -> None:
        self.busy = False
        """Whether a hand may be on the rover. If not, there is no need to call `advance`."""
        self._world, self._piece, self._disc = world, piece, disc
        self._chance = world.random(f"{piece} meddling")
        self._turn_rad_per_s = math.radians(self._chance.uniform(*TURN_DEG_PER_S))
        self._carried_s: float | None
        self._let_go()
        self._in_air_s = 0.0

    @property
    def in_air(self) -> bool:
        return self._in_air_s > 0 or not self._disc.on_mat

    def grips(self, side: int) -> bool:
        """Whether the left wheel (0) or the right moves the rover when it turns."""
        return not (self._held_s[side] > 0 or self._to_turn_rad or self._to_slide_mm)

    def begin(self, name: str, value: float) -> None:
        """One of MEDDLING."""
        self.busy = True
        match name:
            case "stall":
                self._held_s = [value, value]
            case "left-wheel-held" | "right-wheel-held":
                self._held_s[0 if name == "left-wheel-held" else 1] = value
            case "picked-up" | "carried":
                self._disc.on_mat = False
                self._carried_s = value if name == "carried" else None
            case "turned-left" | "turned-right":
                self._to_turn_rad = math.radians(value if name == "turned-left" else -value)
            case "slid":
                self._to_slide_mm = value

    def was_put_down(self) -> None:
        """Whoever put it in its place took it from whoever had it."""
        self._let_go()
        self._in_air_s, self.busy = PUT_DOWN_S, True

    def advance(self, dt_s: float) -> None:
        disc = self._disc
        self._held_s = [max(0.0, left_s - dt_s) for left_s in self._held_s]
        self._in_air_s = max(0.0, self._in_air_s - dt_s)
        most_rad = self._turn_rad_per_s * dt_s
        turn_rad = max(-most_rad, min(most_rad, self._to_turn_rad))
        slide_mm = min(SLIDE_MM_PER_S * dt_s, self._to_slide_mm)
        self._to_turn_rad -= turn_rad
        self._to_slide_mm -= slide_mm
        disc.heading_rad += turn_rad
        disc.x_mm -= slide_mm * math.sin(disc.heading_rad)
        disc.y_mm += slide_mm * math.cos(disc.heading_rad)
        if self._carried_s is not None:
            self._carried_s -= dt_s
            if self._carried_s <= 0:
                self._put_down_nearby()
        touched = self._in_air_s or self._carried_s is not None
        self.busy = bool(touched) or not (self.grips(0) and self.grips(1))

    def _let_go(self) -> None:
        self._held_s = [0.0, 0.0]
        self._carried_s = None
        self._to_turn_rad = self._to_slide_mm = 0.0

    def _put_down_nearby(self) -> None:
        """Neatly and facing the same way, which is the hardest to notice."""
        floor = self._world.floor
        pose = floor.pose_of(self._piece)
        beside = [Pose(pose.square, way).moved().square for way in Facing]
        squares = [square for square in beside if floor.scene.has_ground(square)] or [pose.square]
        floor.place(self._piece, Pose(self._chance.choice(squares), pose.facing))
