"""A 28BYJ-48 and its wheel: coil patterns in, millimetres over the ground out."""

from __future__ import annotations

import cmath
import math
import random
from functools import cache

GEARBOXES = (4076, 4096)
"""Half-steps in a turn. Both are sold under the one name."""
RATED_COIL_V = 4.1
"""5 V, less what the driver board drops."""
FREE_STEPS_PER_S = (1100.0, 1270.0)
"""The range of speeds at which a motor has no torque left, at RATED_COIL_V."""
WEAK_FREE_STEPS_PER_S = 900.0
"""The same, for a motor that only just meets its data sheet."""
LOAD_SHARE = 0.13
"""What rolling the rover takes, of the torque that a motor has at rest at RATED_COIL_V."""
PULL_IN_SHARE = 0.6
"""A stalled rotor catches up with its coils only below this share of its limit."""
SLIP = 0.003
"""The standard deviation of a tyre's grip, drawn anew at each reversal and every SLIP_PATCH_MM."""
SLIP_PATCH_MM = 150.0
_MOST_LAG_STEPS = 4
"""Half a cycle of the coils. Further behind than this, the rotor is pulled backwards."""


@cache
def _moves(pins: tuple[int, ...]) -> tuple[tuple[int, ...], ...]:
    """For each phase of the rotor and each pattern, the half-steps to the coils' field."""
    rows: list[list[int]] = [[] for _ in range(8)]
    for pattern in range(256):
        field = sum(1j**coil for coil, pin in enumerate(pins) if pattern >> pin & 1)
        for phase, row in enumerate(rows):
            steps = (round(cmath.phase(field) / (math.pi / 4)) - phase + 4) % 8 - 4
            row.append(steps if abs(field) > 0.5 and steps != -4 else 0)
    return tuple(tuple(row) for row in rows)


class Gearmotor:
    def __init__(self, diameter_mm: float, backlash_deg: float, chance: random.Random) -> None:
        self.diameter_mm = diameter_mm
        self.steps_per_turn = chance.choice(GEARBOXES)
        self.free_steps_per_s = chance.uniform(*FREE_STEPS_PER_S)
        self.backlash_steps = round(backlash_deg / 360 * self.steps_per_turn)
        self.pins: tuple[int, ...] = ()
        """The bit of a pattern that powers each coil, in the order that drives forwards."""
        self.rotor_steps = 0
        """Where the coils' field has led the rotor, counting the steps that a stall lost."""
        self.slip = 0.0
        """On a slippery floor, each patch's grip is out by up to this share as well."""
        self._chance = chance
        # The wheel is pushed when the rotor passes this, or falls backlash_steps behind it.
        self._wheel_steps = chance.randint(0, self.backlash_steps)
        self._lag_steps = 0.0
        self._stalled = False
        self._grip = 1.0
        self._patch_mm = 0.0
        self._forwards = True

    def limit_steps_per_s(self, coil_v: float) -> float:
        """Torque goes with the voltage, and falls in a straight line with speed, to the load's."""
        return self.free_steps_per_s * (coil_v / RATED_COIL_V - LOAD_SHARE)

    def drive(self, patterns: bytes, dt_s: float, coil_v: float = RATED_COIL_V) -> float:
        moves = _moves(self.pins)
        rotor, wheel, play = self.rotor_steps, self._wheel_steps, self.backlash_steps
        for pattern in patterns:
            rotor += moves[rotor & 7][pattern]
            if rotor > wheel:
                wheel = rotor
            elif rotor + play < wheel:
                wheel = rotor + play
        steps, self.rotor_steps = rotor - self.rotor_steps, rotor
        if self._stalls(abs(steps), self.limit_steps_per_s(coil_v) * dt_s):
            self._wheel_steps += steps
            return 0.0
        turned_mm = (wheel - self._wheel_steps) * self.diameter_mm * math.pi / self.steps_per_turn
        self._wheel_steps = wheel
        self._patch_mm -= abs(turned_mm)
        if turned_mm and (self._patch_mm < 0 or self._forwards != (turned_mm > 0)):
            self._grip = self._chance.gauss(1, SLIP)
            if self.slip:
                self._grip += self._chance.uniform(-self.slip, self.slip)
            self._patch_mm = SLIP_PATCH_MM
            self._forwards = turned_mm > 0
        return turned_mm * self._grip

    def _stalls(self, steps: int, most_steps: float) -> bool:
        lag_steps = self._lag_steps + steps - most_steps * (PULL_IN_SHARE if self._stalled else 1)
        if lag_steps <= 0:
            self._lag_steps, self._stalled = 0.0, False
        elif lag_steps > _MOST_LAG_STEPS:
            self._lag_steps, self._stalled = _MOST_LAG_STEPS, True
        else:
            self._lag_steps = lag_steps
        return self._stalled
