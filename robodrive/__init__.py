"""Check a robot board game program, compile it, and drive real or simulated robots with it.

The names below are the whole public API. Each is loaded on first use, so that checking a program
never waits for the simulator or a Bluetooth library.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from robodrive.api.check import CheckResult, check
    from robodrive.api.compile import CompileResult, Instruction, compile
    from robodrive.api.drive import RunFigures, RunResult
    from robodrive.api.run import RunFault, RunProgress, run, run_async
    from robodrive.errors import DeviceError, InputError, Problem, RobodriveError
    from robodrive.files.board import Board, load_board, parse_board
    from robodrive.files.fleet import Fleet, load_fleet, parse_fleet
    from robodrive.files.program import Program, load_program, parse_program
    from robodrive.model.position import Outcome
    from robodrive.solvers.api import solve, solve_async
    from robodrive.solvers.base import Solution, SolveProgress

__all__ = [
    "Board",
    "CheckResult",
    "CompileResult",
    "DeviceError",
    "Fleet",
    "InputError",
    "Instruction",
    "Outcome",
    "Problem",
    "Program",
    "RobodriveError",
    "RunFault",
    "RunFigures",
    "RunProgress",
    "RunResult",
    "Solution",
    "SolveProgress",
    "check",
    "compile",
    "load_board",
    "load_fleet",
    "load_program",
    "parse_board",
    "parse_fleet",
    "parse_program",
    "run",
    "run_async",
    "solve",
    "solve_async",
]

_HOMES = (
    *("errors", "model.position", "files.program", "files.board", "files.fleet"),
    *("solvers.base", "solvers.api", "api.check", "api.compile", "api.drive", "api.run"),
)
"""Lightest first."""

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home in _HOMES if name in __all__ else ():
            if found := getattr(importlib.import_module(f"{__name__}.{home}"), name, None):
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
