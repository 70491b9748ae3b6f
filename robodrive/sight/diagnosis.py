"""What is wrong with a picture, in words for whoever is setting the camera up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

import numpy as np

from robodrive.errors import Problem
from robodrive.model.tags import CORNER_TAGS, TaggedMat
from robodrive.sight.tags import Picture, Tag, find_tags
from robodrive.sight.viewpoint import likely_corners
from robodrive.text import Message, Name, listed

SMALL_TAG_PX = 15
"""With a side shorter than this, a tag is often missed."""
_DARK_LEVEL, _LEAST_LIT = 45, 0.005
"""Of 255, and the share of the picture that must be brighter."""
_CORNERS = ("south-west", "south-east", "north-east", "north-west")


def why_no_mat(picture: Picture, corners: list[Tag], mat: TaggedMat, *, knocked: bool) -> Problem:
    """For a picture that does not have each corner tag once."""
    counts = Counter(tag.number for tag in corners)
    missing = [number for number in CORNER_TAGS if number not in counts]
    if len(counts) < 2 and _is_mirrored(picture):
        return Problem("mirrored", Message("sight.mirrored"))
    if not missing:
        return Problem("tag-twice", _about("sight.corner-twice", +(counts - Counter(set(counts)))))
    if dark := too_dark(picture):
        return dark
    single = [tag for tag in corners if counts[tag.number] == 1]
    if not single:
        return Problem("no-mat", Message("sight.no-mat"))
    if knocked:
        return Problem("corner-unseen", _about("sight.knocked", missing))
    size_px = picture.shape[1], picture.shape[0]
    likely = [tag for tag in likely_corners(single, mat, size_px) if tag.number in missing]
    in_view = [tag for tag in likely if (tag.corners > 0).all() and (tag.corners < size_px).all()]
    return too_far(in_view) or Problem("corner-unseen", _about("sight.corner-unseen", missing))


def too_dark(picture: Picture) -> Problem | None:
    is_dark = np.mean(picture[::4, ::4] >= _DARK_LEVEL) < _LEAST_LIT
    return Problem("too-dark", Message("sight.too-dark")) if is_dark else None


def too_far(tags: Iterable[Tag]) -> Problem | None:
    side_px = min((tag.sides_px.min() for tag in tags), default=SMALL_TAG_PX)
    if side_px >= SMALL_TAG_PX:
        return None
    return Problem("too-far", Message("sight.too-far", side_px=int(side_px)))


def _is_mirrored(picture: Picture) -> bool:
    return len({tag.number for tag in find_tags(picture[:, ::-1].copy())} & {*CORNER_TAGS}) >= 2


def _about(message_id: str, numbers: Iterable[int]) -> Message:
    names = [Name(f"corner.{_CORNERS[number]}", _CORNERS[number]) for number in sorted(numbers)]
    return Message(message_id, corners=listed(names), count=len(names))
