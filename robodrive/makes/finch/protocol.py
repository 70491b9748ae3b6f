"""The Finch 2's commands and reports. They are big-endian, with no checksum and no replies."""

from __future__ import annotations

import struct
from dataclasses import dataclass

SERVICE = "6e400001-b5a3-f393-e0a9-e50e24dcca9e"
TICKS_PER_MM = 4.97
TICKS_PER_DEG = 4.335
"""On each wheel, in a spin."""
ENCODER_RANGE = 1 << 24
HALF_SPEED = 18
FORWARD = 0x80
REPORT_SIZE = 20
V2_MARK = 0x22
"""The fourth byte of the versions, if the micro:bit is a V2."""

LIGHTS = b"\xd0"
MOVE = b"\xd2\x40"
VERSIONS = b"\xd4"
ZERO_ENCODERS = b"\xd5"
STOP_ALL = b"\xdf"
STOP_WHEELS = MOVE + bytes(8)
START_V1_REPORTS = b"\x62\x67"
START_V2_REPORTS = b"\x62\x70"
STOP_REPORTS = b"\x62\x73"

OPCODES = frozenset({0x62, 0x90, *range(0xC0, 0xE0)})
"""BirdBrain's firmware may obey any of these bytes, wherever it stands: CE calibrates a compass."""

_V2_BATTERY_PERCENT = (10, 25, 60, 100)
"""The lowest level is the red light. It means that it wants charging, and it still drives."""
_V1_FLAT_V, _V1_FULL_V = 3.3, 3.9
_V1_MM_PER_COUNT = 0.91

Colour = tuple[int, int, int]


def move(left_ticks: int, right_ticks: int, speed: int = HALF_SPEED) -> bytes:
    """Negative is backwards. Raises ValueError for zero ticks, which would mean "for ever"."""
    packet = MOVE
    for ticks in (left_ticks, right_ticks):
        if not 0 < abs(ticks) < ENCODER_RANGE:
            raise ValueError(f"A wheel cannot be sent {ticks} ticks")
        packet += bytes([speed | (FORWARD if ticks > 0 else 0)]) + abs(ticks).to_bytes(3)
    return packet


def lights(beak: Colour, tail: Colour, tone_hz: float = 0, tone_ms: int = 0) -> bytes:
    period_us = int(1_000_000 / tone_hz) if tone_hz else 0
    tone = struct.pack(">HH", period_us, tone_ms if tone_hz else 0)
    return LIGHTS + bytes(beak + tail * 4) + tone


def ticks_between(earlier: int, later: int) -> int:
    """Allowing for an encoder that has wrapped."""
    half = ENCODER_RANGE // 2
    return (later - earlier + half) % ENCODER_RANGE - half


@dataclass(frozen=True, slots=True)
class Report:
    moving: bool
    """A move with a tick limit is running. It is late to be set, and short moves never set it."""
    encoders: tuple[int, int]
    range_mm: float
    """To whatever is ahead. 0 is no echo."""
    battery_percent: int
    acceleration: tuple[int, int, int]

    @classmethod
    def decode(cls, data: bytes, *, v2: bool) -> Report:
        if v2:
            range_mm = data[1] * 10.0
            percent = _V2_BATTERY_PERCENT[data[6] & 0x03]
        else:
            range_mm = int.from_bytes(data[:2]) * _V1_MM_PER_COUNT
            volts = 0.00937 * (data[6] + 320)
            percent = round(100 * (volts - _V1_FLAT_V) / (_V1_FULL_V - _V1_FLAT_V))
        left, right = (int.from_bytes(data[at : at + 3], signed=True) for at in (7, 10))
        return cls(
            moving=bool(data[4] & 0x80),
            encoders=(left, right),
            range_mm=range_mm,
            battery_percent=max(0, min(100, percent)),
            acceleration=struct.unpack_from("3b", data, 13),
        )
