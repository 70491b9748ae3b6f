"""What is wrong with a picture, in words for whoever is setting the camera up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

import numpy as np

from robodrive.errors import Problem
from robodrive.model.tags import CORNER_TAGS
from robodrive.sight.tags import Picture, Tag, find_tags
from robodrive.text import Message, Name, listed

SMALL_TAG_PX = 15
"""With a side shorter than this, a tag is often missed."""
_DARK_LEVEL = 45
"""Of 255, for the brightest things in the picture."""
_CORNERS = ("south-west", "south-east", "north-east", "north-west")


def why_no_mat(picture: Picture, corners: list[Tag], *, knocked: bool) -> Problem:
    """For a picture that does not have each corner tag once."""
    counts = Counter(tag.number for tag in corners)
    missing = [number for number in CORNER_TAGS if number not in counts]
    if len(counts) < 2 and _is_mirrored(picture):
        return Problem("mirrored", Message("sight.mirrored"))
    if not missing:
        return Problem("tag-twice", _about("sight.corner-twice", +(counts - Counter(set(counts)))))
    if dark := too_dark(picture):
        return dark
    if len(counts) < 2:
        return Problem("no-mat", Message("sight.no-mat"))
    if knocked:
        return Problem("corner-unseen", _about("sight.knocked", missing))
    # Those that are missing are likely to be further away still.
    return too_far(corners, 1.3 * SMALL_TAG_PX) or Problem(
        "corner-unseen", _about("sight.corner-unseen", missing)
    )


def too_dark(picture: Picture) -> Problem | None:
    is_dark = np.percentile(picture[::4, ::4], 99.5) < _DARK_LEVEL
    return Problem("too-dark", Message("sight.too-dark")) if is_dark else None


def too_far(tags: Iterable[Tag], least_px: float = SMALL_TAG_PX) -> Problem | None:
    side_px = min((tag.sides_px.min() for tag in tags), default=least_px)
    if side_px >= least_px:
        return None
    return Problem("too-far", Message("sight.too-far", side_px=int(side_px)))


def _is_mirrored(picture: Picture) -> bool:
    return len({tag.number for tag in find_tags(picture[:, ::-1].copy())} & {*CORNER_TAGS}) >= 2


def _about(message_id: str, numbers: Iterable[int]) -> Message:
    names = [Name(f"corner.{_CORNERS[number]}", _CORNERS[number]) for number in sorted(numbers)]
    return Message(message_id, corners=listed(names), count=len(names))
