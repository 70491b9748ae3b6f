"""The rover's .hex on an emulated chip, with its pins wired to the simulator's physical model."""

from robodrive.makes.rover.emulator import eeprom_for
from robodrive.makes.rover.physics.body import BODY_FAULTS, RoverBody
from robodrive.model.grid import Pose
from robodrive.model.scene import Scene
from robodrive.sim.world import Device, World
from tests.support.firmware_headers import built_image, defines
from tests.support.rovers import MAT
from tests.support.simavr import Chip

PINS = defines("ports/avr/rover/pins.h")
BATTERY = defines("rover/battery.h")
COIL_PINS = [PINS[f"PIN_{side}_IN{n}"] for side in ("LEFT", "RIGHT") for n in (1, 2, 3, 4)]
FLOOR_PINS = [PINS[f"PIN_FLOOR_{name}"] for name in ("LEFT", "RIGHT", "REAR")]
STEP_S = 0.002


class Mpu6050:
    """The gyro's registers, as its register map has them. It starts asleep, at 250 degrees/s."""

    ADDRESS, GYRO_CONFIG, GYRO_ZOUT, PWR_MGMT_1, SLEEP = 0x68, 0x1B, 0x47, 0x6B, 0x40

    def __init__(self, body, chip):
        self._body, self._chip = body, chip
        self._pointer = None
        self._sampled_s = 0.0
        self.lose_power()

    def lose_power(self):
        self.registers = bytearray(128)
        self.registers[self.PWR_MGMT_1] = self.SLEEP

    def address(self, byte):
        if byte >> 1 != self.ADDRESS or "gyro-dead" in self._body.mistakes:
            return None
        if byte & 1:
            self._sample()
        else:
            self._pointer = None
        return 0

    def write(self, byte):
        if self._pointer is None:
            self._pointer = byte
        else:
            self.registers[self._pointer] = byte
            self._pointer += 1
        return 0

    def read(self):
        self._pointer += 1
        return self.registers[self._pointer - 1]

    def _sample(self):
        # The chip's clock is known only to a step, and readings are a whole tick apart.
        dt_s = max(1, round((self._chip.time_s - self._sampled_s) / 0.01)) * 0.01
        self._sampled_s = self._chip.time_s
        rate = self._body.gyro_reading(dt_s) * 2 >> (self.registers[self.GYRO_CONFIG] >> 3 & 3)
        if not self.registers[self.PWR_MGMT_1] & self.SLEEP:
            rate = max(-32768, min(32767, rate))
            self.registers[self.GYRO_ZOUT : self.GYRO_ZOUT + 2] = rate.to_bytes(2, signed=True)


class AvrRover(Device):
    """It takes the place in a World of the rover that runs WebAssembly."""

    faults = BODY_FAULTS

    def __init__(self, body, chip):
        self.body, self.chip = body, chip
        self.coil_changes = []
        """The time and the new pattern."""
        self.buzzer_edges_s = []
        self.last_fed_s = self.last_step_s = 0.0
        self._outputs = self._followed = 0
        self._floor_levels = body.floor_levels()
        chip.on_outputs, chip.analogue = self._on_outputs, self._level
        chip.i2c = Mpu6050(body, chip)

    def feed(self, data):
        self.chip.feed(data)
        self.last_fed_s = self.chip.time_s

    def advance(self, dt_s):
        sent = b""
        for _ in range(round(dt_s / STEP_S)):
            self.chip.drive(PINS["PIN_BUMPER"], False if self.body.bumper else None)
            self.chip.drive(PINS["PIN_BUTTON"], False if self.body.button else None)
            sent += self.chip.run(STEP_S)
            self._follow_coils()
        self.body.light = bool(self._outputs >> PINS["PIN_LIGHT"] & 1)
        return [sent] if sent else []

    def suffer(self, name, value):
        self.body.suffer(name, value)

    def _on_outputs(self, outputs, time_s):
        changed, self._outputs = outputs ^ self._outputs, outputs
        if any(changed >> pin & 1 for pin in COIL_PINS):
            pattern = sum((outputs >> pin & 1) << bit for bit, pin in enumerate(COIL_PINS))
            self.coil_changes.append((time_s, pattern))
            if pattern & 0x0F and pattern & 0xF0:  # Otherwise the coils are being released.
                self.last_step_s = time_s
        if changed >> PINS["PIN_BUZZER"] & 1:
            self.buzzer_edges_s.append(time_s)

    def _follow_coils(self):
        changes, self._followed = self.coil_changes[self._followed :], len(self.coil_changes)
        self.body.drive(bytes(pattern for _, pattern in changes), STEP_S)

    def _level(self, pin, time_s):
        if pin == PINS["PIN_BATTERY"]:
            pin_mv = self.body.battery_mv / BATTERY["BATTERY_DIVIDER"]
            return int(1024 * pin_mv / BATTERY["ADC_REFERENCE_MV"])
        if pin == FLOOR_PINS[0]:
            self._floor_levels = self.body.floor_levels()
        return self._floor_levels[FLOOR_PINS.index(pin)]


def build_on_chip(world, piece, bootloader=None, head_start_s=0.0):
    """A head start shifts the chip's ticks against the world's slices, at which mishaps strike."""
    body, chip = RoverBody(world, piece), Chip(built_image("rover.hex"), bootloader)
    chip.eeprom[:] = eeprom_for(body, piece, calibrated=world.calibrated)
    chip.run(head_start_s)
    return AvrRover(body, chip)


def avr_world(*, bootloader=None, size=(8, 8), seed=0, calibrated=True, head_start_s=0.0):
    """As `rover_world`: the same seed gives the same body, on the same mat."""
    world = World(
        MAT, Scene(*size, frozenset(), {"beep": Pose.parse("a1 east")}), seed, calibrated=calibrated
    )
    world.devices["beep"] = build_on_chip(world, "beep", bootloader, head_start_s)
    return world
