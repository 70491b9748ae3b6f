"""Other spellings of the words that end in a number: "forward 2", "f2", "3x"."""

from __future__ import annotations

from collections.abc import Collection

from robodrive.files.cards import read_cards
from robodrive.model.turn import Card, Line

_SPELLINGS = {
    "forward2": ("forward 2", "forward-2", "forward_2", "f2", "f 2", "step2", "\u21912"),
    "x2": ("x 2", "2x", "\u00d72", "\u00d7 2", "2\u00d7"),
    "x3": ("x 3", "3x", "\u00d73", "\u00d7 3", "3\u00d7"),
}
_WORDS = {spelling: word for word, spellings in _SPELLINGS.items() for spelling in spellings}


def read_numbered_cards(line: Line, known: Collection[str], noun: str) -> Line:
    """As `read_cards`, for a game that has such words."""
    cards: list[Card] = []
    for card in line.cards:
        if cards and (word := _WORDS.get(f"{cards[-1].word} {card.word}", "")) in known:
            cards[-1] = Card(word, cards[-1].where)
        elif (word := _WORDS.get(card.word, "")) in known:
            cards.append(Card(word, card.where))
        else:
            cards.append(card)
    return read_cards(Line(line.label, tuple(cards), line.where), known, noun)
