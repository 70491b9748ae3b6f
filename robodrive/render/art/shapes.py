"""The few shapes that every picture is made of."""

import math
from typing import NamedTuple

from robodrive.render.art.colours import INK


class Shape(NamedTuple):
    path: str
    """SVG path data."""
    fill: str | None
    stroke: str | None
    stroke_width: float


def outlined(path: str, fill: str, width: float = 2.6) -> Shape:
    return Shape(path, fill, INK, width)


def flat(path: str, fill: str) -> Shape:
    return Shape(path, fill, None, 0)


def line(path: str, colour: str = INK, width: float = 2.6) -> Shape:
    return Shape(path, None, colour, width)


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
