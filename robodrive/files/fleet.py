"""The fleet file: a school's robots, and the mat that they drive on."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from robodrive.arguments import require_types
from robodrive.errors import NOWHERE, InputError, Problem, Where
from robodrive.files.document import Document, Table, Version, Word
from robodrive.files.text import clean, read_file
from robodrive.model.mat import Mat
from robodrive.text import Message

FORMAT = 1
SQUARE_MM_RANGE = (100, 1000)
THINNEST_LINE_MM = 4


def _number(value: object) -> object:
    """Spreadsheets quote numbers, and many write a decimal comma."""
    try:
        return float(value.replace(",", ".")) if isinstance(value, str) else value
    except ValueError:
        return value


def _as_list(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _visible(line_mm: float) -> float:
    if 0 < line_mm < THINNEST_LINE_MM:
        raise ValueError(Message("files.thin-lines", least_mm=THINNEST_LINE_MM))
    return line_mm


_Number = Annotated[float, BeforeValidator(_number), Field(allow_inf_nan=False)]
_SquareSide = Annotated[_Number, Field(ge=SQUARE_MM_RANGE[0], le=SQUARE_MM_RANGE[1])]


class _RobotTable(Table):
    link: str
    make: Word | None = None
    plays: Annotated[list[Word], BeforeValidator(_as_list)] = Field(default=[])
    size_mm: Annotated[_Number, Field(ge=30, le=900)] | None = None
    tuning: dict[str, Annotated[_Number, Field(ge=0.8, le=1.25)]] = Field(default={})


class _FleetFile(Table):
    last_tables = ("robots",)
    format: Version = 1
    square_mm: _SquareSide = Mat().square_mm
    line_mm: Annotated[_Number, Field(ge=0, le=30), AfterValidator(_visible)] = Mat().line_mm
    robots: dict[str, _RobotTable] = Field(default={})


@dataclass(frozen=True, slots=True)
class Robot:
    """One device, as a fleet file or `--robot` gives it."""

    link: str
    name: str | None = None
    make: str | None = None
    plays: tuple[str, ...] = ()
    size_mm: float | None = None
    tuning: Mapping[str, float] = field(default_factory=dict)
    places: Mapping[str, Where] = field(default_factory=dict, compare=False)
    """Where the file gives each key."""

    @property
    def simulated(self) -> bool:
        return self.link.lower() == "sim"

    def where(self, key: str) -> Where:
        return self.places.get(key, NOWHERE)


@dataclass(frozen=True, slots=True)
class Fleet:
    """A fleet file that has been read."""

    mat: Mat = field(default_factory=Mat)
    robots: Mapping[str, Robot] = field(default_factory=dict)
    """By name, in lower case and in the file's order."""
    warnings: tuple[Problem, ...] = field(default=(), compare=False)


def load_fleet(path: str | os.PathLike[str]) -> Fleet:
    """Read a fleet file."""
    require_types(path=path)
    saved, name = read_file(Path(path)), os.fspath(path)
    if not Document(saved.text, name).values:
        # A run on hardware would quietly become a simulated one.
        raise InputError("missing-key", Message("files.empty-fleet"), Where(name, 1, 1))
    return replace(parse_fleet(saved.text, name), warnings=saved.warnings)


def parse_fleet(text: str, name: str = "<fleet>") -> Fleet:
    """Read a fleet from the text of a fleet file. `name` is for messages."""
    require_types(text=text, name=name)
    document = Document(clean(text, name), name)
    document.require_format(FORMAT)
    file = document.read(_FleetFile)
    robots = {
        robot: Robot(
            table.link.strip(),
            robot,
            table.make,
            tuple(table.plays),
            table.size_mm,
            table.tuning,
            {key: document.where(("robots", robot, key)) for key in _RobotTable.model_fields},
        )
        for robot, table in file.robots.items()
    }
    return Fleet(Mat(file.square_mm, file.line_mm), robots)
