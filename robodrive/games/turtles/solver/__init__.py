"""Shortest programs and hints for Robot Turtles."""

from robodrive.games.turtles.solver.hints import hint
from robodrive.games.turtles.solver.solving import solve

__all__ = ["hint", "solve"]
