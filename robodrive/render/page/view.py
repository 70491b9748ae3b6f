"""A game's `view` part: what its frames hold beyond the scene. See `hooks.js` for the page's."""

from collections.abc import Mapping
from typing import ClassVar, Literal

from robodrive.games import find_game
from robodrive.model.position import Position
from robodrive.model.scene import Scene
from robodrive.model.tokens import Token
from robodrive.model.turn import Turn


class View:
    """The plain view, for a game with no `view.py`."""

    noted_lines: tuple[str, ...] = ()
    """The labels of lines whose cards take no time, so that their words stay beside them."""

    turn_noun: Literal["turn", "round", "cycle", "move"] = "turn"
    """What a replay counts."""
    card_noises: ClassVar[Mapping[str, str]] = {}
    """Cards that move nothing and still make a noise, each with its name in `noises.js`."""

    def mover(self, position: Position, turn: Turn | None, row: int) -> str | None:
        """Whose move it is while that line of the turn plays. With no turn, who must go next."""
        labels = (turn.lines[row].label, turn.lines[-1].label) if turn else ()
        return next((label for label in labels if label in position.pieces), None)

    def cargo(self, scene: Scene) -> dict[str, Token]:
        """What each piece carries."""
        return {}

    def continues(self, earlier: Turn, turn: Turn) -> bool:
        """Whether the turn's first line is shown after the earlier one's, and not in its place."""
        return False


def view_of(name: str) -> View:
    game = find_game(name)
    return game.part("view", View) if game.has("view") else View()
