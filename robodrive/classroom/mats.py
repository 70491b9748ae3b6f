"""Which of the user's robots drive on which mat, as the board changes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from robodrive.devices.options import CAMERA_OFF, DriveOptions
from robodrive.devices.seating import pieces_of
from robodrive.errors import InputError
from robodrive.files.fleet import Fleet, Robot
from robodrive.model.scene import BLOCK_TURNER, Scene
from robodrive.text import Message


def all_simulated(options: DriveOptions) -> bool:
    named = map(options.robot_for, options.robots.values())
    return all(robot.simulated for robot in (*named, *options.fleet_robots.values()))


def share_out(options: DriveOptions, mats: int) -> list[DriveOptions]:
    """The fleet's floor robots are dealt out in order.

    `--robot`, block turners and a real camera go to mat 1.
    """
    if mats == 1 or not (options.robots or options.fleet_robots):
        return [replace(options, seed=options.seed + mat) for mat in range(mats)]
    named = [options.robot_for(link) for link in options.robots.values()]
    fleet = options.fleet_robots
    spare = [name for name, robot in fleet.items() if robot not in named and not _lifts(robot)]
    served = int(any(piece != BLOCK_TURNER for piece in options.robots))
    if len(spare) + served < mats:
        message = Message("classroom.too-few-robots", mats=mats, count=len(spare) + served)
        raise InputError("no-robot", message)
    mat_of = {name: (index + served) % mats for index, name in enumerate(spare)}
    return [
        replace(
            options,
            robots={} if mat else options.robots,
            fleet=_with(options, {n: r for n, r in fleet.items() if mat_of.get(n, 0) == mat}),
            camera=options.camera if mat == 0 or all_simulated(options) else CAMERA_OFF,
            seed=options.seed + mat,
        )
        for mat in range(mats)
    ]


def fitted(options: DriveOptions, scene: Scene) -> DriveOptions:
    """For any board. A robot whose piece is not on it takes a free one, and a board that none of
    the robots can play is simulated."""
    pieces = pieces_of(scene)
    on_table = pieces == [BLOCK_TURNER]
    kept = {piece: link for piece, link in options.robots.items() if piece in pieces}
    free = [piece for piece in pieces if piece not in kept and not on_table]
    idle = [link for piece, link in options.robots.items() if piece not in (*kept, BLOCK_TURNER)]
    robots = kept | dict(zip(free, idle, strict=False))
    fleet = options.fleet_robots.values()
    if robots or any(_lifts(robot) == on_table for robot in fleet):
        return replace(options, robots=robots)
    if any(not robot.make and not robot.plays and not robot.simulated for robot in fleet):
        return replace(options, robots={})  # One of them may turn out to be a block turner.
    camera = options.camera if all_simulated(options) else CAMERA_OFF
    return replace(options, robots={}, fleet=_with(options, {}), camera=camera)


def _with(options: DriveOptions, robots: Mapping[str, Robot]) -> Fleet:
    return replace(options.fleet or Fleet(), robots=robots, warnings=())


def _lifts(robot: Robot) -> bool:
    return robot.make == BLOCK_TURNER or BLOCK_TURNER in robot.plays
