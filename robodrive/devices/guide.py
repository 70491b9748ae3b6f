"""How a guided routine, such as a self-test, talks with the person at the robot."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from robodrive.errors import Problem


@dataclass(frozen=True, slots=True)
class Question:
    """With neither choices nor a unit, it asks for something to be done."""

    key: str
    """Stable, so that a simulated person knows what to do or look at."""
    text: str
    choices: tuple[str, ...] = ()
    unit: str | None = None
    """Asks for a measurement. The answer is text that `float` reads."""


class Guide(Protocol):
    def say(self, text: str) -> None: ...

    def show(self, readings: Mapping[str, float | str]) -> None:
        """Live values, which replace the last ones shown."""

    async def ask(self, question: Question) -> str: ...


@dataclass(frozen=True, slots=True)
class Findings:
    """What a routine found."""

    passed: tuple[str, ...] = ()
    corrected: tuple[Problem, ...] = ()
    """Mistakes that a stored setting now makes up for."""
    problems: tuple[Problem, ...] = ()
    """What a person must put right."""
    measured: Mapping[str, float] = field(default_factory=dict)
    tuning: Mapping[str, float] = field(default_factory=dict)
    """To be kept in the fleet file, for a make that cannot store it."""


class WheelErrors(NamedTuple):
    """What a floor robot was seen to do, as shares of what it was told."""

    distance: float
    turn: float
    veer_deg_per_mm: float
    """To the left."""


Measuring = Callable[[], Awaitable[WheelErrors]]
"""Drives the robot about under a camera."""

Reading = dict[str, Any]


class Listener(Protocol):
    """What `robodrive listen` needs of a make."""

    columns: tuple[str, ...]
    """The keys of a reading."""

    async def listen(
        self, driver: Any, seconds: float, take: Callable[[Reading], None], *, simulated: bool
    ) -> None: ...

    def meters(self, reading: Reading) -> list[tuple[str, bool]]:
        """Given each reading in turn: the lines to show, and whether each is to stand out."""
