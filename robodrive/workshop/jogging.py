"""Moves typed by hand, such as `forward 2, left`."""

from __future__ import annotations

import re

from robodrive.compiler.actions import Action, Drive, Gesture, Spin
from robodrive.errors import InputError
from robodrive.text import did_you_mean, quoted

MOST_SQUARES = 8
HELP = f"forward [SQUARES], back [SQUARES], left, right, around, {', '.join(Gesture)}"
_DRIVES = {"forward": 1, "f": 1, "back": -1, "backward": -1, "b": -1}
_OTHERS: dict[str, Action] = {
    **dict.fromkeys(("left", "l"), Spin(1)),
    **dict.fromkeys(("right", "r"), Spin(-1)),
    "around": Spin(2),
    **{gesture.value: gesture for gesture in Gesture},
}


def phrases(text: str) -> list[list[str]]:
    """A comma ends a phrase, unless it is a decimal one."""
    parts = re.split(r";|(?<!\d),|,(?!\d)", text.lower())
    return [words for part in parts if (words := part.split())]


def is_floor_move(words: list[str]) -> bool:
    """Otherwise it may be one of the make's own, such as `left wheel 200`."""
    return all(word in _DRIVES or word in _OTHERS or _is_number(word) for word in words)


def floor_actions(words: list[str]) -> list[Action]:
    """Raises InputError."""
    actions: list[Action] = []
    for before, word in zip(["", *words], words, strict=False):
        if word in _DRIVES:
            actions.append(Drive(_DRIVES[word]))
        elif word in _OTHERS:
            actions.append(_OTHERS[word])
        elif not _is_number(word):
            known = [name for name in (*_DRIVES, *_OTHERS) if len(name) > 1]
            message = f"{quoted(word)} is not a move. {did_you_mean(word, known)}"
            raise InputError("bad-move", message)
        elif before in _DRIVES and re.fullmatch(f"[1-{MOST_SQUARES}]", word):
            actions[-1] = Drive(_DRIVES[before] * int(word))
        else:
            raise InputError(
                "bad-move",
                f"{quoted(word)} does not fit here. Only forward and back take a number, "
                f"of whole squares from 1 to {MOST_SQUARES}.",
            )
    return actions


def _is_number(word: str) -> bool:
    return re.fullmatch(r"[-+]?[0-9.,]+", word) is not None
