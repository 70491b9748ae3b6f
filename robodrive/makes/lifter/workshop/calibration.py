"""Measures where the tray lies, and how loud each disk's clicks are.

Places are complex numbers here: millimetres east and north.
"""

from __future__ import annotations

import asyncio
import cmath
import math
import statistics
from collections.abc import Mapping

from robodrive.compiler.actions import RotateBlock
from robodrive.devices.guide import Findings, Guide, Question
from robodrive.errors import Problem
from robodrive.makes.lifter import protocol as lifter
from robodrive.makes.lifter.driver import LifterDriver
from robodrive.makes.lifter.protocol import MAGNETS, Energise, GoTo, Lift, ReadLevels
from robodrive.makes.lifter.workshop.diagnosis import CORNERS
from robodrive.model.grid import Square

_A1 = Square(0, 0)
_WORST_MISS_MM = 2.0
_GRIPS = 6
_CLICK_S = 0.15
_THRESHOLD_SHARE = 0.3
"""Of the middling click. That is about half of the weakest."""
_FAINTEST_CLICK = 50
_TRAVEL_S = 30.0


async def calibrate(driver: LifterDriver, guide: Guide) -> Findings:
    size = {
        side: round(await _number(guide, side, f"How many {side} has the tray?", "squares"))
        for side in ("columns", "rows")
    }
    if min(size.values()) < 3:
        message = "A tray needs three columns and three rows to be measured. Add a tile."
        return Findings(problems=(Problem("bad-measurement", message),))
    if max(size.values()) > lifter.TRAY_SQUARES:
        text = f"Is it really {size['columns']} x {size['rows']}? If not, the head hits the frame."
        if await guide.ask(Question("large-tray", text, ("no", "yes"))) != "yes":
            return Findings(problems=(Problem("bad-measurement", "Count the squares again."),))
    # Until the very end, it refuses to play: half a calibration could misplace nodes unheard.
    await driver.store_settings(size | {"calibrated": 0})
    text = "Put nodes on a1, b1, a2 and b2, and take the marker off. Then keep your hands clear."
    await guide.ask(Question("nodes-on-a1", text))
    await driver.home()
    far = Square(size["columns"] - 2, size["rows"] - 2)
    measured = await _measure_tray(driver, guide, far)
    miss_mm = abs(await _miss(driver, guide, far))
    if miss_mm > _WORST_MISS_MM:
        message = (
            f"The far corner is still {miss_mm:.1f} mm out, so a measurement or its sign is wrong. "
            "Check that the tray cannot slide and the belts are tight."
        )
        return Findings(problems=(Problem("bad-measurement", message),), measured=measured)
    measured["head_angle_deg"] = await _measure_angle(driver, guide)
    guide.say("Listening to each magnet.")
    clicks = [await _middling_click(driver, magnet) for magnet in range(MAGNETS)]
    thresholds = [round(click * _THRESHOLD_SHARE) for click in clicks]
    noises = await _motor_noise(driver, far)
    for disk in range(MAGNETS):
        measured |= {f"click_{disk + 1}": clicks[disk], f"noise_{disk + 1}": noises[disk]}
    if problems := _judge_disks(clicks, thresholds, noises):
        return Findings(problems=problems, measured=measured)
    await store_thresholds(driver, thresholds)
    measured |= {f"threshold_{disk + 1}": level for disk, level in enumerate(thresholds)}
    guide.say("Turning the block at a1 half round, and back.")
    for _ in range(2):
        await driver.turn_block(RotateBlock(_A1, 2))
    await driver.store_settings({"calibrated": 1})
    passed = (f"The far corner is within {miss_mm:.1f} mm.", "It has played two moves by ear.")
    return Findings(passed, measured=measured)


async def store_thresholds(driver: LifterDriver, levels: list[int]) -> None:
    await driver.store_settings({f"threshold_{n + 1}": level for n, level in enumerate(levels)})


async def _number(guide: Guide, key: str, text: str, unit: str = "mm") -> float:
    """Bounded, so that a slip of the keys is refused as a setting and overflows nothing."""
    return min(max(float(await guide.ask(Question(key, text, unit=unit))), -1e6), 1e6)


async def _lower_over(driver: LifterDriver, block: Square) -> None:
    await driver.command(GoTo(*block), _TRAVEL_S)
    await driver.command(Lift(False))


