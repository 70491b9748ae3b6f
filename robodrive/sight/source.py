"""Where frames come from."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeVar

from robodrive.sight.tags import Picture

T = TypeVar("T")


class Frame(NamedTuple):
    picture: Picture
    """Grey, or in OpenCV's colours."""
    arrived_s: float
    """By the event loop's clock. It was taken earlier, and nothing says how much."""


class Source(Protocol):
    async def open(self) -> None:
        """Raises DeviceError. Opening it twice does no harm."""

    def newest(self, after_s: float) -> Frame | None:
        """The last frame that has arrived, if that was after this time."""

    async def aside(self, work: Callable[[], T]) -> T:
        """Do some heavy work, without holding up a heartbeat or a Stop."""

    async def close(self) -> None: ...
