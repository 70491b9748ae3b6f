"""One lesson: the board, a table for each mat and each tablet, and the queue between them."""

from __future__ import annotations

import asyncio
import re
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from robodrive.classroom import limits
from robodrive.classroom.changes import Changes
from robodrive.classroom.course import Course, describe
from robodrive.classroom.hand_ins import Queue
from robodrive.classroom.mat_table import MatTable
from robodrive.classroom.mats import all_simulated, fitted, share_out
from robodrive.classroom.requests import Action, BoardChoice
from robodrive.classroom.robots_view import health_of
from robodrive.classroom.tablet import Tablet
from robodrive.control.controller import State
from robodrive.control.live_game import Settings, not_now, start_game
from robodrive.devices.options import DriveOptions
from robodrive.errors import InputError
from robodrive.executor.events import STOPPED
from robodrive.files.board import Board
from robodrive.games import find_game
from robodrive.render.page.frames import Json
from robodrive.sim.clock import set_speed
from robodrive.text import Message

_TICK_S = 0.2
_GAP_S = 0.002
_GONE_S = 600.0
"""A tablet that has been silent this long gives up its table, if the class is full."""


@dataclass(frozen=True, slots=True)
class Lesson:
    """What the command line sets."""

    board: Board
    options: DriveOptions
    folder: Path
    mats: int = 1
    speed: float = 1.0
    event_seed: int = 0


