"""Robot Turtles in the board editor."""

from collections.abc import Mapping
from typing import Any, ClassVar

from robodrive.errors import InputError
from robodrive.files.board import Board
from robodrive.games.turtles.rules.deck import TURTLES, Mode
from robodrive.games.turtles.rules.field import CELLS
from robodrive.model.grid import Pose
from robodrive.text import Message
from robodrive.web.game_editor import GameEditor


class TurtlesEditor(GameEditor):
    cells: ClassVar = {cell: (kind, None) for cell, kind in CELLS.items()}
    settings = ("laser", "mode", "deck")
    offer: ClassVar = {"modes": list(Mode)}

    def pieces(self, board: Board) -> list[str]:
        return list(dict.fromkeys([*board.start.scene.pieces, *TURTLES]))

    def tables(self, places: Mapping[str, Pose]) -> dict[str, Any]:
        if not places:
            raise InputError("missing-key", Message("turtles.editor-no-turtle"))
        return {"start": {name: str(pose) for name, pose in places.items()}}


PART = TurtlesEditor()
