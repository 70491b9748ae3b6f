"""Looking around the rows for a card whose tag was not read, and which has left no clear gap.

Any cards will do: what one looks like is learnt from those that were read. Two things
give an unread one away: *print*, which is many sharp corners, and a grey unlike the floor's.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from robodrive.errors import InputError
from robodrive.sight.cards.floor import Floor
from robodrive.sight.cards.plane import Card, Matrix, Overhead
from robodrive.sight.cards.rows import FEW_STEPS, Row, pitch_of, place_of
from robodrive.sight.cards.size import Size
from robodrive.sight.tags import Picture, Points
from robodrive.text import Message

_TAG_PX = 16
_SMALL_TAG_PX = 24
"""Where one is this small, whole rows may have gone unread."""

# These are in sides of a tag, from its centre.
_TAG = (-0.5, 0.5)
_CLEAR = 0.72
"""Beyond the tag's own blur."""
_OUR_REACH = 3.5
"""To the top of our own cards, whose pictures may be too pale to count as print."""
_EDGE_BLUR = 0.25
_SLIVER = 0.45
"""So much of a card, showing from under another, is noticed."""

# These are in pitches.
_OWN_WIDTH = 0.62
_NEXT_CARD = 1.25
_TALLEST = 1.6
_AROUND = 2.5

_NEXT_ROW = (0.5, 0.8, 1.1, 1.5)
"""Where its middle may be, in cards' heights beyond a card's edge."""

_PAPER = 0.85
"""Of the white around a tag. Between this and `_NOT_PAPER`, a grey is in doubt."""
_NOT_PAPER = 0.7

_SHARP = 0.12
"""A corner is print if it is this sharp, compared with a tag's."""
_ENOUGH_PRINT = 0.22
"""Of a tag's own."""
_ABOVE_FLOOR = 3.0
"""A patterned floor has corners too. A card must have this many times more."""


def require_all_read(
    picture: Picture, plane: Matrix, rows: Sequence[Row], size: Size | None, others: Sequence[Card]
) -> None:
    """`others` are tags that are no cards, such as the mat's. Raises InputError."""
    around = _Surroundings(picture, plane, rows, size, others)
    if card := around.card_before_something():
        raise _hidden(Message("cards.between", place=place_of(card, rows)))
    if card := around.card_on_another(-1) or around.card_on_another(1):
        raise _hidden(Message("cards.beneath", place=place_of(card, rows)))
    for row in rows:
        for card, way in ((row[0], -1), (row[-1], 1)):
            if around.is_at_the_edge(card, way):
                raise _hidden(Message("cards.at-the-edge", place=place_of(card, rows)))
            if around.has_something_beside(card, way):
                raise _hidden(Message("cards.beside", place=place_of(card, rows)))
    if card := around.card_near_print():
        raise _hidden(Message("cards.unread", place=place_of(card, rows)))
    for number, row in enumerate(rows, 1):
        for way, message_id in ((1, "cards.below"), (-1, "cards.above")):
            if around.has_something_for_a_row(row[0], way):
                raise _hidden(Message(message_id, row=number))


def _hidden(message: Message) -> InputError:
    return InputError("card-hidden", message)


