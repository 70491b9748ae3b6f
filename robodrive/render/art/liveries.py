"""What tells players apart, and a piece's left from its right.

Each player has a badge as well as a colour. A piece's left side is marked in the yellow of the
left card and its right in the purple of the right card, for children who mix the two up.
"""

from collections.abc import Sequence
from typing import NamedTuple

from robodrive.render.art import colours
from robodrive.render.art.groups import Picture, group
from robodrive.render.art.shapes import box, outlined, oval, star

TYRE = "#4a556b"


class Livery(NamedTuple):
    colour: str
    badge: str
    """A path about 26 across."""

    def badged(self, fill: str = colours.WHITE) -> Picture:
        return outlined(self.badge, fill, 2.2)


_HEART = "M0 12C-22 -2 -9 -19 0 -7C9 -19 22 -2 0 12Z"
_MOON = "M4 -13A13 13 0 1 0 12 6A10.5 10.5 0 0 1 4 -13Z"
LIVERIES = {
    "blue": Livery(colours.BLUE, star(0, 1, 15)),
    "green": Livery(colours.GREEN, "M0 -14L13 9H-13Z"),
    "purple": Livery(colours.PURPLE, oval(0, 0, 11)),
    "red": Livery(colours.RED, _HEART),
    "yellow": Livery(colours.YELLOW, box(-10, -10, 20, 20)),
    "orange": Livery(colours.ORANGE, "M0 -14L12 0L0 14L-12 0Z"),
    "pink": Livery(colours.PINK, _MOON),
    "teal": Livery(colours.TEAL, "M-4 -12H4V-4H12V4H4V12H-4V4H-12V-4H-4Z"),
}


def livery_of(name: str, players: Sequence[str]) -> str:
    """A player that is named after a colour has it, and the others take those left."""
    spare = [colour for colour in LIVERIES if colour not in players]
    others = [player for player in players if player not in LIVERIES]
    return name if name in LIVERIES else dict(zip(others, spare, strict=False)).get(name, "red")


def side_lamps(x: float, y: float) -> Picture:
    left = outlined(oval(-x, y, 6), colours.YELLOW, 2)
    return group(left, outlined(oval(x, y, 6), colours.tinted(colours.PURPLE, 0.25), 2))
