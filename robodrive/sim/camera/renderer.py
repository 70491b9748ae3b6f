"""Photographs flat things: perspective, a lens that bends lines, uneven light, blur and noise.

It shares no geometry with `sight`, and its lens has a term that `sight` does not fit.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from robodrive.sight.tags import Picture, Points

_MESH_PX = 8
"""The lens is worked out exactly this far apart, and is smooth in between."""
_MOST_SAMPLES = 1_000_000
_NOISE_SHIFTS = 256
_NEWTON_STEPS = (cv2.TERM_CRITERIA_COUNT, 20, 0.0)


class Surface(NamedTuple):
    picture: Picture
    corners_mm: Points
    """Its outer corners in space, clockwise from the picture's top left. z is up."""
    opacity: Picture | None = None
    """Of the picture's size, from 0 to 255. Without it, it is all opaque."""

    @classmethod
    def level(
        cls,
        picture: Picture,
        centre_mm: tuple[float, float, float],
        width_mm: float,
        top_towards_deg: float = 90.0,
        opacity: Picture | None = None,
    ) -> Surface:
        """Face up. Angles are counter-clockwise from east, so by default its top is north."""
        angle = math.radians(top_towards_deg)
        half_height_mm = width_mm / 2 * picture.shape[0] / picture.shape[1]
        up = np.array([math.cos(angle), math.sin(angle), 0]) * half_height_mm
        right = np.array([math.sin(angle), -math.cos(angle), 0]) * width_mm / 2
        corners = np.array([up - right, up + right, right - up, -up - right]) + centre_mm
        return cls(picture, corners, opacity)


@dataclass(frozen=True, slots=True)
class Optics:
    size_px: tuple[int, int] = (1280, 720)
    field_deg: float = 70.0
    """Across the picture's width."""
    bend: tuple[float, float] = (0.0, 0.0)
    """OpenCV's k1 and k2."""
    off_centre_px: tuple[float, float] = (0.0, 0.0)
    light: float = 0.9
    """The share of full scale at which white paper comes out, where the light is best."""
    shade: float = 0.3
    """The share of that light which is lost on the darkest side."""
    blur_px: float = 0.8
    noise: float = 2.5
    """The standard deviation, of 255 levels."""
    jpeg_quality: int | None = None


@dataclass(frozen=True, slots=True)
class Stance:
    target_mm: tuple[float, float]
    """The point on the floor that it is aimed at."""
    distance_mm: float
    tilt_deg: float = 0.0
    """From straight down."""
    looks_towards_deg: float = 90.0
    """What is at the top of the picture, counter-clockwise from east."""
    roll_deg: float = 0.0


