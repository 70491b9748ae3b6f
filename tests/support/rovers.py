"""A simulated rover and its driver, on the virtual clock."""

import asyncio
import contextlib
from dataclasses import dataclass

from robodrive.compiler.actions import Drive, Spin
from robodrive.devices.base import Setup
from robodrive.makes.rover.driver import RoverDriver
from robodrive.makes.rover.person import Helper
from robodrive.model.grid import Pose
from robodrive.model.mat import Mat
from robodrive.model.scene import Scene
from robodrive.sim.clock import run_virtual
from robodrive.sim.faults import parse_fault
from robodrive.sim.link import SimLink
from robodrive.sim.world import World

MAT = Mat()


def rover_world(start="a1 east", *, mat=MAT, size=(8, 8), seed=0, calibrated=True, faults=()):
    scene = Scene(*size, frozenset(), {"beep": Pose.parse(start)})
    world = World(mat, scene, seed, calibrated=calibrated)
    world.add("beep")
    world.inject(map(parse_fault, faults))
    return world


@contextlib.asynccontextmanager
async def running(world):
    task = asyncio.create_task(world.run())
    try:
        yield
    finally:
        if task.done():
            task.result()
        task.cancel()


@dataclass
class Bench:
    world: World
    driver: RoverDriver
    faults: list
    """What the driver gave to `on_fault`."""

    @property
    def rover(self):
        return self.world.devices["beep"]

    @property
    def pose(self):
        return str(self.world.floor.pose_of("beep"))

    def error_mm(self):
        floor = self.world.floor
        return floor.error_mm("beep", floor.pose_of("beep").square)

    def inject(self, *faults):
        self.world.inject(map(parse_fault, faults))


class QuietGuide:
    """The simulated person answers, unless `answers` has the question's key."""

    def __init__(self, world, **answers):
        self.said, self.shown, self.asked = [], [], []
        self.say, self.show = self.said.append, self.shown.append
        self._person = Helper(world, "beep")
        self._answers = {key.replace("_", "-"): list(given) for key, given in answers.items()}

    async def ask(self, question):
        self.asked.append(question.key)
        truth = await self._person(question)
        given = self._answers.get(question.key)
        return given.pop(0) if given else truth


def on_bench(scenario, world=None, *, setup=None):
    """Run `await scenario(bench)` with a connected driver, and return its result."""
    world = world or rover_world()

    async def main():
        size = world.scene.width, world.scene.height
        driver = RoverDriver(SimLink(world, "beep"), setup or Setup(world.floor.mat, size))
        bench = Bench(world, driver, [])
        driver.on_fault = bench.faults.append
        async with running(world):
            await driver.connect()
            try:
                return await scenario(bench)
            finally:
                await driver.close()

    return run_virtual(main())


def random_cards(chance, scene, pose, count):
    """Forward, left and right in the ratio 2:1:1, never off the board, each with its end pose."""
    while count:
        card = chance.choice([Drive(1), Drive(1), Spin(1), Spin(-1)])
        after = pose.moved() if isinstance(card, Drive) else pose.turned(card.quarter_turns)
        if scene.has_ground(after.square):
            pose, count = after, count - 1
            yield card, pose
