"""Random games of several robots, driven in the simulator with commands held up at random."""

import asyncio
import random

from hypothesis import strategies as st

from robodrive.api.drive import Drive
from robodrive.devices.options import DriveOptions
from robodrive.files.board import parse_board
from robodrive.files.program import parse_program
from robodrive.games.turtles.rules.deck import TURTLES
from robodrive.model.grid import Facing, Square
from robodrive.sim.clock import run_virtual
from tests.support.games import turtles_board
from tests.support.random_games import random_mari, random_witbots

CARDS = ["forward"] * 5 + ["left", "right"] * 2 + ["laser"]


def random_turtles(seed, turtles=None, turns=6):
    """(board, program) on a small board, where turtles meet, win and are undone."""
    chance = random.Random(f"turtles {seed}")
    names = TURTLES[: turtles or chance.randint(2, 4)]
    width, height = chance.randint(3, 6), chance.randint(3, 5)
    squares = [Square(column, row) for column in range(width) for row in range(height)]
    chance.shuffle(squares)
    start = {name: f"{squares.pop()} {chance.choice(list(Facing))}" for name in names}
    cells = {squares.pop(): "J" for _ in names}
    cells |= {square: chance.choice("#I~CC.......") for square in squares}
    rows = ["".join(cells.get(Square(c, r), ".") for c in range(width)) for r in range(height)]
    lines = [
        f"{chance.choice(names)}: {' '.join(chance.choices(CARDS, k=chance.randint(1, 6)))}"
        for _ in range(turns)
    ]
    return turtles_board("/".join(reversed(rows)), "deck = false", **start), "\n".join(lines)


def random_crowd(seed):
    """Two to four robots. Half of the games are Witbots, where rovers pass through each other."""
    if seed % 4 == 0:
        return random_turtles(seed)
    if seed % 4 == 1:
        return random_mari(seed, guards=1 + seed // 4 % 2)
    return random_witbots(seed, rounds=3)


crowds = st.integers(0, 10**6).map(random_crowd)


def _hold_up_commands(session, chance, longest_s):
    for driver in session.drivers.values():

        async def late(action, perform=driver.perform, in_order=asyncio.Lock()):  # noqa: B008
            async with in_order:
                await asyncio.sleep(chance.choice([0, chance.uniform(0, longest_s)]))
            await perform(action)

        driver.perform = late


def drive_game(board, program, *, seed=0, delay_s=0, options=None, listener=None, **settings):
    """The result and the session of a simulated run."""
    sessions = []

    def on_ready(session):
        sessions.append(session)
        if listener:
            session.listeners.append(lambda event: listener(session, event))
        if delay_s:
            _hold_up_commands(session, random.Random(seed), delay_s)

    drive = Drive(
        parse_board(board), parse_program(program), options or DriveOptions(seed=seed), **settings
    )

    async def bounded():
        async with asyncio.timeout(36_000):  # A deadlock would otherwise idle for ever.
            return await drive.run(on_ready=on_ready)

    return run_virtual(bounded()), sessions[0]


def true_poses(session):
    floor = session.devices.world.floor
    return {piece: floor.pose_of(piece) for piece, body in floor.bodies.items() if body.on_mat}
