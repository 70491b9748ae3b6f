"""What the board files of all games share: the common keys, the grid, squares and poses."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar

from robodrive.errors import InputError, Problem, Where
from robodrive.files.document import Document, Table, Version, Word
from robodrive.files.text import untypeset
from robodrive.limits import BOARD_SIDE
from robodrive.model.grid import Facing, Pose, Square
from robodrive.text import Message, Text, did_you_mean, listed, quoted

FLOOR = Message("files.floor")
"""What a "." in a grid means."""

_SEPARATORS = ',; \t"'
_BETWEEN_CELLS = re.compile("[,;\t]")
_EMPTY_CELL = re.compile(r"[,;] *[,;]|\t *\t")


class BoardFile(Table):
    """Each game adds its own keys."""

    last_tables: ClassVar[tuple[str, ...]] = ("start",)
    format: Version = 1
    game: Word
    grid: str
    title: str = ""
    hint: str = ""
    lesson: int | None = None
    """Its place in a course."""


@dataclass(frozen=True, slots=True)
class Grid:
    width: int
    height: int
    cells: Mapping[Square, str]
    """Spelt as the game spells them, whatever the file's letter case."""
    places: Mapping[Square, Where]

    def squares_of(self, *cells: str) -> frozenset[Square]:
        return frozenset(square for square, cell in self.cells.items() if cell in cells)


def read_grid(document: Document, text: str, known: Mapping[str, Text]) -> Grid:
    """`known` gives the meaning of each cell, for messages."""
    rows: list[list[tuple[str, Where]]] = []
    lines = list(_grid_lines(document, text))
    _require_one_margin(lines)
    for line, start in lines:
        row = _read_row(line, start, known)
        if rows and len(row) != len(rows[0]):
            message = Message("files.ragged-grid", count=len(row), top=len(rows[0]))
            raise InputError("ragged-grid", message, row[0][1])
        rows.append(row)
        if len(rows) > BOARD_SIDE:
            raise _too_large(row[0][1])
    if not rows:
        raise document.error("empty-grid", Message("files.empty-grid"), "grid")
    found = {
        Square(column, number): cell
        for number, row in enumerate(reversed(rows))
        for column, cell in enumerate(row)
    }
    cells = {square: cell for square, (cell, _) in found.items()}
    places = {square: where for square, (_, where) in found.items()}
    return Grid(len(rows[0]), len(rows), cells, places)


def read_square(document: Document, text: str, grid: Grid, *key: str | int) -> Square:
    try:
        square = Square.parse(text.strip())
    except ValueError:
        message = Message("files.not-a-square", text=quoted(text))
        raise document.error("bad-square", message, *key) from None
    if square not in grid.cells:
        corner = Square(grid.width - 1, grid.height - 1)
        message = Message("files.off-board", square=square, corner=corner)
        raise document.error("off-board", message, *key)
    return square


def read_pose(document: Document, text: str, grid: Grid, *key: str | int) -> Pose:
    words = text.lower().replace(",", " ").split()
    facings = {str(facing): facing for facing in Facing}
    if len(words) != 2:
        raise document.error("bad-pose", Message("files.not-a-pose", text=quoted(text)), *key)
    if words[1] not in facings:
        raise document.error("bad-pose", not_one_of("files.not-a-facing", words[1], facings), *key)
    return Pose(read_square(document, words[0], grid, *key), facings[words[1]])


def not_one_of(message_id: str, word: str, known: Collection[str]) -> Message:
    """The message takes the `word`, and `advice` on what to write in its place."""
    return Message(message_id, word=quoted(word), advice=did_you_mean(word, known))


def require_names(
    document: Document, names: Collection[str], known: Collection[str], message_id: str, table: str
) -> None:
    """Refuse a key of a table that is not among the known ones, in the words of `not_one_of`."""
    for name in names:
        if name not in known:
            raise document.key_error(not_one_of(message_id, name, known), table, name)


def box_warnings(document: Document, needs: Mapping[str, tuple[int, int]]) -> list[Problem]:
    """How many the board needs and how many the box holds, by the message that counts them."""
    return [
        Problem(
            "box-exceeded",
            Message("files.box-exceeded", needed=Message(message_id, count=needed), held=held),
            document.where(("grid",)),
        )
        for message_id, (needed, held) in needs.items()
        if needed > held
    ]


def _grid_lines(document: Document, text: str) -> Iterator[tuple[str, Where]]:
    """Each row's text, and the place of its first character."""
    opening = document.where(("grid",))
    number, column = opening.line or 1, opening.column or 1
    rest = document.lines[number - 1][column - 1 :]
    multi_line = rest.startswith(('"""', "'''"))
    column += 3 if multi_line else 1
    if multi_line and len(rest) == 3:  # TOML drops a line break straight after the quotes.
        number, column = number + 1, 1
    for line in text.split("\n"):
        if line.strip(_SEPARATORS):
            yield line, Where(document.name, number, column)
        number, column = (number + 1, 1) if multi_line else (number, column + len(line) + 2)


def _read_row(line: str, start: Where, known: Mapping[str, Text]) -> list[tuple[str, Where]]:
    def place(index: int) -> Where:
        return start._replace(column=(start.column or 1) + index)

    line = untypeset(line).replace("\u2026", "...").rstrip(_SEPARATORS)
    if gap := _EMPTY_CELL.search(line, len(line) - len(line.lstrip(_SEPARATORS))):
        raise _empty_cell(place(gap.start() + 1))
    spellings = {cell.lower(): cell for cell in sorted(known, key=len, reverse=True)}
    pattern = "|".join([*map(re.escape, spellings), f"[^{_SEPARATORS}]"])
    row = []
    for match in re.finditer(pattern, line, re.IGNORECASE):
        if match[0].lower() not in spellings:
            cells = [Message("files.cell", cell=cell, meaning=known[cell]) for cell in known]
            message = Message(
                "files.unknown-cell", cell=quoted(match[0]), choices=listed(cells, "or")
            )
            raise InputError("unknown-cell", message, place(match.start()))
        row.append((spellings[match[0].lower()], place(match.start())))
        if len(row) > BOARD_SIDE:
            raise _too_large(row[-1][1])
    return row


def _require_one_margin(lines: list[tuple[str, Where]]) -> None:
    """A spreadsheet gives each row as many separators, so one at a row's start is a blank cell."""
    if len({len(_BETWEEN_CELLS.findall(line)) for line, _ in lines}) != 1:
        return
    margins = [
        len(_BETWEEN_CELLS.findall(line, 0, len(line) - len(line.lstrip(_SEPARATORS))))
        for line, _ in lines
    ]
    if max(margins) > min(margins):
        raise _empty_cell(lines[margins.index(max(margins))][1])


def _empty_cell(where: Where) -> InputError:
    return InputError("empty-cell", Message("files.empty-cell"), where)


def _too_large(where: Where) -> InputError:
    return InputError("too-large", Message("files.large-board", most=BOARD_SIDE), where)
