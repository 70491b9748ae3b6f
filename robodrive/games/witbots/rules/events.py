"""The 13 event cards, as data. They are this project's own designs.

No event holds any chance of its own, so the names of the cards drawn fix a whole game.
"""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from robodrive.model.turn import Card


@dataclass(frozen=True, slots=True)
class Event:
    """It treats every rover alike. With no field set, nothing happens."""

    text: str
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

    def running_order(self, cards: Sequence[Card]) -> list[Card]:
        return [cards[slot] for slot in self.slots]


NO_EVENT = Event("")

EVENTS = {
    "calm": Event("All is quiet on Mars."),
    "crossed-wires": Event(
        "Left turns right, and right turns left.", acts_as={"left": "right", "right": "left"}
    ),
    "soft-sand": Event(
        "Forward2 and dash go one square, like forward.",
        acts_as={"forward2": "forward", "dash": "forward"},
    ),
    "rewind": Event("Tokens run from last to first.", slots=(3, 2, 1, 0)),
    "static": Event("Everyone's first token is skipped.", slots=(1, 2, 3)),
    "sunset": Event("Everyone's last token is skipped.", slots=(0, 1, 2)),
    "tailwind": Event("Each rover is blown one square ahead.", wind=0),
    "headwind": Event("Each rover is blown one square back.", wind=2),
    "crosswind": Event("Each rover is blown one square to its right.", wind=-1),
    "dust-devil": Event("Each rover is spun a quarter turn to the left.", spin=1),
    "rockfall": Event("An obstacle lands two squares ahead of each rover.", obstacle_ahead=2),
    "marsquake": Event("The obstacles next to each rover crumble.", crumbles=True),
    "sunshine": Event("This round's tokens can be used again next round.", recharges=True),
}


def top_card(left: Collection[str], seed: int, shuffles: int) -> str:
    """The next draw. Unlike `random.shuffle`, a hash gives one order in every Python version."""
    return min(left, key=lambda name: hashlib.sha256(f"{seed} {shuffles} {name}".encode()).digest())
