"""The upright axis of an MPU-6050, at its range of 500 degrees a second."""

from __future__ import annotations

import math
import random

PER_DEG_PER_S = 65.5
# These three are the data sheet's limits.
SCALE_ERROR = 0.03
ZERO_ERROR_DEG_PER_S = 20.0
NOISE_DEG_PER_S = 0.05
# The rest is assumed.
SHAKE_DEG_PER_S = 1.0
"""The noise while the motors step."""
WARM_UP_DEG_PER_S = 1.0
"""The most that the zero drifts after switching on: 6 degrees Celsius, by the data sheet."""
WARM_UP_S = 180.0
_FULL_SCALE = 32767


class Gyro:
    def __init__(self, chance: random.Random, scale_share: float) -> None:
        """`scale_share` is how much of the scale's error is left after calibration."""
        self.scale = 1 + chance.uniform(-1, 1) * SCALE_ERROR * scale_share
        self.zero_deg_per_s = chance.uniform(-1, 1) * ZERO_ERROR_DEG_PER_S
        self.warm_up_deg_per_s = chance.uniform(-1, 1) * WARM_UP_DEG_PER_S
        self._chance = chance

    def reading(self, deg_per_s: float, time_s: float, *, shaken: bool) -> int:
        drift = self.warm_up_deg_per_s * (1 - math.exp(-time_s / WARM_UP_S))
        mean = deg_per_s * self.scale + self.zero_deg_per_s + drift
        rate = self._chance.gauss(mean, SHAKE_DEG_PER_S if shaken else NOISE_DEG_PER_S)
        return max(-_FULL_SCALE, min(_FULL_SCALE, round(rate * PER_DEG_PER_S)))
