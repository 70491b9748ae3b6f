"""Faults that a user asks the simulator for, written `[PIECE:]NAME[=VALUE][@SECONDS]`.

Those of a link and of the camera are here, and those of a hand in `hands`. They apply to every
make. A device lists its own in `Device.faults`.
"""

from __future__ import annotations

import random
import re
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

from robodrive.errors import InputError
from robodrive.text import quoted

_NUMBER = r"[0-9]{1,9}(?:[.,][0-9]*)?|[.,][0-9]+"
_SYNTAX = re.compile(
    rf"(?:(?P<piece>[^:=@]+):)?(?P<name>[a-z][a-z0-9-]*)"
    rf"(?:=(?P<value>{_NUMBER})(?P<unit>[%s]?))?(?:@(?P<at>{_NUMBER})s?)?"
)
_JUNK = (b"OK+CONN", b"OK+LOST\r\n", b"AT+GCAP\r", b"ATE0\r\n", b"connected\r\n", b"\xff\xfe\x00")


class FaultKind(NamedTuple):
    meaning: str
    default: float | None = None
    """The value if none is given, or None for a fault that takes no value."""
    most: float = 3600.0


LINK_FAULTS = {
    "loss": FaultKind("loses this share of frames, each way", 0.1, 1.0),
    "repeat": FaultKind("delivers this share of frames twice", 0.05, 1.0),
    "damage": FaultKind("flips a bit in this share of frames", 0.05, 1.0),
    "junk": FaultKind("puts stray text before this share of frames", 0.1, 1.0),
    "delay": FaultKind("holds each frame up for between half of this many seconds and all", 0.2),
    "drop": FaultKind("cuts the link for this many seconds", 2.0),
}
CAMERA_FAULTS = {
    "hidden": FaultKind("covers the robot's tag for this many seconds", 3.0),
    "corner-hidden": FaultKind("covers a corner's tag for this many seconds", 10.0),
    "camera-knocked": FaultKind("knocks the camera's aim off by this many degrees", 1.0, 45.0),
    "camera-frozen": FaultKind("repeats one frame for this many seconds", 60.0),
    "camera-late": FaultKind("makes every frame arrive this many seconds late", 1.0, 10.0),
}
HAPPEN_ONCE = frozenset({"swapped", *CAMERA_FAULTS} - {"hidden"})
"""Given no piece, any other fault happens to every device that can have it."""


@dataclass(frozen=True, slots=True)
class Fault:
    name: str
    value: float | None = None
    at_s: float = 0.0
    piece: str | None = None
    """None is every device that can have it."""


def parse_fault(text: str) -> Fault:
    """Reads `loss=0.2`, `bump@12.5` or `beep:drop=3@30`. `World.inject` checks the names."""
    match = _SYNTAX.fullmatch("".join(text.lower().split()))
    if not match:
        raise InputError(
            "bad-fault",
            f"{quoted(text)} is not a fault. Write [PIECE:]NAME[=VALUE][@SECONDS], "
            "such as loss=0.2, bump@12.5 or beep:reboot@30.",
        )
    value, at_s = (
        float(number.replace(",", ".")) if number else None for number in match.group("value", "at")
    )
    if value is not None and match["unit"] == "%":
        value /= 100
    return Fault(match["name"], value, at_s or 0.0, match["piece"])


class Channel:
    """One direction of a link. Like a real one, it never changes the order of what it carries."""

    def __init__(self, chance: random.Random) -> None:
        self.levels: dict[str, float] = {}
        self._chance = chance
        self._delayed: deque[tuple[float, bytes]] = deque()

    def carry(self, frames: list[bytes], now_s: float) -> list[bytes]:
        """Take some frames, and return whatever arrives by now."""
        if not self.levels:
            return frames
        for frame in frames:
            due_s = now_s + self.levels.get("delay", 0.0) * self._chance.uniform(0.5, 1)
            self._delayed.extend((due_s, piece) for piece in self._spoil(frame))
        arrived = []
        while self._delayed and self._delayed[0][0] <= now_s:
            arrived.append(self._delayed.popleft()[1])
        return arrived

    def cut(self) -> None:
        self._delayed.clear()

    def _happens(self, name: str) -> bool:
        return self._chance.random() < self.levels.get(name, 0.0)

    def _spoil(self, frame: bytes) -> list[bytes]:
        # What is drawn depends on lengths only, so a session's random token changes nothing.
        junk = [self._chance.choice(_JUNK)] if self._happens("junk") else []
        if not frame or self._happens("loss"):
            return junk
        if self._happens("damage"):
            damaged = bytearray(frame)
            damaged[self._chance.randrange(len(frame))] ^= 1 << self._chance.randrange(8)
            frame = bytes(damaged)
        return junk + [frame] * (2 if self._happens("repeat") else 1)
