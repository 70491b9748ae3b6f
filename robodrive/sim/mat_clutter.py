"""What floor sensors see of a printed mat besides its lines: artwork, and the joins of sheets."""

from __future__ import annotations

import random

from robodrive.model.mat import ARTWORK_CLEARANCE_MM, Mat

SPOT_MM = 3.0
"""The width of floor that a sensor sees."""
SHAPES = 8
"""In each square: rectangles of any shade, from thin strokes to the whole of the artwork's room."""
SHEET_MM = (190.0, 277.0)
"""How far apart the seams are, each way: what a printer can use of A4."""
SEAM_WIDTH_MM = (1.0, 3.0)
SEAM_DARKNESS = (0.2, 0.6)
_DOT_MM = 2.0


class Clutter:
    """Both keep clear of the lines that they run along, as on the mats that robodrive prints."""

    def __init__(self, mat: Mat, seed: int) -> None:
        self._square_mm = mat.square_mm
        self._blank_mm = mat.line_mm / 2 + ARTWORK_CLEARANCE_MM
        self._dots = int((mat.square_mm - 2 * self._blank_mm) / _DOT_MM)
        self._seed = seed
        self._pictures: dict[tuple[float, float], list[list[float]]] = {}
        self._seams: dict[tuple[int, float], tuple[float, float, float]] = {}

    def darkness(self, x_mm: float, y_mm: float) -> float:
        column, east_mm = divmod(x_mm, self._square_mm)
        row, north_mm = divmod(y_mm, self._square_mm)
        darkness = max(self._seam(0, column, east_mm), self._seam(1, row, north_mm))
        east, north = (east_mm - self._blank_mm) // _DOT_MM, (north_mm - self._blank_mm) // _DOT_MM
        if 0 <= east < self._dots and 0 <= north < self._dots:
            picture = self._pictures.get((column, row)) or self._draw_picture(column, row)
            return max(darkness, picture[int(north)][int(east)])
        return darkness

    def _seam(self, axis: int, square: float, into_mm: float) -> float:
        at_mm, width_mm, darkness = self._seams.get((axis, square)) or self._draw_seam(axis, square)
        seen_mm = (width_mm + SPOT_MM) / 2 - abs(into_mm - at_mm)
        return darkness * min(seen_mm, width_mm) / SPOT_MM if seen_mm > 0 else 0.0

    def _draw_seam(self, axis: int, square: float) -> tuple[float, float, float]:
        chance = random.Random(f"{self._seed} seam {axis} {square}")
        has_one = chance.random() < self._square_mm / SHEET_MM[axis]
        at_mm = chance.uniform(self._blank_mm, self._square_mm - self._blank_mm)
        seam = at_mm, chance.uniform(*SEAM_WIDTH_MM), chance.uniform(*SEAM_DARKNESS) * has_one
        self._seams[axis, square] = seam
        return seam

    def _draw_picture(self, column: float, row: float) -> list[list[float]]:
        chance = random.Random(f"{self._seed} artwork {column} {row}")
        picture = [[0.0] * self._dots for _ in range(self._dots)]
        for _ in range(SHAPES):
            west, east = sorted(chance.sample(range(self._dots + 1), 2))
            south, north = sorted(chance.sample(range(self._dots + 1), 2))
            shade = chance.choice([0.0, 1.0, chance.random()])
            for dots in picture[south:north]:
                dots[west:east] = [shade] * (east - west)
        self._pictures[column, row] = picture
        return picture
