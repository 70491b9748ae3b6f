"""A* search in which the cards left in the deck matter as well as the place reached.

Those cards are a *purse*: five counts packed in one number, each with a guard bit above it, so
that one subtraction shows whether any count is overdrawn.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable, Collection, Hashable, Iterable
from typing import Any, TypeVar

from robodrive.games.turtles.rules.deck import DECK
from robodrive.games.turtles.solver.maze import FAR, Deck
from robodrive.solvers.base import OutOfTimeError, Search

StateT = TypeVar("StateT", bound=Hashable)
LabelT = TypeVar("LabelT")

_SHIFTS = {card: 22 * place for place, card in enumerate(DECK)}
_GUARD = 1 << 21
_GUARDS = sum(_GUARD << shift for shift in _SHIFTS.values())

_MOST_STATES = 1_000_000
"""Keeps memory under about 1 GB. A search that needs more ends as if its time were up."""
_QUICK_STATES = 20_000
_QUICK_WEIGHT = 3


def purse_of(deck: Deck) -> int:
    return _GUARDS + sum(min(deck[card], FAR) << shift for card, shift in _SHIFTS.items())


def prices(counted: Collection[str]) -> dict[str, int]:
    """What each card takes from a purse. Cards that cannot run out are better left uncounted."""
    return {card: (card in counted) << shift for card, shift in _SHIFTS.items()}


def left_in(purse: int, card: str) -> int:
    return purse >> _SHIFTS[card] & _GUARD - 1


def is_paid(purse: int) -> bool:
    return purse & _GUARDS == _GUARDS


def cheapest(
    start: StateT,
    purse: int,
    moves: Callable[[StateT, int], Iterable[tuple[LabelT, int, StateT, int]]],
    estimate: Callable[[StateT, int], int],
    search: Search,
    below: int = FAR,
    quick: bool = False,
) -> list[LabelT] | None:
    """The labels of the cheapest way to a goal, or None if none costs less than `below`.

    `moves` gives a label, a cost, and the state and purse after it. `estimate` is never too high,
    and is 0 at goals only. A `quick` search settles for any way, and soon gives up.
    """
    weight = _QUICK_WEIGHT if quick else 1
    to_go = estimate(start, purse)
    queue: list[tuple[int, int, int, int, StateT, int, Any]] = []
    if to_go < below:
        queue.append((0, to_go, 0, 0, start, purse, None))
    seen: dict[StateT, list[tuple[int, int]]] = {start: [(0, purse)]}
    pushed = 0
    while queue and not (quick and pushed > _QUICK_STATES):
        _, to_go, _, spent, state, purse, trail = heapq.heappop(queue)
        if not to_go:
            return _unwound(trail)
        search.tick()
        if pushed > _MOST_STATES:
            raise OutOfTimeError
        for label, cost, after, rest in moves(state, purse):
            if not is_paid(rest):
                continue
            cost += spent
            to_go = estimate(after, rest)
            if cost + to_go < below and _is_new(seen.setdefault(after, []), cost, rest):
                pushed += 1
                entry = cost + weight * to_go, to_go, pushed, cost, after, rest, (label, trail)
                heapq.heappush(queue, entry)
    return None


def _is_new(arrivals: list[tuple[int, int]], cost: int, purse: int) -> bool:
    """Record an arrival, unless an earlier one was as cheap and kept as many of every card."""
    counts = purse - _GUARDS
    for earlier_cost, earlier_purse in arrivals:
        if earlier_cost <= cost and (earlier_purse - counts) & _GUARDS == _GUARDS:
            return False
    arrivals.append((cost, purse))
    return True


def _unwound(trail: Any) -> list[Any]:
    labels = []
    while trail:
        label, trail = trail
        labels.append(label)
    return labels[::-1]
