"""The lifter's real firmware, with its pins wired to a physical model."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Mapping
from typing import ClassVar

from robodrive.makes.lifter import IMAGES
from robodrive.makes.lifter import protocol as lifter
from robodrive.makes.lifter.physics.body import BODY_FAULTS, LifterBody
from robodrive.makes.lifter.physics.disks import SAMPLES_PER_TICK
from robodrive.model.tokens import Token
from robodrive.sim.faults import FaultKind
from robodrive.sim.firmware import FirmwareDevice
from robodrive.sim.world import World
from robodrive.wire.eeprom import eeprom_image

_SAMPLES = lifter.MAGNETS * SAMPLES_PER_TICK
_INPUTS = struct.Struct(f"<{_SAMPLES}H2H")
_OUTPUTS = struct.Struct("<3h3H")


class LifterPins(ctypes.Structure):
    """As in firmware/ports/wasm/lifter/board.h: the inputs, and then the outputs."""

    _fields_ = (("pins", ctypes.c_uint8 * (_INPUTS.size + _OUTPUTS.size)),)


class Lifter(FirmwareDevice[LifterPins]):
    faults: ClassVar[Mapping[str, FaultKind]] = {**FirmwareDevice.faults, **BODY_FAULTS}

    def __init__(self, body: LifterBody, eeprom: bytes) -> None:
        super().__init__(IMAGES / "lifter.wasm", LifterPins, eeprom)
        self.body = body

    def run(self, ticks: int) -> None:
        body, pins = self.body, self.chip.board.pins
        for _ in range(ticks):
            *steps, motors, servo_us, magnets = _OUTPUTS.unpack_from(pins, _INPUTS.size)
            one, two, three, four = body.tick(steps, bool(motors), servo_us, magnets)
            switches = body.switch_level, body.emergency_stop
            _INPUTS.pack_into(pins, 0, *one, *two, *three, *four, *switches)
            self.chip.run(1)

    def suffer(self, name: str, value: float) -> None:
        if name in BODY_FAULTS:
            self.body.suffer(name, value)
        else:
            super().suffer(name, value)

    def nodes(self) -> frozenset[Token]:
        return self.body.nodes()

    def handled(self, before: Token | None, after: Token | None) -> None:
        self.body.handled(before, after)


def build(world: World, piece: str) -> Lifter:
    body = LifterBody(world, piece)
    settings = body.calibration() if world.calibrated else {}
    return Lifter(body, eeprom_image(lifter.VOCABULARY, piece, settings))
