"""A game's `editor` part: what can be drawn on its boards, and how their files say it."""

from collections.abc import Mapping
from typing import Any, ClassVar

from robodrive.files.board import Board
from robodrive.model.grid import Pose
from robodrive.model.tokens import Kind

FLOOR, HOLE = ".", "-"


class GameEditor:
    bare_cells: tuple[str, ...] = (FLOOR,)
    cells: ClassVar[Mapping[str, tuple[Kind, str | None]]] = {}
    """The token that each other cell of the grid holds, and its owner."""
    owned_tokens: tuple[Kind, ...] = ()
    """Each piece has one of each. They are not in the grid, but placed by name: "red base"."""
    settings: tuple[str, ...] = ()
    """The keys of a board file that a drawing keeps."""
    offer: ClassVar[Mapping[str, object]] = {}
    """More keys for /api/drawing, which the game's `editorSettings` in view.js is given."""

    def pieces(self, board: Board) -> list[str]:
        """Those that get a brush."""
        return list(board.start.scene.pieces)

    def settings_of(self, board: Board, written: Mapping[str, Any]) -> dict[str, Any]:
        return {key: written[key] for key in self.settings if key in written}

    def tables(self, places: Mapping[str, Pose]) -> dict[str, Any]:
        """Those of a board file that put things in these places. InputError if any is missing."""
        return {}
