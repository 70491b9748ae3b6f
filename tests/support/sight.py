"""Rendered pictures of a mat with robots on it, and where those really are."""

import math
import random
import time
from dataclasses import dataclass, replace

from robodrive.model.tags import TaggedMat
from robodrive.sight.plan import CameraPlan, RobotTag
from robodrive.sight.survey import Surveyor
from robodrive.sim.camera import scenery
from robodrive.sim.camera.renderer import Renderer
from robodrive.sim.camera.webcam import drawn_optics, drawn_stance

HD, FULL_HD = (1280, 720), (1920, 1080)
MAT = TaggedMat(8, 8, 180)
NAMES = ("alpha", "beta", "gamma", "delta")


class Studio:
    """One camera over one mat. `optics` override those that the seed draws."""

    def __init__(
        self, seed, size_px=HD, tilt_deg=20, *, mat=MAT, tag_mm=80, laid_off_mm=1.0, **optics
    ):
        self.chance = chance = random.Random(f"studio {seed}")
        tags = {name: RobotTag(10 + n, 80, tag_mm) for n, name in enumerate(NAMES)}
        self.plan = CameraPlan("sim", mat, tags)
        self.optics = replace(drawn_optics(chance, size_px), **{"jpeg_quality": 80, **optics})
        self.corners = scenery.corner_surfaces(mat, chance, laid_off_mm)
        self.aim(drawn_stance(chance, self.optics, mat, tilt_deg))

    def aim(self, stance):
        self.renderer = renderer = Renderer(self.optics, stance, self.chance.randrange(2**32))
        mat = scenery.mat_surface(self.plan.mat, 10)
        self._backdrop = renderer.painted([mat], renderer.bare(120))

    def scatter(self):
        """Each robot anywhere within 50 mm of the middle of a square of its own, facing any way."""
        mat, chance = self.plan.mat, self.chance
        squares = [(c, r) for c in range(mat.columns) for r in range(mat.rows)]
        while True:
            places = {
                name: (
                    *((at + 0.5) * mat.square_mm + chance.uniform(-50, 50) for at in square),
                    chance.uniform(-180, 180),
                )
                for name, square in zip(NAMES, chance.sample(squares, len(NAMES)), strict=True)
            }
            pairs = [(a, b) for a in places.values() for b in places.values() if a is not b]
            if all(math.dist(a[:2], b[:2]) > 150 for a, b in pairs):
                return places

    def robot(self, name, x_mm, y_mm, heading_deg):
        """Its tag is not quite level, but points exactly its way."""
        tag = self.plan.robots[name]
        sticking = scenery.Sticking.drawn(random.Random(f"{name} {self.optics}"))._replace(
            askew_deg=0
        )
        return scenery.robot_surfaces(tag, 70, (x_mm, y_mm, 0), heading_deg, sticking)

    def picture(self, places=None, *, corners=None, more=()):
        things = [each for name, at in (places or {}).items() for each in self.robot(name, *at)]
        surfaces = [*(self.corners if corners is None else corners), *things, *more]
        return self.renderer.expose(self.renderer.painted(surfaces, self._backdrop))


@dataclass
class Seeing:
    off_mm: list
    off_deg: list
    """Both are infinite for a robot that was not seen."""
    wrong_squares: int
    cpu_s: list
    """For each frame. The first includes finding the camera."""


def seeing(studio, frames):
    surveyor, result = Surveyor(studio.plan), Seeing([], [], 0, [])
    square_mm = studio.plan.mat.square_mm
    for _ in range(frames):
        truth = studio.scatter()
        picture = studio.picture(truth)
        began_s = time.process_time()
        view = surveyor.view(picture)
        result.cpu_s.append(time.process_time() - began_s)
        for name, (x_mm, y_mm, heading_deg) in truth.items():
            place = view.places.get(name)
            result.off_mm.append(math.dist(place[:2], (x_mm, y_mm)) if place else math.inf)
            turned_deg = math.remainder(place.heading_deg - heading_deg, 360) if place else math.inf
            result.off_deg.append(abs(turned_deg))
            if place:
                squares = [(x // square_mm, y // square_mm) for x, y in (place[:2], (x_mm, y_mm))]
                result.wrong_squares += squares[0] != squares[1]
    return result
