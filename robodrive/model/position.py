"""What every game offers: `position, turn -> position, effects`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

from robodrive.errors import Problem
from robodrive.model.effects import Effect
from robodrive.model.grid import Pose
from robodrive.model.scene import Scene
from robodrive.model.turn import Turn

StateT = TypeVar("StateT")


class Outcome(StrEnum):
    WON = "won"
    UNFINISHED = "unfinished"
    LOST = "lost"
    DRAWN = "drawn"
    INVALID = "invalid"


class Result(NamedTuple, Generic[StateT]):
    """What one card comes to."""

    after: StateT
    effects: tuple[Effect, ...] = ()
    warning: Problem | None = None


@dataclass(frozen=True, slots=True)
class Played:
    """One turn, and what came of it."""

    turn: Turn
    position: Position
    effects: tuple[Effect, ...]
    warnings: tuple[Problem, ...] = ()


class Position(ABC):
    """A game at one moment. Subclasses are frozen, so keeping an old one is a way to undo."""

    @abstractmethod
    def play(self, turn: Turn) -> Played:
        """Play a turn of a game that has not ended. Raises InputError if it is illegal."""

    @property
    def ended(self) -> bool:
        """Whether no more turns can be played."""
        return self.outcome is not Outcome.UNFINISHED

    @property
    @abstractmethod
    def outcome(self) -> Outcome: ...

    @property
    @abstractmethod
    def winners(self) -> Sequence[str]:
        """In the order in which they won."""

    @property
    @abstractmethod
    def scene(self) -> Scene: ...

    @property
    @abstractmethod
    def grid(self) -> list[str]:
        """See `grid_rows`."""

    @property
    def pieces(self) -> Mapping[str, Pose]:
        """Every piece, those that have left the board included."""
        return self.scene.pieces

    @property
    def cards(self) -> int | None:
        """The card count of the last turn, in a game that counts cards."""
        return None

    def cards_used(self, turns: Sequence[Turn]) -> int | None:
        """The length of the program whose turns led here, to compare with the shortest."""
        return None

    def seeded(self, event_seed: int) -> Position:
        """This starting position with its chance fixed, in a game that has any."""
        return self

    def tidied(self) -> tuple[Position, tuple[Effect, ...]]:
        """With any undoing done now that the next turn would otherwise begin with."""
        return self, ()


PositionT = TypeVar("PositionT", bound=Position)
