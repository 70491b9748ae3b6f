"""The rover's real firmware, with its pins wired to a physical model."""

from __future__ import annotations

import ctypes
from collections.abc import Mapping
from typing import ClassVar

from robodrive.makes.rover import IMAGES
from robodrive.makes.rover import protocol as rover
from robodrive.makes.rover.physics.body import BODY_FAULTS, RoverBody
from robodrive.sim.faults import FaultKind
from robodrive.sim.firmware import TICK_S, FirmwareDevice
from robodrive.sim.world import World
from robodrive.wire.eeprom import eeprom_image

_MOST_TICKS = 10
"""So many ticks' coil patterns fit in the board."""
_SENSOR_MM_PER_TICK = 0.65
"""No floor sensor moves faster than this, even in a spin."""
_TURNING_TICKS = 2
"""The gyro is told of a turn one batch late, so while the rover turns the batches are short."""
_TURNING_RAD_PER_TICK = 0.004


class RoverPins(ctypes.Structure):
    """As in firmware/ports/wasm/rover/board.h."""

    _fields_ = (
        *((name, ctypes.c_uint16) for name in ("floor_left", "floor_right", "battery_mv")),
        *((name, ctypes.c_uint16) for name in ("bumper", "button", "light", "tone_hz")),
        ("coil_count", ctypes.c_uint16),
        ("coils", ctypes.c_uint8 * 250),
        ("floor_rear", ctypes.c_uint16),
        ("gyro_answers", ctypes.c_uint16),
        ("gyro_rate", ctypes.c_int16),
    )


class Rover(FirmwareDevice[RoverPins]):
    faults: ClassVar[Mapping[str, FaultKind]] = {**FirmwareDevice.faults, **BODY_FAULTS}

    def __init__(self, body: RoverBody, eeprom: bytes) -> None:
        super().__init__(IMAGES / "rover.wasm", RoverPins, eeprom)
        self.body = body
        self._turning = False

    def run(self, ticks: int) -> None:
        body, board = self.body, self.chip.board
        board.bumper, board.button, board.battery_mv = body.bumper, body.button, body.battery_mv
        while ticks:
            # Crossing into WebAssembly is the main cost, so over blank paper, where the sensors
            # could see nothing new, one call runs several ticks.
            blank_ticks = int(body.clearance_mm() / _SENSOR_MM_PER_TICK)
            most_ticks = _TURNING_TICKS if self._turning else _MOST_TICKS
            batch = max(1, min(ticks, blank_ticks, most_ticks))
            board.floor_left, board.floor_right, board.floor_rear = body.floor_levels(batch)
            rate = body.gyro_reading(batch * TICK_S)
            board.gyro_answers, board.gyro_rate = rate is not None, rate or 0
            self.chip.run(batch)
            heading_rad = body.disc.heading_rad
            body.drive(bytes(board.coils)[: board.coil_count], batch * TICK_S)
            self._turning = abs(body.disc.heading_rad - heading_rad) > batch * _TURNING_RAD_PER_TICK
            board.coil_count = 0
            ticks -= batch
        body.light, body.tone_hz = bool(board.light), board.tone_hz

    def reboot(self, *, by_watchdog: bool = False) -> None:
        super().reboot(by_watchdog=by_watchdog)
        self.body.light, self.body.tone_hz, self.body.coils = False, 0, 0

    def suffer(self, name: str, value: float) -> None:
        if name in BODY_FAULTS:
            self.body.suffer(name, value)
        else:
            super().suffer(name, value)


def eeprom_for(body: RoverBody, name: str, *, calibrated: bool) -> bytes:
    """Every simulated rover is set to the top speed, so that a run's time is the same for all."""
    values = {"calibrated": int(calibrated), "top_speed": rover.TOP_STEPS_PER_S}
    if calibrated:
        for side, motor in (("left", body.left), ("right", body.right)):
            gearing = rover.STEPS_PER_TURN / motor.steps_per_turn
            values[f"{side}_wheel"] = round(100 * rover.WHEEL_DIAMETER_MM * gearing)
    return eeprom_image(rover.VOCABULARY, name, values)


def build(world: World, piece: str) -> Rover:
    body = RoverBody(world, piece)
    return Rover(body, eeprom_for(body, piece, calibrated=world.calibrated))