class _Surroundings:
    def __init__(
        self,
        picture: Picture,
        plane: Matrix,
        rows: Sequence[Row],
        size: Size | None,
        others: Sequence[Card],
    ) -> None:
        self._rows = rows
        self._pitch = pitch = pitch_of(rows, size)
        self._cards = cards = [card for row in rows for card in row]
        self._view = view = Overhead(picture, plane, cards, 2 * _AROUND * pitch, _TAG_PX)
        # Each card, turned towards the next, and how far that is.
        self._steps = [
            (card, card._replace(right=(after.at - card.at) / length), length)
            for row in rows
            for card, after in pairwise(row)
            if (length := abs(after.at - card.at)) > 2 * _CLEAR
        ]
        sharpness = cv2.cornerMinEigenVal(view.picture, 3)
        of_tags = [np.percentile(view.patch(sharpness, card, _TAG, _TAG), 75) for card in cards]
        self._print = view.seen & (sharpness > _SHARP * np.median(of_tags))
        of_tags = [view.patch(self._print, card, _TAG, _TAG).sum() for card in cards]
        self._enough_print = _ENOUGH_PRINT * float(np.median(of_tags))
        up, down = self._print_reach(rows[0], -1), self._print_reach(rows[-1], 1)
        self._reach = (-max(up, min(_OUR_REACH, pitch)), down)
        taken = view.covered_by(cards, _OWN_WIDTH * pitch, self._reach)
        in_sight = view.seen & ~view.covered_by(others, 5, (-5, 5))
        self._bare = in_sight & ~taken
        self._size = size or Size(pitch / 2, pitch / 2, -self._reach[0], max(down, pitch / 2))
        self._shows_edges = bool(size)
        left, right, up, down = (side + _EDGE_BLUR for side in self._size)
        in_sight &= ~view.covered_by(cards, max(left, right), (-up, down))
        self._floor = Floor(view, in_sight, cards, pitch)
        self._lie_on_one_sheet = all(
            self._greys(ahead, 1, _CLEAR, length - _CLEAR).min() > _PAPER * self._view.white(ahead)
            for _, ahead, length in self._steps
        )

    def card_before_something(self) -> Card | None:
        """Part of a tag lies between it and the next. Or, in a short program, anything does."""
        view, steps = self._view, self._steps
        prints = [
            view.patch(self._print, ahead, (_CLEAR, length - _CLEAR), (-0.35, 0.35)).sum()
            for _, ahead, length in steps
        ]
        for (card, ahead, length), count in zip(steps, prints, strict=True):
            if count > self._enough_print + _ABOVE_FLOOR * np.median(prints):
                return card
            greys = self._greys(ahead, 1, _CLEAR, length - _CLEAR)
            darker = greys[greys < _PAPER * self._view.white(card)]
            is_wide = len(steps) < FEW_STEPS and len(darker) > 0.9 * view.tag_px
            middle = card.at + ahead.right * length / 2
            if is_wide and self._floor.holds_something(middle, float(np.median(darker))):
                return card
        return None

    def card_on_another(self, way: int) -> Card | None:
        """Paper lies just beyond where it should end. `way` is 1 for right, or -1."""
        paper = np.median([self._view.white(card) for card in self._cards])
        if not self._bare.any() or np.median(self._view.picture[self._bare]) > _NOT_PAPER * paper:
            return None
        pairs = (pair for row in self._rows for pair in pairwise(row[::way]))
        rooms = {card: abs(after.at - card.at) for card, after in pairs}
        papers, edges = {}, []
        for card in self._cards:
            shares = self._greys(card, way, _CLEAR, self._pitch) / self._view.white(card)
            distances = np.linspace(_CLEAR, self._pitch, len(shares))
            # Beside a card in shadow, the lit floor may be as light as its paper.
            lit_floor = self._floor.lightest_near(card.at) / self._view.white(card)
            papers[card] = distances[shares > max(_PAPER, lit_floor / _PAPER)]
            is_before_the_next = distances < rooms.get(card, np.inf) - 1
            edges += list(distances[(shares < _NOT_PAPER) & is_before_the_next][:1])
        if len(edges) < max(FEW_STEPS, len(self._cards) / 2) or self._lie_on_one_sheet:
            return None
        usual = np.median(edges)
        for card, at in papers.items():
            end = min(usual + 2 * _SLIVER, rooms.get(card, np.inf) - usual - _SLIVER)
            if ((at > usual + _SLIVER) & (at < end)).any():
                return card
        return None

    def is_at_the_edge(self, card: Card, way: int) -> bool:
        """Whether the picture ends before the card does."""
        across = (0.0, way * (0.45 * self._pitch if self._steps else _CLEAR))
        return not self._view.patch(self._view.seen, card, across, (0, 0)).all()

    def has_something_beside(self, card: Card, way: int) -> bool:
        """Whether the place for one more card is unlike the floor."""
        view, pitch = self._view, self._pitch
        far = _NEXT_CARD * pitch
        greys = self._greys(card, way, _CLEAR, far)
        distances = np.linspace(_CLEAR, far, len(greys))
        judged = view.patch(view.seen, card, (way * _CLEAR, way * far), _TAG).all(axis=0)
        judged &= distances > _OWN_WIDTH * pitch
        if self._lie_on_one_sheet:
            judged &= ~np.logical_and.accumulate(greys > _PAPER * self._view.white(card))
        if judged.sum() < 0.15 * pitch * view.tag_px:
            return False
        middle = card.at + card.right * way * distances[judged].mean()
        return self._floor.holds_something(middle, float(np.median(greys[judged])))

    def has_something_for_a_row(self, first: Card, way: int) -> bool:
        """Whether the place where one more row would start is unlike the floor. 1 is below."""
        size, floor = self._size, self._floor
        edge = size.down if way > 0 else -size.up
        for heights in _NEXT_ROW:
            middle = complex((size.right - size.left) / 2, edge + way * heights * size.height)
            place = first.at + middle
            grey = floor.even_grey(place, 0.25 * size.width, 0.25 * size.height)
            is_sheet = not self._shows_edges and (grey or 0) > _PAPER * self._view.white(first)
            if grey is not None and not is_sheet and floor.holds_something(place, grey):
                return True
        return False

    def card_near_print(self) -> Card | None:
        """The nearest to any print that belongs to no card that was read."""
        view, pitch, (top, bottom) = self._view, self._pitch, self._reach
        window = (round(max(1.0, 0.8 * pitch) * view.tag_px),) * 2
        stray = (self._print & self._bare).astype(np.float32)
        counts = cv2.boxFilter(stray, -1, window, normalize=False)
        next_row = max(bottom - top, pitch) * 1.6
        near = view.covered_by(self._cards, 1.6 * pitch, (top - next_row, bottom + next_row))
        near |= min(map(view.side_in_picture_px, self._cards)) < _SMALL_TAG_PX
        if not self._bare.any():
            return None
        least = self._enough_print + _ABOVE_FLOOR * np.percentile(counts[self._bare], 60)
        y, x = np.unravel_index((counts * near).argmax(), counts.shape)
        if counts[y, x] <= least:
            return None
        return min(self._cards, key=lambda card: abs(view.pixel(card.at) - complex(x, y)))

    def _greys(self, card: Card, way: int, near: float, far: float) -> Points:
        strip = self._view.patch(self._view.picture, card, (way * near, way * far), (-0.35, 0.35))
        return np.asarray(np.median(strip, axis=0))

    def _print_reach(self, row: Row, way: int) -> float:
        """How far up or down the cards of an outer row are printed on, with a little to spare."""
        view, pitch = self._view, self._pitch
        box = ((-pitch / 2, pitch / 2), (0.0, way * _TALLEST * pitch))
        counts = np.array([view.patch(self._print, card, *box).sum(axis=1) for card in row], float)
        counts = cv2.blur(counts, (round(view.tag_px) | 1, 1))
        floor = self._print[view.seen].mean() * pitch * view.tag_px
        # Print that lies by only a few of them may be another card's.
        sharing = (counts > max(0.2, floor)).sum(axis=0)
        printed = np.flatnonzero(sharing >= max(min(len(row), 2), len(row) / 2))
        return float(max(_CLEAR, printed.max(initial=0) / view.tag_px + 0.2))
