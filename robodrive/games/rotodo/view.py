"""ROTODO in a frame."""

from robodrive.games.rotodo.rules.game import Rotodo
from robodrive.model.position import Position
from robodrive.model.turn import Turn
from robodrive.render.page.view import View


class RotodoView(View):
    turn_noun = "move"

    def mover(self, position: Position, turn: Turn | None, row: int) -> str:
        assert isinstance(position, Rotodo)
        return str(position.to_move)


PART = RotodoView()
