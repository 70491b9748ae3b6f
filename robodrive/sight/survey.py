"""One picture in; where the mat and the robots are, or what is wrong, out.

The viewpoint is worked out from all four corner tags, and is kept for as long as any two are seen
where they were. So hiding or kicking one or two does no harm, and a knock needs all four again.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from robodrive.errors import DeviceError, Problem
from robodrive.model.tags import CORNER_TAGS, TaggedMat
from robodrive.sight.diagnosis import why_no_mat
from robodrive.sight.places import Place
from robodrive.sight.plan import CameraPlan
from robodrive.sight.tags import Picture, Points, Tag, find_tags, sharpened
from robodrive.sight.viewpoint import Fit, Viewpoint, fit
from robodrive.text import Message

_FAR_TAG_PX = 26
_LARGEST_ENLARGEMENT_PX = 1920
_UNMOVED_PX = 0.6
_ROUGH_MISFIT, _MOST_MISFIT = (0.2, 0.003), (0.4, 0.012)
"""For a warning and for a refusal: pixels, or a share of a corner tag's side if that is more."""
_ROUGH_SIZE = 0.025
_MOST_ASKEW_DEG = 15
_SIZE_SLACK = 0.5
"""In squares."""
_LEAST_SIZE_SLACK = 0.04
"""As a share of the mat's side. Small tags cannot measure a large mat any better."""


@dataclass(frozen=True, slots=True)
class View:
    tags: list[Tag]
    """All that are in the picture, ours or not."""
    viewpoint: Viewpoint | None = None
    trouble: Problem | None = None
    """Why there is no viewpoint."""
    places: Mapping[str, Place] = field(default_factory=dict)
    twice: frozenset[str] = frozenset()
    """The robots whose tag is there more than once. They have no place."""


class Surveyor:
    def __init__(self, plan: CameraPlan) -> None:
        self.mat = plan.mat
        self.doubt: Problem | None = None
        """A warning about how the corner tags lie."""
        self._plan = plan
        self._viewpoint: Viewpoint | None = None
        self._misfit_px = math.inf
        self._corners_px: Points = np.empty(0)
        """Where the corner tags were when the viewpoint was worked out."""

    def view(self, picture: Picture) -> View:
        tags = self._tags_in(picture)
        corners = [sharpened(tag, picture) for tag in tags if tag.number in CORNER_TAGS]
        try:
            viewpoint = self._kept_viewpoint(corners) or self._new_viewpoint(corners, picture)
        except DeviceError as trouble:
            return View(tags, trouble=trouble.problem)
        places, twice = {}, set()
        for name, robot in self._plan.robots.items():
            found = [tag for tag in tags if tag.number == robot.number]
            if len(found) > 1:
                twice.add(name)
            elif found:
                outline_px = sharpened(found[0], picture).corners
                places[name] = _place(viewpoint.places_of(outline_px, robot.height_mm), viewpoint)
        return View(tags, viewpoint, None, places, frozenset(twice))

    def _tags_in(self, picture: Picture) -> list[Tag]:
        """Small tags that were missed are often found in an enlargement, which takes longer."""
        tags = find_tags(picture)
        wanted = {*CORNER_TAGS, *(robot.number for robot in self._plan.robots.values())}
        missing = wanted - {tag.number for tag in tags}
        times = min(2.0, _LARGEST_ENLARGEMENT_PX / max(picture.shape))
        is_far = min((tag.sides_px.min() for tag in tags), default=0) < _FAR_TAG_PX
        if not (missing and is_far and times > 1):
            return tags
        larger = cv2.resize(picture, None, fx=times, fy=times, interpolation=cv2.INTER_CUBIC)
        return tags + [
            Tag(tag.number, (tag.corners + 0.5) / times - 0.5)
            for tag in find_tags(larger)
            if tag.number in missing
        ]

    def _kept_viewpoint(self, corners: list[Tag]) -> Viewpoint | None:
        if self._viewpoint is None:
            return None
        unmoved = {
            tag.number
            for tag in corners
            if np.linalg.norm((tag.corners - self._corners_px[tag.number]).mean(axis=0))
            < _UNMOVED_PX
        }
        return self._viewpoint if len(unmoved) >= 2 else None

    def _new_viewpoint(self, corners: list[Tag], picture: Picture) -> Viewpoint:
        corners = sorted(corners, key=lambda tag: tag.number)
        if [tag.number for tag in corners] != list(CORNER_TAGS):
            knocked = self._viewpoint is not None and len(corners) >= 2
            raise DeviceError.from_problem(why_no_mat(picture, corners, self.mat, knocked=knocked))
        corners_px = np.array([tag.corners for tag in corners])
        size_px = picture.shape[1], picture.shape[0]
        measured = _sound(fit(corners_px, self.mat, size_px, any_size=True), corners)
        self._check_size(measured)
        fitted = _sound(fit(corners_px, self.mat, size_px, any_size=False), corners)
        doubt = _doubt_about(measured, fitted, corners, self.mat)
        if doubt and fitted.misfit_px > 2 * self._misfit_px:  # A tag has been kicked since.
            raise DeviceError.from_problem(doubt)
        self.doubt, self._misfit_px = doubt, fitted.misfit_px
        self._viewpoint, self._corners_px = fitted.viewpoint, corners_px
        return fitted.viewpoint

    def _check_size(self, measured: Fit) -> None:
        columns, rows = (max(1, round(squares)) for squares in measured.squares)
        if not self._plan.size_is_known:
            self.mat = replace(self.mat, columns=columns, rows=rows)
        for squares, given in zip(measured.squares, _size(self.mat), strict=True):
            if abs(squares - given) > max(_SIZE_SLACK, _LEAST_SIZE_SLACK * given):
                message = Message(
                    "sight.wrong-mat-size",
                    seen=f"{columns}x{rows}",
                    given="{}x{}".format(*_size(self.mat)),
                    square_mm=self.mat.square_mm,
                    tag_mm=self.mat.tag_mm,
                )
                raise DeviceError("wrong-mat-size", message)


