"""A web server that no stalled tablet can clog. uvicorn waits for ever for half a request."""

from __future__ import annotations

import asyncio
import errno
import socket
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import h11
import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from robodrive.classroom import limits

_KEEP_ALIVE_S = 300
_LAST_WORDS_S = 0.5
"""For the replies that are on their way when the server ends."""
_LONGEST_ENDING_S = 2


class Listener(socket.socket):
    def accept(self) -> tuple[socket.socket, Any]:
        """asyncio passes over an aborted connection, but prints a traceback for a reset one."""
        try:
            return super().accept()
        except OSError as error:
            if error.errno in (errno.ECONNRESET, errno.ENOTCONN):
                raise ConnectionAbortedError from error
            raise


class _Connection(H11Protocol):
    """Its times are real ones, since the loop's clock hurries while simulated robots move."""

    most: int
    last_used_s = 0.0
    stalled_since_s: float | None = None

    @property
    def is_stalled(self) -> bool:
        """Whether the client has yet to finish a request, or to read a reply."""
        theirs = self.conn.their_state
        begun = theirs is h11.IDLE and (self.cycle is None or bool(self.conn.trailing_data[0]))
        return begun or theirs is h11.SEND_BODY or self.transport.get_write_buffer_size() > 0

    @property
    def is_being_answered(self) -> bool:
        return not (self.is_stalled or self.cycle is None or self.cycle.response_complete)

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        """Past the limit, the one that has been unused for longest makes room."""
        super().connection_made(transport)
        self.last_used_s = time.monotonic()
        everyone = [each for each in _ours(self.connections) if not each.transport.is_closing()]
        if len(everyone) > self.most:
            spare = (each for each in everyone if not each.is_being_answered)
            min(spare, key=lambda each: each.last_used_s).transport.abort()

    def on_response_complete(self) -> None:
        self.last_used_s, self.stalled_since_s = time.monotonic(), None
        super().on_response_complete()


def _ours(connections: Iterable[object]) -> list[_Connection]:
    return [each for each in connections if isinstance(each, _Connection)]


class Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, most_connections: int) -> None:
        class Limited(_Connection):
            most = most_connections

        config = uvicorn.Config(
            app,
            http=Limited,
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=_KEEP_ALIVE_S,
            timeout_graceful_shutdown=_LONGEST_ENDING_S,
        )
        super().__init__(config)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Ctrl-C belongs to the command, which stops the robots first."""
        yield

    async def on_tick(self, counter: int) -> bool:
        now_s = time.monotonic()
        for each in _ours(self.server_state.connections):
            each.stalled_since_s = (each.stalled_since_s or now_s) if each.is_stalled else None
            if now_s - (each.stalled_since_s or now_s) > limits.STALLED_S:
                each.transport.abort()
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """A request whose connection is cut ends quietly. One that is cancelled is logged."""
        closing = asyncio.create_task(super().shutdown(sockets))
        await asyncio.wait([closing], timeout=_LAST_WORDS_S)
        for each in _ours(self.server_state.connections):
            each.transport.abort()
        await closing
