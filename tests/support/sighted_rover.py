"""A rover that is steered by a stand-in for the camera: the floor's truth, with its errors."""

import asyncio
import cmath
import math
import random

from robodrive.devices.witness import Offset
from tests.support.rovers import on_bench, random_cards

LOOK_S = 0.12
WORST_MM = 8.0
_WAVE_MM = 1500.0


class StandInCamera:
    """It errs by about 3 mm, in waves across the mat, and by 0.3 degrees at each look."""

    def __init__(self, bench, seed=0):
        self._bench = bench
        self._chance = random.Random(f"{seed} camera")
        self._phases = [self._chance.uniform(0, math.tau) for _ in range(4)]

    def offset(self, pose):
        floor, gauss = self._bench.world.floor, self._chance.gauss
        body = floor.bodies["beep"]
        places_mm = (body.x_mm, body.y_mm) * 2
        waves = [
            math.sin(math.tau * place_mm / _WAVE_MM + phase)
            for place_mm, phase in zip(places_mm, self._phases, strict=True)
        ]
        error = complex(waves[0] + waves[1], waves[2] + waves[3]) * WORST_MM / math.sqrt(8)
        error += complex(gauss(0, 0.3), gauss(0, 0.3))
        away = complex(body.x_mm, body.y_mm) - complex(*floor.mat.centre_mm(pose.square)) + error
        away /= 1j ** int(pose.facing)
        turned_deg = math.remainder(body.heading_deg - 90 * pose.facing, 360) + gauss(0, 0.3)
        return Offset(away.real, away.imag, turned_deg)

    async def look(self, pose):
        await asyncio.sleep(LOOK_S)
        return await self._bench.driver.sighted(self.offset(pose))


async def shove(bench, offset):
    """Slide and turn it by so much, from the way it faces, in half a second."""
    body, steps = bench.rover.body.disc, 25
    step = complex(offset.ahead_mm, offset.left_mm) * cmath.rect(1 / steps, body.heading_rad)
    for _ in range(steps):
        body.x_mm, body.y_mm = body.x_mm + step.real, body.y_mm + step.imag
        body.heading_rad += math.radians(offset.turned_deg) / steps
        await asyncio.sleep(0.5 / steps)


async def play_cards(bench, cards, seed=0, *, camera=True):
    """As in a game, so a doubt is raised. Returns how far from its square's middle each ended."""
    world, errors_mm = bench.world, []
    start, eye = world.scene.pieces["beep"], StandInCamera(bench, seed)
    await bench.driver.witness.placed(start)
    if camera:
        await eye.look(start)
    for card, pose in random_cards(random.Random(seed), world.scene, start, cards):
        assert await bench.driver.perform(card) is None
        errors_mm.append(world.floor.error_mm("beep", pose.square))
        if camera:
            await eye.look(pose)
    return errors_mm


def steered(world, cards, seed=0, *, camera=True):
    return on_bench(lambda bench: play_cards(bench, cards, seed, camera=camera), world)
