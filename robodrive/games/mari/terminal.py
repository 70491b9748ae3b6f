"""MARI on Mars at a keyboard."""

from __future__ import annotations

from robodrive.control.live_game import AnyGame
from robodrive.control.typed_play import TypedPlay
from robodrive.errors import InputError
from robodrive.model.turn import Line
from robodrive.text import Message


class _Typed(TypedPlay):
    how_to_lay = Message("mari.play-how-to-lay")
    too_late_to_stop = Message("mari.play-nothing-is-moving")

    def lay(self, game: AnyGame, line: Line) -> bool:
        """One tile, or else the whole line with one tile more."""
        cards, slot = self.read(game, line)
        if len(cards) <= 1:
            for card in cards:
                game.lay(card, slot)
            return bool(cards)
        for insertion in game.position.insertions if slot is None else ():
            if list(insertion.line) == cards:
                game.lay(insertion.tile, insertion.slot)
                return True
        raise InputError("wrong-card-count", Message("mari.play-one-tile", how=self.how_to_lay))


PART = _Typed()
