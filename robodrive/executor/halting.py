"""However a piece of work ends early, everything is halted before its caller hears of it."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable

from robodrive.errors import DeviceError
from robodrive.executor.events import STOPPED, Halted

Work = Callable[[], Awaitable[None]]


class HaltingRunner:
    """Runs one piece of work at a time."""

    def __init__(self, halt: Callable[[DeviceError | None], Awaitable[Halted]]) -> None:
        """`halt` gets the fault, if there was one."""
        self._halt = halt
        self._work: asyncio.Future[None] | None = None
        self._why_halted = STOPPED

    async def run(self, work: Work) -> None:
        """Raises DeviceError after a fault or `interrupt`."""
        self._why_halted = STOPPED
        self._work = asyncio.ensure_future(self._halting_after(work))
        try:
            await self._work
        except asyncio.CancelledError:
            caller = asyncio.current_task()
            if caller and caller.cancelling():
                raise
            raise DeviceError.from_problem(self._why_halted) from None

    async def interrupt(self) -> bool:
        """From another task. False if no work was under way."""
        if self._work is None or self._work.done():
            return False
        self._work.cancel()
        await asyncio.wait([self._work])
        return True

    async def _halting_after(self, work: Work) -> None:
        try:
            await work()
        except DeviceError as fault:
            await self.halt(fault)
            raise DeviceError.from_problem(self._why_halted) from fault
        except BaseException:
            await self.halt()
            raise

    async def halt(self, fault: DeviceError | None = None) -> None:
        """Nothing may cut a stop short, so a cancellation takes effect only once it is over."""
        halting = asyncio.ensure_future(self._halt(fault))
        cancellation = None
        while not halting.done():
            try:
                await asyncio.wait([halting])
            except asyncio.CancelledError as cancelled:
                cancellation = cancelled
        self._why_halted = halting.result().problem
        if cancellation:
            raise cancellation
