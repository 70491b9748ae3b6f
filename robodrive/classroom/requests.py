"""What the pages may send."""

from __future__ import annotations

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Word = Annotated[str, Field(max_length=200)]


class Posted(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class Action(Posted):
    """Something pressed at a table. A table refuses what it does not offer."""

    do: Word
    mat: Annotated[int, Field(ge=0)] = 0
    card: Word = ""
    slot: int | None = None
    frog: bool = False
    name: Word = ""
    number: int | None = None
    """Which cue is done, or which program of the queue is meant."""
    on: bool = False


class BoardChoice(Posted):
    key: Word
    timer: bool = False
    computer: Word | None = None
    level: Word | None = None
