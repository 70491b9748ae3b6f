"""Several turtles: a jewel for as many as can have one, with the fewest cards between them.

A turtle that takes a turn must win, so those that cannot stay where they are. The others are
searched together, card by card, each in the rhythm of its mode.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, groupby
from typing import NamedTuple

from robodrive.games.turtles.rules.deck import Mode
from robodrive.games.turtles.rules.game import Turtles
from robodrive.games.turtles.solver.answer import IN_THREES, Answer, answer_of, deck_of
from robodrive.games.turtles.solver.astar import cheapest, is_paid, prices, purse_of
from robodrive.games.turtles.solver.maze import CARDS, FAR, Distances, Route, maze_of, pose_number
from robodrive.model.tokens import Kind
from robodrive.solvers.base import Search

_NOBODY = -1
_GONE = 0
"""No pose has this number, which is in the wall round the board."""


def team_answers(game: Turtles, search: Search) -> Iterator[Answer]:
    """Answers, good and less good. If the iteration ends, a best one was among them."""
    jewels = sum(thing is Kind.JEWEL for thing in game.board.things.values())
    sizes = range(min(len(game.modes), jewels), 0, -1)
    best: Answer | None = None
    for quick in (True, False):
        for size in sizes:
            if best and size < best.winners:
                break
            for names in combinations(game.modes, size):
                below = best.cards if best and best.winners == size else FAR
                if answer := _Team(game, names, search).answer(below, quick):
                    best = answer
                    yield answer


class _State(NamedTuple):
    poses: tuple[int, ...]
    ice: int
    crates: int
    jewels: int
    active: int
    """The turtle whose cards are running, so that no other may move."""
    of_three: int


_Move = tuple[tuple[int, str] | None, int, _State, int]


class _Team:
    def __init__(self, game: Turtles, names: Sequence[str], search: Search) -> None:
        self._game, self._names, self._search = game, names, search
        self._modes = [game.modes[name] for name in names]
        self._maze, (_, ice, crates) = maze_of(game.board, names[0], names)
        poses = tuple(pose_number(game.board, game.board.turtles[name]) for name in names)
        self._start = _State(poses, ice, crates, self._maze.jewels, _NOBODY, 0)
        self._deck = deck_of(game, Mode.PROGRAM)
        self._purse = purse_of(self._deck)
        self._usable = [card for card in CARDS if self._deck[card]]
        self._prices: Mapping[str, int] = {}
        self._distances: dict[int, Distances] = {}

    def answer(self, below: int, quick: bool) -> Answer | None:
        if all(mode is Mode.ON_JEWEL for mode in self._modes):
            return None
        counted: set[str] = set()
        while routes := self._routes(counted, below, quick):
            programs = [way.main for name, way in routes if self._game.modes[name] is Mode.PROGRAM]
            overdrawn = {c for main in programs for c in CARDS if main.count(c) > self._deck[c]}
            if not overdrawn:
                return answer_of(self._game, routes)
            counted |= overdrawn
        return None

    def _routes(self, counted: set[str], below: int, quick: bool) -> list[tuple[str, Route]]:
        self._prices = prices(counted)
        start, purse, search = self._start, self._purse, self._search
        labels = cheapest(start, purse, self._moves, self._estimate, search, below, quick)
        runs = groupby(filter(None, labels or ()), key=lambda label: label[0])
        return [(self._names[who], Route(tuple(card for _, card in run))) for who, run in runs]

    def _moves(self, state: _State, purse: int) -> Iterator[_Move]:
        movers = [state.active]
        if state.active == _NOBODY:
            playing = (who for who, pose in enumerate(state.poses) if pose != _GONE)
            movers = [who for who in playing if self._modes[who] is not Mode.ON_JEWEL]
        elif self._modes[state.active] is Mode.ON_JEWEL:
            yield None, 0, state._replace(active=self._waiting(state.poses, state.active)), purse
        for who in movers:
            yield from self._moves_of(who, state, purse)

    def _moves_of(self, who: int, state: _State, purse: int) -> Iterator[_Move]:
        mode, poses = self._modes[who], state.poses
        others = sum(1 << (pose >> 2) for pose in poses if pose not in (poses[who], _GONE))
        maze = self._maze._replace(walls=self._maze.walls | others, jewels=state.jewels)
        of_three = (state.of_three + 1) % 3 if mode in IN_THREES else 0
        goes_on = of_three or mode in (Mode.PROGRAM, Mode.ON_JEWEL)
        for card in self._usable:
            pose, ice, crates = spot = maze.play((poses[who], state.ice, state.crates), card)
            rest = purse - self._prices[card] if mode is Mode.PROGRAM else purse
            if not maze.won(spot):
                moved = (*poses[:who], pose, *poses[who + 1 :])
                active = who if goes_on else _NOBODY
                after = _State(moved, ice, crates, maze.jewels, active, of_three)
                yield (who, card), 1, after, rest
            elif is_paid(rest):
                moved = (*poses[:who], _GONE, *poses[who + 1 :])
                active = self._waiting(moved, who if mode is Mode.ON_JEWEL else _NOBODY)
                after = _State(moved, ice, crates, maze.jewels ^ 1 << (pose >> 2), active, 0)
                yield (who, card), 1 + -of_three % 3, after, self._purse

    def _waiting(self, poses: tuple[int, ...], after: int) -> int:
        """The next turtle whose held cards a win sets off."""
        for who in range(after + 1, len(poses)):
            if self._modes[who] is Mode.ON_JEWEL and poses[who] != _GONE:
                return who
        return _NOBODY

    def _estimate(self, state: _State, purse: int) -> int:
        playing = [pose for pose in state.poses if pose != _GONE]
        if not playing:
            return 0
        if state.jewels not in self._distances:
            maze, ice = self._maze._replace(jewels=state.jewels), self._start.ice
            self._distances[state.jewels] = Distances(maze, ice, self._deck, self._search)
        distances = self._distances[state.jewels]
        # One laser may clear the way for all, so only the neediest turtle's lasers count.
        lasers = max(distances.cards(pose, state.ice) - distances.moves[pose] for pose in playing)
        padding = sum(
            -(distances.moves[pose] + (state.of_three if who == state.active else 0)) % 3
            for who, pose in enumerate(state.poses)
            if pose != _GONE and self._modes[who] in IN_THREES
        )
        return max(lasers, padding) + sum(distances.moves[pose] for pose in playing)
