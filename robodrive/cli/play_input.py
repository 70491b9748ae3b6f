"""The one keyboard, shared by the players' turns, the cues, and "stop"."""

from __future__ import annotations

import asyncio
import re
import time
from collections import deque
from collections.abc import Awaitable, Callable

from robodrive.cli import keyboard
from robodrive.cli.play_screen import PlainScreen
from robodrive.compiler.plan import Cue, Need
from robodrive.control.session import Session
from robodrive.control.start import AnyGame
from robodrive.sim.clock import time_held

_TIMER_TICK_S = 0.2
_STOP = re.compile(r"stop(?! at )|^s$", re.IGNORECASE)
"""In MARI, "stop at 2" lays a tile."""


class TimeIsUpError(Exception):
    """The Witbots timer has run out before a line was typed."""


class Typing:
    def __init__(self, game: AnyGame, session: Session, screen: PlainScreen) -> None:
        self._game, self._session, self._screen = game, session, screen
        self._keyboard = keyboard.Keyboard()
        self._typed_ahead: deque[str] = deque()
        self._cue_done: asyncio.Future[None] | None = None
        self._cut_short = False
        """Whether the timer or a fault may have left half a line, which must not be taken."""

    async def line(self) -> str | None:
        """None once the input has ended. Simulated time waits; the timer's does not."""
        if self._typed_ahead:
            return self._typed_ahead.popleft()
        self._screen.await_line()
        read = self._keyboard.answer if self._cut_short else self._keyboard.line
        reading, self._cut_short = asyncio.ensure_future(read()), False
        try:
            with time_held():
                watching = keyboard.is_terminal() and not self._session.simulated
                while (left := self._game.seconds_left) != 0 and not reading.done():
                    if left is None and not watching:
                        break
                    if self._session.idle_fault and not self._session.progress.halted:
                        self._cut_short = True
                        await self._session.carry_out()  # Halts everything, and raises it.
                    tick = asyncio.ensure_future(asyncio.to_thread(time.sleep, _TIMER_TICK_S))
                    await asyncio.wait([reading, tick], return_when=asyncio.FIRST_COMPLETED)
                    if left:
                        self._screen.tick()
                if self._game.seconds_left == 0 and not reading.done():
                    self._cut_short = True
                    raise TimeIsUpError
                return await reading
        finally:
            reading.cancel()

    async def during(self, work: Callable[[], Awaitable[None]]) -> None:
        """Await something that moves robots, and meanwhile listen for cues and "stop"."""
        listening = asyncio.ensure_future(self._listen()) if keyboard.is_terminal() else None
        self._screen.status.moving = True
        self._screen.await_line()
        try:
            await work()
        finally:
            self._screen.status.moving = False
            if listening:
                listening.cancel()

    async def ask(self, cue: Cue) -> None:
        """Wait for Enter. The simulator needs nobody, except to say when to step."""
        if self._session.simulated and cue.need is not Need.STEP:
            return
        self._cue_done = asyncio.get_running_loop().create_future()
        ending = "Press Enter." if cue.need is Need.STEP else "Then press Enter."
        status = self._screen.status
        status.request = (
            f"{cue.text}\n{ending}" if cue.need is Need.SET_UP else f"{cue.text} {ending}"
        )
        self._screen.refresh()
        try:
            with time_held():
                await self._cue_done
        finally:
            status.request, self._cue_done = "", None

    async def _listen(self) -> None:
        """Only the simulator takes cards typed ahead. Real robots stop at any word at all."""
        while (line := await self._keyboard.line()) is not None:
            self._screen.await_line()
            if self._cue_done and not self._cue_done.done():
                if not keyboard.means_done(line):
                    break
                self._cue_done.set_result(None)
            elif _STOP.search(line) or (line and not self._session.simulated):
                break
            elif self._session.simulated:
                self._typed_ahead.append(line)
        self._typed_ahead.clear()
        if line is not None and line.lower() in ("quit", "q"):
            self._typed_ahead.append(line)
        await asyncio.shield(self._session.stop())
