"""The robots of one mat, and the person beside it, as a page sees them.

One job at a time drives the session. A job that a fault or Stop ends leaves `trouble` behind, and
nothing moves again until somebody presses Continue or sends the robots back.
"""

from __future__ import annotations

import asyncio
import itertools
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from typing import NamedTuple

from robodrive.classroom.desk import plans_for
from robodrive.compiler import wording
from robodrive.compiler.plan import Command, Cue, Need
from robodrive.control.session import Session
from robodrive.devices.options import DriveOptions
from robodrive.devices.seating import is_simulated
from robodrive.errors import Problem, RobodriveError
from robodrive.executor.events import Event, Halted, Sampled
from robodrive.files.board import Board
from robodrive.model.position import Played
from robodrive.model.scene import Scene
from robodrive.render.page.frames import Animator, Json

_STOPPED = Halted(None, "").problem
_SIMULATED_CUE_S = 2.0
"""How long the simulator's own hands take, so that a class sees what they do."""
_CUE_NUMBERS = itertools.count(1)


class _Asked(NamedTuple):
    number: int
    cue: Cue
    done: asyncio.Event

    def view(self) -> Json:
        lines = str(self.cue.text).removeprefix(str(self.cue.why)).strip().split("\n")
        return {
            "number": self.number,
            "lines": lines,
            "why": self.cue.why,
            "to_check": [x for x in lines if x.startswith("Have ")],
        }


