"""Four good tokens for one Witbots rover, by a beam search a few rounds deep.

The rover plans as if it were alone under a calm sky: it cannot know the others' choices, and it
never looks at the event deck. Every choice for this round is tried, so a win in it is never missed.
"""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from robodrive.games.witbots.rules.field import Field, Rover
from robodrive.games.witbots.rules.game import SLOTS, Witbots
from robodrive.model.grid import Facing, Pose, Square
from robodrive.model.repeats import with_repeats
from robodrive.model.turn import Card
from robodrive.solvers.base import Hint, OutOfTimeError, Question, Search, Solver
from robodrive.text import Message, card_name, sentences, titled

_BEAM_WIDTH = 40
_ROUNDS_AHEAD = 6
_CLEARING_COST = 3
"""In steps. The one clear token recharges, so it is dearer than a step or a turn."""
_FAR = 10**6

Choice = tuple[str, ...]


class Prospect(NamedTuple):
    """Where a choice of tokens leads. The smaller, the better."""

    distance: int
    """What is left of the race after the rounds planned: 0 for a win."""
    rounds: int
    bugs: int
    earliness: int
    """Of its bugs. A token played only to fill the line is less puzzling at the end of it."""
    actions: int
    tokens: Choice
    """For the round to be played now."""


def hint(position: Witbots, question: Question, search: Search) -> Hint:
    name, laid = question.player, question.laid
    plan = plan_round(position, name, search)
    if plan is None:
        return Hint(Message("witbots.hint-no-time"))
    if plan.distance >= _FAR:
        message_id = "witbots.hint-no-base" if name in position.carrying else "witbots.hint-no-way"
        return Hint(Message(message_id, name=titled(name)))
    if plan.tokens[: len(laid)] != laid:
        own = plan_round(position, name, search, laid)
        if own and own[:2] <= plan[:2]:
            plan = own
    slot = next((n for n in range(SLOTS) if laid[n : n + 1] != plan.tokens[n : n + 1]), SLOTS)
    if slot == SLOTS:
        return Hint(Message("witbots.hint-good"), press="run")
    token = plan.tokens[slot]
    text = [Message("witbots.hint-next" if slot else "witbots.hint-first", token=card_name(token))]
    if slot < len(laid):
        text = [Message("witbots.hint-take-back", number=slot + 1, token=card_name(token))]
    if _fills_only(position.board, name, plan.tokens[: slot + 1]):
        text.append(Message("witbots.hint-filler"))
    if plan.distance == 0 and plan.rounds == 1:
        text.append(Message("witbots.hint-may-win" if position.events else "witbots.hint-can-win"))
    return Hint(sentences(*text), token, slot)


def plan_round(position: Witbots, name: str, search: Search, laid: Choice = ()) -> Prospect | None:
    """The best choice found that begins with `laid`. None if none is legal, or there is no time."""
    best = None
    with suppress(OutOfTimeError):
        for plan in _Planner(position, name, search).plans(laid):
            best = min(best or plan, plan)
    return best


def _fills_only(board: Field, name: str, tokens: Choice) -> bool:
    """Whether the last of these tokens changes nothing."""
    before = board
    for card, times in with_repeats(map(Card, tokens)):
        before = board
        for _ in range(times):
            if not board.winner:
                board = board.act(name, card.word, card).after
    return board == before and (tokens[-1] != "x3" or len(tokens) == SLOTS)


@lru_cache(maxsize=512)
def _choices(available: frozenset[tuple[str, int]]) -> list[tuple[Choice, list[Card]]]:
    """Each legal choice, with the actions that it makes."""
    counts = {word: count for word, count in sorted(available) if count}
    return [
        (choice, [card for card, times in with_repeats(map(Card, choice)) for _ in range(times)])
        for choice in product(counts, repeat=SLOTS)
        if all(choice.count(word) <= counts[word] for word in choice)
    ]


class _Planner:
    """Boards are numbered, so that an action is one look-up once the rules have played it."""

    def __init__(self, position: Witbots, name: str, search: Search) -> None:
        self._position, self._name, self._search = position, name, search
        self._boards = [position.board]
        self._numbers: dict[tuple[Rover, frozenset[Square], str | None], int] = {}
        self._after: dict[tuple[int, str], tuple[int, bool]] = {}
        rover = position.board.rovers[name]
        self._to_base = self._distances({Pose(rover.base, facing): 1 for facing in Facing})
        on_drone = [Pose(rover.drone, facing) for facing in Facing] if rover.drone else []
        self._by_drone = self._distances({at: self._to_base.get(at, _FAR) + 1 for at in on_drone})

    def plans(self, laid: Choice) -> Iterator[Prospect]:
        """The best plan of each depth, until one wins."""
        beam = [(0, self._position.available(self._name), Prospect(_FAR, 0, 0, 0, 0, ()))]
        for _ in range(_ROUNDS_AHEAD):
            reached: dict[tuple[int, Choice], Prospect] = {}
            for number, available, so_far in beam:
                for choice, actions in _choices(frozenset(available.items())):
                    if so_far.tokens or choice[: len(laid)] == laid:
                        after, plan = self._play(number, choice, actions, so_far)
                        key = after, tuple(sorted(choice))
                        reached[key] = min(reached.get(key, plan), plan)
            best = heapq.nsmallest(_BEAM_WIDTH, reached.items(), key=lambda item: item[1])
            if not best:
                return
            yield best[0][1]
            if best[0][1].distance == 0:
                return
            owned = Counter(self._position.tokens)
            beam = [(number, owned - Counter(used), plan) for (number, used), plan in best]

    def _play(
        self, number: int, choice: Choice, actions: list[Card], so_far: Prospect
    ) -> tuple[int, Prospect]:
        self._search.tick()
        _, rounds, bugs, earliness, count, tokens = so_far
        for card in actions:
            if (number, card.word) not in self._after:
                self._learn(number, card)
            number, bug = self._after[number, card.word]
            bugs, earliness, count = bugs + bug, earliness + bugs, count + 1
            if self._boards[number].winner:
                break
        distance = self._distance(self._boards[number])
        return number, Prospect(distance, rounds + 1, bugs, earliness, count, tokens or choice)

    def _learn(self, number: int, card: Card) -> None:
        board, _, warning = self._boards[number].act(self._name, card.word, card)
        key = board.rovers[self._name], board.obstacles, board.winner
        if key not in self._numbers:
            self._numbers[key] = len(self._boards)
            self._boards.append(board)
        self._after[number, card.word] = self._numbers[key], warning is not None

    def _distance(self, board: Field) -> int:
        rover = board.rovers[self._name]
        distances = self._by_drone if rover.drone else self._to_base
        return 0 if board.winner else distances.get(rover.pose, _FAR)

    def _distances(self, goals: Mapping[Pose, int]) -> dict[Pose, int]:
        """Steps and turns from each pose to a goal, plus that goal's own figure."""
        board = self._position.board
        can_clear = self._position.tokens["clear"] > 0
        distances: dict[Pose, int] = {}
        queue = sorted((distance, pose) for pose, distance in goals.items())
        while queue:
            distance, pose = heapq.heappop(queue)
            obstacle = pose.square in board.obstacles
            passable = can_clear if obstacle else not board.blocker(self._name, pose.square)
            if passable and pose not in distances:
                self._search.tick(0)
                distances[pose] = distance
                heapq.heappush(queue, (distance + 1 + obstacle * _CLEARING_COST, pose.moved(-1)))
                heapq.heappush(queue, (distance + 1, pose.turned(1)))
                heapq.heappush(queue, (distance + 1, pose.turned(-1)))
        return distances


PART = Solver(hint)
