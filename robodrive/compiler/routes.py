"""Finds how robots can get past each other, one square and one robot at a time."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass

from robodrive.model.grid import Facing, Pose, Square

_MOST_STATES = 40_000
"""Enough for one robot to cross the largest board, and for four to shuffle in a tight one."""

_STEP_COST = 2
_TURN_COST = 1
_TOKEN_COST = 6
_GREED = 3
"""With several robots moving, a good answer soon beats the best one late."""

Move = tuple[str, Square]
_State = tuple[tuple[Square, int], ...]


@dataclass(frozen=True, slots=True)
class Ground:
    robots: Mapping[str, Pose]
    may_enter: Callable[[str, Square], bool]
    """Robots aside."""
    piece_tokens: Collection[Square]
    """A person would have to lift these."""


@dataclass(frozen=True, slots=True)
class Goal:
    at: Mapping[str, Square]
    clear: Collection[Square] = ()
    """No robot that moves may end on these."""

    def distance(self, piece: str, square: Square) -> int:
        if piece in self.at:
            return square.distance_to(self.at[piece])
        return int(square in self.clear)


def find_moves(ground: Ground, movers: Collection[str], goal: Goal) -> list[Move] | None:
    """A* over the movers' joint positions, while all other robots stand still."""
    names = [name for name in ground.robots if name in movers]
    fixed = {pose.square for name, pose in ground.robots.items() if name not in movers}
    weight = _STEP_COST * (1 if len(names) == 1 else _GREED)
    # A robot can reverse, so only the axis that it faces along affects the cost.
    start: _State = tuple((ground.robots[n].square, ground.robots[n].facing % 2) for n in names)
    came_from: dict[_State, tuple[_State, Move] | None] = {}
    arrival = itertools.count()
    frontier: list[tuple[int, int, int, _State, tuple[_State, Move] | None]] = [
        (0, 0, 0, start, None)
    ]

    def left(state: _State) -> int:
        return sum(goal.distance(n, square) for n, (square, _) in zip(names, state, strict=True))

    while frontier and len(came_from) < _MOST_STATES:
        _, minus_cost, _, state, link = heapq.heappop(frontier)
        if state in came_from:
            continue
        came_from[state] = link
        if left(state) == 0:
            return _moves_to(state, came_from)
        for after, move, step_cost in _steps(ground, names, fixed, state):
            if after not in came_from:
                cost = step_cost - minus_cost
                entry = (cost + weight * left(after), -cost, next(arrival), after, (state, move))
                heapq.heappush(frontier, entry)
    return None


def _steps(
    ground: Ground, names: list[str], fixed: set[Square], state: _State
) -> Iterator[tuple[_State, Move, int]]:
    taken = fixed.union(square for square, _ in state)
    for index, (square, axis) in enumerate(state):
        for facing in Facing:
            target = square.step(facing)
            if target not in taken and ground.may_enter(names[index], target):
                cost = _STEP_COST + _TURN_COST * (facing % 2 != axis)
                cost += _TOKEN_COST * (target in ground.piece_tokens)
                after = (*state[:index], (target, facing % 2), *state[index + 1 :])
                yield after, (names[index], target), cost


def _moves_to(state: _State, came_from: Mapping[_State, tuple[_State, Move] | None]) -> list[Move]:
    moves = []
    while link := came_from[state]:
        state, move = link
        moves.append(move)
    return moves[::-1]


def rings_around(centre: Square, may_enter: Callable[[Square], bool]) -> Iterator[list[Square]]:
    """The squares that are one step's drive from a square, then two, and so on."""
    seen, ring = {centre}, [centre]
    while ring:
        nearby = dict.fromkeys(near for square in ring for near in square.neighbours())
        ring = [square for square in nearby if square not in seen and may_enter(square)]
        seen.update(ring)
        yield ring
