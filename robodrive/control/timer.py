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
        self._kept_s: dict[str, float] = {}
        """What each player had left at a pause."""

    def start(self, player: str) -> bool:
        """Or go on after a pause. False if it is already running for them, or never runs."""
        if not self.length_s or player in self._deadlines_s:
            return False
        self._deadlines_s[player] = self._clock() + self._kept_s.pop(player, self.length_s)
        return True

    def pause(self) -> None:
        self._kept_s |= {player: self.seconds_left(player) or 0.0 for player in self._deadlines_s}
        self._deadlines_s.clear()

    def seconds_left(self, player: str) -> float | None:
        """None unless it is running for them."""
        deadline_s = self._deadlines_s.get(player)
        return None if deadline_s is None else max(0.0, deadline_s - self._clock())

    def seconds_to_come(self, player: str) -> float | None:
        """What they will have when it starts."""
        return self._kept_s.get(player, self.length_s)

    def reset(self) -> None:
        self._deadlines_s.clear()
        self._kept_s.clear()
