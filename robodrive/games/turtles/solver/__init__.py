"""Shortest programs and hints for Robot Turtles."""

from functools import partial

from robodrive.files.program import Program
from robodrive.games.turtles.rules.deck import Mode
from robodrive.games.turtles.rules.game import Turtles
from robodrive.games.turtles.solver.answer import deck_of
from robodrive.games.turtles.solver.hints import hint
from robodrive.games.turtles.solver.solving import solve
from robodrive.model.tokens import Kind
from robodrive.solvers.base import Frog, Solver
from robodrive.text import Message


def _has_frog(start: Turtles) -> bool:
    return any(deck_of(start, mode)["frog"] for mode in start.modes.values())


def _has_frog_line(program: Program) -> bool:
    return any((line.label or "").endswith("frog") for line in program.lines)


def _advice(start: Turtles) -> Message:
    if set(start.modes.values()) == {Mode.ON_JEWEL}:
        return Message("turtles.hint-all-waiting")
    return Message("turtles.hint-unsolvable")


_FROG = Frog(_has_frog, _has_frog_line, partial(solve, frog=True))
PART = Solver(hint, solve, _advice, _FROG, prize=Kind.JEWEL.text)
