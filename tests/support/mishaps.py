"""A short route on which something goes wrong at a moment drawn from the seed."""

import asyncio
import random
import re
from dataclasses import dataclass

from robodrive.compiler.actions import Drive, Gesture, Spin
from robodrive.errors import DeviceError
from robodrive.model.grid import Square
from robodrive.sim.clock import run_virtual
from tests.support.cli import cli, write_game
from tests.support.games import turtles_board
from tests.support.makes import bench, write_fleet

ROUTE = (Drive(2), Spin(1), Drive(1), Gesture.WIGGLE, Drive(-1), Spin(2), Drive(1))
ON_TARGET_MM, ON_TARGET_DEG = 45, 6


def lose_the_reply(robot, chance):
    """A robot that has no replies loses a second or so of its reports instead."""
    if robot.device.answers_moves:
        robot.link.lose_next(robot.device.is_move, "copies_in")
    else:
        robot.link.lose_next(lambda data: True, "copies_in", count=30)


def repeat_a_move(robot, chance):
    robot.link.copies_out = lambda data: 2 if robot.device.is_move(data) else 1


def slow_and_lossy(robot, chance):
    for trouble in (f"delay={chance.uniform(0.3, 3):.2f}", "loss=0.1", "repeat=0.05"):
        robot.suffer(trouble)


def fault(*choices):
    return lambda robot, chance: robot.suffer(chance.choice(choices))


MISHAPS = {
    "lost command": fault("lost-command"),
    "lost reply": lose_the_reply,
    "repeated command": repeat_a_move,
    "a tenth of all packets lost": fault("loss=0.1"),
    "damaged packets": fault("damage=0.05"),
    "slow link": fault("delay=0.1", "delay=0.3", "delay=0.6"),
    "very slow link": fault("delay=0.8", "delay=1", "delay=1.5", "delay=2", "delay=3", "delay=5"),
    "slow and lossy link": slow_and_lossy,
    "dropped link": lambda robot, chance: robot.link.drop(chance.uniform(0.1, 6)),
    "silent link": lambda robot, chance: robot.link.drop(chance.uniform(0.1, 6), noticed=False),
    "link gone for good": fault("drop=1000"),
    "bump": fault("bump=0.3", "bump=1", "bump=60"),
    "stall": fault("stall=0.3", "stall=1", "stall=60"),
    "picked up": fault("picked-up"),
    "reboot": fault("reboot"),
    "flat battery": fault("flat-battery"),
}


@dataclass(frozen=True)
class Ending:
    seed: int
    fault: str | None
    wrong: str | None
    """How the driver broke its promise, if it did."""


def trial(name, mishap, seed):
    return run_virtual(_trial(name, mishap, seed))


async def _trial(name, mishap, seed):
    chance = random.Random(f"{seed} {mishap}")
    async with bench(name, seed) as robot:
        seconds = sum(robot.make.seconds(action, robot.mat) for action in ROUTE)
        robot.after(chance.uniform(0, 0.8 * seconds), MISHAPS[mishap], robot, chance)
        for action in ROUTE:
            try:
                async with asyncio.timeout(180):
                    await robot.do(action)
            except DeviceError as error:
                return Ending(seed, error.problem.code, await _judge_fault(robot, error))
            if robot.error_mm > ON_TARGET_MM or robot.error_deg > ON_TARGET_DEG:
                off = f"{robot.error_mm:.0f} mm and {robot.error_deg:.0f} degrees"
                return Ending(seed, None, f"success after {action.text}, off by {off}")
        return Ending(seed, None, None if robot.body.on_mat else "success in mid-air")


async def _judge_fault(robot, error):
    message = error.problem.message
    if error not in robot.faults:
        return "on_fault was not called"
    if "pick it up" not in message and not await robot.stands_still():
        return f"still moving after: {message}"
    if error.squares_driven is not None and robot.pose != robot.planned.moved(error.squares_driven):
        return f"it is on {robot.pose}, not {error.squares_driven} squares from {robot.planned}"
    claim = re.search(r"had gone ([\d.]+) of (\d+)", message)
    heard_to_stop = error.problem.code != "link-lost" and "pick it up" not in message
    if claim and not heard_to_stop and robot.error_mm > 1.3 * int(claim[2]) * robot.mat.square_mm:
        return f"it has gone beyond its move: {message}"
    if claim and heard_to_stop:
        gone = robot.error_mm / robot.mat.square_mm
        if abs(float(claim[1]) - gone) > 0.3:
            return f"it had gone {gone:.1f} squares, but: {message}"
    return None


RUN_FAULTS = {
    "lost command": ["lost-command"],
    "dropped link": ["drop=0.5", "drop=3", "drop=60"],
    "very slow link": ["delay=1", "delay=2", "delay=4"],
    "bump": ["bump=0.3", "bump=60"],
    "stall": ["stall=1", "stall=60"],
}
_MAZE = turtles_board(". . # J/. # . ./. . . #")
_SOLUTION = "forward forward left forward right forward left forward"
_LAST_SEEN = re.compile(
    r"Beep was last seen (?:on|between) (\w+)"
    r"(?:(?: and|, facing \w+, and may have gone as far as) (\w+))?"
)


def run_trial(folder, name, mishap, seed):
    """The same through `robodrive run`, with the referee silent."""
    chance = random.Random(f"{seed} {mishap}")
    ran = cli(
        *("run", *write_game(folder, _MAZE, _SOLUTION), "--fleet", write_fleet(folder, name)),
        *("--json", "--no-referee", "--seed", seed),
        *("--fault", f"{chance.choice(RUN_FAULTS[mishap])}@{chance.uniform(0.5, 10):.2f}"),
    )
    fault, truth = ran.record["run"]["fault"], ran.record["run"]["truth"]["beep"]
    if fault is None:
        won = ran.status == 0 and truth == ran.record["pieces"]["beep"]
        return Ending(seed, None, None if won else f"status {ran.status}, on {truth}")
    said = _LAST_SEEN.search(fault["message"])
    told = ran.status == 3 and said
    if told:
        first, last = Square.parse(said[1]), Square.parse(said[2] or said[1])
        told = truth.split()[0] in map(str, (first, *first.path_to(last)))
    return Ending(seed, fault["code"], None if told else fault["message"])
