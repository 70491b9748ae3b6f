"""The mat's measurements, which drivers, the simulator and the printed mat all share.

The origin is the outer corner of a1; x runs east and y north. Lines are centred on the squares'
edges, the mat's outer edges included.
"""

from __future__ import annotations

from dataclasses import dataclass

from robodrive.model.grid import Square

ARTWORK_CLEARANCE_MM = 30.0
"""Tokens and pictures keep this far from every line, so floor sensors never take one for it."""


@dataclass(frozen=True, slots=True)
class Mat:
    square_mm: float = 180.0
    line_mm: float = 10.0
    """0 is a bare floor: robots drive with their floor sensors off."""

    def centre_mm(self, square: Square) -> tuple[float, float]:
        return (square.column + 0.5) * self.square_mm, (square.row + 0.5) * self.square_mm

    def square_at(self, x_mm: float, y_mm: float) -> Square:
        return Square(int(x_mm // self.square_mm), int(y_mm // self.square_mm))
