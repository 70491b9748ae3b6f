"""What is known of where each piece is after a halt, said as it is known."""

from __future__ import annotations

from collections.abc import Collection

from robodrive.compiler.actions import Drive
from robodrive.compiler.plan import Command
from robodrive.devices.witness import DOUBT_CODES
from robodrive.errors import DeviceError
from robodrive.executor.dispatch import PieceFault
from robodrive.executor.progress import Progress
from robodrive.model.grid import Pose
from robodrive.text import titled

_OUT_OF_TOUCH = frozenset({"link-lost", "link-poor", "host-silent", "rebooted", "taken-over"})
"""After these, a robot may have finished commands of which no word came back."""


def whereabouts(
    progress: Progress,
    robots: Collection[str],
    failure: DeviceError | None,
    unconfirmed: Collection[str],
) -> str:
    """`unconfirmed` are the robots that did not answer when they were told to stop."""
    sentences = []
    for piece, pose in progress.bodies.items():
        fault = failure if isinstance(failure, PieceFault) and failure.piece == piece else None
        moves = progress.moves_sent_to(piece)
        code = fault.problem.code if fault else None
        in_doubt = code in DOUBT_CODES or progress.doubt
        if piece not in robots:
            known = f"is {_on(pose)}"
        elif not moves or in_doubt:
            known = f"was last seen {_on(pose)}"
        elif piece in unconfirmed or code in _OUT_OF_TOUCH:
            known = f"was last seen {_on(pose)}, and may have {_at_most(pose, moves)}"
        else:
            known = f"was last seen {_during(moves[0], fault.squares_driven if fault else None)}"
        sentences.append(f"{titled(piece)} {known}.")
    return " ".join(sentences)


def _on(pose: Pose) -> str:
    return f"on {pose.square}, facing {pose.facing}"


def _at_most(pose: Pose, moves: list[Command]) -> str:
    squares = [move.after.square for move in moves if move.after]
    away = [square for square in squares if square != pose.square]
    return f"gone as far as {away[-1]}" if away else "turned since"


def _during(move: Command, squares_driven: int | None) -> str:
    before, after = move.before, move.after
    assert before is not None
    assert after is not None
    if not isinstance(move.action, Drive):
        return f"on {before.square}, turning from {before.facing} to {after.facing}"
    if squares_driven is None:
        return f"between {before.square} and {after.square}"
    return _on(before.moved(squares_driven))
