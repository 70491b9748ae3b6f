"""What one action, or the weather, does to the things on a Witbots board."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from robodrive.errors import Problem
from robodrive.games.witbots.rules.events import Event
from robodrive.model.effects import Blocked, Effect, Moved, Noted, TokenChanged, Turned, Won, Zapped
from robodrive.model.grid import Pose, Square
from robodrive.model.position import Result
from robodrive.model.scene import Scene
from robodrive.model.tokens import Kind, Token
from robodrive.model.turn import Card
from robodrive.text import Message, titled

OBSTACLES_IN_BOX = 16


class Rover(NamedTuple):
    pose: Pose
    base: Square
    drone: Square | None
    """None once the rover carries it."""


@dataclass(frozen=True, slots=True)
class Field:
    width: int
    height: int
    holes: frozenset[Square]
    obstacles: frozenset[Square]
    rovers: Mapping[str, Rover]
    winner: str | None = None

    @property
    def scene(self) -> Scene:
        tokens = {Token(Kind.OBSTACLE, square) for square in self.obstacles}
        for name, rover in self.rovers.items():
            tokens.add(Token(Kind.BASE, rover.base, name))
            if rover.drone:
                tokens.add(Token(Kind.DRONE, rover.drone, name))
        poses = {name: rover.pose for name, rover in self.rovers.items()}
        return Scene(self.width, self.height, frozenset(tokens), poses, self.holes)

    def cell(self, square: Square) -> str:
        return "-" if square in self.holes else "#" if square in self.obstacles else "."

    def blocker(self, name: str | None, square: Square) -> Message | None:
        """What keeps a rover off a square, as a noun phrase. Other rovers never do."""
        inside = 0 <= square.column < self.width and 0 <= square.row < self.height
        if not inside or square in self.holes:
            return Message("witbots.edge")
        thing = self.thing_on(name, square)
        return thing and Message("witbots.thing-on", thing=thing, square=square)

    def thing_on(self, name: str | None, square: Square) -> Message | None:
        """An obstacle, or another rover's base or drone."""
        if square in self.obstacles:
            return Message("witbots.the-obstacle")
        for other, rover in self.rovers.items():
            if other != name and square in (rover.base, rover.drone):
                message_id = "witbots.base-of" if square == rover.base else "witbots.drone-of"
                return Message(message_id, name=titled(other))
        return None

    def act(self, name: str, word: str, card: Card) -> Result[Field]:
        """One action. `word` is the card's own, unless an event has changed what it does."""
        if word == "x3":
            return Result(self, (Noted(Message("witbots.three-times"), card=card),))
        if word in ("left", "right"):
            result = self._turn(name, 1 if word == "left" else -1, card)
        elif word == "clear":
            result = self._clear(name, card)
        else:
            result = self._drive(name, word, card)
        if result.warning:
            return result
        field, effects = result.after._arrive(name, card)
        return Result(field, result.effects + effects)

    def weather(self, name: str, event: Event, card: Card) -> Result[Field]:
        """What an event does to one rover and around it. This is not an action of the rover's."""
        pose = self.rovers[name].pose
        if event.spin:
            return self._turn(name, event.spin, card)
        if event.wind is not None:
            square = pose.turned(event.wind).ahead
            if blocker := self.blocker(name, square):
                note = Message("witbots.stays-put", name=titled(name), blocker=blocker)
                return Result(self, (Noted(note, card=card),))
            return self._move(name, Pose(square, pose.facing), card)
        if event.crumbles:
            gone = [square for square in pose.square.neighbours() if square in self.obstacles]
            return self._remove(gone, card)
        if event.obstacle_ahead is not None:
            return self._drop(pose.moved(event.obstacle_ahead).square, card)
        return Result(self)

    def _drive(self, name: str, word: str, card: Card) -> Result[Field]:
        square, facing = before = self.rovers[name].pose
        wanted = {"forward": 1, "forward2": 2}.get(word)
        for _ in range(wanted or max(self.width, self.height)):
            ahead = square.step(facing)
            if blocker := self.blocker(name, ahead):
                if wanted:
                    message_id = "witbots.cannot-go-one" if wanted == 1 else "witbots.cannot-go-two"
                    why = Message(message_id, name=titled(name), blocker=blocker)
                    return self._bug(name, "blocked", why, card)
                break
            square = ahead
        if square == before.square:
            return Result(self, (Noted(Message("witbots.no-room", name=titled(name)), card=card),))
        return self._move(name, Pose(square, facing), card)

    def _clear(self, name: str, card: Card) -> Result[Field]:
        ahead = self.rovers[name].pose.ahead
        if ahead not in self.obstacles:
            why = Message("witbots.nothing-to-clear", name=titled(name))
            return self._bug(name, "nothing-to-clear", why, card)
        field, effects, _ = self._remove([ahead], card)
        return Result(field, (Zapped(name, ahead, card=card), *effects))

    def _arrive(self, name: str, card: Card) -> tuple[Field, tuple[Effect, ...]]:
        """What follows from an action ending where it did."""
        rover = self.rovers[name]
        if rover.pose.square == rover.drone:
            return self._with(name, rover._replace(drone=None)), (
                Noted(Message("witbots.picks-up", name=titled(name)), card=card),
                TokenChanged(Token(Kind.DRONE, rover.pose.square, name), None, card=card),
            )
        if rover.pose.square == rover.base and rover.drone is None:
            return replace(self, winner=name), (Won(name, card=card),)
        return self, ()

    def _turn(self, name: str, quarter_turns: int, card: Card) -> Result[Field]:
        rover = self.rovers[name]
        turned = Turned(name, rover.pose, quarter_turns, card=card)
        return Result(self._with(name, rover._replace(pose=turned.after)), (turned,))

    def _move(self, name: str, after: Pose, card: Card) -> Result[Field]:
        rover = self.rovers[name]
        moved = Moved(name, rover.pose, after, card=card)
        return Result(self._with(name, rover._replace(pose=after)), (moved,))

    def _remove(self, squares: list[Square], card: Card) -> Result[Field]:
        if not squares:
            return Result(self)
        effects = tuple(TokenChanged(Token(Kind.OBSTACLE, at), None, card=card) for at in squares)
        return Result(replace(self, obstacles=self.obstacles.difference(squares)), effects)

    def _drop(self, square: Square, card: Card) -> Result[Field]:
        stood_on = any(rover.pose.square == square for rover in self.rovers.values())
        if stood_on or self.blocker(None, square) or len(self.obstacles) >= OBSTACLES_IN_BOX:
            return Result(self)
        landed = TokenChanged(None, Token(Kind.OBSTACLE, square), card=card)
        return Result(replace(self, obstacles=self.obstacles | {square}), (landed,))

    def _bug(self, name: str, code: str, why: Message, card: Card) -> Result[Field]:
        return Result(self, (Blocked(name, card=card),), Problem(code, why, card.where))

    def _with(self, name: str, rover: Rover) -> Field:
        return replace(self, rovers={**self.rovers, name: rover})
