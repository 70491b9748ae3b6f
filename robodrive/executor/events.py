"""The one stream that feeds the terminal, the page and the journal."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from robodrive.compiler.plan import Plan, Task
from robodrive.errors import Problem
from robodrive.text import Message, Text, sentences

STOPPED = Problem("stopped", Message("executor.stopped"))


@dataclass(frozen=True, slots=True)
class Event:
    time_s: float = field(default=0.0, kw_only=True)
    """Since the run began; simulated time in the simulator."""


@dataclass(frozen=True, slots=True)
class Planned(Event):
    plan: Plan


@dataclass(frozen=True, slots=True)
class Sending(Event):
    """A command is about to go to its device, which may still be busy with the one before."""

    task: Task


@dataclass(frozen=True, slots=True)
class Started(Event):
    task: Task


@dataclass(frozen=True, slots=True)
class Finished(Event):
    task: Task


@dataclass(frozen=True, slots=True)
class Warned(Event):
    warning: Problem


@dataclass(frozen=True, slots=True)
class Halted(Event):
    """Everything has been told to stop."""

    fault: Problem | None
    """None when a person asked for it."""
    whereabouts: Text

    @property
    def problem(self) -> Problem:
        """What happened and where each piece is, as one message."""
        cause = self.fault or STOPPED
        return Problem(cause.code, sentences(cause.text, self.whereabouts), cause.where)


@dataclass(frozen=True, slots=True)
class Resumed(Event):
    """Every piece stands where its last finished task left it, and the run goes on."""

    abandoning: bool = False
    """Whether the unfinished tasks are dropped."""


class TruePose(NamedTuple):
    x_mm: float
    y_mm: float
    heading_deg: float


@dataclass(frozen=True, slots=True)
class Sampled(Event):
    """Where the simulated robots that have moved really are."""

    poses: Mapping[str, TruePose]


Listener = Callable[[Event], None]
