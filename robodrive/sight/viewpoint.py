"""Where the camera is, and what its lens does, from the four corner tags alone.

Four points do not pin a lens down, but the tags' own shapes help, and the rest is held near what
webcams are usually like. Each tag may have been laid a little off and askew.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from robodrive.model.tags import CORNER_TAGS, TaggedMat
from robodrive.sight.tags import Points, Tag

# The unknowns, as columns of one row.
_TURN, _SHIFT, _ZOOM, _BEND, _CENTRE = slice(0, 3), slice(3, 6), 6, 7, slice(8, 10)
_TAG_SCALE, _STRETCH, _TAG_SHIFTS, _TAG_TURNS = 10, slice(11, 13), slice(13, 21), slice(21, 25)
_UNKNOWNS = 25

_USUAL_FOCAL = 0.74
"""As a share of the picture's longer side: a field of 68 degrees."""
_CORNER_ERROR_PX = 0.1
_FIXED, _FREE = 1e-6, 1e3
_SQUARE = np.array([(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)])
_MOST_STEPS = 40
_UNBENDING_STEPS = (cv2.TERM_CRITERIA_COUNT, 20, 0.0)


@dataclass(frozen=True, slots=True)
class Viewpoint:
    matrix: Points
    bend: Points
    rotation: Points
    shift_mm: Points
    """A point of the mat's frame is at `rotation @ point + shift_mm` in the camera's."""

    @property
    def position_mm(self) -> Points:
        return np.asarray(-self.rotation.T @ self.shift_mm)

    @property
    def tilt_deg(self) -> float:
        """From straight down."""
        return float(np.degrees(np.arccos(-self.rotation[2, 2])))

    def pixels_of(self, points_mm: Points) -> Points:
        turn = cv2.Rodrigues(self.rotation)[0]
        pixels, _ = cv2.projectPoints(points_mm, turn, self.shift_mm, self.matrix, self.bend)
        return pixels.reshape(-1, 2)

    def places_of(self, pixels: Points, height_mm: float) -> Points:
        """Where things that are so far above the floor must be, to be seen there."""
        flat = cv2.undistortPoints(
            pixels.reshape(-1, 1, 2), self.matrix, self.bend, criteria=_UNBENDING_STEPS
        )
        rays = np.c_[flat.reshape(-1, 2), np.ones(len(pixels))] @ self.rotation
        eye = self.position_mm
        return np.asarray(eye[:2] + rays[:, :2] * (height_mm - eye[2]) / rays[:, 2:])


class Fit(NamedTuple):
    viewpoint: Viewpoint
    misfit_px: float
    """The root mean square, over the sixteen corners."""
    askew_deg: float
    """Of the tag that is furthest from upright."""
    squares: tuple[float, float]
    """The columns and rows between the tags."""


def fit(corners: Points, mat: TaggedMat, size_px: tuple[int, int], *, any_size: bool) -> Fit:
    """`corners` has each corner tag's four, in order.

    With `any_size`, the tags are taken to be of their stated size, and the mat is measured by them.
    """
    model = _Model(mat, size_px)
    # How far from the usual each unknown is likely to be.
    spread = np.full(_UNKNOWNS, _FREE)
    spread[_ZOOM], spread[_BEND], spread[_CENTRE] = 0.15, 0.1, 0.005 * max(size_px)
    spread[_TAG_SHIFTS], spread[_TAG_TURNS] = 1.0, np.radians(2)
    spread[_TAG_SCALE], spread[_STRETCH] = (_FIXED, _FREE) if any_size else (0.02, _FIXED)

    def errors(rows: Points) -> Points:
        off_px = (model.pixels(rows) - corners).reshape(len(rows), -1)
        return np.hstack([off_px / _CORNER_ERROR_PX, rows / spread])

    row = _least_squares(errors, model.first_guess(corners, list(CORNER_TAGS)))
    misfit_px = np.sqrt(((model.pixels(row[None]) - corners) ** 2).sum(axis=-1).mean())
    apart_mm = np.subtract(mat.centre_mm(2), mat.centre_mm(0))
    columns, rows = (mat.columns, mat.rows) + apart_mm * np.expm1(row[_STRETCH]) / mat.square_mm
    askew_deg = np.degrees(np.abs(row[_TAG_TURNS]).max())
    squares = float(columns), float(rows)
    return Fit(model.viewpoint(row), float(misfit_px), float(askew_deg), squares)


