"""Putting cards in order by where they lie. Whatever could be read in two ways is refused.

Lengths are in sides of a tag. Cards come in any size, so most are judged by the *pitch*: the usual
step from one card to the next in this picture.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np

from robodrive.errors import InputError
from robodrive.sight.cards.deck import Starters
from robodrive.sight.cards.plane import Card
from robodrive.sight.cards.size import Size
from robodrive.text import Message

Row = list[Card]

_STEEPEST = math.tan(math.radians(35))
"""Of the step from a card to the next in its row."""
_MOST_TURNED = math.cos(math.radians(45))
_USUAL_PITCH = 3.8
"""Of our own cards, laid a little apart."""
FEW_STEPS = 3
"""With fewer, every step may be across a gap, so they prove no pitch."""
_WIDEST_PITCH = 1.33
"""In cards' widths. A step that has room for another card is then a gap."""
_ROOM_FOR_A_ROW = 2.1
"""In cards' heights, from one row's tags to the next's."""
_LOWEST_CARD = 1.8

# These are in pitches.
_GAP = 1.45
_CROWDED = 0.5
_FARTHEST_ROW = 3.0
_DEEPEST_INDENT = 2.5
_FARTHEST_LONE_CARD = 2.4
_LONE_CARDS_INDENT = 1.1
_IN_A_COLUMN = 0.2

_UNEVEN_ROWS = 1.7
"""Times the least space between two rows."""


def rows_of(cards: Sequence[Card], starters: Starters, size: Size | None = None) -> list[Row]:
    """From the top. Raises InputError."""
    chains = _chains(cards)
    rows = sorted(chains, key=lambda row: sum(_drop(other, row).mean() > 0 for other in chains))
    for card in cards:
        if card.right.real < _MOST_TURNED:
            raise _unclear(Message("cards.turned", place=place_of(card, rows)))
    pitch = pitch_of(rows, size)
    for row in rows:
        _require_even(row, rows, pitch)
    for upper, lower in combinations(rows, 2):
        _require_apart(upper, lower, rows)
    for upper, lower in pairwise(rows):
        if size:
            _require_no_room(upper, lower, rows, size)
    _require_one_block(rows, starters, pitch)
    for upper, lower in pairwise(rows):
        if lower[0].tag not in starters.every:
            _require_level_starts(upper, lower, rows, starters, pitch)
    return rows


def pitch_of(rows: Sequence[Row], size: Size | None) -> float:
    steps = [abs(after.at - card.at) for row in rows for card, after in pairwise(row)]
    if len(steps) < FEW_STEPS and size:
        return min([*steps, _WIDEST_PITCH * size.width])
    if len(steps) < FEW_STEPS:
        return min(steps) if steps and min(steps) < _GAP * _USUAL_PITCH else _USUAL_PITCH
    return sorted(steps)[len(steps) // 3]


def place_of(card: Card, rows: Sequence[Row]) -> Message:
    number, row = next((n, row) for n, row in enumerate(rows, 1) if card in row)
    return Message("cards.place", row=number, card=row.index(card) + 1)


def _chains(cards: Sequence[Card]) -> list[Row]:
    """Two cards are neighbours if each is the other's nearest on that side."""
    places = np.array([card.at for card in cards])
    steps = places - places[:, None]
    is_ahead = np.abs(steps.imag) < _STEEPEST * steps.real
    costs = np.where(is_ahead, np.hypot(steps.real, 2 * steps.imag), np.inf)
    following = {
        index: int(after)
        for index, after in enumerate(costs.argmin(axis=1))
        if is_ahead[index, after] and costs[:, after].argmin() == index
    }
    rows = []
    for first in sorted(set(range(len(cards))) - set(following.values())):
        indexes = [first]
        while indexes[-1] in following:
            indexes.append(following[indexes[-1]])
        rows.append([cards[index] for index in indexes])
    return rows


def _drop(upper: Row, lower: Row) -> np.ndarray:
    """How far the second lies below the first, along the stretch that both reach."""
    lines = [np.array([card.at for card in row]) for row in (upper, lower)]
    start, end = max(line[0].real for line in lines), min(line[-1].real for line in lines)
    xs = np.clip(np.concatenate(lines).real, *sorted((start, end)))
    above, below = (np.interp(xs, line.real, line.imag) for line in lines)
    return np.asarray(below - above)


def _require_even(row: Row, rows: Sequence[Row], pitch: float) -> None:
    for card, after in pairwise(row):
        step = abs(after.at - card.at)
        if step > _GAP * pitch:
            raise InputError("card-hidden", Message("cards.gap", place=place_of(card, rows)))
        if step < _CROWDED * pitch:
            raise _unclear(Message("cards.crowded", place=place_of(card, rows)))


def _require_apart(upper: Row, lower: Row, rows: Sequence[Row]) -> None:
    """Further than either row wanders in a step, or a card might belong to the other."""
    pairs = [*pairwise(upper), *pairwise(lower)]
    wander = max((abs((after.at - card.at).imag) for card, after in pairs), default=0.0)
    if _drop(upper, lower).min() < max(1.0, 2 * wander):
        raise _unclear(Message("cards.rows-meet", row=rows.index(lower) + 1))


def _require_one_block(rows: Sequence[Row], starters: Starters, pitch: float) -> None:
    """A row that lies by itself may be a spare pile, or may follow a row that is hidden."""
    spaces = [float(_drop(upper, lower).min()) for upper, lower in pairwise(rows)]
    # Where the cards are hardly wider than their tags, rows are not laid that much closer.
    unit = max(pitch, 2.5)
    for number, (pair, space) in enumerate(zip(pairwise(rows), spaces, strict=True), 2):
        upper, lower = pair
        indent = abs((lower[0].at - upper[0].at).real)
        if any(len(row) == 1 and row[0].tag not in starters.every for row in pair):
            is_apart = space > _FARTHEST_LONE_CARD * unit or indent > _LONE_CARDS_INDENT * unit
        elif {lower[0].tag, upper[0].tag} & starters.every:
            continue
        else:
            is_apart = space > _FARTHEST_ROW * unit or indent > _DEEPEST_INDENT * pitch
        if is_apart or space > _UNEVEN_ROWS * min(spaces):
            raise _unclear(Message("cards.rows-apart", above=number - 1, row=number))


def _require_no_room(upper: Row, lower: Row, rows: Sequence[Row], size: Size) -> None:
    above = np.array([card.at for card in upper])
    spaces = [card.at.imag - np.interp(card.at.real, above.real, above.imag) for card in lower]
    if min(*spaces, *_drop(upper, lower)) > _ROOM_FOR_A_ROW * max(size.height, _LOWEST_CARD):
        raise InputError("card-hidden", Message("cards.row-gap", row=rows.index(upper) + 1))


def _require_level_starts(
    upper: Row, lower: Row, rows: Sequence[Row], starters: Starters, pitch: float
) -> None:
    """Where the cards stand in columns, a row that starts a column late has lost a card."""
    early, late = sorted((upper, lower), key=lambda row: row[0].at.real)
    skipped = round((late[0].at - early[0].at).real / pitch)
    # Rows may hang under a name card.
    if skipped <= (early[0].tag in starters.names) or late[0].tag in starters.every:
        return
    offsets = [abs((a.at - b.at).real) for a, b in zip(early[skipped:], late, strict=False)]
    if offsets and max(offsets[:3]) < _IN_A_COLUMN * pitch:
        raise InputError("card-hidden", Message("cards.late-start", row=rows.index(late) + 1))


def _unclear(message: Message) -> InputError:
    return InputError("cards-unclear", message)
