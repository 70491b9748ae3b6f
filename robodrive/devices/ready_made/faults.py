"""What can go wrong with a ready-made robot, in words for whoever is at the mat."""

from __future__ import annotations

from collections.abc import Sequence

from robodrive.compiler.actions import Action, Drive, Spin
from robodrive.devices.ready_made.motion import Motion
from robodrive.errors import DeviceError
from robodrive.makes import Make
from robodrive.text import Message, counted

STOPPED = "stopped"
STALLED = "stalled"
_SEEN_TO_STOP = frozenset({"bumped", "button", "battery-flat", STALLED})
"""After any other fault, it may be far from where it last said that it was."""
_CLEAR_OF_LINES = 0.3
"""Squares from a centre. Any nearer to a line, and the square is in doubt."""


def no_answer(address: str, make: Make) -> DeviceError:
    return DeviceError(
        "no-answer",
        f"{address} is connected, but does not answer as a {make.title} would. Check its make in "
        "the fleet file, switch it off and on, and run `robodrive doctor`.",
    )


def not_a_block_turner(make: Make) -> DeviceError:
    return DeviceError("cannot-perform", Message("makes.cannot-turn-blocks", make=make))


def stopped() -> DeviceError:
    return DeviceError(STOPPED, "It was told to stop before it had finished.")


def stop_unconfirmed() -> DeviceError:
    return DeviceError(
        "stop-unconfirmed", "It has not confirmed that it stopped. If it is moving, pick it up."
    )


def link_lost() -> DeviceError:
    return DeviceError(
        "link-lost",
        "The link to it was lost, and has not come back. Check that it is switched on and near.",
    )


def link_dropped() -> DeviceError:
    return DeviceError(
        "link-lost",
        "The link dropped in mid-move, and it forgot how far it had gone. Bring it nearer.",
    )


def link_dropped_at_rest() -> DeviceError:
    return DeviceError(
        "link-lost",
        "The link dropped, and it cannot say whether it was touched meanwhile. Bring it nearer.",
    )


def rebooted() -> DeviceError:
    return DeviceError("rebooted", "It has restarted. Check its battery, and where it stands.")


def battery_flat() -> DeviceError:
    return DeviceError("battery-flat", "Its battery is flat. Charge it.")


def bumped() -> DeviceError:
    return DeviceError("bumped", "It has bumped into something. Clear its way.")


def obstacle() -> DeviceError:
    return DeviceError("bumped", "Something is right in front of it. Clear its way.")


def stalled() -> DeviceError:
    return DeviceError(STALLED, "Its wheels will not turn. Free them, and clear its way.")


def stalled_on_a_low_battery() -> DeviceError:
    return DeviceError(STALLED, "Its wheels will not turn. Free them, and charge its low battery.")


def picked_up() -> DeviceError:
    return DeviceError("picked-up", "It was picked up, or is at an edge. Set it flat on the mat.")


def button() -> DeviceError:
    return DeviceError("button", "Somebody pressed its stop button.")


def unfinished() -> DeviceError:
    return DeviceError(
        "move-timeout",
        "It never reported the end of its move, so the command or the reply may have been lost. "
        "Bring it nearer.",
    )


def ignored() -> DeviceError:
    return DeviceError(
        "move-timeout", "It does not act on commands. Bring it nearer, or switch it off and on."
    )


def off_target() -> DeviceError:
    return DeviceError(
        "move-incomplete", "It did not move as it was told to. Check its wheels, and clear its way."
    )


def located(
    trouble: DeviceError,
    action: Action,
    begun: Sequence[Motion],
    progress: float | None,
    *,
    halted: bool,
) -> DeviceError:
    """Add what is known of a robot that has made this fraction of the last motion that it began."""
    code, message = trouble.problem.code, trouble.problem.message
    message += f" {_whereabouts(action, begun, progress)}"
    fault = DeviceError(code, message if halted else f"{message} {stop_unconfirmed()}")
    straight = len(begun) == 1 and begun[0].distance_mm
    if isinstance(action, Drive) and straight and halted and progress is not None:
        squares = progress * action.squares
        if code in _SEEN_TO_STOP and abs(squares - round(squares)) <= _CLEAR_OF_LINES:
            fault.squares_driven = round(squares)
    return fault


def _whereabouts(action: Action, begun: Sequence[Motion], progress: float | None) -> str:
    if not begun or (len(begun) == 1 and progress == 0):
        return "When last heard from, it had not begun this move."
    if not isinstance(action, Drive | Spin):
        return "It was only wiggling, so it may be askew."
    if progress is None:
        return "It cannot tell how much of this move it made, so look where it stands."
    if isinstance(action, Spin):
        whole_deg = 90 * abs(action.quarter_turns)
        return f"When last heard from, it had turned {progress * whole_deg:.0f} of {whole_deg}°."
    if begun[-1].turn_deg:
        when = "before" if len(begun) == 1 else "after"
        return f"It was turning round, {when} going {action.text}."
    squares = abs(action.squares)
    done = f"{progress * squares:.1f} of {counted(squares, 'square')}"
    return f"When last heard from, it had gone {done}{', turned round' if len(begun) > 1 else ''}."
