"""A turtles board in whole numbers, fast enough to search. Tests hold it to the rules.

A cell counts along the rows of the board with a wall all round it, a set of cells is a bit mask,
and a pose is `cell * 4 + facing`.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from robodrive.games.turtles.rules.field import Field
from robodrive.model.grid import Pose, Square
from robodrive.model.tokens import Kind
from robodrive.solvers.base import Search

CARDS = ("forward", "left", "right", "laser")
FAR = 1 << 20
"""More cards than any program may have: no way at all, or no limit in a deck."""

Deck = Mapping[str, int]
Spot = tuple[int, int, int]
"""All that one turtle's cards can change: its pose, the ice, and the crates."""


class Route(NamedTuple):
    """One turtle's cards."""

    main: tuple[str, ...]
    frog: tuple[str, ...] = ()

    @property
    def cards(self) -> int:
        return len(self.main) + len(self.frog)

    @property
    def played(self) -> list[str]:
        return [card for word in self.main for card in (self.frog if word == "frog" else [word])]


class Maze(NamedTuple):
    """What one turtle's cards cannot change."""

    steps: tuple[int, int, int, int]
    """From a cell to the next, by facing."""
    walls: int
    """Stone, the edge, and other turtles."""
    jewels: int
    beam: bool

    def won(self, spot: Spot) -> bool:
        return bool(self.jewels >> (spot[0] >> 2) & 1)

    def play(self, spot: Spot, card: str) -> Spot:
        pose, ice, crates = spot
        if card == "left":
            return pose & ~3 | (pose + 1) & 3, ice, crates
        if card == "right":
            return pose & ~3 | (pose - 1) & 3, ice, crates
        step = self.steps[pose & 3]
        ahead = (pose >> 2) + step
        filled = self.walls | ice | crates | self.jewels
        if card == "laser":
            while self.beam and not filled >> ahead & 1:
                ahead += step
            return (pose, ice ^ 1 << ahead, crates) if ice >> ahead & 1 else spot
        if crates >> ahead & 1:
            if filled >> ahead + step & 1:
                return spot
            return pose + 4 * step, ice, crates ^ (1 << ahead | 1 << ahead + step)
        return spot if (self.walls | ice) >> ahead & 1 else (pose + 4 * step, ice, crates)

    def run(self, spot: Spot, cards: Iterable[str]) -> Spot:
        """Up to the jewel, if the cards reach one."""
        for card in cards:
            if self.won(spot):
                break
            spot = self.play(spot, card)
        return spot


def pose_number(field: Field, pose: Pose) -> int:
    return _cell(field, pose.square) * 4 + pose.facing


def maze_of(field: Field, turtle: str, movers: Iterable[str] = ()) -> tuple[Maze, Spot]:
    """The board as a turtle finds it. Other turtles are walls, except for `movers`."""

    def mask(squares: Iterable[Square]) -> int:
        return sum(1 << _cell(field, square) for square in squares)

    def all_of(kind: Kind) -> int:
        return mask(square for square, thing in field.things.items() if thing is kind)

    stride = field.width + 2
    inside = sum((1 << field.width) - 1 << (row + 1) * stride + 1 for row in range(field.height))
    edge = (1 << stride * (field.height + 2)) - 1 - inside
    gone = {turtle, *movers, *field.winners}
    others = mask(pose.square for name, pose in field.turtles.items() if name not in gone)
    walls = edge | others | all_of(Kind.STONE)
    maze = Maze((1, stride, -1, -stride), walls, all_of(Kind.JEWEL), field.beam)
    return maze, (pose_number(field, field.turtles[turtle]), all_of(Kind.ICE), all_of(Kind.CRATE))


def _cell(field: Field, square: Square) -> int:
    return (square.row + 1) * (field.width + 2) + square.column + 1


class Distances:
    """The least that it takes to reach a jewel from each pose, as if there were no crates."""

    def __init__(self, maze: Maze, ice: int, deck: Deck, search: Search) -> None:
        if not deck["laser"]:
            maze, ice = maze._replace(walls=maze.walls | ice), 0
        self._ice_count = ice.bit_count()
        self.forwards = _table(maze, 0, 0, deck, search)
        self.moves = _table(maze, 0, 1, deck, search)
        """Forward, left and right cards together."""
        self._with_lasers = _table(maze, ice, 1, deck, search) if ice else self.moves

    def cards(self, pose: int, ice: int) -> int:
        """0 on a jewel only, and FAR where there is no way."""
        melted = max(0, self._ice_count - ice.bit_count())
        return max(self.moves[pose], self._with_lasers[pose] - melted)


def _table(maze: Maze, ice: int, turn_cost: int, deck: Deck, search: Search) -> list[int]:
    """Dijkstra's search, backwards from the jewels."""
    size = maze.walls.bit_length()
    closed, icy, jewels = (
        f"{mask:0{size}b}"[::-1] for mask in (maze.walls | maze.jewels, ice, maze.jewels)
    )
    turns = [back for card, back in (("left", -1), ("right", 1)) if deck[card]]
    table = [FAR] * (size * 4)
    queue = [(0, pose) for pose in range(size * 4) if jewels[pose >> 2] == "1"]
    while queue:
        cost, pose = heapq.heappop(queue)
        if table[pose] != FAR:
            continue
        search.tick(0)
        table[pose] = cost
        behind = pose - 4 * maze.steps[pose & 3]
        if deck["forward"] and closed[behind >> 2] == "0":
            heapq.heappush(queue, (cost + 1 + int(icy[pose >> 2]), behind))
        for back in turns if cost else ():
            heapq.heappush(queue, (cost + turn_cost, pose & ~3 | (pose + back) & 3))
    return table
