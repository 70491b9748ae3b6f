"""Warnings, errors and faults. Each has a stable code and a message with the next step."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from robodrive.text import Text


class Where(NamedTuple):
    """A place in a user's file. Lines and columns count from 1."""

    file: str | None = None
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        return ":".join(str(part) for part in self if part is not None)


NOWHERE = Where()


class _WordedOnReading:
    """A field that takes any text, and gives a string, as the public API promises."""

    def __get__(self, problem: Problem | None, _: type) -> str:
        if problem is None:
            raise AttributeError  # Which tells `dataclass` that there is no default.
        return str(problem.text)

    def __set__(self, problem: Problem, text: Text) -> None:
        problem.__dict__["message"] = text


@dataclass(frozen=True)
class Problem:
    """A warning, an error or a fault."""

    code: str
    message: _WordedOnReading = _WordedOnReading()
    where: Where = NOWHERE

    @property
    def text(self) -> Text:
        """The message, not yet worded. This is what to pass on."""
        text: Text = self.__dict__["message"]
        return text

    @property
    def file(self) -> str | None:
        return self.where.file

    @property
    def line(self) -> int | None:
        return self.where.line

    @property
    def column(self) -> int | None:
        return self.where.column

    def __str__(self) -> str:
        return f"{self.where}: {self.message}" if self.where != NOWHERE else self.message

    def to_dict(self) -> dict[str, Any]:
        return {"code": self.code, "message": self.message, **self.where._asdict()}


class RobodriveError(Exception):
    """The root of every exception that robodrive raises on purpose."""

    def __init__(self, code: str, message: Text, where: Where = NOWHERE) -> None:
        super().__init__(code, str(message), where)
        self.problem = Problem(code, message, where)

    @classmethod
    def from_problem(cls, problem: Problem) -> Self:
        return cls(problem.code, problem.text, problem.where)

    def __str__(self) -> str:
        return str(self.problem)


class InputError(RobodriveError):
    """A bad file, option or program. Nothing has moved."""


class DeviceError(RobodriveError):
    """A robot or its link has failed."""

    squares_driven: int | None = None
    """How far a drive had come, to the nearest square, if the robot could say."""
