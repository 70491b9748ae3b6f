"""What one tile does to the robots and guards of a MARI level."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from robodrive.errors import Problem
from robodrive.model.effects import Blocked, Effect, Moved, Noted, Turned
from robodrive.model.grid import Pose, Square
from robodrive.model.position import Result
from robodrive.model.repeats import with_repeats
from robodrive.model.turn import Card
from robodrive.text import Message, Text, titled

TILES = (
    *("forward", "forward2", "left", "right", "wait"),
    *("stop", "x2", "guards", "mirror", "battery"),
)
ROBOTS = ("mari", "partner")


def spoken(piece: str) -> Text:
    """A piece's name in mid-sentence."""
    if piece.startswith("guard"):
        return Message("mari.a-guard", number=piece.removeprefix("guard"))
    return Message("mari.the-partner") if piece == "partner" else titled(piece)


def running_order(line: Sequence[Card]) -> list[tuple[Card, int]]:
    """The tiles that a cycle runs, each with the number of times that it acts."""
    for index, card in enumerate(line):
        if card.word in ("stop", "mirror"):
            mirrored = line[:index] if card.word == "mirror" else ()
            back = (each.via(index) for each in reversed(mirrored))
            return [*with_repeats(line[:index]), (card, 1), *with_repeats(back)]
    return list(with_repeats(line))


class Crew(NamedTuple):
    """All that a tile can change."""

    robots: tuple[Pose, ...]
    """MARI, then any partner."""
    guards: tuple[Pose, ...] = ()
    powered: int = 0
    """The robot that the battery shows."""
    lost: bool = False

    @property
    def pieces(self) -> dict[str, Pose]:
        guards = {f"guard{number}": pose for number, pose in enumerate(self.guards, 1)}
        return dict(zip(ROBOTS, self.robots, strict=False)) | guards

    def actions_of(self, card: Card) -> int:
        """How much a tile that acts once counts against the limit on a game's length."""
        return max(len(self.guards), 1) if card.word == "guards" else 1

    def with_powered_at(self, pose: Pose) -> Crew:
        robots = list(self.robots)
        robots[self.powered] = pose
        return self._replace(robots=tuple(robots))


@dataclass(frozen=True, slots=True)
class Level:
    """All that no tile changes."""

    width: int
    height: int
    floor: frozenset[Square]
    """Every square inside the border, exits included."""
    exits: frozenset[Square]

    def cell(self, square: Square) -> str:
        return "E" if square in self.exits else "." if square in self.floor else "-"

    def is_home(self, crew: Crew) -> bool:
        """Whether a cycle that ended like this would win."""
        return not crew.lost and crew.robots[0].square in self.exits

    def act(self, crew: Crew, card: Card) -> Result[Crew]:
        """A tile acts once. What stop, x2 and mirror do is in `running_order`."""
        if card.word in ("forward", "forward2"):
            return self._drive(crew, 1 if card.word == "forward" else 2, card)
        if card.word in ("left", "right"):
            pose = crew.robots[crew.powered]
            turned = Turned(ROBOTS[crew.powered], pose, 1 if card.word == "left" else -1, card=card)
            return Result(crew.with_powered_at(turned.after), (turned,))
        if card.word == "guards":
            return self._patrol(crew, card)
        if card.word == "battery":
            powered = 1 - crew.powered
            note = Message("mari.battery-flips", name=spoken(ROBOTS[powered]))
            return Result(crew._replace(powered=powered), (Noted(note, card=card),))
        return Result(crew, (Noted(Message(f"mari.note-{card.word}"), card=card),))

    def _drive(self, crew: Crew, squares: int, card: Card) -> Result[Crew]:
        name = ROBOTS[crew.powered]
        before = after = crew.robots[crew.powered]
        warning = None
        for _ in range(squares):
            if warning := self._mishap(crew, after, card):
                break
            after = after.moved()
        effects: list[Effect] = [Moved(name, before, after, card=card)] if after != before else []
        crew = crew.with_powered_at(after)
        if warning:
            effects.append(Blocked(name, card=card))
            crew = crew._replace(lost=warning.code != "blocked")
        return Result(crew, tuple(effects), warning)

    def _mishap(self, crew: Crew, pose: Pose, card: Card) -> Problem | None:
        """What keeps the powered robot from stepping ahead."""
        ahead = pose.ahead
        if ahead not in self.floor:
            code, why = "over-border", "mari.over-border"
        elif any(guard.square == ahead for guard in crew.guards):
            code, why = "caught", "mari.meets-guard"
        elif any(robot.square == ahead for robot in crew.robots):
            code, why = "blocked", "mari.blocked"
        else:
            return None
        name, other = spoken(ROBOTS[crew.powered]), spoken(ROBOTS[1 - crew.powered])
        message = Message(why, name=name, other=other, pose=pose, ahead=ahead)
        return Problem(code, message, card.where)

    def _patrol(self, crew: Crew, card: Card) -> Result[Crew]:
        guards = list(crew.guards)
        guarded = {guard.square for guard in guards}
        robots = {pose.square: name for name, pose in zip(ROBOTS, crew.robots, strict=False)}
        effects: list[Effect] = [] if guards else [Noted(Message("mari.no-guards"), card=card)]
        for index, guard in enumerate(crew.guards):
            name, ahead = f"guard{index + 1}", guard.ahead
            if ahead in robots:
                caught = spoken(robots[ahead])
                why = Message("mari.catches", number=index + 1, name=caught, square=ahead)
                return Result(
                    crew._replace(guards=tuple(guards), lost=True),
                    (*effects, Blocked(name, card=card)),
                    Problem("caught", why, card.where),
                )
            if ahead in guarded or ahead not in self.floor:
                effects.append(Noted(Message("mari.guard-stays", number=index + 1), card=card))
                continue
            guards[index] = guard.moved()
            guarded ^= {guard.square, ahead}
            effects.append(Moved(name, guard, guards[index], card=card))
        return Result(crew._replace(guards=tuple(guards)), tuple(effects))
