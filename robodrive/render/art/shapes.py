"""The few shapes that every picture is made of.

A picture fits a box from -50 to 50 both ways, with y running down, and faces up. It holds no
text, so it needs no font and no reading.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TypeAlias

from robodrive.render.art.colours import INK, WHITE

PICTURE_SIDE = 100


@dataclass(frozen=True, slots=True)
class Shape:
    path: str
    """SVG path data."""
    fill: str | None
    stroke: str | None
    stroke_width: float


@dataclass(frozen=True, slots=True)
class Group:
    """Parts that are mirrored left to right, scaled, turned clockwise and moved, in that order."""

    parts: tuple[Picture, ...]
    x: float = 0
    y: float = 0
    scale: float = 1
    degrees: float = 0
    mirror: bool = False


Picture: TypeAlias = Shape | Group


def group(
    *parts: Picture, x: float = 0, y: float = 0, scale: float = 1, degrees: float = 0
) -> Group:
    return Group(parts, x, y, scale, degrees)


def mirrored(*parts: Picture) -> Group:
    return Group(parts, mirror=True)


def paired(*parts: Picture) -> Group:
    """The parts and their mirror image."""
    return group(*parts, mirrored(*parts))


def outlined(path: str, fill: str, width: float = 2.6) -> Shape:
    return Shape(path, fill, INK, width)


def flat(path: str, fill: str) -> Shape:
    return Shape(path, fill, None, 0)


def line(path: str, colour: str = INK, width: float = 2.6) -> Shape:
    return Shape(path, None, colour, width)


def ribbon(path: str, colour: str, width: float) -> Group:
    """A thick line with an outline."""
    return group(line(path, INK, width + 5), line(path, colour, width))


def oval(x: float, y: float, half_width: float, half_height: float | None = None) -> str:
    """A circle, unless it has a height of its own."""
    arc = f"A{half_width:g} {half_height or half_width:g} 0 0 1"
    west, east = f"{x - half_width:g} {y:g}", f"{x + half_width:g} {y:g}"
    return f"M{west}{arc} {east}{arc} {west}Z"


def box(x: float, y: float, width: float, height: float, radius: float = 3) -> str:
    """A rounded rectangle, by its top left corner."""
    arc, right, bottom = f"A{radius:g} {radius:g} 0 0 1", x + width, y + height
    return (
        f"M{x + radius:g} {y:g}H{right - radius:g}{arc} {right:g} {y + radius:g}"
        f"V{bottom - radius:g}{arc} {right - radius:g} {bottom:g}"
        f"H{x + radius:g}{arc} {x:g} {bottom - radius:g}V{y + radius:g}{arc} {x + radius:g} {y:g}Z"
    )


def star(x: float, y: float, radius: float, points: int = 5, waist: float = 0.48) -> str:
    corners = []
    for index in range(2 * points):
        reach, angle = radius * (waist if index % 2 else 1), math.pi * index / points
        corners.append(f"{x + reach * math.sin(angle):.1f} {y - reach * math.cos(angle):.1f}")
    return f"M{'L'.join(corners)}Z"


def eye(x: float, y: float, radius: float) -> Group:
    """It looks up."""
    return group(
        outlined(oval(x, y, radius), WHITE, 1.8),
        flat(oval(x, y - radius / 4, radius * 0.55), INK),
    )
