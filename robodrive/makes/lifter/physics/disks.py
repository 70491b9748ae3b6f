"""The four piezo disks, as the ADC sees them through their envelope circuits.

Levels are ADC counts. Nobody has measured a real head, so the strengths here are assumptions.
"""

from __future__ import annotations

import math
import random
from collections import defaultdict
from collections.abc import Sequence

from robodrive.makes.lifter.protocol import MAGNETS

SAMPLES_PER_TICK = 10
ENVELOPE_MS = 4.7
"""470 kilohms and 10 nanofarads."""
CLAMP = 900

GRIP = 240.0
"""The weakest click as a node jumps to its magnet. The strongest is twice this."""
RELEASE = 180.0
"""The same as a node leaves it."""
SWITCHING = 25.0
"""What a disk picks up when its magnet is switched, with or without a node."""
CROSS_TALK = (0.1, 0.3)
SENSITIVITY = (0.8, 1.25)
KNOCK_SPREAD = (0.7, 1.0)
"""The share of a knock on the table that reaches each disk."""

_DECAY = math.exp(-1 / ENVELOPE_MS)
_CLICK_SHAPE = (1.0, 0.6, 0.3, 0.0, 0.0, 0.35)
"""By the millisecond: it rings, and bounces once."""
_KNOCK_SHAPE = (0.6, 1.0, 0.9, 0.7, 0.8, 0.5, 0.6, 0.3, 0.3, 0.1)
_NOISE_SAMPLES = 16_384


class Disks:
    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self.sensitivities = [chance.uniform(*SENSITIVITY) for _ in range(MAGNETS)]
        self.dead: set[int] = set()
        self._cross_talk = [
            [1.0 if one == other else chance.uniform(*CROSS_TALK) for other in range(MAGNETS)]
            for one in range(MAGNETS)
        ]
        # The peaks of narrow-band noise follow Rayleigh's distribution.
        self._noise = [math.sqrt(2 * chance.expovariate(1)) for _ in range(_NOISE_SAMPLES)]
        self._envelopes = [0.0] * MAGNETS
        self._now_ms = 0
        self._sounds: dict[int, list[float]] = defaultdict(lambda: [0.0] * MAGNETS)

    def click(self, disk: int, weakest: float, after_ms: int = 0) -> None:
        self.tap(disk, weakest * self._chance.uniform(1, 2), after_ms)

    def tap(self, disk: int, strength: float, after_ms: int = 0) -> None:
        # The first sample catches it on the way up.
        shape = (self._chance.random(), *_CLICK_SHAPE)
        self._add([strength * share for share in self._cross_talk[disk]], shape, after_ms)

    def knock(self, strength: float, after_ms: int = 0) -> None:
        strengths = [strength * self._chance.uniform(*KNOCK_SPREAD) for _ in range(MAGNETS)]
        self._add(strengths, _KNOCK_SHAPE, after_ms)

    def sample(self, noise: float) -> list[list[int]]:
        """Each disk's next tick. `noise` is the standard deviation of the head's vibration."""
        start_ms, self._now_ms = self._now_ms, self._now_ms + SAMPLES_PER_TICK
        sounds = []
        if self._sounds:
            sounds = [self._sounds.pop(ms, None) for ms in range(start_ms, self._now_ms)]
        at = self._chance.randrange(_NOISE_SAMPLES - MAGNETS * SAMPLES_PER_TICK)
        tick = []
        for disk, envelope in enumerate(self._envelopes):
            gain = 0.0 if disk in self.dead else self.sensitivities[disk]
            peaks = [gain * noise * peak for peak in self._noise[at : at + SAMPLES_PER_TICK]]
            at += SAMPLES_PER_TICK
            for index, sound in enumerate(sounds):
                if sound:
                    in_phase = peaks[index] * math.cos(self._chance.uniform(0, math.pi))
                    peaks[index] = max(peaks[index], gain * sound[disk] + in_phase)
            levels = []
            for peak in peaks:
                envelope *= _DECAY
                if peak > envelope:
                    envelope = min(peak, CLAMP)
                levels.append(int(envelope))
            self._envelopes[disk] = envelope
            tick.append(levels)
        return tick

    def _add(self, strengths: Sequence[float], shape: Sequence[float], after_ms: int) -> None:
        for ms, share in enumerate(shape, self._now_ms + after_ms):
            for disk, strength in enumerate(strengths):
                self._sounds[ms][disk] += strength * share
