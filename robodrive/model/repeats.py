"""Cards that repeat the next one: x2 and x3."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from robodrive.errors import InputError
from robodrive.limits import PROGRAM_CARDS
from robodrive.model.turn import Card
from robodrive.text import Message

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
        message = Message("model.too-many-moves", most=PROGRAM_CARDS)
        raise InputError("too-large", message, card.where)
