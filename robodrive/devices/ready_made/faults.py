"""What can go wrong with a ready-made robot, in words for whoever is at the mat."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from robodrive.compiler.actions import Action, Drive, Spin
from robodrive.devices.ready_made.motion import Motion
from robodrive.errors import DeviceError
from robodrive.makes import Make
from robodrive.text import Message, sentences

STOPPED = "stopped"
STALLED = "stalled"
_SEEN_TO_STOP = frozenset({"bumped", "button", "battery-flat", STALLED})
"""After any other fault, it may be far from where it last said that it was."""
_CLEAR_OF_LINES = 0.3
"""Squares from a centre. Any nearer to a line, and the square is in doubt."""


def no_answer(address: str, make: Make) -> DeviceError:
    return DeviceError(
        "no-answer", Message("ready_made.no-answer", address=address, make=make.text)
    )


def not_a_block_turner(make: Make) -> DeviceError:
    return DeviceError("cannot-perform", Message("makes.cannot-turn-blocks", make=make.text))


def _fault(code: str, message_id: str) -> Callable[[], DeviceError]:
    """Each call gives a new error, to which its raiser may add."""
    return lambda: DeviceError(code, Message(message_id))


stopped = _fault(STOPPED, "devices.stopped")
stop_unconfirmed = _fault("stop-unconfirmed", "ready_made.stop-unconfirmed")
link_lost = _fault("link-lost", "ready_made.link-lost")
link_dropped = _fault("link-lost", "ready_made.link-dropped")
link_dropped_at_rest = _fault("link-lost", "ready_made.link-dropped-at-rest")
rebooted = _fault("rebooted", "ready_made.rebooted")
battery_flat = _fault("battery-flat", "ready_made.battery-flat")
bumped = _fault("bumped", "ready_made.bumped")
obstacle = _fault("bumped", "ready_made.obstacle")
stalled = _fault(STALLED, "ready_made.stalled")
stalled_on_a_low_battery = _fault(STALLED, "ready_made.stalled-low-battery")
picked_up = _fault("picked-up", "ready_made.picked-up")
button = _fault("button", "ready_made.button")
unfinished = _fault("move-timeout", "ready_made.unfinished")
ignored = _fault("move-timeout", "ready_made.ignored")
off_target = _fault("move-incomplete", "ready_made.off-target")


def located(
    trouble: DeviceError,
    action: Action,
    begun: Sequence[Motion],
    progress: float | None,
    *,
    halted: bool,
) -> DeviceError:
    """Add what is known of a robot that has made this fraction of the last motion that it began."""
    code = trouble.problem.code
    unconfirmed = None if halted else stop_unconfirmed().problem.text
    whereabouts = _whereabouts(action, begun, progress)
    fault = DeviceError(code, sentences(trouble.problem.text, whereabouts, unconfirmed))
    straight = len(begun) == 1 and begun[0].distance_mm
    if isinstance(action, Drive) and straight and halted and progress is not None:
        squares = progress * action.squares
        if code in _SEEN_TO_STOP and abs(squares - round(squares)) <= _CLEAR_OF_LINES:
            fault.squares_driven = round(squares)
    return fault


def _whereabouts(action: Action, begun: Sequence[Motion], progress: float | None) -> Message:
    if not begun or (len(begun) == 1 and progress == 0):
        return Message("ready_made.not-begun")
    if not isinstance(action, Drive | Spin):
        return Message("ready_made.wiggling")
    if progress is None:
        return Message("ready_made.progress-unknown")
    if isinstance(action, Spin):
        whole_deg = 90 * abs(action.quarter_turns)
        return Message("ready_made.turned", done_deg=progress * whole_deg, whole_deg=whole_deg)
    first = len(begun) == 1
    if begun[-1].turn_deg:
        message_id = "ready_made.turning-before" if first else "ready_made.turning-after"
        return Message(message_id, action=action)
    squares = abs(action.squares)
    message_id = "ready_made.gone" if first else "ready_made.gone-turned-round"
    return Message(message_id, done=progress * squares, count=squares)
