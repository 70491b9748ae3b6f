"""Holds each robot's place in the plan against what its witness sees.

| The witness says                          | What follows                                  |
|-------------------------------------------|-----------------------------------------------|
| Seen on its square                        | The run goes on                               |
| Seen elsewhere, or the evidence disagrees | The fault `unsure`, which a person may clear  |
| Nothing to see with                       | The run goes on, and only the wheels vouch    |

A camera's word comes first. A robot's own senses can still dispute it in a run, but not once a
person has put the robot down.
"""

from __future__ import annotations

import asyncio
import math
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping
from enum import Enum
from typing import NoReturn

from robodrive.compiler.plan import Command, Cue, Need, Task
from robodrive.devices.base import Driver
from robodrive.devices.witness import UNSURE, Disputed, Evidence, Seen, Sighting, Unseen, Witness
from robodrive.errors import DeviceError, Problem
from robodrive.executor.dispatch import PieceFault, for_each_piece
from robodrive.executor.events import Listener, Warned
from robodrive.executor.progress import Progress
from robodrive.model.grid import Pose
from robodrive.text import Message, titled

_WATCH_S = 1.0
_JUST_SEEN_S = 0.2
_HOP_S = 0.3
"""A robot that lands this soon after it was lifted was put down before anybody was asked."""


class Unplaced(Enum):
    """How it is known that a robot was not put down as asked. The value is the message's id."""

    IN_THE_AIR = "executor.unplaced-in-the-air"
    ELSEWHERE = "executor.unplaced-elsewhere"
    UNMOVED = "executor.unplaced-unmoved"
    UNSEEN = "executor.unplaced-unseen"


_LEFT = {Unplaced.ELSEWHERE: "executor.left-by-last-run", Unplaced.UNMOVED: "executor.left-at-rest"}


