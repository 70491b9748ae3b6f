"""A simulated lifter and its driver, on the virtual clock."""

import asyncio
from dataclasses import dataclass

from robodrive.compiler.actions import RotateBlock
from robodrive.devices.base import Setup
from robodrive.files.board import load_board
from robodrive.games.rotodo.rules.move import TURNS
from robodrive.makes.lifter.driver import LifterDriver
from robodrive.makes.lifter.person import Helper
from robodrive.model.effects import TokenChanged
from robodrive.model.grid import Square
from robodrive.model.mat import Mat
from robodrive.model.scene import BLOCK_TURNER
from robodrive.model.tokens import NODES
from robodrive.sim.clock import run_virtual
from robodrive.sim.faults import parse_fault
from robodrive.sim.link import SimLink
from robodrive.sim.world import World
from tests.support.rovers import running


def block(text):
    corner, turn = text.split()
    return RotateBlock(Square.parse(corner), TURNS[turn])


def nodes_of(scene):
    return frozenset(token for token in scene.tokens if token.kind in NODES)


def lifter_world(board="small-duel", *, seed=0, calibrated=True, faults=()):
    world = World(Mat(), load_board(board).start.scene, seed, calibrated=calibrated)
    world.add(BLOCK_TURNER, BLOCK_TURNER)
    world.inject(map(parse_fault, faults))
    return world


@dataclass
class Table:
    world: World
    driver: LifterDriver
    faults: list
    """What the driver gave to `on_fault`."""

    @property
    def body(self):
        return self.world.devices[BLOCK_TURNER].body

    @property
    def place(self):
        """All that can move."""
        gantry = self.body.gantry
        return (*(slide.place for slide in gantry.slides), gantry.crank_deg)

    def inject(self, *faults):
        self.world.inject(map(parse_fault, faults))

    def guide(self, **answers):
        return _Guide(Helper(self.world, BLOCK_TURNER), answers)

    def set_out(self, scene):
        """As a person would after a fault."""
        tray = self.body.tray
        tray.clear_up()
        tray.seated = {token.square: token for token in nodes_of(scene)}

    async def reconnected(self):
        """As a later command would."""
        await self.driver.close()
        self.driver = _driver_for(self.world)
        await self.driver.connect()
        return self.driver

    async def until(self, condition, limit_s=30):
        async with asyncio.timeout(limit_s):
            while not condition():  # noqa: ASYNC110
                await asyncio.sleep(0.05)

    async def carrying(self, action):
        """Starts a move, and returns its task once the nodes are being turned."""
        move = asyncio.create_task(self.driver.perform(action))
        turn = self.body.gantry.slides[2]
        await self.until(lambda: len(self.body.tray.carried) == 4 and abs(turn.speed) > 100)
        return move

    async def play(self, position, move):
        """The lifter turns the block, and a person makes the flips. Returns the new position."""
        played = position.play(move.turn)
        await self.driver.perform(RotateBlock(move.corner, move.quarter_turns))
        for effect in played.effects:
            if isinstance(effect, TokenChanged):
                self.body.handled(effect.before, effect.after)
        return played.position


class _Guide:
    def __init__(self, somebody, answers):
        self.asked = []
        self.say = self.show = lambda anything: None
        self._somebody = somebody
        self._answers = {key.replace("_", "-"): list(given) for key, given in answers.items()}

    async def ask(self, question):
        self.asked.append(question.key)
        truth = await self._somebody(question)
        given = self._answers.get(question.key)
        return given.pop(0) if given else truth


def _driver_for(world):
    size = world.scene.width, world.scene.height
    return LifterDriver(SimLink(world, BLOCK_TURNER), Setup(board_size=size))


def at_table(scenario, world=None):
    """Run `await scenario(table)` with a connected driver, and return its result."""
    world = world or lifter_world()

    async def main():
        table = Table(world, _driver_for(world), [])
        table.driver.on_fault = table.faults.append
        async with running(world):
            await table.driver.connect()
            try:
                return await scenario(table)
            finally:
                await table.driver.close()

    return run_virtual(main())


def random_move(position, chance):
    """With every flip that is on offer."""
    move = chance.choice(position.legal_moves())
    while offers := sorted(position.flips_on_offer(move)):
        move = move._replace(flips=(*move.flips, chance.choice(offers)))
    return move
