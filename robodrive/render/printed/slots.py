"""Laying out and drawing a worksheet's boxes for cards."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from robodrive.render.art.catalogue import card_picture
from robodrive.render.printed.pen import GREY, Pen, Rect
from robodrive.render.printed.task import Slots

_LABEL_MM = 18.0
_GAP_MM = 1.0
_GROUP_GAP_MM = 3.0
_LINE_GAP_MM = 2.0


class Placed(NamedTuple):
    line: Slots
    boxes: list[Rect]
    """From the top left corner of all the lines, so that every `y` is negative."""


def lay_out(lines: Sequence[Slots], width: float, across: int) -> list[Placed]:
    """With boxes of which `across` fill a row."""
    pitch = (width - _LABEL_MM + _GAP_MM) / across
    placed: list[Placed] = []
    for line in lines:
        left, top = _LABEL_MM, -height_of(placed) - _LINE_GAP_MM
        if line.beside and placed and placed[-1].line.beside:
            last = placed[-1].boxes[-1]
            middle = width / 2 + _LABEL_MM
            if last.right <= width / 2 and middle + line.least * pitch <= width + _GAP_MM:
                left, top = middle, last.top
        placed.append(Placed(line, _boxes(line, left, top, pitch, across)))
    return placed


def _boxes(line: Slots, left: float, top: float, pitch: float, across: int) -> list[Rect]:
    in_a_row = across - across % line.group
    group_gap = _GROUP_GAP_MM if line.group > 1 else 0
    pitch = min(pitch, (across * pitch - (across // line.group - 1) * group_gap) / in_a_row)
    count = math.ceil(line.least / in_a_row) * in_a_row if line.open_ended else line.least
    boxes = []
    for index in range(count):
        row, column = divmod(index, in_a_row)
        x, y = left + column * pitch + column // line.group * group_gap, top - row * pitch
        boxes.append(Rect(x, y - pitch + _GAP_MM, x + pitch - _GAP_MM, y))
    return boxes


def height_of(placed: Sequence[Placed]) -> float:
    return -placed[-1].boxes[-1].bottom if placed else 0


def draw(pen: Pen, placed: Sequence[Placed], *, answers: bool) -> None:
    for line, boxes in placed:
        _draw_label(pen, line, boxes[0])
        answer, order = (line.answer, line.order) if answers else ((), ())
        for index, box in enumerate(boxes):
            pen.frame(box, GREY, 0.3)
            if index < len(answer):
                x, y = box.centre
                pen.picture(card_picture(answer[index]), x + 0.7, y - 0.7, box.width - 3.4)
            if index < len(order):
                pen.label(box.left + 0.5, box.top - 2.8, str(order[index]), 2.8)
            elif line.open_ended and not order:
                pen.text(box.left + 0.6, box.top - 2.3, str(index + 1), 2.2, colour=GREY)


def _draw_label(pen: Pen, line: Slots, first: Rect) -> None:
    x, y = first.left - _LABEL_MM / 2, first.centre[1] - 1.2
    if line.picture:
        side = first.height - 4
        pen.picture(line.picture, x, first.top - side / 2, side)
        y = first.bottom + 0.6
    pen.text(x, y, line.label, 3.4, bold=True, centred=True, max_width=_LABEL_MM - 3)
