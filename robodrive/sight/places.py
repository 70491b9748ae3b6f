"""A robot's place in millimetres, and what that is in squares."""

from __future__ import annotations

import cmath
import math
from typing import NamedTuple

from robodrive.devices.witness import Offset
from robodrive.model.grid import Facing, Pose
from robodrive.model.mat import Mat
from robodrive.model.tags import TaggedMat


class Place(NamedTuple):
    """In the frame of `Mat`."""

    x_mm: float
    y_mm: float
    heading_deg: float
    tag_mm: float
    """How large its tag seems. That grows when it is lifted."""


def pose_at(place: Place, mat: TaggedMat) -> Pose | None:
    """The nearest. None is off the mat."""
    square = Mat(mat.square_mm).square_at(place.x_mm, place.y_mm)
    is_on = 0 <= square.column < mat.columns and 0 <= square.row < mat.rows
    return Pose(square, Facing(round(place.heading_deg / 90) % 4)) if is_on else None


def offset_from(pose: Pose, place: Place, mat: TaggedMat) -> Offset:
    away = complex(place.x_mm, place.y_mm) - complex(*Mat(mat.square_mm).centre_mm(pose.square))
    along = away / cmath.rect(1, pose.facing * math.pi / 2)
    return Offset(along.real, along.imag, math.remainder(place.heading_deg - 90 * pose.facing, 360))
