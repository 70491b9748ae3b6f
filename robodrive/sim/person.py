"""The simulator's stand-in for the person at the mat."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from robodrive.compiler.plan import Cue, Need
from robodrive.model.grid import Pose, Square
from robodrive.model.scene import Scene
from robodrive.model.tokens import NODES, SOLID, Token
from robodrive.sim.floor import obstacle_name
from robodrive.sim.world import World
from robodrive.text import titled


class SimulatedPerson:
    def __init__(self, world: World, token_pieces: Collection[str]) -> None:
        """`token_pieces` lie on the mat. A real robot is not on it, nor a token on a screen."""
        self._world = world
        self._token_pieces = token_pieces
        self._solids = {t.square: t for t in world.scene.tokens if t.kind in SOLID}
        self._piece_tokens: dict[str, Square] = {}
        for piece, pose in world.scene.pieces.items():
            if piece not in world.devices:
                self._place(piece, pose)

    def carry_out(self, cue: Cue) -> None:
        if cue.need is Need.SET_UP and self._world.webcam:
            self._world.webcam.stand_back()
        for change in cue.changes:
            self._change(change.before, change.after)
        for placement in cue.placements:
            self._place(placement.piece, placement.pose)

    def set_out(self, scene: Scene, bodies: Mapping[str, Pose]) -> None:
        """Make the mat match a scene, whatever state it is in."""
        lying = set(self._solids.values())
        for device in self._world.devices.values():
            lying |= device.nodes() or frozenset()
        wanted = {token for token in scene.tokens if token.kind in SOLID | NODES}
        for token in sorted(lying - wanted, key=str):
            self._change(token, None)
        for token in sorted(wanted - lying, key=str):
            self._change(None, token)
        for piece in self._world.scene.pieces:
            self._place(piece, bodies.get(piece))

    def _change(self, before: Token | None, after: Token | None) -> None:
        if before and before.kind in SOLID:
            self._solids.pop(before.square, None)
            self._refresh(before.square)
        if after and after.kind in SOLID:
            self._solids[after.square] = after
            self._refresh(after.square)
        for device in self._world.devices.values():
            device.handled(before, after)

    def _place(self, piece: str, pose: Pose | None) -> None:
        if piece in self._world.floor.bodies:
            self._world.floor.place(piece, pose)
        elif piece in self._token_pieces:
            if left := self._piece_tokens.pop(piece, None):
                self._refresh(left)
            if pose:
                self._piece_tokens[piece] = pose.square
                self._refresh(pose.square)

    def _refresh(self, square: Square) -> None:
        names = [obstacle_name(self._solids[square])] if square in self._solids else []
        names += [titled(piece) for piece, at in self._piece_tokens.items() if at == square]
        self._world.floor.set_obstacle(square, names[0] if names else None)
