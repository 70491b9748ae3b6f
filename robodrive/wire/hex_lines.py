"""BLE packets over a stream of bytes, as a maker's SDK may send them: in hex, one to a line."""

from __future__ import annotations

from contextlib import suppress

_LONGEST_LINE = 64


def to_line(packet: bytes) -> bytes:
    return packet.hex().encode() + b"\n"


class LineReader:
    def __init__(self) -> None:
        self._unfinished = b""

    def packets(self, data: bytes) -> list[bytes]:
        """Those that this data completes. A line that is not hex is dropped."""
        *lines, rest = (self._unfinished + data).split(b"\n")
        self._unfinished = rest[:_LONGEST_LINE]
        packets = []
        for line in lines:
            with suppress(ValueError):
                packets.append(bytes.fromhex(line.decode("ascii")))
        return packets
