"""Where the rules allow what bodies cannot do.

Rules let pieces pass through each other, share a square, or vanish. So a body need not stand
where the rules say, which is its *home*. One that is in the way drives aside. One whose home is
taken waits near it. `settle` brings each home as soon as it can be. A robot that has left the game
has no home, and moves only when it is in the way. A person lifts a robot only when no sequence of
drives would do.
"""

from __future__ import annotations

import itertools
from collections.abc import Collection, Sequence

from robodrive.compiler.routes import Goal, Ground, Move, find_moves, rings_around
from robodrive.compiler.script import Script
from robodrive.model.grid import Pose, Square
from robodrive.model.tokens import FLOOR_MARKS

_DETOUR_SQUARES = 4
"""How far out of its way a robot goes, just to wait nearer to its home."""


class Traffic:
    def __init__(self, script: Script) -> None:
        self._script = script

    def move(self, piece: str, before: Pose, after: Pose) -> None:
        """Take a robot along a move of the rules, which the scene already shows."""
        script = self._script
        route = before.square.path_to(after.square)
        if piece not in script.bodies:
            return
        here, target = script.bodies[piece].square, after.square
        if self._holder(target) not in (None, piece):
            self._wait_near(piece, target, route)
        elif here != target:
            path = here.path_to(target) if here in (before.square, *route) else ()
            if path and self._clear(path, keep=piece):
                script.drive(piece, target)
            elif not self._shuffle(Goal({piece: target}), route):
                self._make_room_by_hand(piece, path or [target], after)
        script.face(piece, after.facing)

    def vacate(self, square: Square) -> None:
        """Clear a square of the robots that are only waiting there."""
        if self._holder(square) is None and not self._clear([square]):
            for piece in self._script.robots_on([square]):
                self._script.place(piece, None)

    def settle(self) -> None:
        """Bring home every body that can be there."""
        script = self._script
        if script.bodies == script.scene.pieces:
            return
        homes = self._homes()
        # Robots that can get home past the others go first, which frees the way for more.
        for _ in homes:
            for piece, home in homes.items():
                if piece in script.bodies and not script.robots_on([home]):
                    self._drive(find_moves(self._ground(), [piece], Goal({piece: home})) or [])
        if not self._shuffle(Goal({p: home for p, home in homes.items() if p in script.bodies})):
            for piece, home in homes.items():
                if piece in script.bodies and script.bodies[piece].square != home:
                    script.place(piece, None)
        for piece, home in homes.items():
            if piece not in script.bodies:
                self.vacate(home)
                self._make_room_by_hand(piece, [home], script.scene.pieces[piece])
        for piece, pose in script.scene.pieces.items():
            if piece in script.robots and piece in script.bodies:
                script.face(piece, pose.facing)
        self._settle_tokens()

    def _settle_tokens(self) -> None:
        script = self._script
        for piece in dict.fromkeys([*script.bodies, *script.scene.pieces]):
            if piece not in script.robots:
                pose = script.scene.pieces.get(piece)
                if pose and script.robots_on([pose.square]):
                    pose = None
                if pose != script.bodies.get(piece):
                    script.place(piece, pose)

    def _homes(self) -> dict[str, Square]:
        """Of robots that share a home, the one already on it keeps it."""
        owners: dict[Square, str] = {}
        for piece, pose in self._script.scene.pieces.items():
            if piece in self._script.robots:
                owners.setdefault(pose.square, self._holder(pose.square) or piece)
        return {piece: square for square, piece in owners.items()}

    def _holder(self, square: Square) -> str | None:
        """The robot that stands on a square and is at home there."""
        for piece in self._script.robots_on([square]):
            home = self._script.scene.pieces.get(piece)
            if home and home.square == square:
                return piece
        return None

    def _wait_near(self, piece: str, home: Square, route: Sequence[Square]) -> None:
        """As near as it can get without disturbing anybody, which may be where it is."""
        script = self._script
        ground = self._ground(route, [piece])
        here = script.bodies[piece].square
        taken = {pose.square for pose in script.bodies.values()}
        spoken_for = {pose.square for pose in script.scene.pieces.values()}
        spoken_for |= {
            token.square for token in script.scene.tokens if token.kind not in FLOOR_MARKS
        }
        rings = rings_around(here, lambda s: s not in taken and ground.may_enter(piece, s))
        within_reach = itertools.islice(rings, here.distance_to(home) + _DETOUR_SQUARES)
        best = here
        for square in itertools.chain.from_iterable(within_reach):
            if best.distance_to(home) == 1:
                break
            if square not in spoken_for and square.distance_to(home) < best.distance_to(home):
                best = square
        self._drive(find_moves(ground, [piece], Goal({piece: best})) or [])

    def _clear(self, squares: Sequence[Square], keep: str | None = None) -> bool:
        """Drive all robots but one off some squares, if that can be done."""
        in_the_way = [piece for piece in self._script.robots_on(squares) if piece != keep]
        others = [piece for piece in self._script.robots if piece != keep]
        return not in_the_way or self._try(Goal({}, frozenset(squares)), (), in_the_way, others)

    def _shuffle(self, goal: Goal, route: Collection[Square] = ()) -> bool:
        bodies = self._script.bodies
        away = [piece for piece, square in goal.at.items() if bodies[piece].square != square]
        return not away or self._try(goal, route, away, list(self._script.robots))

    def _try(self, goal: Goal, route: Collection[Square], few: list[str], every: list[str]) -> bool:
        """Disturb as few robots as will do."""
        ground = self._ground(route, goal.at)
        spare = [piece for piece in every if piece not in few and piece in ground.robots]
        groups = [few, *([*few, piece] for piece in spare)]
        for movers in [*groups, every] if len(spare) > 1 else groups:
            if (moves := find_moves(ground, movers, goal)) is not None:
                self._drive(moves)
                return True
        return False

    def _make_room_by_hand(self, piece: str, path: Sequence[Square], end: Pose) -> None:
        script = self._script
        for other in script.robots_on(path):
            script.place(other, None)
        body = script.bodies.get(piece)
        if body and tuple(path) == body.square.path_to(end.square):
            script.drive(piece, end.square)
            return
        for other, pose in list(script.bodies.items()):
            if pose.square == end.square:
                script.place(other, None)
        script.place(piece, end)

    def _ground(self, route: Collection[Square] = (), movers: Collection[str] = ()) -> Ground:
        """As in the rules, a robot may cross its own drone, and `movers` what is on `route`."""
        script = self._script
        scene = script.scene
        closed = {t.square: t.owner for t in scene.tokens if t.kind not in FLOOR_MARKS}

        def may_enter(piece: str, square: Square) -> bool:
            if square not in closed:
                return scene.has_ground(square)
            home = scene.pieces.get(piece)
            its_own = closed[square] == piece or bool(home and home.square == square)
            return its_own or (piece in movers and square in route)

        robots = {piece: pose for piece, pose in script.bodies.items() if piece in script.robots}
        tokens = {pose.square for piece, pose in script.bodies.items() if piece not in robots}
        return Ground(robots, may_enter, tokens)

    def _drive(self, moves: list[Move]) -> None:
        for piece, run in itertools.groupby(moves, key=lambda move: move[0]):
            squares = [self._script.bodies[piece].square, *(square for _, square in run)]
            steps = itertools.pairwise(squares)
            for _, straight in itertools.groupby(steps, lambda step: step[0].facing_to(step[1])):
                targets = [target for _, target in straight]
                # The bumper is at the front, so only a short way is driven backwards.
                self._script.drive(piece, targets[-1], may_reverse=len(targets) == 1)
