"""MARI on Mars in the board editor."""

from collections.abc import Mapping
from typing import Any, ClassVar

from robodrive.errors import InputError
from robodrive.files.board import Board
from robodrive.games.mari.rules.game import Mari
from robodrive.games.mari.rules.level import TILES
from robodrive.games.mari.solver import exit_is_joined
from robodrive.model.grid import Pose
from robodrive.model.tokens import Kind
from robodrive.text import Message, Text
from robodrive.web.game_editor import FLOOR, HOLE, GameEditor

_PIECES = ("mari", "partner", "guard1", "guard2", "guard3", "guard4")


class MariEditor(GameEditor):
    bare_cells = (FLOOR, HOLE)
    cells: ClassVar = {"E": (Kind.EXIT, None)}
    settings = ("tiles",)
    offer: ClassVar = {"tiles": list(TILES)}
    reworded: ClassVar = {
        "mari.bad-hand": "mari.editor-no-tiles",
        "mari.no-exit": "mari.editor-no-exit",
        "mari.no-partner": "mari.editor-no-partner",
    }

    def why_unsolvable(self, board: Board) -> Text:
        assert isinstance(board.start, Mari)
        if not board.start.level.exits:
            return Message("mari.editor-no-exit")
        is_joined = exit_is_joined(board.start)
        return Message("mari.editor-wrong-tiles" if is_joined else "mari.editor-cut-off")

    def pieces(self, board: Board) -> list[str]:
        return list(dict.fromkeys([*board.start.scene.pieces, *_PIECES]))

    def settings_of(self, board: Board, written: Mapping[str, Any]) -> dict[str, Any]:
        assert isinstance(board.start, Mari)
        return {"tiles": " ".join(board.start.hand)}

    def tables(self, places: Mapping[str, Pose]) -> dict[str, Any]:
        if "mari" not in places:
            raise InputError("missing-key", Message("mari.editor-no-mari"))
        start: dict[str, Any] = {n: str(p) for n, p in places.items() if not n.startswith("guard")}
        if guards := sorted(places.keys() - start.keys(), key=lambda name: (len(name), name)):
            start["guards"] = [str(places[name]) for name in guards]
        return {"start": start}


PART = MariEditor()
