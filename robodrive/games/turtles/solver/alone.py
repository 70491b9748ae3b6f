"""One turtle's shortest way to a jewel, without the frog.

Most crates are never in the way, and most cards never run out, but each multiplies the positions
to look at. So the search first leaves them all out, which can only make the board easier, and
takes in just those that spoil its answer. An answer that works on the real board is then a
shortest one, and an easier board with no answer proves that the real one has none.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from robodrive.games.turtles.solver.astar import cheapest, left_in, prices, purse_of
from robodrive.games.turtles.solver.maze import CARDS, FAR, Deck, Distances, Maze, Route, Spot
from robodrive.solvers.base import Search

_FEW_CRATES = 4
_Cards = tuple[str, ...]


def plain_routes(maze: Maze, start: Spot, deck: Deck, search: Search) -> Iterator[Route]:
    """Ever shorter routes. If the iteration ends, the last is a shortest, or there is none."""
    pose, ice, crates = start
    finder = _Finder(deck, Distances(maze, ice, deck, search), search)
    below = FAR
    tracked = 0
    while (cards := finder.find(maze, (pose, ice, tracked), below)) is not None:
        if maze.won(maze.run(start, cards)):
            yield Route(cards)
            return
        if not tracked:  # Have something to show, should the proof take too long.
            around = finder.find(maze._replace(walls=maze.walls | crates), (pose, ice, 0), below)
            if found := around or finder.find(maze, start, below, quick=True):
                below = len(found)
                yield Route(found)
            elif _shut_in(maze, start, deck, search):
                return
        touched = _touched(maze, (pose, ice, tracked), cards)
        tracked |= crates & touched & ~tracked or crates


@dataclass(slots=True)
class _Finder:
    deck: Deck
    distances: Distances
    search: Search
    counted: set[str] = field(default_factory=set)

    def find(self, maze: Maze, start: Spot, below: int, *, quick: bool = False) -> _Cards | None:
        """Cards that win and fit the deck."""
        while (cards := self._find(maze, start, below, quick)) is not None:
            overdrawn = {card for card in CARDS if cards.count(card) > self.deck[card]}
            if not overdrawn:
                break
            self.counted |= overdrawn
        return cards

    def _find(self, maze: Maze, start: Spot, below: int, quick: bool) -> _Cards | None:
        price = prices(self.counted)
        usable = [card for card in CARDS if self.deck[card]]
        # With no crate, a shortest way never comes back to a square. So ice need only be melted
        # on stepping into it, and need not be remembered.
        forgetful = not start[2] and "laser" in usable
        if forgetful:
            usable.remove("laser")

        def moves(spot: Spot, purse: int) -> Iterator[tuple[_Cards, int, Spot, int]]:
            pose, ice, crates = spot
            for card in usable:
                if (after := maze.play(spot, card)) != spot:
                    yield (card,), 1, after, purse - price[card]
            step = maze.steps[pose & 3]
            if forgetful and ice >> (pose >> 2) + step & 1:
                rest = purse - price["laser"] - price["forward"]
                yield ("laser", "forward"), 2, (pose + 4 * step, ice, crates), rest

        def estimate(spot: Spot, purse: int) -> int:
            if self.distances.forwards[spot[0]] > left_in(purse, "forward"):
                return FAR
            return self.distances.cards(spot[0], spot[1])

        purse = purse_of(self.deck)
        steps = cheapest(start, purse, moves, estimate, self.search, below=below, quick=quick)
        return None if steps is None else tuple(card for step in steps for card in step)


def _shut_in(maze: Maze, start: Spot, deck: Deck, search: Search) -> bool:
    """Whether the few crates nearest the jewels are enough to bar the way, whatever the cards."""
    pose, ice, crates = start
    if not deck["laser"]:
        maze = maze._replace(walls=maze.walls | ice)
    endless = dict.fromkeys(deck, FAR)
    finder = _Finder(endless, Distances(maze, 0, endless, search), search)
    near = maze.jewels
    while (wider := _grown(maze, near)) != near and (wider & crates).bit_count() <= _FEW_CRATES:
        if wider & ~near & crates and finder.find(maze, (pose, 0, wider & crates), FAR) is None:
            return True
        near = wider
    return False


def _grown(maze: Maze, cells: int) -> int:
    stride = maze.steps[1]
    return (cells | cells << 1 | cells >> 1 | cells << stride | cells >> stride) & ~maze.walls


def _touched(maze: Maze, spot: Spot, cards: _Cards) -> int:
    """The cells that the turtle or a crate stands on at some time."""
    cells = 0
    for card in cards:
        spot = maze.play(spot, card)
        cells |= 1 << (spot[0] >> 2) | spot[2]
    return cells
