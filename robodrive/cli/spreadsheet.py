"""Tables for a spreadsheet, in which users' text stays text."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path

from robodrive.cli import output
from robodrive.files.writing import write_atomically
from robodrive.text import Text

_MONTHS = "january february march april may june july august september october november december"
_SPELLINGS = [month[:end] for month in _MONTHS.split() for end in range(3, len(month) + 1)]
_LIKE_A_DATE = re.compile(rf"(?i)({'|'.join(_SPELLINGS)})[\W_]*\d")

Cell = Text | int | date | None


def write_csv(path: Path, headings: Sequence[str], rows: Iterable[Iterable[Cell]]) -> None:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(headings)
    for row in rows:
        writer.writerow(c if isinstance(c, int | date | None) else _as_text(str(c)) for c in row)
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    write_atomically(path, f"\ufeff{text.getvalue()}")


def _as_text(cell: str) -> str:
    """Stop a spreadsheet from taking a cell for a formula, a number or a date."""
    first = cell.lstrip()[:1]
    plain = (first.isalpha() or not first) and cell.upper() not in ("TRUE", "FALSE")
    plain = plain and not _LIKE_A_DATE.match(cell.lstrip())
    return output.harmless(cell if plain else f"'{cell}")
