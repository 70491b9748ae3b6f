"""A move, and its spelling as a turn: `a2 cw up a4`."""

from __future__ import annotations

from typing import NamedTuple

from robodrive.errors import InputError
from robodrive.model.grid import Square
from robodrive.model.turn import Card, Line, Turn
from robodrive.text import quoted

TURNS = {"cw": -1, "ccw": 1, "half": 2}
"""In quarter turns counter-clockwise, seen from above."""
UP = "up"

_WORDS = {quarter_turns: word for word, quarter_turns in TURNS.items()}
_SHAPE = 'Write one move a line, like "a2 cw" or "a2 cw up a4".'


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
            raise InputError("bad-move", f"This line has no move. {_SHAPE}", line.where)
        corner = _square(cards[0], "A move starts with the bottom-left square of its block")
        if len(cards) < 2 or cards[1].word not in TURNS:
            message = f"Which way does the block at {corner} turn? Follow it with cw, ccw or half."
            raise InputError("bad-move", message, cards[:2][-1].where)
        flips = []
        for at in range(2, len(cards), 2):
            if cards[at].word != UP:
                message = f"{quoted(cards[at].word)} comes after the end of the move. {_SHAPE}"
                raise InputError("bad-move", message, cards[at].where)
            flips.append(_square(cards[at : at + 2][-1], '"up" needs the square of a node to flip'))
        return cls(corner, TURNS[cards[1].word], tuple(flips))


def _square(card: Card, rule: str) -> Square:
    try:
        return Square.parse(card.word)
    except ValueError:
        raise InputError("bad-move", f"{rule}. {_SHAPE}", card.where) from None
