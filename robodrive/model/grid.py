"""Squares, facings and poses. a1 is the south-west corner; letters run east, numbers north."""

from __future__ import annotations

import re
from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from robodrive.text import Message, Name

_SQUARE_NAME = re.compile(r"([a-z]{1,2})([1-9][0-9]?)")
_OFFSETS = ((1, 0), (0, 1), (-1, 0), (0, -1))


class Facing(IntEnum):
    """The value counts quarter turns counter-clockwise from east."""

    EAST = 0
    NORTH = 1
    WEST = 2
    SOUTH = 3

    def __str__(self) -> str:
        return self.name.lower()

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    @property
    def text(self) -> Name:
        return Name(f"facing.{self}", str(self))

    def turned(self, quarter_turns: int) -> Facing:
        """Positive turns are to the left."""
        return _FACINGS[(self + quarter_turns) % 4]

    def quarter_turns_to(self, other: Facing) -> int:
        """The shortest turn: -1, 0, 1 or 2."""
        return (other - self + 1) % 4 - 1


_FACINGS = tuple(Facing)


def column_name(column: int) -> str:
    """0 is "a" and 26 is "aa", as in a spreadsheet."""
    first, last = divmod(column, 26)
    return (chr(ord("a") + first - 1) if first else "") + chr(ord("a") + last)


class Square(NamedTuple):
    """Both count from 0."""

    column: int
    row: int

    def __str__(self) -> str:
        return f"{column_name(self.column)}{self.row + 1}"

    @classmethod
    def parse(cls, name: str) -> Square:
        """Raises ValueError unless the name is like "c4"."""
        match = _SQUARE_NAME.fullmatch(name.lower())
        if not match:
            raise ValueError(name)
        column = 0
        for letter in match[1]:
            column = column * 26 + ord(letter) - ord("a") + 1
        return cls(column - 1, int(match[2]) - 1)

    def step(self, facing: Facing, squares: int = 1) -> Square:
        east, north = _OFFSETS[facing]
        return Square(self.column + east * squares, self.row + north * squares)

    def neighbours(self) -> tuple[Square, ...]:
        return tuple(self.step(facing) for facing in _FACINGS)

    def distance_to(self, other: Square) -> int:
        return abs(other.column - self.column) + abs(other.row - self.row)

    def facing_to(self, other: Square) -> Facing:
        """The way to another square of the same row or column."""
        if other.row == self.row:
            return Facing.EAST if other.column > self.column else Facing.WEST
        return Facing.NORTH if other.row > self.row else Facing.SOUTH

    def path_to(self, other: Square) -> tuple[Square, ...]:
        """The squares entered on the straight way to another square, that one included."""
        facing = self.facing_to(other)
        return tuple(self.step(facing, n + 1) for n in range(self.distance_to(other)))


class Pose(NamedTuple):
    square: Square
    facing: Facing

    def __str__(self) -> str:
        return f"{self.square} {self.facing}"

    @property
    def text(self) -> Message:
        return Message("model.pose", square=self.square, facing=self.facing)

    @classmethod
    def parse(cls, text: str) -> Pose:
        """Raises ValueError unless the text is like "c4 north"."""
        square, facing = text.replace(",", " ").split()
        if facing.upper() not in Facing.__members__:
            raise ValueError(text)
        return cls(Square.parse(square), Facing[facing.upper()])

    @property
    def ahead(self) -> Square:
        return self.square.step(self.facing)

    def moved(self, squares: int = 1) -> Pose:
        """Negative is backwards."""
        return Pose(self.square.step(self.facing, squares), self.facing)

    def turned(self, quarter_turns: int) -> Pose:
        return Pose(self.square, self.facing.turned(quarter_turns))


def grid_rows(width: int, height: int, cell: Callable[[Square], str]) -> list[str]:
    """As a board file has them: from north to south, with one space between cells."""
    columns, rows = range(width), reversed(range(height))
    return [" ".join(cell(Square(column, row)) for column in columns) for row in rows]


def block_turn_words(quarter_turns: int) -> Message:
    """Positive is counter-clockwise, seen from above."""
    way = {1: "anticlockwise", -1: "clockwise"}.get(quarter_turns, "half-round")
    return Message(f"model.{way}")


def block_squares(corner: Square) -> tuple[Square, ...]:
    """A 2 x 2 block, counter-clockwise from its south-west corner."""
    east = corner.step(Facing.EAST)
    return corner, east, east.step(Facing.NORTH), corner.step(Facing.NORTH)