class Classroom:
    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.changes = Changes()
        self.course = Course()
        self.key = self.course.add(lesson.board)
        self.board = lesson.board
        self.mats: list[MatTable] = []
        self.pupils: dict[str, Tablet] = {}
        self.invitation: Json | None = None
        """The pupils' link and its QR code."""
        self._options = share_out(lesson.options, lesson.mats)
        self._top_speed = lesson.speed if all_simulated(lesson.options) else 1.0
        self._speed = 1.0
        self._queues: dict[str, Queue] = {}
        self._searches = asyncio.Semaphore(limits.PUPIL_SEARCHES)
        self._changing_board = asyncio.Lock()
        self._pupils_turn = asyncio.Lock()
        self._left_behind: dict[tuple[str, str], Tablet] = {}
        """Tablets' tables at the board before this one, by its key and their names."""
        self._tablets_seen = 0
        self._stops = 0

    @property
    def queue(self) -> Queue:
        return self._queue_for(self.key)

    async def choose(self, choice: BoardChoice) -> None:
        board = self.course.find(choice.key)
        lesson, queue = self.lesson, self._queue_for(choice.key)
        settings = Settings(
            lesson.event_seed, choice.timer, choice.computer, choice.level, lesson.options.seed
        )
        timer_s = find_game(board.game).timer_s if choice.timer else None
        mats = [
            MatTable(
                start_game(board, settings),
                fitted(each, board.start.scene),
                queue,
                self._changed,
                timer_s,
            )
            for each in self._options
        ]
        stops_before = self._stops
        async with self._changing_board:
            was_moving = [_is_moving(mat) for mat in self.mats]
            await self._close_mats()
            for mat, before, moving in zip(mats, self.mats, was_moving, strict=False):
                mat.take_over(before, was_moving=moving)
            self.mats = mats
            if choice.key != self.key:
                left, self.key, self.board = self.key, choice.key, board
                self._move_pupils(left)
            for robots in (mat.robots for mat in mats):
                if self._stops != stops_before or robots.trouble:
                    robots.hold(STOPPED)
                else:
                    robots.connect()
            self._changed()

    def act(self, action: Action) -> None:
        if self._changing_board.locked():
            raise not_now(Message("classroom.changing-board"))
        waiting = list(self.queue.waiting)
        if action.do == "dismiss":
            self.queue.take(action.number)
        else:
            self.mat(action.mat).act(action)
        if waiting != self.queue.waiting:
            self._queue_changed()

    def mat(self, index: int) -> MatTable:
        if index >= len(self.mats):
            raise InputError("bad-request", Message("classroom.no-such-mat"))
        return self.mats[index]

    async def stop(self) -> None:
        self._stops += 1
        await asyncio.gather(*(table.stop() for table in self.mats))

    async def run(self) -> NoReturn:
        """Until cancelled. The robots are stopped and let go first of all."""
        try:
            health: object = None
            while True:
                await asyncio.sleep(_TICK_S)
                for table in () if self._changing_board.locked() else self.mats:
                    table.tick()
                if health != (health := [health_of(table.session) for table in self.mats]):
                    self._changed()
        finally:
            await self._close_mats()
            for pupil in self.pupils.values():
                pupil.controller.close()
                pupil.changes.close()
            self.changes.close()

    def view(self) -> Json:
        queue = self.queue
        return {
            "version": self.changes.version,
            "role": "teacher",
            "key": self.key,
            "next": self.course.after(self.key),
            "board": describe(self.board),
            "speed": self._speed,
            "mats": [table.view() | self._about_board() for table in self.mats],
            "queue": [{"number": each.number, "name": each.name} for each in queue.waiting],
            "folder": queue.folder and str(queue.folder),
            "invitation": self.invitation,
        }

    def pupil(self, tablet: str) -> Tablet:
        """A tablet names itself with a random word, and gets a table when it is first seen."""
        if not re.fullmatch("[0-9a-f]{32}", tablet):
            raise InputError("bad-request", Message("classroom.no-tablet"))
        now_s = time.monotonic()
        if tablet not in self.pupils:
            if len(self.pupils) >= limits.PUPILS:
                self.pupils = {t: d for t, d in self.pupils.items() if now_s - d.seen_s < _GONE_S}
            if len(self.pupils) >= limits.PUPILS:
                raise InputError("too-large", Message("classroom.class-full"))
            self._tablets_seen += 1
            name = str(Message("classroom.tablet", number=self._tablets_seen))
            self.pupils[tablet] = Tablet(self.board, tablet, name, self._searches)
        self.pupils[tablet].seen_s = now_s
        return self.pupils[tablet]

    async def act_for(self, tablet: str, action: Action) -> None:
        self.pupil(tablet).count_action()
        # One at a time, with a gap: a class that presses Run at once must not hold up Stop.
        async with self._pupils_turn:
            await asyncio.sleep(_GAP_S)
            table = self.pupil(tablet)
            if action.do == "hand-in":
                await table.hand_in(action.name, self.queue)
                table.changes()
                self._changed()
            else:
                table.act(action)

    def view_for(self, tablet: str) -> Json:
        table = self.pupil(tablet)
        return {
            "version": table.changes.version,
            "role": "pupil",
            "key": self.key,
            "board": describe(self.board),
            "solo": find_game(self.board.game).solo,
            "mats": [table.view() | self._about_board()],
            "name": table.name,
            "place": self.queue.place_of(tablet),
            "called": any(mat.pupil and mat.pupil.tablet == tablet for mat in self.mats),
        }

    def _about_board(self) -> Json:
        return {"key": self.key, "board": describe(self.board)}

    def _queue_for(self, key: str) -> Queue:
        if key not in self._queues:
            self._queues[key] = Queue(self.course.find(key), self.lesson.folder)
        return self._queues[key]

    def _move_pupils(self, left: str) -> None:
        """A slip of the teacher's finger costs nobody their cards: going back restores them."""
        kept, self._left_behind = self._left_behind, {}
        for tablet, old in self.pupils.items():
            self._left_behind[left, tablet] = old
            new = kept.get((self.key, tablet)) or Tablet(
                self.board, tablet, old.name, self._searches
            )
            self.pupils[tablet] = new
            new.seen_s, new.changes.version = old.seen_s, old.changes.version + 1
            old.controller.close()
            old.changes()

    async def _close_mats(self) -> None:
        await asyncio.gather(*(table.close() for table in self.mats))

    def _queue_changed(self) -> None:
        self.changes()
        for pupil in self.pupils.values():
            pupil.changes()

    def _changed(self) -> None:
        """The simulator hurries only while robots move, which spares a laptop's battery."""
        moving = any(map(_is_moving, self.mats))
        self._speed = self._top_speed if moving else 1.0
        set_speed(self._speed)
        if any(table.has_won for table in self.mats):
            self.course.won.add(self.key)
        self.changes()


def _is_moving(mat: MatTable) -> bool:
    return mat.controller.state in (State.CONNECTING, State.MOVING)
