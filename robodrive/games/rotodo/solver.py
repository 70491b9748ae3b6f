"""The ROTODO opponent: alpha-beta search, one move deeper each time, until its time is up."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Iterator

from robodrive.games.rotodo import OPPONENT
from robodrive.games.rotodo.rules.game import Rotodo
from robodrive.games.rotodo.rules.move import TURNS, Move
from robodrive.games.rotodo.rules.nodes import Nodes, Side, each_bit
from robodrive.model.grid import block_turn_words
from robodrive.model.turn import Turn
from robodrive.solvers.base import Hint, OutOfTimeError, Question, Search, Solver
from robodrive.text import Message, Text

_MOVES_AHEAD = dict(zip(OPPONENT.levels, (1, 2, 32), strict=True))
"""`easy` takes a win that it sees, and never looks at the reply."""

_EASY_BLUR = 60
"""Chance added to each of `easy`'s scores: about the worth of a MainNode's last neighbour."""

_WIN = 100_000
_DECIDED = _WIN - 1_000
_EXPOSURE = (110, 45, 15, 4, 0)
"""What it costs a MainNode to have 0 to 4 neighbours of its own side."""
_STEP_APART = 14
_INTRUDER = (3, 2, 1)
"""What each node of the other side costs, within 2, 3 and 4 steps of a MainNode."""
_UP_NODE = 12

_Step = tuple[int, int]
"""A block's bit and its quarter turns."""


def choose_turn(position: Rotodo, level: str, seed: int, search: Search) -> Turn:
    """The machine's move, with its own flips. The other side's are that side's to choose.

    The seed picks among equal moves. However short the time, the move is legal.
    """
    return _best_move(position, level, seed, search).turn


def choose_flips(position: Rotodo, move: Move, side: Side) -> Move:
    """The same move, with every flip that `side` has earned by it."""
    after = position.nodes.rotated(position.nodes.bit(move.corner), move.quarter_turns)
    while offers := [s for s, owner in position.flips_on_offer(move).items() if owner is side]:
        best = _best_flip(after, side, sum(map(after.bit, offers)))
        move = move._replace(flips=(*move.flips, after.square(best)))
    return move


def hint(position: Rotodo, question: Question, search: Search) -> Hint:
    move = _best_move(position, "hard", 0, search, lifted=question.laid[:1])
    way = block_turn_words(move.quarter_turns)
    steps: Text = Message("rotodo.hint-turning", corner=move.corner, way=way)
    for square in move.flips:
        steps = Message("rotodo.hint-then-flipping", steps=steps, square=square)
    return Hint(Message("rotodo.hint-try", steps=steps), str(move))


def _best_move(
    position: Rotodo, level: str, seed: int, search: Search, lifted: tuple[str, ...] = ()
) -> Move:
    """A player who has lifted a block may turn no other."""
    nodes, side = position.nodes, position.to_move
    chance = random.Random(f"{seed} {hash((nodes, position.marker_bit))}")
    steps = list(_steps(nodes, side, position.marker_bit))
    steps = [step for step in steps if str(nodes.square(step[0])) in lifted] or steps
    chance.shuffle(steps)
    # On a board too large to see in the time, what happens near a MainNode matters most.
    near = nodes.around(nodes.mains)
    steps.sort(key=lambda step: not nodes.block(step[0]) & near)
    blur = {step: chance.randrange(_EASY_BLUR) for step in steps} if level == "easy" else {}
    tree = _Tree(position, search)
    with contextlib.suppress(OutOfTimeError):
        for depth in range(1, _MOVES_AHEAD[level] + 1):
            if abs(tree.rank(steps, depth, blur)) > _DECIDED:
                break
    corner, quarter_turns = steps[0]
    return choose_flips(position, Move(nodes.square(corner), quarter_turns), side)


class _Tree:
    def __init__(self, root: Rotodo, search: Search) -> None:
        self._root = root
        self._search = search
        self._cuts: dict[tuple[Side, _Step], int] = {}
        """How well each step has refuted others. Trying those first prunes the most."""

    def rank(self, steps: list[_Step], depth: int, blur: dict[_Step, int]) -> int:
        """Keep the best step so far at the front, where it is found if time runs out."""
        root, best = self._root, -2 * _WIN
        for step in list(steps):
            bonus = blur.get(step, 0)
            score = bonus + self._score(root.nodes, root.to_move, step, depth, best - bonus, _WIN)
            if score > best:
                best = score
                steps.remove(step)
                steps.insert(0, step)
        return best

    def _score(self, nodes: Nodes, side: Side, step: _Step, depth: int, low: int, high: int) -> int:
        """What a step is worth to the side that makes it; exact only between `low` and `high`."""
        self._search.tick()
        corner, quarter_turns = step
        after = nodes.rotated(corner, quarter_turns)
        if (winner := after.winner(side)) is not None:
            # With more depth to spare, a win came sooner.
            return (_WIN - 100 + depth) * (1 if winner is side else -1)
        after = _with_flips(nodes, corner, after)
        other = side.other
        if self._root.history.count((after, other, corner)) >= 2:
            return 0
        if depth == 1:
            return _safety(after, side) - _safety(after, other)
        replies = sorted(_steps(after, other, corner), key=lambda s: -self._cuts.get((other, s), 0))
        worst = _WIN if replies else 0
        for reply in replies:
            score = self._score(after, other, reply, depth - 1, -min(high, worst), -low)
            worst = min(worst, -score)
            if worst <= low:
                self._cuts[other, reply] = self._cuts.get((other, reply), 0) + depth * depth
                break
        return worst


def _steps(nodes: Nodes, side: Side, marker: int) -> Iterator[_Step]:
    return ((c, turn) for c in nodes.open_corners(side, marker) for turn in TURNS.values())


def _with_flips(before: Nodes, corner: int, after: Nodes) -> Nodes:
    for line in before.earned_lines(corner, after):
        if not line & after.ups:
            owner = Side.GREY if line & after.grey else Side.WHITE
            after = after.flipped(_best_flip(after, owner, line))
    return after


def _best_flip(nodes: Nodes, side: Side, offers: int) -> int:
    """An UpNode beside its own MainNode is a guard that BaseNodes cannot turn away."""
    home = nodes.square(nodes.main(side))
    return min(each_bit(offers), key=lambda bit: nodes.square(bit).distance_to(home))


def _safety(nodes: Nodes, side: Side) -> int:
    """How far a side is from losing."""
    own, main = nodes.of(side), nodes.main(side)
    board = nodes.grey | nodes.white
    beside = nodes.around(main)
    reach, apart = nodes.linked(side.other), 0
    while not reach & beside:
        reach = (reach | nodes.around(reach)) & board
        apart += 1
    safety = apart * _STEP_APART - _EXPOSURE[(beside & own).bit_count()]
    # Without this, a chain that has arrived has no reason to bring up the nodes that it needs.
    near = beside & board
    for cost in _INTRUDER:
        near = (near | nodes.around(near)) & board
        safety -= (near & ~own).bit_count() * cost
    return safety + (own & nodes.ups).bit_count() * _UP_NODE


PART = Solver(hint)
