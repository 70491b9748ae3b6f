"""Witbots in the board editor."""

from collections.abc import Mapping
from typing import Any, ClassVar

from robodrive.errors import InputError
from robodrive.files.board import Board
from robodrive.model.grid import Pose
from robodrive.model.tokens import Kind
from robodrive.text import Message, titled
from robodrive.web.game_editor import FLOOR, HOLE, GameEditor

_COLOURS = ("red", "blue", "green", "yellow")


class WitbotsEditor(GameEditor):
    bare_cells = (FLOOR, HOLE)
    cells: ClassVar = {"#": (Kind.OBSTACLE, None)}
    owned_tokens = (Kind.BASE, Kind.DRONE)
    settings = ("events", "tokens")
    reworded: ClassVar = {
        "witbots.no-rovers": "witbots.editor-rover-count",
        "witbots.rover-count": "witbots.editor-rover-count",
    }

    def pieces(self, board: Board) -> list[str]:
        return list(dict.fromkeys([*board.start.scene.pieces, *_COLOURS]))[: len(_COLOURS)]

    def tables(self, places: Mapping[str, Pose]) -> dict[str, Any]:
        rovers: dict[str, dict[str, str]] = {}
        for name, pose in places.items():
            rover, _, token = name.partition(" ")
            rovers.setdefault(rover, {})[token or "start"] = str(pose.square if token else pose)
        for rover, table in rovers.items():
            if missing := {"start", *self.owned_tokens} - table.keys():
                message = Message(f"witbots.editor-no-{min(missing)}", name=titled(rover))
                raise InputError("missing-key", message)
        return {"rovers": rovers}


PART = WitbotsEditor()
