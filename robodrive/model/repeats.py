"""Cards that repeat the next one: Witbots' x3 and MARI's x2."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from robodrive.errors import InputError
from robodrive.limits import PROGRAM_CARDS
from robodrive.model.turn import Card

_FACTORS = {"x2": 2, "x3": 3}


def with_repeats(cards: Iterable[Card]) -> Iterator[tuple[Card, int]]:
    """Each card, and how many times it acts. Repeats in a row multiply; a last one lapses."""
    times = 1
    for card in cards:
        if card.word in _FACTORS:
            yield card, 1
            times *= _FACTORS[card.word]
        else:
            yield card, times
            times = 1


def require_action_limit(actions: int, card: Card) -> None:
    """Repeats let a short program ask for more than anyone could wait for."""
    if actions > PROGRAM_CARDS:
        message = (
            f"With every repeat counted, this game makes over {PROGRAM_CARDS:,} moves. "
            "Make it shorter, or use fewer repeats in a row."
        )
        raise InputError("too-large", message, card.where)
