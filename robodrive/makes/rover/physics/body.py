"""The rover without its chip: coil patterns in; sensors, switches and battery out."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass

from robodrive.makes.rover import protocol as rover
from robodrive.makes.rover.physics.gearmotor import RATED_COIL_V, WEAK_FREE_STEPS_PER_S, Gearmotor
from robodrive.makes.rover.physics.gyro import Gyro
from robodrive.makes.rover.physics.meddling import MEDDLING, Meddling
from robodrive.sim.faults import FaultKind
from robodrive.sim.floor import Body
from robodrive.sim.world import World

WHEEL_ERROR = 0.01
TRACK_ERROR = 0.02
BACKLASH_DEG = 2.5
BACKLASH_ERROR_DEG = 0.5
SKEW_MM = 1.5
REAR_SENSOR_ERROR_MM = 2.0
CALIBRATED_SHARE = 0.15
"""How much of each error above a calibrated rover has left."""
SENSOR_NOISE = 10
"""The standard deviation, of 1023 levels."""
IN_AIR_LEVEL = 990
IN_DAYLIGHT_LEVEL = 400
CHARGED_MV = 5200
LOW_MV = 4300
FLAT_MV = 3900
DROOP_V_PER_V = 0.35
"""What the regulator's output loses under load, as the pack runs down."""
_FASTEST_TURN_DEG_PER_S = 450.0
"""A body that is set to a new heading at once is shown to the gyro as turning at this rate."""

WIRING_MISTAKES = {
    "left-motor-reversed": "has the left motor's four wires in reverse order",
    "right-motor-reversed": "has the right motor's four wires in reverse order",
    "motors-swapped": "has each motor on the other's pins",
    "left-motor-miswired": "has two of the left motor's wires crossed, so that it only hums",
    "right-motor-miswired": "has two of the right motor's wires crossed",
    "sensors-swapped": "has each floor sensor on the other's pin",
    "sensors-reversed": "has floor sensors that read lower over black",
    "left-sensor-dead": "has the left floor sensor unplugged",
    "right-sensor-dead": "has the right floor sensor unplugged",
    "rear-sensor-dead": "has the rear floor sensor unplugged",
    "gyro-dead": "has the gyro unplugged",
    "gyro-stuck": "has a gyro that answers, but always with the same number",
    "gyro-reversed": "has the gyro upside down",
    "switches-swapped": "has the bumper and the button on each other's pins",
    "bumper-dead": "has the bumper unplugged",
    "bumper-stuck": "has the bumper on its normally closed contact",
    "button-dead": "has the button unplugged",
    "light-dead": "has the light the wrong way round",
    "buzzer-dead": "has the buzzer unplugged",
}
BODY_FAULTS = {
    "bump": FaultKind("presses the bumper for this many seconds", 1.0),
    "button": FaultKind("presses the button for this many seconds", 0.3),
    **MEDDLING,
    "slip": FaultKind("lets the wheels slip by up to this share", 0.02, 0.2),
    "flat-battery": FaultKind("runs the battery down"),
    "low-battery": FaultKind("runs the battery nearly down, which weakens the motors"),
    "weak-motors": FaultKind("has motors that only just meet their data sheet"),
    "daylight": FaultKind("is in so much daylight that its floor sensors take the air for paper"),
    "first-build": FaultKind("has neither a gyro nor a rear floor sensor"),
    **{name: FaultKind(meaning) for name, meaning in WIRING_MISTAKES.items()},
}


@dataclass(frozen=True, slots=True)
class FloorSensor:
    ahead_mm: float
    left_mm: float
    white: float
    black: float

    @classmethod
    def drawn(cls, ahead_mm: float, left_mm: float, chance: random.Random) -> FloorSensor:
        return cls(ahead_mm, left_mm, chance.uniform(80, 250), chance.uniform(650, 900))