class Station:
    def __init__(self, board: Board, options: DriveOptions, changed: Callable[[], None]) -> None:
        self.board = board
        self.options = options
        self.simulated = is_simulated(options, board.start.scene)
        self.asks_cues = not self.simulated
        self.session: Session | None = None
        self.began = False
        """Whether the robots have been connected and set up."""
        self.trouble: Problem | None = None
        self.animator = Animator(board.game, board.start.scene, (), options.mat)
        self._changed = changed
        self._closing = AsyncExitStack()
        self._job: asyncio.Task[None] | None = None
        self._asked: _Asked | None = None
        self._steps_left: int | None = None
        """None while it runs freely."""
        self._goal: Scene | None = None
        """Where the robots are on their way back to."""
        self._put_in_place: list[str] = []
        """The set-up that Continue confirmed. If a robot then knows better, it is asked anew."""
        self._stale_warnings = 0
        self._astray = False
        """Whether real robots were left wherever the last board's game took them."""

    @property
    def busy(self) -> bool:
        return self._job is not None

    @property
    def moving(self) -> bool:
        return self.busy and self._asked is None

    @property
    def unfinished(self) -> bool:
        """Whether the robots have more to do, be they moving or stopped."""
        return bool(self.session and self.session.progress.unfinished)

    @property
    def arrived(self) -> bool:
        """Whether the robots have done all that they were given, and no doubt is left."""
        return not (self.busy or self.unfinished or self.trouble)

    def take_over(self, before: Station, *, was_moving: bool) -> None:
        """From the station of the last board, which has been closed."""
        session = before.session
        moved = session and (session.progress.commands_done or session.progress.sent)
        self._astray = before._astray or (bool(moved) and not before.simulated)
        if was_moving and session and session.devices.failed:
            self.trouble = before.trouble

    def notice_faults(self) -> None:
        """One that came between turns is shown now, not at the next Run."""
        if (
            self.session
            and self.session.idle_fault
            and self.began
            and not (self.busy or self.trouble)
        ):
            self._start(self.session.carry_out)

    def open(self) -> None:
        self._start(self._open)

    def follow(self, turns: Sequence[Played]) -> None:
        assert self.session
        plans = plans_for(self.session.planner, turns)
        self._drop_warnings()
        self.session.queue(plans)
        self._start(self.session.carry_out)

    def go_back(self, scene: Scene) -> None:
        self._drop_warnings()
        self._goal, self._steps_left = scene, None
        self._start(self._carry_on)

    def go_on(self) -> None:
        """Pressing Continue says that the pieces stand as the page asked."""
        if self.trouble and not self.busy:
            self._put_in_place = self._set_up_lines()
            self._start(self._carry_on if self.began else self._open)

    def pace(self, *, one_card: bool) -> None:
        """Let one more card go, or all the rest."""
        paused = self._asked is not None and self._asked.cue.need is Need.STEP
        self._steps_left = int(not self.busy) if one_card else None
        if self._asked and paused:
            self._asked.done.set()

    def cue_done(self, number: int | None) -> None:
        """The number keeps a double tap from answering the next cue too."""
        if self._asked and self._asked.number == number:
            self._asked.done.set()

    def hold(self) -> None:
        self.trouble = self.trouble or _STOPPED

    async def stop(self) -> None:
        if job := self._job:
            self.hold()
            if not job.cancelling():
                job.cancel()
            await asyncio.wait([job])
        elif self.session:
            await self.session.stop()

    async def close(self) -> None:
        try:
            await self.stop()
        finally:
            await self._closing.aclose()

    def view(self) -> Json:
        asked = self._asked
        paused = asked is not None and asked.cue.need is Need.STEP
        return {
            "frame": self.animator.frame,
            "time_s": self.session.time_s if self.session else 0,
            "simulated": self.simulated,
            "asks_cues": self.asks_cues,
            "busy": self.busy,
            "connecting": self.busy and not self.began,
            "paused": paused,
            "cue": asked.view() if asked and not paused else None,
            "trouble": self._trouble_view(),
            "robots": self.robots(),
            "warnings": self._warnings(),
        }

    def robots(self) -> list[Json]:
        if not self.session:
            return []
        seats = self.session.seats
        return [
            {
                "piece": piece,
                "name": seats[piece].robot.name or piece,
                "linked": driver.health.linked,
                "battery": driver.health.battery_percent,
            }
            for piece, driver in self.session.drivers.items()
        ]

    def _warnings(self) -> list[str]:
        if not (session := self.session):
            return []
        latest = [warning.message for warning in session.warnings[self._stale_warnings :][-2:]]
        has_driven = session.progress.commands_done and not self.simulated
        caution = wording.wheels_only(session.witnesses.confirmed_by) if has_driven else ""
        return [*latest, str(caution)] if caution else latest

    def _trouble_view(self) -> Json | None:
        if not self.trouble or self.busy:
            return None
        lines = self._set_up_lines()
        urgent = [line for line in self._likely_out_of_place() if line in lines]
        problem = self.trouble
        clean_stop = (
            problem.code == _STOPPED.code and self.session and not self.session.devices.failed
        )
        if urgent and clean_stop:
            problem = _STOPPED  # The rest of it only says where each robot is.
        return {
            "code": problem.code,
            "message": problem.message,
            "lines": lines,
            "urgent": urgent,
            "to_check": [x for x in lines if x.startswith("Have ")],
        }

    def _likely_out_of_place(self) -> list[str]:
        """Where to put each robot that was moving, or has failed."""
        if not self.session:
            return []
        progress = self.session.progress
        moving = {
            task.job.piece for task in progress.sent.values() if isinstance(task.job, Command)
        }
        return [
            str(wording.put(piece, pose, self.session.seats))
            for piece, pose in progress.bodies.items()
            if piece in moving | self.session.devices.failed
        ]

    def _drop_warnings(self) -> None:
        """They were about where the robots stood then."""
        self._stale_warnings = len(self.session.warnings) if self.session else 0

    def _set_up_lines(self) -> list[str]:
        if self.session and self.began and (progress := self.session.progress).halted:
            return [
                str(x)
                for x in wording.set_up_pieces(progress.scene, progress.bodies, self.session.seats)
                + wording.set_up_tokens(progress.scene)
            ]
        return []

    def _start(self, work: Callable[[], Awaitable[None]]) -> None:
        async def job() -> None:
            await work()

        self.trouble = None
        self._job = asyncio.create_task(job())
        self._job.add_done_callback(self._ended)

    def _ended(self, job: asyncio.Task[None]) -> None:
        self._job, self._put_in_place = None, []
        failure = None if job.cancelled() else job.exception()
        if isinstance(failure, RobodriveError):
            self.trouble = failure.problem
        elif failure:
            logging.getLogger(__name__).error("robodrive has a bug", exc_info=failure)
            self.trouble = Problem("bug", f"robodrive has a bug ({failure!r}). Please report it.")
        if self.trouble and self.session:
            progress = self.session.progress
            if progress.unfinished and not progress.halted:  # Stop came before the job began.
                progress(Halted(None, ""))
            if self.trouble is _STOPPED and progress.halted:
                self.trouble = Halted(None, progress.halted.whereabouts).problem
        self._changed()

    async def _open(self) -> None:
        await self._closing.aclose()
        self.session = None
        session = Session(
            self.board, self.options, person=self._ask, listeners=[self._hear], step=True
        )
        self.session = await self._closing.enter_async_context(session)
        scene = self.board.start.scene
        self.animator = Animator(self.board.game, scene, session.seats, self.options.mat)
        await session.begin(astray=self._astray)
        self._astray = self._astray and self.simulated
        session.keep_journal(None)
        self.began = True

    async def _carry_on(self) -> None:
        session = self.session
        assert session
        if self._goal:
            await session.restore(self._goal)
            self._goal = None
        elif session.progress.halted:
            await session.go_on()

    def _hear(self, event: Event) -> None:
        self.animator(event)
        if not isinstance(event, Sampled) or self.trouble:
            self._changed()

    async def _ask(self, cue: Cue) -> None:
        assert self.session
        if cue.need is Need.STEP:
            if self._steps_left is None or self.session.progress.turn is None:
                return
            if self._steps_left:
                self._steps_left -= 1
                return
        elif cue.need is Need.SET_UP and str(cue.text).split("\n") == self._put_in_place:
            return
        elif not self.asks_cues:
            await asyncio.sleep(_SIMULATED_CUE_S)
            return
        self._asked = _Asked(next(_CUE_NUMBERS), cue, asyncio.Event())
        self._changed()
        try:
            await self._asked.done.wait()
        finally:
            self._asked = None
            self._changed()
