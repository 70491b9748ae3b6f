"""The link to a simulated device."""

from __future__ import annotations

from collections.abc import Callable

from robodrive.links.base import Link, OnLost
from robodrive.sim.world import World


class SimLink(Link):
    address = "sim"
    carries_packets = True

    def __init__(self, world: World, piece: str) -> None:
        self._world = world
        self._piece = piece

    async def open(self, on_data: Callable[[bytes], None], on_lost: OnLost) -> None:
        self._world.connect(self._piece, on_data, on_lost)

    async def read(self, characteristic: str) -> bytes | None:
        return self._world.devices[self._piece].characteristics().get(characteristic)

    def send(self, data: bytes, *, urgent: bool = False) -> None:
        self._world.send(self._piece, data)

    async def close(self) -> None:
        self._world.disconnect(self._piece)
