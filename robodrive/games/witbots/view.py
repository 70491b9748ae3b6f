"""Witbots in a frame."""

from robodrive.games.witbots.rules.game import EVENT_LABEL
from robodrive.model.position import Position
from robodrive.model.scene import Scene
from robodrive.model.tokens import Kind, Token
from robodrive.model.turn import Turn
from robodrive.render.page.view import View


class WitbotsView(View):
    noted_lines = (EVENT_LABEL,)
    turn_noun = "round"

    def mover(self, position: Position, turn: Turn | None, row: int) -> str | None:
        label = turn.lines[row].label if turn else None
        return None if label == EVENT_LABEL else label

    def cargo(self, scene: Scene) -> dict[str, Token]:
        """A rover whose drone is not on the ground carries it."""
        waiting = {token.owner for token in scene.tokens if token.kind is Kind.DRONE}
        drones = {name: Token(Kind.DRONE, pose.square, name) for name, pose in scene.pieces.items()}
        return {name: drone for name, drone in drones.items() if name not in waiting}


PART = WitbotsView()
