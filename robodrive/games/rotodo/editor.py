"""ROTODO in the board editor. Every square holds a node, and there are no pieces."""

from typing import ClassVar

from robodrive.games.rotodo.rules.nodes import CELLS
from robodrive.web.game_editor import GameEditor


class RotodoEditor(GameEditor):
    bare_cells = ()
    cells: ClassVar = {cell: (kind, str(side)) for cell, (side, kind) in CELLS.items()}
    reworded: ClassVar = {
        "rotodo.second-main": "rotodo.editor-second-main",
        "rotodo.no-main": "rotodo.editor-no-main",
    }


PART = RotodoEditor()
