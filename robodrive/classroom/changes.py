"""Lets a page wait for news: it asks with the version that it has, and hears when that is old."""

from __future__ import annotations

import asyncio
import time
from collections import deque

_LONGEST_WAIT_S = 20.0
_MOST_WAITING = 3
"""A browser makes six connections to a server, and Stop must always find one free."""


class Changes:
    def __init__(self) -> None:
        # Counting from the time keeps a restarted server from repeating an old version.
        self.version = time.time_ns() // 1_000_000
        self._waiting: deque[asyncio.Event] = deque()
        self._closed = False

    def __call__(self) -> None:
        self.version += 1
        for waiter in self._waiting:
            waiter.set()

    def close(self) -> None:
        """From now on nobody waits, so that the server can end."""
        self._closed = True
        self()

    async def wait_past(self, version: str | None) -> None:
        if self._closed or version != str(self.version):
            return
        waiter = asyncio.Event()
        self._waiting.append(waiter)
        for oldest in list(self._waiting)[:-_MOST_WAITING]:
            oldest.set()
        timer = asyncio.get_running_loop().call_later(_LONGEST_WAIT_S, waiter.set)
        try:
            await waiter.wait()
        finally:
            timer.cancel()
            self._waiting.remove(waiter)
