"""The mat's grid lines as an infrared sensor sees them, with the errors of print or tape."""

from __future__ import annotations

import random
from typing import NamedTuple

from robodrive.model.mat import Mat
from robodrive.sim.mat_clutter import SPOT_MM, Clutter

EDGE_ERROR_MM = 1.0
"""Each edge of each line strays by up to this, and by a new amount every WAVE_MM along it."""
WAVE_MM = 20.0


class Line(NamedTuple):
    axis: str
    """"x" for a line that is crossed going east or west, "y" for north or south."""
    at_mm: float


class MatLines:
    def __init__(self, mat: Mat, columns: int, rows: int, seed: int) -> None:
        self.erased: set[Line] = set()
        """Grid lines that sensors cannot see, as when printed in dye ink."""
        self.faint: dict[Line, float] = {}
        """Grid lines that have only this share of their darkness."""
        self.clutter: Clutter | None = None
        self.strays: list[Line] = []
        """Other marks right across the mat, as wide and as dark as its lines."""
        self._mat = mat
        self._last = {"x": columns, "y": rows}
        self._seed = seed
        self._reach_mm = mat.line_mm / 2 + EDGE_ERROR_MM + SPOT_MM / 2
        self._edge_errors: dict[tuple[Line, int], tuple[float, float]] = {}

    def clearance_mm(self, x_mm: float, y_mm: float) -> float:
        """How far a sensor can move from here, at least, before any mark comes into its view."""
        return 0.0 if self.clutter else self._gap_mm(x_mm, y_mm)

    def _gap_mm(self, x_mm: float, y_mm: float) -> float:
        size_mm = self._mat.square_mm
        if not self._mat.line_mm:
            return size_mm
        half_mm = size_mm / 2
        gap_mm = half_mm - max(abs(x_mm % size_mm - half_mm), abs(y_mm % size_mm - half_mm))
        for stray in self.strays:
            gap_mm = min(gap_mm, abs((x_mm if stray.axis == "x" else y_mm) - stray.at_mm))
        return gap_mm - self._reach_mm

    def darkness(self, x_mm: float, y_mm: float) -> float:
        """The share of a sensor's spot that is black."""
        clutter = self.clutter.darkness(x_mm, y_mm) if self.clutter else 0.0
        if self._gap_mm(x_mm, y_mm) > 0:
            return clutter
        ink = max(self._darkness("x", x_mm, y_mm), self._darkness("y", y_mm, x_mm))
        return 1 - (1 - ink) * (1 - clutter)

    def _darkness(self, axis: str, across_mm: float, along_mm: float) -> float:
        size_mm = self._mat.square_mm
        nearest = Line(axis, min(max(round(across_mm / size_mm), 0), self._last[axis]) * size_mm)
        share = 0.0
        for line in self.strays if nearest in self.erased else (nearest, *self.strays):
            offset_mm = across_mm - line.at_mm
            if line.axis == axis and abs(offset_mm) < self._reach_mm:
                low_mm, high_mm = self._edges_mm(line, along_mm)
                seen_mm = min(offset_mm + SPOT_MM / 2, high_mm) - max(
                    offset_mm - SPOT_MM / 2, low_mm
                )
                share = max(share, seen_mm / SPOT_MM * self.faint.get(line, 1.0))
        return share

    def _edges_mm(self, line: Line, along_mm: float) -> tuple[float, float]:
        wave, part = divmod(along_mm / WAVE_MM, 1)
        low_before, high_before = self._errors_mm(line, int(wave))
        low_after, high_after = self._errors_mm(line, int(wave) + 1)
        half_mm = self._mat.line_mm / 2
        return (
            -half_mm + low_before + (low_after - low_before) * part,
            half_mm + high_before + (high_after - high_before) * part,
        )

    def _errors_mm(self, line: Line, wave: int) -> tuple[float, float]:
        errors = self._edge_errors.get((line, wave))
        if errors is None:
            chance = random.Random(f"{self._seed} line {line.axis} {line.at_mm:.1f} {wave}")
            errors = EDGE_ERROR_MM * chance.uniform(-1, 1), EDGE_ERROR_MM * chance.uniform(-1, 1)
            self._edge_errors[line, wave] = errors
        return errors
