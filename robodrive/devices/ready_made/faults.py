"""What can go wrong with a ready-made robot, in words for whoever is at the mat."""

from __future__ import annotations

from collections.abc import Sequence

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


def stopped() -> DeviceError:
    return DeviceError(STOPPED, Message("devices.stopped"))


def stop_unconfirmed() -> DeviceError:
    return DeviceError("stop-unconfirmed", Message("ready_made.stop-unconfirmed"))


def link_lost() -> DeviceError:
    return DeviceError("link-lost", Message("ready_made.link-lost"))


def link_dropped() -> DeviceError:
    return DeviceError("link-lost", Message("ready_made.link-dropped"))


def link_dropped_at_rest() -> DeviceError:
    return DeviceError("link-lost", Message("ready_made.link-dropped-at-rest"))


def rebooted() -> DeviceError:
    return DeviceError("rebooted", Message("ready_made.rebooted"))


def battery_flat() -> DeviceError:
    return DeviceError("battery-flat", Message("ready_made.battery-flat"))


def bumped() -> DeviceError:
    return DeviceError("bumped", Message("ready_made.bumped"))


def obstacle() -> DeviceError:
    return DeviceError("bumped", Message("ready_made.obstacle"))


def stalled() -> DeviceError:
    return DeviceError(STALLED, Message("ready_made.stalled"))


def stalled_on_a_low_battery() -> DeviceError:
    return DeviceError(STALLED, Message("ready_made.stalled-low-battery"))


def picked_up() -> DeviceError:
    return DeviceError("picked-up", Message("ready_made.picked-up"))


def button() -> DeviceError:
    return DeviceError("button", Message("ready_made.button"))


def unfinished() -> DeviceError:
    return DeviceError("move-timeout", Message("ready_made.unfinished"))


def ignored() -> DeviceError:
    return DeviceError("move-timeout", Message("ready_made.ignored"))


def off_target() -> DeviceError:
    return DeviceError("move-incomplete", Message("ready_made.off-target"))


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
