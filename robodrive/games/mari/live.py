"""MARI on Mars, live. The draft is the one tile to be put in this cycle."""

from __future__ import annotations

from robodrive.control.live_game import Choice, LiveGame, Row, inserted
from robodrive.errors import InputError
from robodrive.files.board import Board
from robodrive.games.mari.rules.game import Insertion, Mari
from robodrive.model.position import Played


class LiveMari(LiveGame[Mari, Insertion | None]):
    """Laying a second tile puts the first back in the hand. Slots count placed tiles only."""

    def __init__(self, board: Board) -> None:
        assert isinstance(board.start, Mari)
        super().__init__(board, board.start, None)

    @property
    def players(self) -> tuple[str, ...]:
        return ("mari",)

    @property
    def player(self) -> str:
        return "mari"

    @property
    def rows(self) -> list[Row]:
        if self._draft:
            return [Row(self.player, self._draft.line, loose=(self._draft.slot,))]
        return [Row(self.player, self.position.line)]

    def undo(self) -> None:
        super().undo()
        self._draft = None

    def _choices(self) -> list[Choice]:
        hand, insertions = self.position.hand, self.position.insertions
        return [
            Choice(tile, hand.count(tile), tuple(i.slot for i in insertions if i.tile == tile))
            for tile in dict.fromkeys(hand)
        ]

    def _prompt(self) -> str:
        prompt = f"Cycle {len(self.position.line) + 1}. Put one tile in the line; then it all runs."
        if "partner" in self.position.pieces:
            powered = "MARI" if self.position.battery == "mari" else "the partner"
            prompt += f" The battery shows {powered}."
        return prompt

    def _why_not_ready(self) -> str | None:
        return None if self._draft else "Put a tile in the line first."

    def _laid(self, card: str, slot: int | None, frog: bool) -> Insertion:
        slots = self._choice(card).slots
        slot = slots[-1] if slot is None else slot
        line = inserted(self.position.line, card, slot)
        if slot not in slots:
            raise InputError("guards-not-last", "The guards tile must stay last in the line.")
        return Insertion(card, slot, line)

    def _taken_back(self, slot: int, frog: bool) -> None:
        return None

    def _run(self) -> Played:
        assert self._draft
        return self._play(self._draft.turn)

    def _draft_after(self, played: Played) -> None:
        return None