def _size(mat: TaggedMat) -> tuple[int, int]:
    return mat.columns, mat.rows


def _sound(fitted: Fit, corners: list[Tag]) -> Fit:
    is_close = fitted.misfit_px <= _allowed_px(corners, _MOST_MISFIT)
    is_from_above = fitted.viewpoint.position_mm[2] > 0
    if not (is_close and is_from_above and fitted.askew_deg < _MOST_ASKEW_DEG):
        raise DeviceError("corners-misplaced", Message("sight.corners-misplaced"))
    return fitted


def _doubt_about(measured: Fit, fitted: Fit, corners: list[Tag], mat: TaggedMat) -> Problem | None:
    off = max(abs(np.divide(measured.squares, _size(mat)) - 1))
    if off < _ROUGH_SIZE and fitted.misfit_px < _allowed_px(corners, _ROUGH_MISFIT):
        return None
    return Problem("corners-rough", Message("sight.corners-rough", tag_mm=mat.tag_mm))


def _allowed_px(corners: list[Tag], limit: tuple[float, float]) -> float:
    least_px, share = limit
    return max(least_px, share * float(np.mean([tag.sides_px for tag in corners])))


def _place(outline_mm: Points, viewpoint: Viewpoint) -> Place:
    """A tag that is not level is distorted along the line of sight, so it is measured across it."""
    middle_mm = outline_mm.mean(axis=0)
    away = complex(*(middle_mm - viewpoint.position_mm[:2]))
    across = 1j * cmath.rect(1, cmath.phase(away))
    top_left, top_right, bottom_right, bottom_left = ((outline_mm @ (1, 1j)) / across).real
    forward = (top_left + top_right - bottom_right - bottom_left) / 2
    rightward = (top_right + bottom_right - top_left - bottom_left) / 2
    side = complex(forward, rightward) * across
    x_mm, y_mm = map(float, middle_mm)
    return Place(x_mm, y_mm, math.degrees(cmath.phase(side)), abs(side))
