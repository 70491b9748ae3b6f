"""One camera over one mat. A frame is looked at only when somebody asks, and only once."""

from __future__ import annotations

import asyncio
import math
from typing import NamedTuple

import cv2
import numpy as np

from robodrive.errors import Problem
from robodrive.sight.overlay import drawn_on
from robodrive.sight.plan import CameraPlan
from robodrive.sight.source import Frame, Source
from robodrive.sight.survey import Surveyor, View
from robodrive.text import Message

FROZEN = Problem("camera-frozen", Message("sight.frozen"))
_POLL_S = 0.01
_FIRST_FRAMES = 4


class Glimpse(NamedTuple):
    view: View
    frame: Frame


class Camera:
    def __init__(self, plan: CameraPlan, source: Source) -> None:
        self.plan = plan
        self.source = source
        self.surveyor = Surveyor(plan)
        self._last: Glimpse | None = None
        self._taken_s = -math.inf
        self._looking: asyncio.Task[None] | None = None
        self._frames = self._repeats = 0
        """Counted over the first few, before anything has moved."""

    async def glimpse(self, after_s: float, until_s: float) -> Glimpse | None:
        """Of a frame that arrived after the first time. None if there is none by the second."""
        loop = asyncio.get_running_loop()
        while self._last is None or self._last.frame.arrived_s <= after_s:
            if self._looking is None or self._looking.done():
                frame = self.source.newest(max(after_s, self._taken_s))
                self._looking = asyncio.create_task(self._look_at(frame)) if frame else None
            if self._looking:
                # Others may be waiting for the same frame, so a Stop must not cancel the work.
                await asyncio.shield(self._looking)
            elif loop.time() >= until_s:
                return None
            else:
                await asyncio.sleep(_POLL_S)
        return self._last

    async def picture(self, glimpse: Glimpse) -> bytes:
        """A JPEG, with what is seen drawn on it."""
        mat = self.surveyor.mat
        return await self.source.aside(lambda: drawn_on(glimpse.frame.picture, glimpse.view, mat))

    async def _look_at(self, frame: Frame) -> None:
        last, self._taken_s = self._last, frame.arrived_s
        view = await self.source.aside(lambda: self._view_of(frame, last))
        is_repeat = last is not None and view is last.view
        if self._frames < _FIRST_FRAMES:
            self._frames += 1
            self._repeats += is_repeat
        # A sensor's noise makes every frame differ. If these did, a repeat shows nothing new.
        if not (is_repeat and self._repeats == 0):
            self._last = Glimpse(view, frame)

    def _view_of(self, frame: Frame, last: Glimpse | None) -> View:
        picture = frame.picture
        if last and np.array_equal(picture, last.frame.picture):
            return last.view
        is_grey = picture.ndim == 2
        return self.surveyor.view(picture if is_grey else cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))
