"""Finding the tags in a picture."""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from robodrive.model.tags import CELLS, white_cells

Picture = NDArray[Any]
"""Bytes, in rows from the top: grey, unless it is said to be in colour."""
Points = NDArray[Any]
"""One point a row."""

_SMALLEST_PERIMETER_PX = 36
_CELL_PX = 4
_RIM_PX = 2
"""So much of the white around the black square is matched too."""
_MATCHING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 1e-4)
_LEAST_MATCH = 0.7
_ALL = np.empty(0, np.uint8)
"""A mask that leaves nothing out."""


class Tag(NamedTuple):
    number: int
    corners: Points
    """Of the black square, in pixels: clockwise from the top left of the upright tag."""

    @property
    def sides_px(self) -> Points:
        return np.asarray(np.linalg.norm(self.corners - np.roll(self.corners, 1, axis=0), axis=1))


def find_tags(picture: Picture) -> list[Tag]:
    """In no order. A number may come more than once."""
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    settings.minMarkerPerimeterRate = _SMALLEST_PERIMETER_PX / max(picture.shape)
    family = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_36h11)
    outlines, numbers, _ = cv2.aruco.ArucoDetector(family, settings).detectMarkers(picture)
    return [
        Tag(int(number), np.asarray(outline, float).reshape(4, 2))
        for outline, number in zip(outlines, np.ravel(numbers), strict=False)
    ]


def sharpened(tag: Tag, picture: Picture) -> Tag:
    """Its corners again, from matching all of its pattern. It must be one of ours.

    Blur and glare eat into a black square's corners, but shift no inner edge more than another.
    """
    pattern, square = _pattern(tag.number)
    side_px = tag.sides_px.max()
    margin_px = side_px / 4
    left, top = np.maximum(tag.corners.min(axis=0) - margin_px, 0).astype(int)
    right, bottom = (tag.corners.max(axis=0) + margin_px).astype(int) + 1
    around: Picture = picture[top:bottom, left:right].astype(np.float32)
    # The pattern is sampled at its own pixels, so finer detail than those would be noise.
    around = cv2.GaussianBlur(around, (0, 0), max(0.3, side_px / (2 * _CELL_PX * CELLS)))
    guess = cv2.getPerspectiveTransform(square, (tag.corners - (left, top)).astype(np.float32))
    try:
        match, warp = cv2.findTransformECC(
            pattern, around, guess.astype(np.float32), cv2.MOTION_HOMOGRAPHY, _MATCHING, _ALL, 1
        )
    except cv2.error:  # It did not converge.
        return tag
    corners = cv2.perspectiveTransform(square[None], warp)[0].astype(float) + np.array([left, top])
    return Tag(tag.number, corners) if match >= _LEAST_MATCH else tag


def tag_picture(number: int, cell_px: int) -> Picture:
    """Upright, with one cell of white around it."""
    cells = np.pad(np.array(white_cells(number), np.uint8) * 255, 1, constant_values=255)
    return np.kron(cells, np.ones((cell_px, cell_px), np.uint8))


@cache
def _pattern(number: int) -> tuple[Picture, Points]:
    """As blurred as a camera would see it, and where its corners are."""
    cut = _CELL_PX - _RIM_PX
    blurred = cv2.GaussianBlur(tag_picture(number, _CELL_PX).astype(np.float32), (0, 0), 1.0)
    low, high = _RIM_PX - 0.5, _RIM_PX - 0.5 + CELLS * _CELL_PX
    square = np.array([(low, low), (high, low), (high, high), (low, high)], np.float32)
    return np.ascontiguousarray(blurred[cut:-cut, cut:-cut]), square