async def _miss(driver: LifterDriver, guide: Guide, block: Square) -> complex:
    """From the pointer to where it should be."""
    await _lower_over(driver, block)
    guide.say(f"The pointer should be over the dot at the north-east corner of {block}.")
    text = "How far {} of the pointer is the dot? If it is {}, give a negative number."
    east_mm = await _number(guide, "dot-east", text.format("east", "west"))
    return complex(east_mm, await _number(guide, "dot-north", text.format("north", "south")))


def _vector(settings: Mapping[str, int], name: str) -> complex:
    return complex(settings[f"{name}_x"], settings[f"{name}_y"]) / 100


async def _measure_tray(driver: LifterDriver, guide: Guide, far: Square) -> dict[str, float]:
    old = await driver.read_settings()
    at_a1 = await _miss(driver, guide, _A1)
    in_the_east = await _miss(driver, guide, Square(far.column, 0))
    in_the_north = await _miss(driver, guide, Square(0, far.row))
    new = {
        "corner": _vector(old, "corner") + at_a1,
        "column": _vector(old, "column") + (in_the_east - at_a1) / far.column,
        "row": _vector(old, "row") + (in_the_north - at_a1) / far.row,
    }
    parts = {f"{name}_x": mm.real for name, mm in new.items()}
    parts |= {f"{name}_y": mm.imag for name, mm in new.items()}
    await driver.store_settings({name: round(100 * mm) for name, mm in parts.items()})
    measured = {
        "corner_x_mm": new["corner"].real,
        "corner_y_mm": new["corner"].imag,
        "pitch_x_mm": abs(new["column"]),
        "pitch_y_mm": abs(new["row"]),
        "tray_turned_deg": math.degrees(cmath.phase(new["column"])),
        "skew_deg": math.degrees(cmath.phase(new["row"] / new["column"])) - 90,
    }
    return {name: round(value, 2) for name, value in measured.items()}


async def _measure_angle(driver: LifterDriver, guide: Guide) -> float:
    await _lower_over(driver, _A1)
    text = "How far is the {} magnet from the tray's south edge?"
    west_mm, east_mm = [await _number(guide, f"edge-{c}", text.format(c)) for c in CORNERS[:2]]
    turned_deg = math.degrees(math.atan2(east_mm - west_mm, lifter.PITCH_MM))
    tenths = (await driver.read_settings())["angle"] - round(10 * turned_deg)
    await driver.store_settings({"angle": tenths})
    await _lower_over(driver, _A1)
    return tenths / 10


async def _middling_click(driver: LifterDriver, magnet: int) -> int:
    """The median, which a knock on the table does not move."""
    rises = []
    for on in [True, False] * _GRIPS:
        floor = (await driver.ask(ReadLevels())).floors[magnet]
        await driver.command(Energise(on << magnet))
        await asyncio.sleep(_CLICK_S)
        rises.append((await driver.ask(ReadLevels())).peaks[magnet] - floor)
    return round(statistics.median(rises))


async def _motor_noise(driver: LifterDriver, far: Square) -> list[int]:
    """Each disk's usual peak while the head travels."""
    await driver.command(Lift(True))
    travel = asyncio.ensure_future(driver.command(GoTo(*far), _TRAVEL_S))
    try:
        peaks = [(await driver.ask(ReadLevels())).peaks]
        while not travel.done():
            peaks.append((await driver.ask(ReadLevels())).peaks)
    finally:
        travel.cancel()
    travel.result()
    return [statistics.median_low(column) for column in zip(*peaks, strict=True)]


def _judge_disks(
    clicks: list[int], thresholds: list[int], noises: list[int]
) -> tuple[Problem, ...]:
    problems = []
    for corner, click, threshold, noise in zip(CORNERS, clicks, thresholds, noises, strict=True):
        if click < _FAINTEST_CLICK:
            message = (
                f"The {corner} magnet's clicks are too faint. Check that its node jumps, across a "
                "gap of 1.5 mm, and then run `robodrive selftest`."
            )
            problems.append(Problem("disk-silent", message))
        elif noise > threshold:
            message = (
                f"The motors are too loud at the {corner} disk for a drop to be heard. Keep its "
                "wires away from theirs, and turn the drivers' current down. If clicks are faint "
                "too, disks may be swapped, which `robodrive selftest` finds."
            )
            problems.append(Problem("too-noisy", message))
    return tuple(problems)
