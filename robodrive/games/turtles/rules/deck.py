"""Which cards a turn of Robot Turtles may hold."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from enum import StrEnum

from robodrive.errors import InputError
from robodrive.model.turn import Line
from robodrive.text import counted

TURTLES = ("beep", "pangle", "dot", "pi")
DECK = {"forward": 18, "left": 8, "right": 8, "laser": 5, "frog": 5}


class Mode(StrEnum):
    SINGLE = "single"
    PLAY3 = "play3"
    PROGRAM = "program"
    EVERY3 = "every3"
    ON_JEWEL = "on-jewel"

    @property
    def cards_a_turn(self) -> int | None:
        return {Mode.PROGRAM: None, Mode.PLAY3: 3}.get(self, 1)


def require_legal(
    main: Line, frog: Line | None, mode: Mode, deck: Mapping[str, int] | None
) -> None:
    """A `deck` of None has no limits."""
    _require_legal_frog(main, frog, mode)
    for card in main.cards:
        if card.word == "bug":
            advice = "Put it on a line of its own, after the turn that it takes back."
            if mode is Mode.PROGRAM:
                advice = "A program that misses the jewel is undone by itself. Remove it."
            raise InputError("bad-bug", f'"bug" cannot go here. {advice}', card.where)
    wanted = mode.cards_a_turn
    if not main.cards:
        raise InputError("wrong-card-count", "This turn has no cards. Add some.", main.where)
    if wanted is not None and len(main.cards) != wanted:
        raise InputError(
            "wrong-card-count",
            f"In {mode} mode a turn is {counted(wanted, 'card')}, and this line has "
            f"{len(main.cards)}. Write each turn on a line of its own.",
            main.where,
        )
    if deck is not None:
        _require_in_deck([frog, main] if frog else [main], mode, deck)


def _require_legal_frog(main: Line, frog: Line | None, mode: Mode) -> None:
    call = next((card for card in main.cards if card.word == "frog"), None)
    if mode is not Mode.PROGRAM and (found := call or frog):
        message = f"The frog plays in program mode only, and this is {mode} mode. Remove it."
        raise InputError("frog-not-allowed", message, found.where)
    if call and not (frog and frog.cards):
        message = 'The frog has no cards to play. Add a line like "frog: forward left".'
        raise InputError("no-frog-line", message, call.where)
    for card in frog.cards if frog else ():
        if card.word in ("frog", "bug"):
            raise InputError(
                "bad-frog-line",
                f'"{card.word}" cannot go in the frog line. Use forward, left, right or laser.',
                card.where,
            )


def _require_in_deck(lines: list[Line], mode: Mode, deck: Mapping[str, int]) -> None:
    cards = [card for line in lines for card in line.cards]
    used: Counter[str] = Counter()
    for card in cards:
        used[card.word] += 1
        if mode is Mode.PROGRAM and used[card.word] > deck[card.word]:
            needed = counted(sum(other.word == card.word for other in cards), f"{card.word} card")
            message = f"This program needs {needed}, and the deck has {deck[card.word] or 'none'}."
            raise InputError("deck-exceeded", f"{message} Find a way with fewer.", card.where)
        if deck[card.word] == 0:
            message = f"The {card.word} card is still locked on this board. Find a way without it."
            raise InputError("card-locked", message, card.where)
