"""How large the cards are, where their edges show against the floor."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from robodrive.sight.cards.plane import Card, Matrix, Overhead
from robodrive.sight.tags import Picture

_TAG_PX = 16
_LIGHTEST_FLOOR = 0.92
"""Of the white around a tag."""
_SAME_GREY = 0.13
_FEW = 3

# These are in sides of a tag.
_RIM = 0.58
_LEAST_STEP = 3.5
_BLUR = 0.3


class Size(NamedTuple):
    """From a tag's centre to each edge of its card, in sides of the tag."""

    left: float
    right: float
    up: float
    down: float

    @property
    def width(self) -> float:
        return self.left + self.right

    @property
    def height(self) -> float:
        return self.up + self.down


def size_of(picture: Picture, plane: Matrix, cards: Sequence[Card]) -> Size | None:
    """None on a white floor, or if the tags share a sheet."""
    places = np.array([card.at for card in cards])
    distances = np.abs(places - places[:, None])
    neighbours = places[distances.argsort()[:, min(1, len(cards) - 1)]]
    step = float(np.median(np.abs(neighbours - places)))
    view = Overhead(picture, plane, cards, 2 * _reach(step), _TAG_PX)
    span = max(step, 2.0)
    around = view.seen & ~view.covered_by(cards, 0.6 * span, (-1.1 * span, 0.8 * span))
    # The cards may lie on a mat that is hardly larger than they are, and shows only between them.
    halfway = view.pixel((places + neighbours)[neighbours != places] / 2)
    between = view.picture[halfway.imag.astype(int), halfway.real.astype(int)]
    white = np.median([view.white(card) for card in cards])
    floors = (np.median(greys) / white for greys in (view.picture[around], between) if greys.size)
    sizes = (
        _size_on(float(floor), view, cards, step) for floor in floors if floor < _LIGHTEST_FLOOR
    )
    return next(filter(None, sizes), None)


def _reach(step: float) -> float:
    return 1.5 * max(step, _LEAST_STEP)


def _size_on(floor: float, view: Overhead, cards: Sequence[Card], step: float) -> Size | None:
    """`floor` is its grey, as a share of the white around the tags."""
    places, reach = np.array([card.at for card in cards]), _reach(step)

    def edges(way: complex, breadth: float) -> list[tuple[float, bool]]:
        """From the nearest, with whether each lies before another card."""
        found = []
        for card in cards:
            turned = card._replace(right=card.right * way)
            others = (places - card.at) / turned.right
            room = others.real[(others.real > 0) & (np.abs(others.imag) < 1 + breadth)]
            far = min([reach, *(room - _RIM)])
            if edge := _edge(view, turned, far, breadth, floor):
                found.append((edge, far < reach))
        return sorted(found)

    sideways = [edges(way, 0.3) for way in (-1, 1)]
    if not all(sideways):
        return None
    # A gap that was too narrow to see makes a card look larger, so the smaller are believed.
    left, right = (found[len(found) // 4][0] for found in sideways)
    are_apart = any(is_between for found in sideways for _, is_between in found)
    # With no floor between them they touch, or those were a sheet's edges. But between a few,
    # something may lie on a card.
    least = 0.8 if len(cards) > _FEW else 0.0
    if step and not are_apart and not least < (left + right) / step < 1.25:
        return None
    upright = [edges(way, min(left, right)) for way in (-1j, 1j)]
    if not all(upright):
        return None
    # A shadow on a card makes it look lower, so here the middle one is.
    return Size(left, right, *(found[(len(found) - 1) // 2][0] for found in upright))


def _edge(view: Overhead, card: Card, far: float, breadth: float, floor: float) -> float | None:
    """How far to the card's right the floor begins."""
    if far < _RIM + _BLUR:
        return None
    box = ((_RIM, far), (-breadth, breadth))
    shares = view.patch(view.picture, card, *box) / view.white(card)
    # A picture on a card may be as grey as the floor, but its white margin is not.
    is_plain = shares.max(axis=0) < (1 + floor) / 2
    greys = np.median(shares, axis=0)
    is_floor = is_plain & (np.abs(greys - floor) < _SAME_GREY * floor + 0.03)
    is_floor &= view.patch(view.seen, card, *box).all(axis=0)
    starts = np.flatnonzero(is_floor[:-1] & is_floor[1:])
    if not starts.size:
        return None
    first = max(0, starts[0] - round(_BLUR * view.tag_px))
    steepest = first + np.abs(np.diff(greys[first : starts[0] + 2])).argmax()
    return float(_RIM + (steepest + 0.5) / view.tag_px)
