"""Robot Turtles in the board editor."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from robodrive.errors import InputError
from robodrive.files.board import Board
from robodrive.games.turtles.rules.deck import TURTLES, Mode
from robodrive.games.turtles.rules.field import CELLS
from robodrive.games.turtles.rules.game import Turtles
from robodrive.model.grid import Pose
from robodrive.model.position import Position
from robodrive.model.tokens import Kind
from robodrive.text import Message, Text
from robodrive.web.game_editor import GameEditor


class TurtlesEditor(GameEditor):
    cells: ClassVar = {cell: (kind, None) for cell, kind in CELLS.items()}
    settings = ("laser", "mode", "deck")
    offer: ClassVar = {"modes": list(Mode)}
    lesson_settings = ("deck",)
    reworded: ClassVar = {
        "turtles.no-jewel": "turtles.editor-no-jewel",
        "turtles.start-blocked": "turtles.editor-start-blocked",
    }

    def why_unsolvable(self, board: Board) -> Text:
        assert isinstance(board.start, Turtles)
        if all(token.kind is not Kind.JEWEL for token in board.start.scene.tokens):
            return Message("turtles.editor-no-jewel")
        if set(board.start.modes.values()) == {Mode.ON_JEWEL}:
            return Message("turtles.editor-all-waiting")
        return Message("turtles.editor-walled-in")

    def made_easier(self, board: Board) -> list[tuple[Position, Text]]:
        start = board.start
        assert isinstance(start, Turtles)
        locked = [card for card, count in (start.deck or {}).items() if not count]
        why = Message("turtles.editor-locked" if locked else "turtles.editor-too-few-cards")
        return [(replace(start, deck=None), why)] if start.deck else []

    def pieces(self, board: Board) -> list[str]:
        return list(dict.fromkeys([*board.start.scene.pieces, *TURTLES]))

    def tables(self, places: Mapping[str, Pose]) -> dict[str, Any]:
        if not places:
            raise InputError("missing-key", Message("turtles.editor-no-turtle"))
        return {"start": {name: str(pose) for name, pose in places.items()}}


PART = TurtlesEditor()
