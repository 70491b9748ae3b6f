"""The six terrain tiles. They are this project's own designs."""

from __future__ import annotations

from collections.abc import Mapping

from robodrive.model.grid import Facing, Pose, Square

TILE_SIDE = 4

TILES = {
    "crater": (". . . .", ". # # .", ". # . .", ". . . ."),
    "canyon": (". # . .", ". # . #", ". . . .", ". . . ."),
    "dunes": (". . . .", "# . . .", ". . # .", ". . . ."),
    "ridge": (". . . .", ". . # .", ". # . .", "# . . ."),
    "plain": (". . # .", ". . . .", "# . . .", ". . . ."),
    "boulders": (". . . .", ". # . #", ". . . .", ". . # ."),
}
"""With its top edge to the north; # is rubbish. All six use the box's 16 obstacle tokens."""

_STANDARD = {"crater": "a1 north", "canyon": "e1 north", "dunes": "a5 north", "ridge": "e5 east"}
_LONG = _STANDARD | {"plain": "i1 north", "boulders": "i5 south"}
LAYOUTS = {
    name: {tile: Pose.parse(place) for tile, place in places.items()}
    for name, places in {"standard": _STANDARD, "long": _LONG}.items()
}


def tile_squares(name: str, place: Pose) -> dict[Square, bool]:
    """Whether each square that a tile covers is rubbish.

    `place` is the south-west square that it covers, and the way that its top edge faces.
    """
    squares = {}
    for top_row, cells in enumerate(TILES[name]):
        for top_column, cell in enumerate(cells.split()):
            column, row = top_column, TILE_SIDE - 1 - top_row
            for _ in range((place.facing - Facing.NORTH) % 4):
                column, row = TILE_SIDE - 1 - row, column
            squares[Square(place.square.column + column, place.square.row + row)] = cell == "#"
    return squares


def detached(layout: Mapping[str, Pose]) -> list[str]:
    """The tiles that no chain of touching tiles joins to the first."""
    first, *apart = layout
    joined = [first]
    for tile in joined:
        touching = [other for other in apart if _touch(layout[tile].square, layout[other].square)]
        joined += touching
        apart = [other for other in apart if other not in touching]
    return apart


def _touch(corner: Square, other: Square) -> bool:
    """Along at least one square's edge: corner to corner is not enough."""
    near, far = sorted((abs(corner.column - other.column), abs(corner.row - other.row)))
    return near < TILE_SIDE and far <= TILE_SIDE
