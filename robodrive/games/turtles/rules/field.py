"""What one card does to the things on a Robot Turtles board."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from robodrive.errors import Problem
from robodrive.model.effects import (
    Blocked,
    Effect,
    LeftBoard,
    Moved,
    TokenChanged,
    Turned,
    Won,
    Zapped,
)
from robodrive.model.grid import Pose, Square
from robodrive.model.position import Result
from robodrive.model.scene import Scene
from robodrive.model.tokens import Kind, Token
from robodrive.model.turn import Card
from robodrive.text import Message, titled

CELLS = {"#": Kind.STONE, "I": Kind.ICE, "~": Kind.PUDDLE, "C": Kind.CRATE, "J": Kind.JEWEL}
_SPELLINGS = {kind: cell for cell, kind in CELLS.items()}


@dataclass(frozen=True, slots=True)
class Field:
    width: int
    height: int
    things: Mapping[Square, Kind]
    """Stone, ice, crates and jewels."""
    puddles: frozenset[Square]
    turtles: Mapping[str, Pose]
    """Those that have won keep the pose in which they won."""
    winners: tuple[str, ...] = ()
    beam: bool = True
    """False when the laser reaches one square only."""

    @property
    def scene(self) -> Scene:
        tokens = {Token(kind, square) for square, kind in self.things.items()}
        tokens |= {Token(Kind.PUDDLE, square) for square in self.puddles}
        playing = {name: pose for name, pose in self.turtles.items() if name not in self.winners}
        return Scene(self.width, self.height, frozenset(tokens), playing)

    def cell(self, square: Square) -> str:
        kind = self.things.get(square, Kind.PUDDLE if square in self.puddles else None)
        return _SPELLINGS[kind] if kind else "."

    def play(self, turtle: str, card: Card) -> Result[Field]:
        """`card` is forward, left, right or laser."""
        if card.word == "forward":
            return self._step(turtle, card)
        if card.word == "laser":
            return self._fire(turtle, card)
        turned = Turned(turtle, self.turtles[turtle], 1 if card.word == "left" else -1, card=card)
        return Result(self._with(turtle, turned.after, self.things, self.winners), (turned,))

    def _step(self, turtle: str, card: Card) -> Result[Field]:
        before = self.turtles[turtle]
        after = before.moved()
        thing = self.things.get(after.square)
        effects: list[Effect] = [Moved(turtle, before, after, card=card)]
        things, winners = self.things, self.winners
        if thing is Kind.JEWEL:
            things, winners = self._without(after.square), (*winners, turtle)
            effects += [
                Won(turtle, card=card),
                TokenChanged(Token(thing, after.square), None, card=card),
                LeftBoard(turtle, card=card),
            ]
        elif thing is Kind.CRATE:
            if obstacle := self._obstacle(after.ahead):
                name, square = titled(turtle), after.square
                why = Message("turtles.cannot-push", name=name, square=square, obstacle=obstacle)
                return self._blocked(turtle, card, why)
            things = {**self._without(after.square), after.ahead: thing}
            pushed = TokenChanged(Token(thing, after.square), Token(thing, after.ahead), card=card)
            effects.insert(0, pushed)
        elif obstacle := self._obstacle(after.square):
            why = Message("turtles.cannot-step", name=titled(turtle), obstacle=obstacle)
            return self._blocked(turtle, card, why)
        return Result(self._with(turtle, after, things, winners), tuple(effects))

    def _with(
        self, turtle: str, pose: Pose, things: Mapping[Square, Kind], winners: tuple[str, ...]
    ) -> Field:
        """Nearly every card comes here, and `replace` takes twice as long."""
        turtles = {**self.turtles, turtle: pose}
        return Field(self.width, self.height, things, self.puddles, turtles, winners, self.beam)

    def _fire(self, turtle: str, card: Card) -> Result[Field]:
        target = self.turtles[turtle].moved()
        while self.beam and not self._obstacle(target.square):
            target = target.moved()
        square = target.square
        zapped = Zapped(turtle, square if self._holds(square) else None, card=card)
        if self.things.get(square) is not Kind.ICE:
            obstacle = self._obstacle(square)
            message_id = "turtles.laser-meets" if obstacle else "turtles.laser-short"
            message = Message(message_id, name=titled(turtle), obstacle=obstacle)
            warning = Problem("laser-missed", message, card.where)
            return Result(self, (zapped, Blocked(turtle, card=card)), warning)
        melted = TokenChanged(Token(Kind.ICE, square), Token(Kind.PUDDLE, square), card=card)
        field = replace(self, things=self._without(square), puddles=self.puddles | {square})
        return Result(field, (zapped, melted))

    def _blocked(self, turtle: str, card: Card, why: Message) -> Result[Field]:
        return Result(self, (Blocked(turtle, card=card),), Problem("blocked", why, card.where))

    def _obstacle(self, square: Square) -> Message | None:
        """What fills a square, as a noun phrase. None for bare floor or a puddle."""
        if not self._holds(square):
            return Message("turtles.edge")
        if thing := self.things.get(square):
            return Message("turtles.thing-on", thing=thing, square=square)
        for name, pose in self.turtles.items():
            if pose.square == square and name not in self.winners:
                return Message("turtles.turtle-on", name=titled(name), square=square)
        return None

    def _holds(self, square: Square) -> bool:
        return 0 <= square.column < self.width and 0 <= square.row < self.height

    def _without(self, square: Square) -> dict[Square, Kind]:
        things = dict(self.things)
        del things[square]
        return things
