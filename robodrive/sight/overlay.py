"""A frame, with the grid and the robots drawn where they are taken to be."""

from __future__ import annotations

import cmath
import math

import cv2
import numpy as np

from robodrive.model.tags import TaggedMat
from robodrive.sight.places import Place
from robodrive.sight.survey import View
from robodrive.sight.tags import Picture, Points

_WIDEST_PX = 1280
_JPEG_QUALITY = 75
_GRID, _ROBOT, _TAG, _EDGE = (255, 220, 0), (0, 210, 255), (255, 0, 255), (0, 0, 0)
"""Blue, green and red."""
_ARROW = np.array([0.36, -0.24 + 0.24j, -0.1, -0.24 - 0.24j])
"""In squares, pointing east."""
_A1 = np.array([[0.5, 0.5, 0]])
_POINTS_A_LINE = 17


def drawn_on(picture: Picture, view: View, mat: TaggedMat) -> bytes:
    """As a JPEG. It has no words, which the page adds in the reader's language."""
    scale = min(1.0, _WIDEST_PX / max(picture.shape))
    size_px = [math.ceil(side * scale) for side in picture.shape[1::-1]]
    canvas = cv2.resize(picture, size_px, interpolation=cv2.INTER_AREA)
    if canvas.ndim == 2:
        canvas = cv2.cvtColor(canvas, cv2.COLOR_GRAY2BGR)

    def draw(pixels: Points, colour: tuple[int, int, int], width: int, *, closed: bool) -> None:
        points = [np.round(pixels * scale).astype(np.int32)]
        cv2.polylines(canvas, points, closed, colour, width, cv2.LINE_AA)

    for tag in view.tags:
        draw(tag.corners, _TAG, 2, closed=True)
    if viewpoint := view.viewpoint:
        for line in _grid_lines(mat):
            draw(viewpoint.pixels_of(line), _GRID, 2, closed=False)
        x, y = viewpoint.pixels_of(_A1 * mat.square_mm)[0] * scale
        cv2.putText(canvas, "a1", (int(x) - 14, int(y) + 8), cv2.FONT_HERSHEY_SIMPLEX, 0.8, _TAG, 2)
        for place in view.places.values():
            arrow = viewpoint.pixels_of(_arrow(place, mat.square_mm))
            draw(arrow, _EDGE, 6, closed=True)
            draw(arrow, _ROBOT, 3, closed=True)
    return cv2.imencode(".jpg", canvas, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes()


def _grid_lines(mat: TaggedMat) -> list[Points]:
    ends = [((column, 0, 0), (column, mat.rows, 0)) for column in range(mat.columns + 1)]
    ends += [((0, row, 0), (mat.columns, row, 0)) for row in range(mat.rows + 1)]
    return [np.linspace(start, end, _POINTS_A_LINE) * mat.square_mm for start, end in ends]


def _arrow(place: Place, square_mm: float) -> Points:
    """On the floor beneath it, where the grid is."""
    around = _ARROW * cmath.rect(square_mm, math.radians(place.heading_deg))
    flat = around + complex(place.x_mm, place.y_mm)
    return np.column_stack([flat.real, flat.imag, np.zeros(len(flat))])
