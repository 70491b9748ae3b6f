"""What a rover can measure by spinning on the spot: its gyro's scale, and its motors' limit."""

from __future__ import annotations

import asyncio
import math
from collections.abc import Awaitable

from robodrive.compiler.actions import Spin
from robodrive.devices.guide import Findings, Guide
from robodrive.errors import Problem
from robodrive.makes.rover import protocol as rover
from robodrive.makes.rover.driver import MM_PER_STEP, RoverDriver
from robodrive.makes.rover.protocol import ReadSenses

_TRIAL_SPEEDS = range(600, rover.TRIAL_STEPS_PER_S + 1, 50)
_SAFE_SHARE = 0.85
"""Of the fastest speed that worked. The rest is for a battery that runs down, and a rough seam."""
_QUARTER_TURN_STEPS = round(rover.TRACK_MM * math.pi / 4 / MM_PER_STEP)
_MOST_ERROR = 0.12
"""Of a turn. A motor that stalls loses far more."""
_COME_TO_REST_S = 0.2


async def turned_deg(driver: RoverDriver, during: Awaitable[object]) -> float:
    """To the left, by the gyro."""
    before = await driver.ask(ReadSenses())
    await during
    await asyncio.sleep(_COME_TO_REST_S)
    after = await driver.ask(ReadSenses())
    return math.degrees((after.turned_mrad - before.turned_mrad) / 1000)


async def tune_by_gyro(driver: RoverDriver, guide: Guide) -> tuple[Findings, dict[str, int]]:
    """With the settings to store. It needs calibrated wheels, and may leave the rover askew."""
    guide.say("It now spins on the spot for a minute, faster and faster. Do not touch it.")
    share = sum([await turned_deg(driver, driver.perform(Spin(2))) for _ in range(2)]) / 360
    if abs(share - 1) > _MOST_ERROR:
        message = (
            f"In a whole turn to the left, the gyro read {360 * share:.0f}°, so its scale and the "
            "top speed were not stored. Run `robodrive selftest --robot LINK`."
        )
        return Findings(problems=(Problem("bad-measurement", message),)), {}
    fastest = await _fastest_speed(driver, guide, 90 * share)
    if fastest is None:
        message = (
            f"The motors lose steps even at {_TRIAL_SPEEDS[0]} a second, so no top speed was "
            "stored. Charge the cells, and check that the wheels turn freely."
        )
        return Findings(problems=(Problem("motors-weak", message),)), {}
    scale = round((await driver.read_settings())["gyro_scale"] / share)
    speed = min(rover.TOP_STEPS_PER_S, int(_SAFE_SHARE * fastest) // 10 * 10)
    findings = Findings(
        (f"The motors manage {fastest} half-steps a second, so its top speed is now {speed}.",),
        measured={"gyro_scale": scale / 1000, "top_speed_steps_per_s": speed},
    )
    return findings, {"gyro_scale": scale, "top_speed": speed}


async def _fastest_speed(driver: RoverDriver, guide: Guide, quarter_deg: float) -> int | None:
    fastest = None
    for speed in _TRIAL_SPEEDS:
        guide.show({"half-steps a second": speed})
        for way in (1, -1):
            steps = way * _QUARTER_TURN_STEPS
            turn_deg = await turned_deg(driver, driver.turn_wheels(-steps, steps, speed))
            if abs(way * turn_deg / quarter_deg - 1) > _MOST_ERROR:
                return fastest
        fastest = speed
    return fastest