class RoverBody:
    """It puts itself on the world's floor, where the scene has its piece."""

    def __init__(self, world: World, piece: str) -> None:
        build = world.random(f"{piece} build")
        share = CALIBRATED_SHARE if world.calibrated else 1.0

        def error(most: float) -> float:
            return build.uniform(-most, most) * share

        self.left, self.right = (
            Gearmotor(
                rover.WHEEL_DIAMETER_MM * (1 + error(WHEEL_ERROR)),
                BACKLASH_DEG + error(BACKLASH_ERROR_DEG),
                world.random(f"{piece} {side} wheel"),
            )
            for side in ("left", "right")
        )
        self.disc = Body(rover.SWEEP_MM / 2, rover.TRACK_MM * (1 + error(TRACK_ERROR)))
        lead_mm, side_mm = error(SKEW_MM) / 2, rover.SENSOR_SPACING_MM / 2
        self.sensors = (
            FloorSensor.drawn(rover.SENSOR_AHEAD_MM + lead_mm, side_mm, build),
            FloorSensor.drawn(rover.SENSOR_AHEAD_MM - lead_mm, -side_mm, build),
        )
        behind_mm = rover.REAR_SENSOR_BEHIND_MM + build.uniform(-1, 1) * REAR_SENSOR_ERROR_MM
        self.rear_sensor = FloorSensor.drawn(-behind_mm, rover.REAR_SENSOR_LEFT_MM, build)
        self.gyro = Gyro(world.random(f"{piece} gyro"), share)
        self.meddling = Meddling(world, piece, self.disc)
        self.battery_mv = CHARGED_MV
        self.light = False
        self.tone_hz = 0
        self.coils = 0
        self.mistakes: set[str] = set()
        self.turned_mm = [0.0, 0.0]
        """How far each wheel has turned in all, on the floor or off it."""
        self._world = world
        self._lasts_until_s = {"bump": 0.0, "button": 0.0}
        self._noise = world.random(f"{piece} sensors")
        self._wire_motors()
        world.floor.add(piece, self.disc, world.scene.pieces[piece])
        self.disc.on_put_down = self._was_put_down
        self._sensed_heading_rad = self.disc.heading_rad
        self._still_s = 1.0
        """Since the coils last changed."""

    def drive(self, patterns: bytes, dt_s: float) -> None:
        """Follow every pattern that the coils were given, in order, in the last `dt_s`."""
        self._still_s += dt_s
        meddling = self.meddling
        if meddling.busy:
            meddling.advance(dt_s)
        if not patterns:
            return
        self.coils = patterns[-1]
        coil_v = RATED_COIL_V - DROOP_V_PER_V * (CHARGED_MV - self.battery_mv) / 1000
        left_mm = self.left.drive(patterns, self._still_s, coil_v)
        right_mm = self.right.drive(patterns, self._still_s, coil_v)
        self._still_s = 0.0
        self.turned_mm[0] += left_mm
        self.turned_mm[1] += right_mm
        if meddling.busy:
            left_mm, right_mm = left_mm * meddling.grips(0), right_mm * meddling.grips(1)
        if self.disc.on_mat:
            self.disc.roll(left_mm, right_mm)

    def floor_levels(self, samples: int = 1) -> tuple[int, int, int]:
        """At the left, right and rear sensors' pins, from 0 to 1023: the mean of some samples."""
        noise = SENSOR_NOISE / math.sqrt(samples)
        (left, right), places = self.sensors, self._sensor_places()
        levels = (
            self._level(left, places[0], noise),
            self._level(right, places[1], noise),
            self._level(self.rear_sensor, places[2], noise),
        )
        return self._miswired(*levels) if self.mistakes else levels

    def gyro_reading(self, dt_s: float) -> int | None:
        """The turn since the last reading, as a rate over `dt_s`. None if nothing answers."""
        most_deg = _FASTEST_TURN_DEG_PER_S * dt_s
        turn_deg = math.degrees(self.disc.heading_rad - self._sensed_heading_rad)
        turn_deg = max(-most_deg, min(most_deg, turn_deg))
        self._sensed_heading_rad += math.radians(turn_deg)
        if "gyro-dead" in self.mistakes:
            return None
        if "gyro-stuck" in self.mistakes:
            return 0
        rate = -turn_deg / dt_s if "gyro-reversed" in self.mistakes else turn_deg / dt_s
        return self.gyro.reading(rate, self._world.time_s, shaken=self._still_s < 0.01)

    def clearance_mm(self) -> float:
        """How far the sensors can move, at least, and see nothing new."""
        lines = self._world.floor.lines
        if lines.clutter or self.meddling.busy:
            return 0.0
        left, right, rear = self._sensor_places()
        return min(lines.clearance_mm(*left), lines.clearance_mm(*right), lines.clearance_mm(*rear))

    @property
    def bumper(self) -> bool:
        """Whether the bumper's pin is closed to ground."""
        return self._closed("button" if "switches-swapped" in self.mistakes else "bump")

    @property
    def button(self) -> bool:
        return self._closed("bump" if "switches-swapped" in self.mistakes else "button")

    def suffer(self, name: str, value: float = 0.0) -> None:
        """One of BODY_FAULTS."""
        if name in self._lasts_until_s:
            self._lasts_until_s[name] = self._world.time_s + value
        elif name in MEDDLING:
            self.meddling.begin(name, value)
        elif name in ("flat-battery", "low-battery"):
            self.battery_mv = FLAT_MV if name == "flat-battery" else LOW_MV
        elif name == "slip":
            self.left.slip = self.right.slip = value
        elif name == "weak-motors":
            self.left.free_steps_per_s = self.right.free_steps_per_s = WEAK_FREE_STEPS_PER_S
        elif name == "first-build":
            self.mistakes |= {"gyro-dead", "rear-sensor-dead"}
        else:
            self.mistakes.add(name)
            self._wire_motors()

    def _was_put_down(self) -> None:
        self._sensed_heading_rad = self.disc.heading_rad
        self.meddling.was_put_down()

    def _wire_motors(self) -> None:
        sockets = [[0, 1, 2, 3], [4, 5, 6, 7]]
        if "motors-swapped" in self.mistakes:
            sockets.reverse()
        motors = {"left": self.left, "right": self.right}
        for (side, motor), pins in zip(motors.items(), sockets, strict=True):
            if f"{side}-motor-miswired" in self.mistakes:
                pins[1], pins[2] = pins[2], pins[1]
            mirrored = side == "right"
            if mirrored != (f"{side}-motor-reversed" in self.mistakes):
                pins[1], pins[3] = pins[3], pins[1]
            motor.pins = tuple(pins)

    def _closed(self, switch: str) -> bool:
        until_s = self._lasts_until_s[switch]
        pressed = until_s > 0 and self._world.time_s <= until_s
        if switch == "button":
            return pressed and "button-dead" not in self.mistakes
        if "bumper-dead" in self.mistakes:
            return False
        return (pressed or self.disc.touching) != ("bumper-stuck" in self.mistakes)

    def _sensor_places(self) -> list[tuple[float, float]]:
        disc = self.disc
        cos, sin = math.cos(disc.heading_rad), math.sin(disc.heading_rad)
        return [
            (
                disc.x_mm + sensor.ahead_mm * cos - sensor.left_mm * sin,
                disc.y_mm + sensor.ahead_mm * sin + sensor.left_mm * cos,
            )
            for sensor in (*self.sensors, self.rear_sensor)
        ]

    def _level(self, sensor: FloorSensor, place: tuple[float, float], noise: float) -> int:
        level: float = IN_DAYLIGHT_LEVEL if "daylight" in self.mistakes else IN_AIR_LEVEL
        if not self.meddling.in_air:
            darkness = self._world.floor.lines.darkness(*place)
            level = sensor.white + (sensor.black - sensor.white) * darkness
        return max(0, min(1023, int(self._noise.gauss(level, noise))))

    def _miswired(self, left: int, right: int, rear: int) -> tuple[int, int, int]:
        if "sensors-reversed" in self.mistakes:
            left, right, rear = 1023 - left, 1023 - right, 1023 - rear
        # An unplugged sensor leaves its pin to the pull-up resistor.
        left = 1023 if "left-sensor-dead" in self.mistakes else left
        right = 1023 if "right-sensor-dead" in self.mistakes else right
        rear = 1023 if "rear-sensor-dead" in self.mistakes else rear
        return (right, left, rear) if "sensors-swapped" in self.mistakes else (left, right, rear)