class Renderer:
    def __init__(self, optics: Optics, stance: Stance, seed: int) -> None:
        self.optics, self.stance = optics, stance
        width, height = optics.size_px
        focal_px = width / 2 / math.tan(math.radians(optics.field_deg / 2))
        x_px, y_px = np.array([width - 1, height - 1]) / 2 + optics.off_centre_px
        self._matrix = np.array([[focal_px, 0, x_px], [0, focal_px, y_px], [0, 0, 1]])
        self._bend = np.array([*optics.bend, 0, 0], float)
        self._rotation = _rotation(stance)
        self.position_mm = np.array([*stance.target_mm, 0]) - stance.distance_mm * self._rotation[2]
        self._widest_ray = np.abs(self._rays(np.array([[-50.0, -50], [width + 50, height + 50]])))
        self._chance = np.random.default_rng(seed)
        self._light: Picture | None = None
        self._noise: Picture | None = None

    def pixels_of(self, points_mm: Points) -> Points:
        """A point that is out of view comes out just beyond the picture's edge."""
        seen = (points_mm - self.position_mm) @ self._rotation.T
        widest = self._widest_ray.max(axis=0)
        rays = np.clip(seen[:, :2] / np.maximum(seen[:, 2:], 1.0), -widest, widest)
        radii = (rays**2).sum(axis=1, keepdims=True)
        bent = rays * (1 + self._bend[0] * radii + self._bend[1] * radii**2)
        return np.asarray(bent * self._matrix[0, 0] + self._matrix[:2, 2])

    def photograph(self, surfaces: Iterable[Surface], floor: int = 120) -> Picture:
        """Each surface covers those before it."""
        return self.expose(self.painted(surfaces, self.bare(floor)))

    def bare(self, floor: int) -> Picture:
        return np.full(self.optics.size_px[::-1], floor, np.uint8)

    def painted(self, surfaces: Iterable[Surface], under: Picture) -> Picture:
        """As a perfect sensor would have it in even light. What is still is painted once."""
        canvas = under.copy()
        for surface in surfaces:
            self._paint(surface, canvas)
        return canvas

    def expose(self, canvas: Picture) -> Picture:
        """With fresh noise each time."""
        optics, (height, width) = self.optics, canvas.shape
        if self._light is None or self._noise is None:
            self._light, self._noise = self._drawn_light(), self._drawn_noise()
        lit = cv2.multiply(canvas, self._light, scale=1 / 255)
        blurred = cv2.GaussianBlur(lit, (0, 0), optics.blur_px)
        top, left = self._chance.integers(_NOISE_SHIFTS, size=2)
        noise = self._noise[top : top + height, left : left + width]
        frame = cv2.add(blurred, noise, dtype=cv2.CV_8U)
        if optics.jpeg_quality is None:
            return frame
        _, jpeg = cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, optics.jpeg_quality])
        return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))

    def _drawn_light(self) -> Picture:
        patches = 255 * self.optics.light * (1 - self.optics.shade * self._chance.random((3, 4)))
        return cv2.resize(patches.astype(np.uint8), self.optics.size_px)

    def _drawn_noise(self) -> Picture:
        size = np.array(self.optics.size_px[::-1]) + _NOISE_SHIFTS
        noise = self._chance.standard_normal(tuple(size), np.float32) * self.optics.noise
        return np.asarray(noise.round().astype(np.int8))

    def _rays(self, pixels: Points) -> Points:
        rays = cv2.undistortPoints(
            pixels.reshape(-1, 1, 2), self._matrix, self._bend, criteria=_NEWTON_STEPS
        )
        return rays.reshape(-1, 2)

    def _paint(self, surface: Surface, canvas: Picture) -> None:
        corners = surface.corners_mm
        outline = self.pixels_of(np.linspace(corners, np.roll(corners, 1, 0), 9).reshape(-1, 3))
        left, top = np.maximum(outline.min(axis=0) - 3, 0).astype(int)
        right, bottom = np.minimum(outline.max(axis=0) + 4, self.optics.size_px).astype(int)
        if left >= right or top >= bottom:
            return
        window = canvas[top:bottom, left:right]
        fine = int(np.clip(math.sqrt(_MOST_SAMPLES / window.size), 1, 3))
        layers = np.dstack([surface.picture, _opacity_of(surface)])
        # Detail finer than the samples would alias.
        shrink = fine * max(np.ptp(outline, axis=0)) / max(surface.picture.shape)
        if shrink < 0.5:
            layers = cv2.resize(layers, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        where = self._places_on(corners, layers.shape[1::-1], (left, top), window.shape, fine)
        samples = cv2.remap(layers, where, np.empty(0), cv2.INTER_LINEAR)
        if fine > 1:
            samples = cv2.resize(samples, window.shape[::-1], interpolation=cv2.INTER_AREA)
        # Beyond its edge both layers are 0, so the picture is already scaled by its coverage.
        shade, cover = cv2.split(samples)
        if surface.opacity is not None:
            shade = cv2.multiply(shade, cover, scale=1 / 255)
        window[:] = cv2.add(shade, cv2.multiply(window, cv2.bitwise_not(cover), scale=1 / 255))

    def _places_on(
        self,
        corners_mm: Points,
        texels: tuple[int, ...],
        origin_px: tuple[int, int],
        shape_px: tuple[int, ...],
        fine: int,
    ) -> Points:
        """For each sample in a window of the frame, the place in the surface's picture."""
        rows, columns = (-(-side // _MESH_PX) + 2 for side in shape_px)
        mesh = np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), axis=-1)
        rays = self._rays((mesh - 0.5) * _MESH_PX - 0.5 + origin_px)
        across, down = corners_mm[1] - corners_mm[0], corners_mm[3] - corners_mm[0]
        axes = np.stack([across, down, corners_mm[0] - self.position_mm], axis=1)
        hits = np.c_[rays, np.ones(len(rays))] @ np.linalg.inv(self._rotation @ axes).T
        places = hits[:, :2] / np.maximum(hits[:, 2:], 1e-9) * texels - 0.5
        coarse = np.clip(places, -1e5, 1e5).reshape(rows, columns, 2).astype(np.float32)
        step = _MESH_PX * fine
        dense: Points = cv2.resize(coarse, (columns * step, rows * step))
        return dense[step:, step:][: shape_px[0] * fine, : shape_px[1] * fine]


def _opacity_of(surface: Surface) -> Picture:
    return np.full_like(surface.picture, 255) if surface.opacity is None else surface.opacity


def _rotation(stance: Stance) -> Points:
    """Its rows are the picture's right, the picture's down, and the way that it looks."""
    tilt, way, roll = np.radians([stance.tilt_deg, stance.looks_towards_deg, stance.roll_deg])
    ahead = np.array([np.cos(way) * np.sin(tilt), np.sin(way) * np.sin(tilt), -np.cos(tilt)])
    level = np.array([np.sin(way), -np.cos(way), 0])
    right = np.cos(roll) * level + np.sin(roll) * np.cross(ahead, level)
    return np.array([right, np.cross(ahead, right), ahead])


def framing(optics: Optics, stance: Stance, points_mm: Points, fill: float = 0.9) -> Stance:
    """Aimed at the middle of some points, from so far that they fill that share of the picture."""
    size_px = np.array(optics.size_px)
    for _ in range(25):
        renderer = Renderer(optics, stance, 0)
        pixels = renderer.pixels_of(points_mm)
        low, high = pixels.min(axis=0), pixels.max(axis=0)
        off = ((low + high) / 2 - size_px / 2) / renderer._matrix[0, 0] * stance.distance_mm
        x_mm, y_mm = stance.target_mm + 0.7 * (off @ renderer._rotation[:2])[:2]
        distance_mm = stance.distance_mm * (((high - low) / size_px).max() / fill) ** 0.7
        stance = replace(stance, target_mm=(x_mm, y_mm), distance_mm=distance_mm)
    return stance
