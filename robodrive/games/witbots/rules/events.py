"""The 13 event cards, as data. They are this project's own designs.

No event holds any chance of its own, so the names of the cards drawn fix a whole game.
"""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from robodrive.text import Message, Text


@dataclass(frozen=True, slots=True)
class Event:
    """It treats every rover alike. With no field set, nothing happens."""

    text: Text
    slots: tuple[int, ...] = (0, 1, 2, 3)
    """Which of a rover's four tokens run, in order."""
    acts_as: Mapping[str, str] = field(default_factory=dict)
    wind: int | None = None
    """A rover is blown one square, this many quarter turns to the left of its facing."""
    spin: int = 0
    """Quarter turns to the left."""
    obstacle_ahead: int | None = None
    """An obstacle lands this many squares ahead of a rover."""
    crumbles: bool = False
    """The obstacles next to a rover go."""
    recharges: bool = False
    """This round's tokens need no rest."""


NO_EVENT = Event("")

EVENTS = {
    "calm": Event(Message("witbots.event-calm")),
    "crossed-wires": Event(
        Message("witbots.event-crossed-wires"), acts_as={"left": "right", "right": "left"}
    ),
    "soft-sand": Event(
        Message("witbots.event-soft-sand"), acts_as={"forward2": "forward", "dash": "forward"}
    ),
    "rewind": Event(Message("witbots.event-rewind"), slots=(3, 2, 1, 0)),
    "static": Event(Message("witbots.event-static"), slots=(1, 2, 3)),
    "sunset": Event(Message("witbots.event-sunset"), slots=(0, 1, 2)),
    "tailwind": Event(Message("witbots.event-tailwind"), wind=0),
    "headwind": Event(Message("witbots.event-headwind"), wind=2),
    "crosswind": Event(Message("witbots.event-crosswind"), wind=-1),
    "dust-devil": Event(Message("witbots.event-dust-devil"), spin=1),
    "rockfall": Event(Message("witbots.event-rockfall"), obstacle_ahead=2),
    "marsquake": Event(Message("witbots.event-marsquake"), crumbles=True),
    "sunshine": Event(Message("witbots.event-sunshine"), recharges=True),
}


def top_card(left: Collection[str], seed: int, shuffles: int) -> str:
    """The next draw. Unlike `random.shuffle`, a hash gives one order in every Python version."""
    return min(left, key=lambda name: hashlib.sha256(f"{seed} {shuffles} {name}".encode()).digest())
