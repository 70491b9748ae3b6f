"""Routes written out as the turns of a program file, in each turtle's mode."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from robodrive.games.turtles.rules.deck import DECK, Mode
from robodrive.games.turtles.rules.game import Turtles
from robodrive.games.turtles.solver.maze import FAR, Deck, Route

IN_THREES = (Mode.PLAY3, Mode.EVERY3)


class Answer(NamedTuple):
    winners: int
    cards: int
    source: str

    @property
    def rank(self) -> tuple[int, int]:
        """The lower, the better."""
        return -self.winners, self.cards


def deck_of(game: Turtles, mode: Mode) -> Deck:
    """Outside program mode cards are reused, so each is either locked or endless."""
    deck = game.deck or dict.fromkeys(DECK, FAR)
    if mode is Mode.PROGRAM:
        return {card: min(count, FAR) for card, count in deck.items()}
    return {card: FAR if count and card != "frog" else 0 for card, count in deck.items()}


def answer_of(game: Turtles, routes: Sequence[tuple[str, Route]]) -> Answer:
    """`routes` are in the order in which they run, and each turtle's last one wins."""
    lines: list[str] = []
    total = 0
    trigger = 0
    for turtle, (main, frog) in routes:
        mode = game.modes[turtle]
        if mode in IN_THREES:
            main += ("forward",) * (-len(main) % 3)
        total += len(main) + len(frog)
        size = mode.cards_a_turn or len(main)
        turns = [f"{turtle}: {' '.join(main[at : at + size])}" for at in range(0, len(main), size)]
        if frog:
            label = "frog" if len(game.modes) == 1 else f"{turtle} frog"
            turns[0] = f"{label}: {' '.join(frog)}\n{turns[0]}"
        if mode is Mode.ON_JEWEL:  # These are laid before the win that sets them off.
            lines[trigger:trigger] = turns
            trigger += len(turns)
        else:
            lines += turns
            trigger = len(lines) - 1
    return Answer(len({turtle for turtle, _ in routes}), total, "\n".join(lines) + "\n")
