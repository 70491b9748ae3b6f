"""A tag for a camera, drawn on paper."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby

from robodrive.model.tags import CELLS, white_cells
from robodrive.render.printed.pen import Pen, Rect


def draw_tag(pen: Pen, number: int, x: float, y: float, side_mm: float) -> None:
    """Upright, by the centre and the side of its black square. Leave a cell of white round it."""
    rows = white_cells(number)
    with pen.moved(x - side_mm / 2, y + side_mm / 2, side_mm / CELLS):
        # Both along and down, since a viewer shows a hairline where two rectangles only touch.
        for row, cells in enumerate(rows):
            for start, end in _black_runs(cells):
                pen.black(Rect(start, -row - 1, end, -row))
        for column, down in enumerate(zip(*rows, strict=True)):
            for start, end in _black_runs(down):
                pen.black(Rect(column, -end, column + 1, -start))


def _black_runs(whites: Iterable[bool]) -> Iterator[tuple[int, int]]:
    start = 0
    for white, run in groupby(whites):
        end = start + len(list(run))
        if not white:
            yield start, end
        start = end
