"""A move, and its spelling as a turn: `a2 cw up a4`."""

from __future__ import annotations

from typing import NamedTuple

from robodrive.errors import InputError, Where
from robodrive.model.grid import Square
from robodrive.model.turn import Card, Line, Turn
from robodrive.text import Message, quoted

TURNS = {"cw": -1, "ccw": 1, "half": 2}
"""In quarter turns counter-clockwise, seen from above."""
UP = "up"

_WORDS = {quarter_turns: word for word, quarter_turns in TURNS.items()}


class Move(NamedTuple):
    corner: Square
    """The block's south-west square."""
    quarter_turns: int
    flips: tuple[Square, ...] = ()

    def __str__(self) -> str:
        return str(self.turn)

    @property
    def turn(self) -> Turn:
        words = [str(self.corner), _WORDS[self.quarter_turns]]
        words += [word for square in self.flips for word in (UP, str(square))]
        return Turn((Line(None, tuple(map(Card, words))),))

    @classmethod
    def read(cls, line: Line) -> Move:
        """Raises InputError unless the cards are a square, a turn, and any `up SQUARE` pairs."""
        cards = line.cards
        if not cards:
            raise _misshapen(Message("rotodo.no-move"), line.where)
        corner = _square(cards[0], "rotodo.corner-first")
        if len(cards) < 2 or cards[1].word not in TURNS:
            message = Message("rotodo.which-way", corner=corner)
            raise InputError("bad-move", message, cards[:2][-1].where)
        flips = []
        for at in range(2, len(cards), 2):
            if cards[at].word != UP:
                message = Message("rotodo.after-the-end", word=quoted(cards[at].word))
                raise _misshapen(message, cards[at].where)
            flips.append(_square(cards[at : at + 2][-1], "rotodo.flip-needs-square"))
        return cls(corner, TURNS[cards[1].word], tuple(flips))


def _square(card: Card, rule_id: str) -> Square:
    try:
        return Square.parse(card.word)
    except ValueError:
        raise _misshapen(Message(rule_id), card.where) from None


def _misshapen(fault: Message, where: Where) -> InputError:
    return InputError("bad-move", Message("rotodo.bad-move", fault=fault), where)
