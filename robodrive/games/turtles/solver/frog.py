"""The fewest cards in a main line and a frog line together.

Every frog line that could beat the best so far is tried, short ones first, and for each the main
line is searched with the frog as a fifth card. A step that is blocked, or a laser that misses,
may be just what lets one frog line serve in two places, so those are kept.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from robodrive.games.turtles.solver.alone import plain_routes
from robodrive.games.turtles.solver.astar import cheapest, left_in, prices, purse_of
from robodrive.games.turtles.solver.maze import CARDS, FAR, Deck, Distances, Maze, Route, Spot
from robodrive.solvers.base import Search

_OPPOSITE = {"left": "right", "right": "left"}
_LEAST_CALLS = 2
"""A frog line that is played once is better written out in its place."""


def frog_routes(maze: Maze, start: Spot, deck: Deck, search: Search) -> Iterator[Route]:
    """Ever shorter routes. If the iteration ends, the last is a shortest, or there is none."""
    if deck["frog"] < _LEAST_CALLS:
        yield from plain_routes(maze, start, deck, search)
        return
    best = None
    with search.share(0.5):
        for route in plain_routes(maze, start, deck, search):
            best = route
        # The frog saves cards, and does nothing else.
        endless = {card: FAR if count else 0 for card, count in deck.items()}
        if not best and not any(plain_routes(maze, start, endless, search)):
            return
    if best:
        yield best
    finder = FrogFinder(maze, start, deck, search)
    below = best.cards if best else min(FAR, sum(deck.values()) + 1)
    if finder.distances.forwards[start[0]] > min(FAR - 1, deck["forward"] * deck["frog"]):
        return
    length = 1
    while length + _LEAST_CALLS < below:
        for line in finder.lines(length, below):
            search.tick()
            if best := finder.route(line, below):
                below = best.cards
                yield best
        length += 1
    # In case the plain search was cut short.
    if best := finder.route((), below):
        yield best


class FrogFinder:
    def __init__(self, maze: Maze, start: Spot, deck: Deck, search: Search) -> None:
        self.distances = Distances(maze, start[1], deck, search)
        self._start = start
        self._deck = deck
        self._search = search
        self._ice_count = start[1].bit_count()

        @lru_cache(maxsize=200_000)
        def after(spot: Spot) -> dict[str, Spot]:
            won = maze.won(spot)
            return {card: spot if won else maze.play(spot, card) for card in CARDS}

        self._after = after

    def route(self, line: tuple[str, ...], below: int = FAR) -> Route | None:
        """The shortest main line for this frog line, if both make fewer than `below` cards."""
        deck = {card: count - line.count(card) for card, count in self._deck.items()}
        room = below - len(line)
        price = prices([card for card, count in deck.items() if count < min(room, FAR // 2)])
        usable = [card for card in CARDS if deck[card]]
        after, distances = self._after, self.distances
        length, strides = len(line) or 1, line.count("forward") or 1

        def moves(spot: Spot, purse: int) -> Iterator[tuple[str, int, Spot, int]]:
            choices = after(spot)
            for card in usable:
                yield card, 1, choices[card], purse - price[card]
            for card in line:
                spot = after(spot)[card]
            yield "frog", 1, spot, purse - price["frog"]

        def estimate(spot: Spot, purse: int) -> int:
            calls = left_in(purse, "frog")
            cards, forwards = distances.cards(spot[0], spot[1]), distances.forwards[spot[0]]
            if forwards == FAR or forwards > left_in(purse, "forward") + calls * strides:
                return FAR
            return max(
                -(-cards // length),
                -(-forwards // strides),
                cards - calls * (length - 1),
                forwards - calls * (strides - 1),
            )

        main = cheapest(self._start, purse_of(deck), moves, estimate, self._search, below=room)
        return None if main is None else Route(tuple(main), line)

    def lines(self, length: int, below: int) -> Iterator[tuple[str, ...]]:
        """The frog lines of a length, but for those that an equal or shorter one can replace."""
        # Each laser of the line melts something at least once, or it could be left out.
        spare = {**self._deck, "laser": min(self._deck["laser"], self._ice_count)}
        return self._finish([], spare, length, below - 1 - length - _LEAST_CALLS)

    def _finish(
        self, cards: list[str], spare: dict[str, int], length: int, others: int
    ) -> Iterator[tuple[str, ...]]:
        """Lines that start with `cards`. The main line has at most `others` cards, frogs aside."""
        if len(cards) == length:
            if not _has_twin(cards, spare, others):
                yield tuple(cards)
            return
        self._search.tick(0)
        for card in CARDS:
            undoes = card in _OPPOSITE and cards[-1:] == [_OPPOSITE[card]]
            spins = card in _OPPOSITE and cards[-3:] == [card] * 3
            if spare[card] and not undoes and not spins:
                cards.append(card)
                spare[card] -= 1
                yield from self._finish(cards, spare, length, others)
                spare[card] += 1
                cards.pop()


def _has_twin(cards: list[str], spare: Deck, others: int) -> bool:
    """Whether turning the other way does as well, with cards that are sure to be there."""
    text = " ".join(cards)
    if "right right" in text and spare["left"] - others >= 2:
        return True
    return "left left left" in text and spare["right"] - others >= 1
