"""What every search shares: its answers, its clock, and what a game's module offers."""

from __future__ import annotations

import importlib
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol, cast

from robodrive.model.position import Position
from robodrive.text import Text

SOLVED_GAMES = ("turtles", "mari")
"""The others have an opponent, so no program is sure to win. They give hints only."""

_REPORT_EVERY_S = 0.1


@dataclass(frozen=True, slots=True)
class Solution:
    """What `solve` found."""

    solvable: bool | None
    """False only when proved. None when time ran out with neither a program nor a proof."""
    cards: int | None = None
    optimal: bool = False
    """True only when it is proved that nothing shorter wins."""
    source: str | None = None
    """The text of a program file."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "solvable": self.solvable,
            "cards": self.cards,
            "optimal": self.optimal,
            "source": self.source,
        }


@dataclass(frozen=True, slots=True)
class Question:
    """Who wants a hint, and what they have laid so far in the turn that they are making."""

    player: str
    """A turtle, a rover, "mari" or a side."""
    laid: tuple[str, ...] = ()
    frog: tuple[str, ...] = ()
    """A turtle's frog line."""


@dataclass(frozen=True, slots=True)
class Hint:
    """The next card, and never the whole answer."""

    text: Text
    """In a child's words, and complete without the other fields."""
    card: str | None = None
    """A card, token or tile by its full name, or a ROTODO move as written: "a2 cw"."""
    slot: int | None = None
    """Where in the line it goes, from 0. Laid cards from there on are to be taken back first,
    except in MARI, where they move up."""
    frog: bool = False
    """Whether that line is a turtle's frog line."""


@dataclass(frozen=True, slots=True)
class SolveProgress:
    """How far a search has come."""

    elapsed_s: float
    limit_s: float
    tried: int
    """Positions looked at."""
    best: int | None
    """The card count of the best program so far."""


class OutOfTimeError(Exception):
    """Raised by `Search.tick`. The game's module catches it, and returns the best it has."""


class Search:
    """One search's deadline and progress."""

    def __init__(
        self, time_limit_s: float = 10.0, on_progress: Callable[[SolveProgress], None] | None = None
    ) -> None:
        self.limit_s = time_limit_s
        self.tried = 0
        self.best: int | None = None
        """Set it on finding a program, so that progress shows it."""
        self._on_progress = on_progress
        self._started_s = time.monotonic()
        self._reported_s = 0.0
        self._until_s = time_limit_s

    @property
    def elapsed_s(self) -> float:
        return time.monotonic() - self._started_s

    @contextmanager
    def share(self, fraction: float = 1.0) -> Iterator[None]:
        """Give a block that fraction of the time left. When it is up, the block just ends."""
        whole_s = self._until_s
        self._until_s = min(whole_s, whole_s * fraction + self.elapsed_s * (1 - fraction))
        try:
            yield
        except OutOfTimeError:
            pass
        finally:
            self._until_s = whole_s

    def tick(self, tried: int = 1) -> None:
        """Call for each position looked at. Raises OutOfTimeError once the time is up."""
        self.tried += tried
        elapsed_s = time.monotonic() - self._started_s
        if elapsed_s >= self._until_s:
            raise OutOfTimeError
        if self._on_progress and elapsed_s - self._reported_s >= _REPORT_EVERY_S:
            self._reported_s = elapsed_s
            self._on_progress(SolveProgress(elapsed_s, self.limit_s, self.tried, self.best))


class GameSolver(Protocol):
    """The module `robodrive.solvers.GAME`. Its functions may run in another process, so their
    arguments and results must pickle. They never let OutOfTimeError out."""

    def solve(self, start: Position, search: Search) -> Solution:
        """In SOLVED_GAMES only."""

    def hint(self, position: Position, question: Question, search: Search) -> Hint:
        """For a game that has not ended. With no good card to name, the text says what to do."""


def solver_of(game: str) -> GameSolver:
    return cast(GameSolver, importlib.import_module(f"robodrive.games.{game}.solver"))
