"""Finding the programs in a folder."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from robodrive.errors import InputError
from robodrive.files.board import Board, load_board
from robodrive.files.program import read_directives
from robodrive.files.text import first_line
from robodrive.games import all_games
from robodrive.limits import PROGRAMS_AT_ONCE
from robodrive.text import Message

CLASS_COLUMNS = ("name", "outcome", "cards", "shortest", "problem", "file")
"""Of the table that `check --csv` writes, which is often kept beside the programs."""

BOARD_COPY = "board.toml"
"""In a class folder, each board's programs are in a subfolder, beside this copy of the board."""

_TEXT = {"", ".txt", ".text", ".prog", ".program", *(f".{game}" for game in all_games())}
_SHEETS = {".csv", ".tsv"}
_DOCUMENTS = {".docx", ".doc", ".odt", ".rtf", ".pages"}
"""Taken in so that the pupil who saved one is told to save it as plain text."""


@dataclass(slots=True)
class Listing:
    programs: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    """What might be somebody's work, and so must not go unmentioned."""


def list_programs(arguments: Iterable[str], *, recursive: bool = False) -> Listing:
    """A folder stands for the programs in it; anything else stands for itself."""
    listing = Listing()
    for argument in arguments:
        inside = _inside(argument, recursive, listing.passed_over.append)
        for path in inside if os.path.isdir(argument) else [argument]:
            listing.programs.append(path)
            if len(listing.programs) > PROGRAMS_AT_ONCE:
                message = Message("files.too-many-programs", most=PROGRAMS_AT_ONCE)
                raise InputError("too-large", message)
    return listing


def subfolders_for(board: Board, folder: str) -> dict[str, bool]:
    """A class folder's, each with whether its programs are for this board, whatever its words."""
    copies = sorted(Path(folder).glob(f"[!.]*/{BOARD_COPY}")) if os.path.isdir(folder) else []
    return {os.path.join(folder, copy.parent.name, ""): _is_like(board, copy) for copy in copies}


def _is_like(board: Board, copy: Path) -> bool:
    try:
        return load_board(copy).start == board.start
    except InputError:
        return False


def is_sheet(path: str) -> bool:
    return Path(path).suffix.lower() in _SHEETS


def _inside(folder: str, recursive: bool, pass_over: Callable[[str], None]) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(filter(_is_visible, folders))
        for name in sorted(filter(_is_visible, names), key=str.casefold):
            path = os.path.join(parent, name)
            ending = Path(name).suffix.lower()
            if not os.path.isfile(path) or ending == ".toml":
                continue
            if ending in _SHEETS and _is_class_table(path):
                continue
            if ending in _TEXT | _SHEETS | _DOCUMENTS or (ending != ".md" and _names_a_board(path)):
                yield path
            else:
                pass_over(path)
        if not recursive:
            for name in folders:
                pass_over(os.path.join(parent, name, ""))
            return


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "~$"))


def _is_class_table(path: str) -> bool:
    heading = first_line(Path(path))
    return all(column in heading for column in CLASS_COLUMNS)


def _names_a_board(path: str) -> bool:
    return "board" in read_directives(first_line(Path(path)), path)
