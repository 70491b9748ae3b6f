"""What is known of where each piece is after a halt, said as it is known."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import partial

from robodrive.compiler.actions import Drive
from robodrive.compiler.plan import Command
from robodrive.devices.witness import DOUBT_CODES
from robodrive.errors import DeviceError
from robodrive.executor.dispatch import PieceFault
from robodrive.executor.progress import Progress
from robodrive.model.grid import Pose
from robodrive.text import Message, Text, sentences, titled

_OUT_OF_TOUCH = frozenset({"link-lost", "link-poor", "host-silent", "rebooted", "taken-over"})
"""After these, a robot may have finished commands of which no word came back."""


def whereabouts(
    progress: Progress,
    robots: Collection[str],
    failure: DeviceError | None,
    unconfirmed: Collection[str],
    seen: Mapping[str, Pose] | None = None,
) -> Text:
    """`unconfirmed` are the robots that did not answer when they were told to stop.

    `seen` has those that a camera has seen at rest since.
    """
    known = []
    for piece, pose in progress.bodies.items():
        fault = failure if isinstance(failure, PieceFault) and failure.piece == piece else None
        moves = progress.moves_sent_to(piece)
        code = fault.problem.code if fault else None
        in_doubt = code in DOUBT_CODES or progress.doubt
        say = partial(Message, name=titled(piece), square=pose.square, facing=pose.facing)
        if piece not in robots:
            known.append(say("executor.is-on"))
        elif seen and piece in seen:
            known.append(say("executor.camera-saw", **seen[piece]._asdict()))
        elif not moves or in_doubt:
            known.append(say("executor.last-seen"))
        elif piece in unconfirmed or code in _OUT_OF_TOUCH:
            known.append(_at_most(say, pose, moves))
        else:
            known.append(_during(say, moves[0], fault.squares_driven if fault else None))
    return sentences(*known)


def _at_most(say: partial[Message], pose: Pose, moves: list[Command]) -> Message:
    squares = [move.after.square for move in moves if move.after]
    if away := [square for square in squares if square != pose.square]:
        return say("executor.may-have-gone", farthest=away[-1])
    return say("executor.may-have-turned")


def _during(say: partial[Message], move: Command, squares_driven: int | None) -> Message:
    before, after = move.before, move.after
    assert before is not None
    assert after is not None
    if not isinstance(move.action, Drive):
        return say("executor.last-seen-turning", **before._asdict(), towards=after.facing)
    if squares_driven is None:
        return say("executor.last-seen-between", square=before.square, towards=after.square)
    return say("executor.last-seen", **before.moved(squares_driven)._asdict())
