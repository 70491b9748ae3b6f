"""From a program's words to a game's cards."""

from __future__ import annotations

import re
from collections.abc import Collection

from robodrive.errors import InputError, Where
from robodrive.files.card_advice import unknown_word
from robodrive.files.program import require_card_limit
from robodrive.model.turn import Card, Line

_ALSO = {
    "forward": ("f", "fd", "fwd", "step", "step forward", "forwards", "\u2191", "\u2b06"),
    "left": (
        *("l", "lt", "turn left", "counterclockwise", "anticlockwise"),
        *("counter-clockwise", "anti-clockwise", "\u2190", "\u21b0", "\u2b05"),
    ),
    "right": ("r", "rt", "turn right", "clockwise", "\u2192", "\u21b1", "\u27a1"),
    "laser": ("x", "zap", "use laser"),
}
_ALIASES = {alias: word for word, aliases in _ALSO.items() for alias in aliases}
_POINTING_ON = ("\u2192", "\u27a1")
_POINTING_ELSEWHERE = frozenset("\u2191\u2b06\u2190\u21b0\u2b05\u21b1")
_HAVE_ARROWS = ("forward", "left", "right")


def read_cards(line: Line, known: Collection[str], noun: str = "card") -> Line:
    """The same line, with each word replaced by the full name of the card or cards it means."""
    _refuse_arrows_among_words(line)
    cards = []
    for word in line.cards:
        full = word.word if word.word in known else _ALIASES.get(word.word, "")
        if full in known:
            cards.append(Card(full, word.where))
        elif all(_ALIASES.get(letter) in known for letter in word.word):
            require_card_limit(len(cards) + len(word.word), word.where)
            file, number, column = word.where
            cards += [
                Card(_ALIASES[letter], Where(file, number, (column or 1) + offset))
                for offset, letter in enumerate(word.word)
            ]
        else:
            spellings = [alias for alias, full in _ALIASES.items() if full in known]
            raise unknown_word(word, line, known, spellings, noun)
    return Line(line.label, tuple(cards), line.where)


def _refuse_arrows_among_words(line: Line) -> None:
    """Whoever writes "forward" in letters may well mean "and then" by an arrow."""
    arrows = [
        card
        for card in line.cards
        if any(arrow in card.word for arrow in _POINTING_ON) and not _is_run_together(card.word)
    ]
    if not arrows:
        return
    text = " ".join(card.word for card in line.cards)
    words = text.translate({ord(arrow): " " for arrow in _POINTING_ON}).split()
    in_letters = any(_ALIASES.get(word, word) in _HAVE_ARROWS for word in words)
    if (in_letters or len(words) > 1) and _POINTING_ELSEWHERE.isdisjoint(text):
        message = (
            "Among words, the arrows may be right turns or separators. "
            'Write "right" for a turn, and only a space between cards.'
        )
        raise InputError("ambiguous", message, arrows[0].where)


def _is_run_together(word: str) -> bool:
    """In FFL→F, letters have nothing between them, and there is no R for the arrow to stand by."""
    return bool(re.fullmatch("[flx\u2192\u27a1]+", word) and re.search("[flx]{2}", word))
