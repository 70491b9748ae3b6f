"""How long each player has left to choose. It keeps real time, however fast the simulator goes."""

from __future__ import annotations

import time
from collections.abc import Callable


class Timer:
    def __init__(self, length_s: float | None, clock: Callable[[], float] = time.monotonic) -> None:
        """With no length, it never runs."""
        self.length_s = length_s
        self._clock = clock
        self._deadlines_s: dict[str, float] = {}

    def start(self, player: str) -> bool:
        """False if it has already started for them, or never runs."""
        if not self.length_s or player in self._deadlines_s:
            return False
        self._deadlines_s[player] = self._clock() + self.length_s
        return True

    def seconds_left(self, player: str) -> float | None:
        deadline_s = self._deadlines_s.get(player)
        return None if deadline_s is None else max(0.0, deadline_s - self._clock())

    def reset(self) -> None:
        self._deadlines_s.clear()