class Witnesses:
    """Every method that looks raises PieceFault."""

    def __init__(
        self,
        drivers: Mapping[str, Driver],
        cameras: Mapping[str, Witness],
        progress: Progress,
        emit: Listener,
    ) -> None:
        self._drivers = drivers
        self._cameras = cameras
        self._progress = progress
        self._emit = emit
        self._steered_s: dict[str, float] = {}
        """When each driver was last told where its robot had come to rest."""
        self.confirmed_by = dict.fromkeys(self._on_mat(), Evidence.WHEELS)

    def has_camera(self, piece: str) -> bool:
        return piece in self._cameras

    async def sight(self, piece: str, pose: Pose | None, *, moved: bool) -> None:
        """Around each command: the camera must see it there, and its driver is told how exactly."""
        now = asyncio.get_running_loop().time
        is_fresh = not moved and now() - self._steered_s.pop(piece, -math.inf) < _JUST_SEEN_S
        if piece not in self._cameras or pose is None or is_fresh:
            return

        async def steer(piece: str) -> None:
            sighting = await self._cameras[piece].look(pose)
            self._hold_to(pose, piece, sighting)
            assert isinstance(sighting, Seen)
            assert sighting.offset
            if warning := await self._drivers[piece].sighted(sighting.offset):
                message = Message("executor.of-piece", name=titled(piece), reason=warning.text)
                self._emit(Warned(Problem(warning.code, message)))

        await _all([piece], steer)
        if moved:
            self._steered_s[piece] = now()

    async def glance(self) -> dict[str, Pose]:
        """The robots that the camera sees on a square, without waiting for any. It never raises."""
        seen = {}

        async def look(piece: str) -> None:
            sighting = await self._cameras[piece].look(waiting=True)
            # A late frame shows a robot that has set out as still at its start.
            starts = [move.before for move in self._progress.moves_sent_to(piece)]
            if isinstance(sighting, Seen) and sighting.pose not in starts:
                seen[piece] = sighting.pose

        await _all(filter(self.has_camera, self._on_mat()), look)
        return seen

    async def arrived(self) -> list[Task]:
        """Of the commands that were cut short, those whose robot the camera sees at their end."""
        arrived = []

        async def look(piece: str) -> None:
            match self._progress.tasks_sent_to(piece):
                case [Task(job=Command(after=Pose() as end)) as task]:
                    sighting = await self._cameras[piece].look(end)
                    if isinstance(sighting, Seen) and sighting.pose == end:
                        arrived.append(task)

        await _all(self._cameras, look)
        return arrived

    async def placed(self, poses: Mapping[str, Pose], astray: Collection[str] = ()) -> None:
        """A person has put these pieces down. Those `astray` are known to be elsewhere."""

        async def tell(piece: str) -> None:
            self._steered_s.pop(piece, None)
            if camera := self._cameras.get(piece):
                await camera.placed(poses[piece])
            await self._drivers[piece].witness.placed(poses[piece], astray=piece in astray)
            self._hold_to(poses[piece], piece, await self._look(piece, poses[piece]))

        await _all([piece for piece in poses if piece in self._drivers], tell)

    async def catch_up(self) -> None:
        await _all(self._cameras, lambda piece: self._cameras[piece].catch_up())

    async def confirm(self) -> None:
        """When all is at rest: each robot must be where its last task left it."""
        await _all(self._in_play(), self._confirm)

    async def keep_watch(self) -> NoReturn:
        """A robot that moves looks out for itself. This minds those that are waiting."""
        while True:
            await asyncio.sleep(_WATCH_S)
            await _all(filter(self._is_waiting, self._on_mat()), self._confirm_if_waiting)

    async def left_elsewhere(self) -> list[PieceFault]:
        """Before a start: a doubt for each robot that knows it was left away from its place."""
        doubts = []
        poses = {p: pose for p, pose in self._progress.bodies.items() if p not in self._cameras}
        for piece, how in (await self.unplaced(poses)).items():
            if how in _LEFT:
                message = Message(_LEFT[how], **self._progress.bodies[piece]._asdict())
                doubts.append(PieceFault.of(piece, DeviceError(UNSURE, message)))
        return doubts

    async def note_landings(self, pieces: Collection[str], *, just_lifted: bool = False) -> None:
        """Before a person is asked to put robots down: the lifts so far do not count as that."""

        async def note(piece: str) -> None:
            await self._drivers[piece].witness.note_landing()

        await asyncio.sleep(_HOP_S if just_lifted else 0)
        await _all(filter(self._drivers.__contains__, pieces), note)

    async def unplaced(self, poses: Mapping[str, Pose]) -> dict[str, Unplaced]:
        """After a person has said that they put these down: the robots that know otherwise."""
        found = {}

        async def ask(piece: str) -> None:
            if camera := self._cameras.get(piece):
                sighting = await camera.look(poses[piece])
                if not (isinstance(sighting, Seen) and sighting.pose == poses[piece]):
                    found[piece] = Unplaced.UNSEEN
                return
            match await self._drivers[piece].witness.look():
                case Seen(seen) if seen != poses[piece]:
                    found[piece] = Unplaced.ELSEWHERE
                case Unseen(astray=True):
                    found[piece] = Unplaced.ELSEWHERE
                case Disputed(lifted=False):
                    found[piece] = Unplaced.UNMOVED
                case Disputed(lifted=True, in_the_air=True):
                    found[piece] = Unplaced.IN_THE_AIR

        await _all(filter(self._drivers.__contains__, poses), ask)
        return dict(sorted(found.items()))

    async def lifted(self, wanted: Callable[[str], bool]) -> dict[str, Pose]:
        """Of the wanted robots, those that were picked up at rest, and where they belong."""
        lifted = {}

        async def ask(piece: str) -> None:
            sighting = await self._drivers[piece].witness.look()
            if isinstance(sighting, Disputed) and sighting.lifted and self._is_at_rest(piece):
                lifted[piece] = self._progress.bodies[piece]

        await _all(filter(self._is_at_rest, filter(wanted, self._in_play())), ask)
        return dict(sorted(lifted.items()))

    def halted(self, in_doubt: str | None) -> None:
        """Nothing has seen the robot that is in doubt, or one that was stopped on its way."""
        for piece in self.confirmed_by:
            if piece == in_doubt or self._progress.moves_sent_to(piece):
                self.confirmed_by[piece] = Evidence.WHEELS

    def _on_mat(self) -> list[str]:
        return [piece for piece in self._drivers if piece in self._progress.bodies]

    def _in_play(self) -> list[str]:
        """Where a robot is does not matter if the very next thing is to place it by hand."""
        to_place: set[str] = set()
        for task in self._progress.unfinished.values():
            if not (isinstance(task.job, Cue) and task.job.placements):
                break
            to_place.update(each.piece for each in task.job.placements)
        return [piece for piece in self._on_mat() if piece not in to_place]

    def _is_at_rest(self, piece: str) -> bool:
        return piece in self._progress.bodies and not self._progress.sent_to(piece)

    def _is_waiting(self, piece: str) -> bool:
        """Somebody who is moving tokens may have to lift it, and is asked about that afterwards."""
        jobs = (task.job for task in self._progress.active.values())
        hands_at_work = any(isinstance(job, Cue) and job.need is not Need.STEP for job in jobs)
        return self._is_at_rest(piece) and not hands_at_work

    async def _confirm(self, piece: str) -> None:
        pose = self._progress.bodies[piece]
        self._hold_to(pose, piece, await self._look(piece, pose))

    async def _confirm_if_waiting(self, piece: str) -> None:
        pose = self._progress.bodies.get(piece)
        sighting = await self._look(piece, pose, waiting=True)
        # On a slow link, it may have been given a move while the answer was on its way.
        if pose and self._is_waiting(piece) and self._progress.bodies[piece] is pose:
            self._hold_to(pose, piece, sighting)

    async def _look(self, piece: str, pose: Pose | None, *, waiting: bool = False) -> Sighting:
        own = await self._drivers[piece].witness.look()
        if piece not in self._cameras:
            return own
        seen = await self._cameras[piece].look(pose, waiting=waiting)
        finds_no_fault = isinstance(seen, Unseen) or (isinstance(seen, Seen) and seen.pose == pose)
        return own if finds_no_fault and isinstance(own, Disputed) else seen

    def _hold_to(self, pose: Pose, piece: str, sighting: Sighting) -> None:
        self.confirmed_by[piece] = Evidence.WHEELS
        match sighting:
            case Seen(seen, by) if seen == pose:
                self.confirmed_by[piece] = by
            case Seen(seen):
                raise DeviceError(UNSURE, Message("executor.seen-elsewhere", seen=seen, pose=pose))
            case Disputed(reason, code=code):
                raise DeviceError(code, reason)


async def _all(pieces: Iterable[str], call: Callable[[str], Awaitable[None]]) -> None:
    faults: list[PieceFault] = await for_each_piece(list(pieces), call)
    if faults:
        raise faults[0]
