"""Where the head truly is, given the steps and the servo pulses that reach it."""

from __future__ import annotations

import cmath
import math
import random
from dataclasses import dataclass

from robodrive.makes.lifter import protocol as lifter
from robodrive.makes.lifter.protocol import PITCH_MM, Axis

TICK_S = 0.01

# What the listed parts can do, with room to spare. Beyond it, a motor loses its steps.
STALL_MM_S, STALL_MM_S2 = 250.0, 4000.0
STALL_DEG_S, STALL_DEG_S2 = 720.0, 6000.0
SERVO_DEG_S = 300.0

CRANK_MM = 10.0
TURN_SWITCH_DEG, TURN_STOP_DEG = -10.0, 200.0
_SERVO_DEG_PER_US = 0.09
_FRAME_SPARE_MM = 50.0


@dataclass(slots=True)
class Slide:
    """One axis, in millimetres or degrees, with a home switch, and a hard stop at each end."""

    place: float
    per_step: float
    switch_at: float
    overtravel: float
    """From the switch to the stop."""
    end: float
    stall_speed: float
    stall_acceleration: float
    speed: float = 0.0
    pressed: bool = False
    lost_steps: int = 0

    def step(self, steps: int) -> None:
        speed = steps * self.per_step / TICK_S
        gained = abs(speed) - abs(self.speed)
        if abs(speed) > self.stall_speed or gained > self.stall_acceleration * TICK_S:
            speed = 0.0
        wanted = self.place + steps * self.per_step
        self.place = min(
            max(self.place + speed * TICK_S, self.switch_at - self.overtravel), self.end
        )
        self.lost_steps += round(abs(wanted - self.place) / self.per_step)
        self.speed = speed
        # A lever closes a little further in than it opens.
        self.pressed = self.place < self.switch_at - (0 if self.pressed else self.overtravel / 10)


class Gantry:
    """Places on the tray are complex numbers: millimetres east and north of a1's outer corner."""

    def __init__(self, columns: int, rows: int, chance: random.Random) -> None:
        self.slides = [
            _belt(lifter.FIRST_BLOCK_X_MM, columns, chance),
            _belt(lifter.FIRST_BLOCK_Y_MM, rows, chance),
            Slide(
                *(chance.uniform(0, 180), 360 / lifter.STEPS_PER_TURN),
                *(TURN_SWITCH_DEG, 6.0, TURN_STOP_DEG, STALL_DEG_S, STALL_DEG_S2),
            ),
        ]
        # A tray is taped down by eye, belts and prints are not quite to size, and no frame is
        # square. A larger machine has to be built with more care.
        care = lifter.TRAY_SQUARES / max(columns, rows)
        nominal = complex(lifter.FIRST_BLOCK_X_MM, lifter.FIRST_BLOCK_Y_MM)
        self.corner = nominal + complex(chance.uniform(-6, 6), chance.uniform(-6, 6))
        """Where the slides are when the head is over the centre of the block at a1."""
        self.east, self.north = (
            way
            * cmath.rect(1 + care * chance.uniform(-0.005, 0.005), care * chance.gauss(0, 0.007))
            for way in (1, 1j)
        )
        """How far the slides move for a millimetre of the tray."""
        self.square_deg = chance.uniform(-4, 4)
        """The turn's place when the head is square with the tray."""
        self.crank_deg = 45.0
        self.crank_moving = False

    @property
    def height_mm(self) -> float:
        """Above the lowest that the head goes."""
        return CRANK_MM * (math.sin(math.radians(self.crank_deg)) + math.sqrt(0.5))

    @property
    def centre(self) -> complex:
        offset = complex(self.slides[Axis.X].place, self.slides[Axis.Y].place) - self.corner
        area = (self.east.conjugate() * self.north).imag
        east = (offset.conjugate() * self.north).imag / area
        north = (self.east.conjugate() * offset).imag / area
        return complex(PITCH_MM + east, PITCH_MM + north)

    @property
    def turn(self) -> complex:
        """Multiplying by this turns a place on the head into a place on the tray."""
        return cmath.rect(1, math.radians(self.slides[Axis.TURN].place - self.square_deg))

    def magnet(self, magnet: int) -> complex:
        return self.centre + self.turn * complex(-PITCH_MM, -PITCH_MM) / 2 * 1j**magnet

    def lead_servo(self, width_us: int) -> None:
        """With no pulses, its gears hold it where it is."""
        to_go = (width_us - 1500) * _SERVO_DEG_PER_US - self.crank_deg if width_us else 0.0
        self.crank_moving = abs(to_go) > 0.01
        self.crank_deg += math.copysign(min(abs(to_go), SERVO_DEG_S * TICK_S), to_go)


def _belt(first_block_mm: float, squares: int, chance: random.Random) -> Slide:
    end_mm = first_block_mm + (squares - 2) * PITCH_MM + lifter.BEYOND_BLOCK_MM + _FRAME_SPARE_MM
    place_mm = chance.uniform(0, first_block_mm + PITCH_MM)
    return Slide(place_mm, 1 / lifter.STEPS_PER_MM, 0.0, 4.0, end_mm, STALL_MM_S, STALL_MM_S2)
