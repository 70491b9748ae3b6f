"""Telling something that lies on the floor from the floor itself, with its shadows and pattern.

A thing has a grey of its own, and a sharp outline that ends near the cards. A shadow's outline is
soft, a plank or a table's edge runs right past them, and a tile has others like it.
"""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from robodrive.sight.cards.plane import Card, Overhead
from robodrive.sight.tags import Picture, Points

_SAME_GREY = 0.08
_AROUND = 2.5
"""In pitches."""
_PATTERN_SHARE = 0.2
"""A grey is part of a pattern if so much of the other floor around has it."""
_MAT_SHARE = 0.6
"""The cards lie on whatever has so much of their edges, however small it is."""

_NEAR, _FAR = 0.19, 0.6
"""To either side of an outline, in sides of a tag."""
_SHARP = 0.7
"""Of the change in grey between the far sides, that between the near ones."""
_SHARP_SHARE = 0.35
"""Of an outline."""
_ALONGSIDE = 0.2
_DIRECTIONS = np.exp(1j * np.radians(np.arange(0, 180, 3)))


class Floor:
    def __init__(self, view: Overhead, bare: Picture, cards: Sequence[Card], pitch: float) -> None:
        """`bare` marks the pixels that are in the picture, and under no card."""
        self._view, self._bare, self._pitch = view, bare, pitch
        self._cards = np.array([view.pixel(card.at) for card in cards])
        self._greys = cv2.GaussianBlur(view.picture.astype(np.float32), (0, 0), view.tag_px / 16)
        reach = _AROUND * pitch
        self._near_cards = bare & view.covered_by(cards, reach, (-reach, reach))
        touching = cv2.dilate((view.seen & ~bare).astype(np.uint8), np.ones((5, 5), np.uint8)) > 0
        self._by_cards = bare & touching

    def lightest_near(self, place: complex) -> float:
        greys = self._greys_near(place)
        return float(np.percentile(greys, 75)) if greys.size else 0.0

    def even_grey(self, place: complex, half_width: float, half_height: float) -> float | None:
        """That of most of a box, if it is bare."""
        box = self._box(place, half_width, half_height)
        greys = self._greys[box][self._bare[box]]
        if greys.size <= 2 * half_width * half_height * self._view.tag_px**2:
            return None
        grey = float(np.median(greys))
        return grey if _is_like(greys, grey).mean() > 0.5 else None

    def holds_something(self, place: complex, grey: float) -> bool:
        """`grey` is what was seen there."""
        # Light changes across a picture, but a large thing may be most of what is near.
        samples = (self._greys_near(place), self._greys[self._near_cards])
        floors = [float(np.median(greys)) for greys in samples if greys.size]
        return any(self._stands_out(place, grey, floor) for floor in floors)

    def _stands_out(self, place: complex, grey: float, floor: float) -> bool:
        if _is_like(np.array(grey), floor):
            return False
        smooth = cv2.GaussianBlur(self._greys, (0, 0), self._view.tag_px / 8)
        unlike = (smooth - (grey + floor) / 2) * np.sign(grey - floor)
        if (unlike[self._by_cards] > 0).sum() > _MAT_SHARE * self._by_cards.sum():
            return False
        labels = cv2.connectedComponents(((unlike > 0) & self._bare).astype(np.uint8))[1]
        here = labels[self._box(place, self._pitch / 4, 0.5)]
        if not here.any():  # It lies too close to the cards to show its outline.
            return True
        patch = labels == np.bincount(here[here > 0]).argmax()
        others = self._near_cards & ~patch
        is_alike = _is_like(self._greys[others], grey) & (unlike[others] > 0)
        if is_alike.sum() > _PATTERN_SHARE * is_alike.size:
            return False
        return self._is_sharp(patch, unlike, place, grey) and not self._runs_past(unlike > 0, place)

    def _is_sharp(self, patch: Picture, unlike: Picture, place: complex, grey: float) -> bool:
        """By the nearest of its outline that is clear of the cards."""
        tag_px = self._view.tag_px
        is_rim = cv2.dilate((unlike <= 0).astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
        ys, xs = np.nonzero((patch & is_rim)[1:-1, 1:-1])
        ys, xs = ys + 1, xs + 1
        slopes = unlike[ys, xs + 1] - unlike[ys, xs - 1]
        slopes = slopes + 1j * (unlike[ys + 1, xs] - unlike[ys - 1, xs])
        rim, across = xs + 1j * ys, tag_px * np.exp(1j * np.angle(slopes))
        sides = rim + np.outer([-_FAR, -_NEAR, _NEAR, _FAR], across)
        clear = np.flatnonzero(_at(self._bare, sides).all(axis=0))
        nearest = clear[np.argsort(np.abs(rim[clear] - self._view.pixel(place)))]
        greys = _at(self._greys, sides[:, nearest[: round(4 * self._pitch * tag_px)]])
        near, far = np.abs(greys[2] - greys[1]), np.abs(greys[3] - greys[0])
        is_sharp = (near > _SHARP * far) & (np.minimum(near, far) > _SAME_GREY * grey + 2)
        return not nearest.size or bool(is_sharp.mean() > _SHARP_SHARE)

    def _runs_past(self, is_unlike: Picture, place: complex) -> bool:
        """Whether it goes straight on from there in two opposite ways, beyond all the cards."""
        start, tag_px = self._view.pixel(place), self._view.tag_px
        longest = sum(is_unlike.shape)
        steps = np.arange(-longest, longest, tag_px / 4)
        lines = start + np.outer(_DIRECTIONS, steps)
        along = (np.outer(_DIRECTIONS.conj(), self._cards - start)).real
        bare, unlike = _at(self._bare, lines), _at(is_unlike, lines)
        first, last = along.min(axis=1, keepdims=True), along.max(axis=1, keepdims=True)
        before, after = steps < np.minimum(first, 0), steps > np.maximum(last, 0)
        reach = _AROUND * self._pitch * tag_px
        bare &= (steps > np.minimum(first, 0) - reach) & (steps < np.maximum(last, 0) + reach)
        # Alongside the rows, the picture may end before they do.
        is_alongside = np.abs(_DIRECTIONS.imag) < _ALONGSIDE
        is_alongside &= ~_at(self._view.seen & ~self._bare, lines).any(axis=1)
        runs = [
            (bare & unlike & part).sum(axis=1) + is_alongside > 0.9 * (bare & part).sum(axis=1)
            for part in (before, after, True)
        ]
        return bool(np.all(runs, axis=0).any())

    def _greys_near(self, place: complex) -> Points:
        box = self._box(place, _AROUND * self._pitch, _AROUND * self._pitch)
        return np.asarray(self._greys[box][self._bare[box]])

    def _box(self, place: complex, half_width: float, half_height: float) -> tuple[slice, slice]:
        low, high = (
            self._view.pixel(place + way * (half_width + 1j * half_height)) for way in (-1, 1)
        )
        top, bottom, left, right = (
            max(0, round(n)) for n in (low.imag, high.imag, low.real, high.real)
        )
        return slice(top, bottom), slice(left, right)


def _is_like(greys: Points, grey: float) -> Points:
    return np.asarray(np.abs(greys - grey) < _SAME_GREY * grey + 2)


def _at(layer: Picture, pixels: Points) -> Points:
    """Zero beyond its edges."""
    ys, xs = (
        np.clip(along.round().astype(int) + 1, 0, size + 1)
        for along, size in zip((pixels.imag, pixels.real), layer.shape, strict=True)
    )
    return np.asarray(np.pad(layer, 1)[ys, xs])