def likely_corners(some: list[Tag], mat: TaggedMat, size_px: tuple[int, int]) -> list[Tag]:
    """Roughly where all four corner tags must be, if these are where they are."""
    model = _Model(mat, size_px)
    row = model.first_guess(np.array([tag.corners for tag in some]), [tag.number for tag in some])
    return list(map(Tag, CORNER_TAGS, model.pixels(row[None])[0]))


class _Model:
    """Takes many rows of unknowns at once, which makes their derivatives cheap."""

    def __init__(self, mat: TaggedMat, size_px: tuple[int, int]) -> None:
        self._centres_mm = np.array([mat.centre_mm(tag) for tag in CORNER_TAGS])
        self._square_mm = _SQUARE * mat.tag_mm
        self._focal_px = _USUAL_FOCAL * max(size_px)
        self._middle_px = (np.array(size_px) - 1) / 2
        self._rotation: Points = np.eye(3)
        """The first guess, from which `_TURN` counts."""

    def first_guess(self, corners: Points, numbers: list[int]) -> Points:
        row = np.zeros(_UNKNOWNS)
        flat = (self._centres_mm[numbers, None] + self._square_mm).reshape(-1, 2)
        usual = self.viewpoint(row)
        _, turn, shift = cv2.solvePnP(
            np.c_[flat, np.zeros(len(flat))], corners.reshape(-1, 2), usual.matrix, usual.bend
        )
        self._rotation, row[_SHIFT] = cv2.Rodrigues(turn)[0], shift.ravel()
        return row

    def viewpoint(self, row: Points) -> Viewpoint:
        focal_px = self._focal_px * np.exp(row[_ZOOM])
        x_px, y_px = self._middle_px + row[_CENTRE]
        matrix = np.array([[focal_px, 0, x_px], [0, focal_px, y_px], [0, 0, 1]])
        bend = np.array([row[_BEND], 0, 0, 0])
        return Viewpoint(matrix, bend, self._rotations(row[None])[0], row[_SHIFT])

    def pixels(self, rows: Points) -> Points:
        """By row, tag and corner."""
        # As complex numbers, turning and scaling a tag is one product.
        shape = np.exp(rows[:, _TAG_SCALE, None] + 1j * rows[:, _TAG_TURNS])
        around = shape[..., None] * (self._square_mm @ (1, 1j))
        centres = self._centres_mm * np.exp(rows[:, None, _STRETCH])
        centres = centres + rows[:, _TAG_SHIFTS].reshape(-1, 4, 2)
        flat = np.stack([around.real, around.imag], axis=-1) + centres[:, :, None]
        seen = np.einsum("rij,rtcj->rtci", self._rotations(rows)[..., :2], flat)
        each = rows[:, None, None]
        seen += each[..., _SHIFT]
        rays = seen[..., :2] / seen[..., 2:]
        bent = rays * (1 + each[..., _BEND, None] * (rays**2).sum(axis=-1, keepdims=True))
        focal_px = self._focal_px * np.exp(each[..., _ZOOM, None])
        return np.asarray(bent * focal_px + self._middle_px + each[..., _CENTRE])

    def _rotations(self, rows: Points) -> Points:
        turns = [cv2.Rodrigues(turn.copy())[0] for turn in rows[:, _TURN]]
        return np.asarray(np.array(turns) @ self._rotation)


def _least_squares(errors: Callable[[Points], Points], row: Points) -> Points:
    """Gauss-Newton, taking the best of several shares of each step."""
    nudge, shares = 1e-6, 0.4 ** np.arange(8)[:, None]
    for _ in range(_MOST_STEPS):
        now, *nudged = errors(np.vstack([row, row + nudge * np.eye(len(row))]))
        step = np.linalg.lstsq((nudged - now).T / nudge, -now, rcond=1e-14)[0]
        with np.errstate(all="ignore"):  # A whole step can be wild.
            costs = np.nan_to_num((errors(row + shares * step) ** 2).sum(axis=1), nan=np.inf)
        if costs.min() > now @ now - 1e-3:
            break
        row = row + shares[costs.argmin()] * step
    return row
