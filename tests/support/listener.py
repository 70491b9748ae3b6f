"""The host's end of a link, with no driver on it."""

import asyncio

from robodrive.links.address import parse_link


async def until(condition, timeout_s=30):
    async with asyncio.timeout(timeout_s):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


class Listener:
    def __init__(self, address):
        self.link = parse_link(address)
        self.chunks = []
        self.losses = []

    async def open(self):
        await self.link.open(self.chunks.append, lambda reason: self.losses.append(str(reason)))

    async def echoes(self, *frames):
        self.chunks.clear()
        for frame in frames:
            self.link.send(frame)
        await until(lambda: sum(map(len, self.chunks)) >= sum(map(len, frames)))
        assert b"".join(self.chunks) == b"".join(frames)

    async def __aenter__(self):
        await self.open()
        return self

    async def __aexit__(self, *_):
        await self.link.close()
