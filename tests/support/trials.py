"""Long runs of the rover, which benchmarks make in full and tests make short."""

import asyncio
import itertools
import random
from dataclasses import dataclass, field, replace

from robodrive.makes.rover.workshop.calibration import calibrate
from robodrive.model.grid import Pose
from tests.support.rovers import MAT, QuietGuide, on_bench, random_cards, rover_world

START = Pose.parse("d4 east")
BAD_LINK = ("loss=0.2", "repeat=0.05", "damage=0.05")


@dataclass
class Drift:
    errors_mm: list = field(default_factory=list)
    """From the centre of the right square, after each card up to the first that ends elsewhere."""
    left_its_square: bool = False


def drift(seed, cards, *, calibrated, sensing, mat=MAT):
    """A rover with the full errors of a new one, before or after a real `calibrate`."""

    async def scenario(bench):
        floor, driver = bench.world.floor, bench.driver
        if calibrated:
            findings = await calibrate(driver, QuietGuide(bench.world))
            assert not findings.problems, findings
            floor.place("beep", START)
        if not sensing:
            driver.setup = replace(driver.setup, mat=replace(mat, line_mm=0))
        await driver.witness.placed(START)
        result = Drift()
        for card, pose in random_cards(random.Random(seed), floor.scene, START, cards):
            await driver.perform(card)
            result.errors_mm.append(floor.error_mm("beep", pose.square))
            if floor.pose_of("beep") != pose:
                result.left_its_square = True
                break
        return result

    return on_bench(scenario, rover_world(str(START), mat=mat, seed=seed, calibrated=False))


@dataclass
class Soak:
    expected: list
    visited: list
    """Every card changes the pose once, so a move lost, repeated or wrong shows here."""
    resent: int = 0
    seconds: float = 0.0


def soak(seed, commands, faults=BAD_LINK):
    """In bursts, so that one command may be lost while the next arrives, and the queue fills."""
    world = rover_world(str(START), seed=seed, faults=faults)
    cards = list(random_cards(random.Random(seed), world.scene, START, commands))
    result = Soak([START, *(pose for _, pose in cards)], [START])

    def watch():
        if (pose := world.floor.pose_of("beep")) != result.visited[-1]:
            result.visited.append(pose)

    async def scenario(bench):
        waiting, chance = iter(cards), random.Random(seed)
        while burst := list(itertools.islice(waiting, chance.randint(1, 6))):
            await asyncio.gather(*(bench.driver.perform(card) for card, _ in burst))
        result.seconds = world.time_s
        await asyncio.sleep(10)  # A move made twice would show by now.
        result.resent = bench.driver.resent

    world.watchers.append(watch)
    on_bench(scenario, world)
    return result
