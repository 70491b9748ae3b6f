"""A whole program, played by the rules alone."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from robodrive.errors import InputError, Problem
from robodrive.model.effects import Effect
from robodrive.model.position import Outcome, Position
from robodrive.model.turn import Turn
from robodrive.text import Message

LEFT_OVER = Message("model.left-over")


@dataclass(frozen=True, slots=True)
class Trace:
    start: Position
    turns: tuple[tuple[Turn, tuple[Effect, ...]], ...]
    end: Position
    warnings: tuple[Problem, ...]
    error: Problem | None = None

    @property
    def outcome(self) -> Outcome:
        return Outcome.INVALID if self.error else self.end.outcome


def play_through(start: Position, turns: Iterable[Turn]) -> Trace:
    """Play turns until they run out, the game ends, or one is illegal."""
    position = start
    played_turns: list[tuple[Turn, tuple[Effect, ...]]] = []
    warnings: list[Problem] = []
    error = None
    warned = False
    for turn in turns:
        if position.ended:
            # A game that ended in mid-turn has already warned of the cards left over.
            if not warned:
                warnings.append(Problem("left-over", LEFT_OVER, turn.where))
            break
        try:
            played = position.play(turn)
        except InputError as illegal:
            error = illegal.problem
            break
        position = played.position
        played_turns.append((played.turn, played.effects))
        warnings.extend(played.warnings)
        warned = any(warning.code == "left-over" for warning in played.warnings)
    return Trace(start, tuple(played_turns), position, tuple(warnings), error)
