"""Holds a simulated run to its plan, using only the physical model's truth."""

from __future__ import annotations

import math
from collections import defaultdict, deque
from collections.abc import Callable
from typing import NamedTuple

from robodrive.compiler.actions import RotateBlock
from robodrive.compiler.plan import Command, Cue
from robodrive.errors import DeviceError
from robodrive.executor.events import Event, Finished, Listener, Sampled, Sending, TruePose
from robodrive.executor.progress import Progress
from robodrive.model.grid import Pose
from robodrive.model.tokens import NODES
from robodrive.sim.world import World
from robodrive.text import Message, Text, listed, titled

OFF_THE_MAT = "off the mat"
"""In `truth`, which is data for programs, and the same in every language."""
_SAMPLE_S = 0.249


class _Place(NamedTuple):
    pose: Pose | None
    x_mm: float
    y_mm: float


class Referee:
    """A listener that fails a run on a collision, or when a command ends on the wrong square.

    No real mat has one. So it can be `silent`, and then it only measures.

    A robot starts its next queued command before the host hears that the last has finished. So each
    command is judged by where the robot was when its own word of that went out.
    """

    def __init__(
        self,
        world: World,
        progress: Progress,
        emit: Listener,
        fail: Callable[[DeviceError], None],
        *,
        silent: bool = False,
    ) -> None:
        self.worst_error_mm = 0.0
        self.silent = silent
        self._world = world
        self._progress = progress
        self._emit = emit
        self._fail = fail
        self._ends: dict[str, deque[_Place]] = defaultdict(deque)
        self._ends_counted: dict[str, int] = defaultdict(int)
        self._collisions_reported = 0
        self._sampled: dict[str, TruePose] = {}
        self._sampled_s = -math.inf
        world.watchers.append(self._watch)

    @property
    def collisions(self) -> int:
        return len(self._world.floor.collisions)

    @property
    def truth(self) -> dict[str, str]:
        """Where each simulated robot really is."""
        floor = self._world.floor
        return {piece: str(floor.true_pose(piece) or OFF_THE_MAT) for piece in floor.bodies}

    def judges(self, piece: str) -> bool:
        return not self.silent and piece in self._world.devices

    def remark(self) -> Text:
        """The truth in words, for the message of a halt."""
        floor = self._world.floor
        poses = {} if self.silent else {piece: floor.true_pose(piece) for piece in floor.bodies}
        places = [
            Message("sim.is-on", name=titled(p), square=at.square, facing=at.facing)
            for p, at in poses.items()
            if at
        ]
        return Message("sim.remark", places=listed(places)) if places else ""

    def __call__(self, event: Event) -> None:
        match event:
            case Sending(task) if isinstance(task.job, Command):
                if not self._progress.sent_to(task.job.piece):
                    self._ends[task.job.piece].clear()  # They were of stops and the like.
            case Finished(task) if isinstance(task.job, Command):
                if isinstance(task.job.action, RotateBlock):
                    self._judge_nodes(task.job.piece, event)
                elif task.job.after and task.job.piece in self._world.floor.bodies:
                    self._judge(task.job.piece, task.job.after)
            case Finished(task) if isinstance(task.job, Cue):
                self._sampled_s = -math.inf

    def _place_of(self, piece: str) -> _Place:
        body = self._world.floor.bodies[piece]
        return _Place(self._world.floor.true_pose(piece), body.x_mm, body.y_mm)

    def _judge(self, piece: str, goal: Pose) -> None:
        ends = self._ends[piece]
        pose, x_mm, y_mm = ends.popleft() if ends else self._place_of(piece)
        error_mm = math.dist((x_mm, y_mm), self._world.floor.mat.centre_mm(goal.square))
        self.worst_error_mm = max(self.worst_error_mm, error_mm)
        if pose != goal and not self.silent:
            message_id = "sim.wrong-square" if pose else "sim.off-the-mat"
            message = Message(message_id, name=titled(piece), goal=goal, pose=pose)
            raise DeviceError("wrong-square", message)

    def _judge_nodes(self, piece: str, finished: Finished) -> None:
        nodes = self._world.devices[piece].nodes() if self.judges(piece) else None
        if nodes is not None:
            scene = self._progress.scene.after(finished.task.shows)
            expected = {token for token in scene.tokens if token.kind in NODES}
            if wrong := sorted({token.square for token in nodes ^ expected}):
                message = Message("sim.wrong-nodes", squares=listed(wrong))
                raise DeviceError("wrong-square", message)

    def _watch(self) -> None:
        floor = self._world.floor
        for piece in floor.bodies:
            finished = self._world.devices[piece].commands_finished
            if fresh := finished - self._ends_counted[piece]:
                self._ends[piece].extend([self._place_of(piece)] * fresh)
                self._ends_counted[piece] = finished
        for hit in () if self.silent else floor.collisions[self._collisions_reported :]:
            self._collisions_reported += 1
            name = titled(hit.piece)
            message = Message("sim.collision", name=name, other=hit.against, square=hit.square)
            self._fail(DeviceError("collision", message))
        if self._world.time_s - self._sampled_s >= _SAMPLE_S:
            self._sample()

    def _sample(self) -> None:
        self._sampled_s = self._world.time_s
        poses = true_poses(self._world)
        if moved := {p: pose for p, pose in poses.items() if self._sampled.get(p) != pose}:
            self._sampled = poses
            try:
                self._emit(Sampled(moved))
            except DeviceError as fault:
                self._fail(fault)


def true_poses(world: World) -> dict[str, TruePose]:
    return {
        piece: TruePose(round(body.x_mm, 1), round(body.y_mm, 1), round(body.heading_deg, 1))
        for piece, body in world.floor.bodies.items()
        if body.on_mat
    }
