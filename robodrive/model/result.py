"""What one card comes to."""

from __future__ import annotations

from typing import Generic, NamedTuple, TypeVar

from robodrive.errors import Problem
from robodrive.model.effects import Effect

StateT = TypeVar("StateT")


class Result(NamedTuple, Generic[StateT]):
    after: StateT
    effects: tuple[Effect, ...] = ()
    warning: Problem | None = None
