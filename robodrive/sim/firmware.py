"""Runs a firmware image under wasmtime. firmware/ports/wasm/port.h is the other half."""

from __future__ import annotations

import ctypes
import re
from abc import abstractmethod
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import ClassVar, Generic, TypeVar, cast

import wasmtime

from robodrive.sim.faults import FaultKind
from robodrive.sim.world import Device
from robodrive.wire.eeprom import BOOTS_ADDRESS, EEPROM_BYTES
from robodrive.wire.frames import overhear
from robodrive.wire.messages import Status

TICK_S = 0.01
BOOTLOADER_S = 1.2
_WIRE_BYTES = 1024
_FRAME_OR_TEXT = re.compile(rb"\0[^\0]+\0|[^\0]+")

PinsT = TypeVar("PinsT", bound=ctypes.Structure)


class _Port(ctypes.Structure):
    _fields_ = (
        ("ticks", ctypes.c_uint16),
        ("to_device_count", ctypes.c_uint16),
        ("from_device_count", ctypes.c_uint16),
        ("watchdog", ctypes.c_uint16),
        ("to_device", ctypes.c_uint8 * _WIRE_BYTES),
        ("from_device", ctypes.c_uint8 * _WIRE_BYTES),
        ("eeprom", ctypes.c_uint8 * EEPROM_BYTES),
    )


@cache
def _compiled(image: Path) -> tuple[wasmtime.Engine, wasmtime.Module]:
    config = wasmtime.Config()
    config.parallel_compilation = False  # Its threads would not survive a fork.
    # By default, each chip would reserve over 4 GB of address space, to grow into.
    config.memory_reservation = config.memory_reservation_for_growth = config.memory_guard_size = 0
    engine = wasmtime.Engine(config)
    return engine, wasmtime.Module(engine, image.read_bytes())


class Chip(Generic[PinsT]):
    """One boot of a firmware. `board` is the structure that its port's board.c shares."""

    def __init__(
        self, image: Path, board: type[PinsT], eeprom: bytes, *, by_watchdog: bool = False
    ) -> None:
        engine, module = _compiled(image)
        self._store = wasmtime.Store(engine)
        exports = wasmtime.Instance(self._store, module, []).exports(self._store)
        calls = {
            name: cast(wasmtime.Func, exports[name]) for name in ("port", "board", "boot", "run")
        }
        # The firmware has no heap, so its memory never moves.
        base = ctypes.addressof(
            cast(wasmtime.Memory, exports["memory"]).data_ptr(self._store).contents
        )
        self._port = _Port.from_address(base + calls["port"](self._store))
        self.board = board.from_address(base + calls["board"](self._store))
        vars(self.board)["_store"] = self._store  # Its memory must last as long as it does.
        self._to_device = memoryview(self._port.to_device).cast("B")
        self._from_device = memoryview(self._port.from_device).cast("B")
        self._run = calls["run"]
        self._port.eeprom[:] = eeprom
        self._port.watchdog = by_watchdog
        calls["boot"](self._store)

    @property
    def eeprom(self) -> bytes:
        return bytes(self._port.eeprom)

    def write(self, data: bytes) -> None:
        """The UART takes them at 9600 baud. A long backlog is lost, as in a real bridge."""
        start = self._port.to_device_count
        data = data[: _WIRE_BYTES - start]
        self._to_device[start : start + len(data)] = data
        self._port.to_device_count += len(data)

    def read(self) -> bytes:
        count, self._port.from_device_count = self._port.from_device_count, 0
        return bytes(self._from_device[:count])

    def run(self, ticks: int) -> None:
        self._port.ticks = ticks
        self._run(self._store)


class FirmwareDevice(Device, Generic[PinsT]):
    """A device that runs our firmware. A subclass wires the chip's board to its physics."""

    faults: ClassVar[Mapping[str, FaultKind]] = {
        "reboot": FaultKind("restarts the chip, as a dip in its power would")
    }

    def __init__(self, image: Path, board: type[PinsT], eeprom: bytes) -> None:
        self.chip = Chip(image, board, eeprom)
        self._image = image
        self._unrun_s = 0.0
        """Negative while the bootloader has the chip."""
        self._unfinished = b""
        self._last_finished = 0

    @abstractmethod
    def run(self, ticks: int) -> None:
        """Set the board's inputs, call `chip.run`, and apply its outputs, for so many ticks."""

    def reboot(self, *, by_watchdog: bool = False) -> None:
        """Only the EEPROM is kept. `chip` is a new one, so keep no reference to its board."""
        board = type(self.chip.board)
        self.chip = Chip(self._image, board, self.chip.eeprom, by_watchdog=by_watchdog)
        self._unrun_s = -BOOTLOADER_S
        self._unfinished = b""

    def count_boots_from(self, boots: int) -> None:
        eeprom = bytearray(self.chip.eeprom)
        eeprom[BOOTS_ADDRESS] = boots % 256
        self.chip = Chip(self._image, type(self.chip.board), bytes(eeprom))

    def suffer(self, name: str, value: float) -> None:
        self.reboot()

    def feed(self, data: bytes) -> None:
        if self._unrun_s > -TICK_S:
            self.chip.write(data)

    def advance(self, dt_s: float) -> list[bytes]:
        self._unrun_s += dt_s
        ticks = int(self._unrun_s / TICK_S + 1e-6)
        if ticks <= 0:
            return []
        self._unrun_s -= ticks * TICK_S
        self.run(ticks)
        # Whole frames, so that a link's faults strike frames.
        stream, pieces, end = self._unfinished + self.chip.read(), [], 0
        while piece := _FRAME_OR_TEXT.match(stream, end):
            pieces.append(piece[0])
            end = piece.end()
            if piece[0][0] == 0:
                self._count_finished(piece[0])
        self._unfinished = stream[end:]
        return pieces

    def _count_finished(self, encoded: bytes) -> None:
        frame = overhear(encoded)
        if frame.kind == Status.KIND:
            finished = frame.body[0]
            self.commands_finished += (finished - self._last_finished) % 256
            self._last_finished = finished
