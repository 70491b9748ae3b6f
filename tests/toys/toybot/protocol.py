"""The host sends numbered commands, and the robot keeps sending its status. Each has a CRC."""

import struct
import zlib
from typing import NamedTuple

SERVICE, WRITE, NOTIFY = (f"0000707{n}-0000-1000-8000-00805f9b34fb" for n in range(3))
DRIVE, TURN, STOP, SHOW = b"D", b"T", b"S", b"L"


class Command(NamedTuple):
    verb: bytes
    number: int
    """From 1. A move with the same number as the last is not made again."""
    amount: int = 0
    """Tenths of a millimetre or of a degree, or hertz."""


class Status(NamedTuple):
    number: int
    """Of the last move or stop, or 0 after a restart."""
    running: bool
    blocked: bool
    lifted: bool
    battery_percent: int


_LAYOUTS = {Command: struct.Struct(">cHi"), Status: struct.Struct(">H???B")}


def encode(packet):
    body = _LAYOUTS[type(packet)].pack(*packet)
    return body + zlib.crc32(body).to_bytes(4)


def decode(kind, data):
    """None if it is damaged."""
    body = data[:-4]
    if len(body) != _LAYOUTS[kind].size or zlib.crc32(body).to_bytes(4) != data[-4:]:
        return None
    return kind(*_LAYOUTS[kind].unpack(body))
