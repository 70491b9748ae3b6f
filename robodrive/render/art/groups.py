"""Shapes put together as pictures.

A picture fits a box from -50 to 50 both ways, with y running down, and faces up. It holds no
text, so it needs no font and no reading.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from robodrive.render.art.colours import INK, WHITE
from robodrive.render.art.shapes import Shape, flat, line, outlined, oval

PICTURE_SIDE = 100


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


def ribbon(path: str, colour: str, width: float) -> Group:
    """A thick line with an outline."""
    return group(line(path, INK, width + 5), line(path, colour, width))


def eye(x: float, y: float, radius: float) -> Group:
    """It looks up."""
    pupil = flat(oval(x, y - radius / 4, radius * 0.55), INK)
    return group(outlined(oval(x, y, radius), WHITE, 1.8), pupil)
