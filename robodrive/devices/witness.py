"""A robot's count of its own wheels is a belief. A witness is something that can contradict it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from robodrive.model.grid import Pose
from robodrive.text import Text

UNSURE = "unsure"
LOST = "lost"
UNSEEN = "unseen"
DOUBT_CODES = frozenset({UNSURE, LOST, UNSEEN})
"""The faults that a person can clear by looking at the robot, and putting it back."""


class Evidence(StrEnum):
    """What vouches for a robot's pose."""

    CAMERA = "camera"
    SENSORS = "sensors"
    """Its own sight of the mat, and of its turns."""
    WHEELS = "wheels"
    """Only its own count or word."""


class Offset(NamedTuple):
    """From the middle of a robot's square to the robot, measured along the way it should face."""

    ahead_mm: float = 0.0
    left_mm: float = 0.0
    turned_deg: float = 0.0
    """To the left."""


@dataclass(frozen=True, slots=True)
class Seen:
    pose: Pose
    by: Evidence
    offset: Offset | None = None
    """If the witness can measure it."""


@dataclass(frozen=True, slots=True)
class Disputed:
    """The evidence disagrees, so the robot may be anywhere."""

    reason: Text
    lifted: bool | None
    """Whether it was picked up since `placed` or `note_landing`. None if it cannot tell."""
    in_the_air: bool = False
    code: str = UNSURE
    """`UNSEEN` if the witness should see it, and cannot."""


@dataclass(frozen=True, slots=True)
class Unseen:
    """There is nothing to see with."""

    astray: bool = False
    """It has sensors, but began in the wrong place and was never put back, so they mislead."""


Sighting = Seen | Disputed | Unseen


class Witness:
    """This one sees nothing. Each method may raise DeviceError."""

    async def placed(self, pose: Pose, *, astray: bool = False) -> None:
        """A person has put the robot in the middle of a square, which clears every doubt.

        With `astray`, it is to drive as if that were so, though it is known to be elsewhere.
        """

    async def note_landing(self) -> None:
        """If it has been lifted and put down, it now takes another lift to put it back."""

    async def catch_up(self) -> None:
        """Wait until what has happened so far will show in `look`."""

    async def look(self, expected: Pose | None = None, *, waiting: bool = False) -> Sighting:
        """Ask only while the robot has no command under way.

        What is `expected` may make the answer come sooner, but never changes it. A robot that has
        only been `waiting` since it was last seen need not be seen now.
        """
        return Unseen()
