"""Measures how one rover differs from the design: by the mat's lines, or a camera, or a ruler."""

from __future__ import annotations

import math
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from robodrive.compiler.actions import Drive, Spin
from robodrive.devices.guide import Findings, Guide, Measuring, Question, WheelErrors
from robodrive.errors import DeviceError, Problem
from robodrive.makes.rover import protocol as rover
from robodrive.makes.rover.driver import MM_PER_STEP, RoverDriver
from robodrive.makes.rover.protocol import ReadInputs, ReadLearned, ReadSenses, Sense
from robodrive.makes.rover.workshop import diagnosis
from robodrive.makes.rover.workshop.diagnosis import LEAST_CONTRAST, SIDES
from robodrive.makes.rover.workshop.gyro_trials import tune_by_gyro
from robodrive.model.grid import Facing, Pose, Square

_TOUR = "d1 d4 a4 a1 b1 b4 c4 c1 a1 a2 d2 d3 a3 a1"
"""It crosses each line of a 4 x 4 corner at every square, and turns both ways, so that neither the
mat's errors nor a tyre's slip weighs much."""
_TOUR_SIDE = 4
_SHUTTLES = 3
"""Crossing one line forwards and backwards shows the backlash."""
_MOST_MISSED = 0.1
_USUAL_WHEEL_ERROR = 0.02
_MOST_MAT_ERROR = 0.01
_RULER_LEG_MM = 500
_RULER_HALF_TURNS = 3


async def calibrate(driver: RoverDriver, guide: Guide) -> Findings:
    return await _calibrate(driver, guide, _by_ruler)


async def calibrate_by_sight(driver: RoverDriver, guide: Guide, measure: Measuring) -> Findings:
    """Lines, if the mat has them, still come first: they set its floor sensors too."""
    return await _calibrate(driver, guide, partial(_by_sight, measure))


async def _calibrate(
    driver: RoverDriver,
    guide: Guide,
    without_lines: Callable[[RoverDriver, Guide], Awaitable[Findings]],
) -> Findings:
    rest = diagnosis.at_rest(await diagnosis.settled_inputs(driver))
    if rest.problems:
        return rest
    on_lines = driver.setup.mat.line_mm and min(driver.setup.board_size) > 1
    async with _at_a_safe_speed(driver):
        wheels = await (_by_lines if on_lines else without_lines)(driver, guide)
        if wheels.problems or Sense.GYRO not in await diagnosis.fitted_senses(driver):
            return wheels
        spins, settings = await tune_by_gyro(driver, guide)
    await driver.store_settings(settings)
    return Findings(
        wheels.passed + spins.passed,
        problems=spins.problems,
        measured={**wheels.measured, **spins.measured},
    )


@asynccontextmanager
async def _at_a_safe_speed(driver: RoverDriver) -> AsyncIterator[None]:
    """The stored speed may be why it is being calibrated, and lost steps would spoil the rest."""
    stored = (await driver.read_settings()).get("top_speed", 0)
    if stored <= rover.SAFE_STEPS_PER_S:
        yield
        return
    await driver.store_settings({"top_speed": rover.SAFE_STEPS_PER_S})
    try:
        yield
    finally:
        with suppress(DeviceError):
            await driver.stop()
            await driver.store_settings({"top_speed": stored})


def _failed(code: str, message: str) -> Findings:
    return Findings(problems=(Problem(code, message),))


async def _store(driver: RoverDriver, lengths: dict[str, int], how: str) -> Findings:
    await driver.store_settings({**lengths, "calibrated": 1})
    measured = {f"{name}_mm": value / 100 for name, value in lengths.items()}
    return Findings((f"Calibrated {how}, and stored in the rover.",), measured=measured)


def _tour(columns: int, rows: int) -> Iterator[Drive | Spin]:
    for _ in range(_SHUTTLES):
        yield from (Drive(1), Drive(-1))
    pose = Pose(Square(0, 0), Facing.EAST)
    for stop in map(Square.parse, _TOUR.split()):
        square = Square(min(stop.column, columns - 1), min(stop.row, rows - 1))
        if square != pose.square:
            facing = pose.square.facing_to(square)
            if facing != pose.facing:
                yield Spin(pose.facing.quarter_turns_to(facing))
            yield Drive(pose.square.distance_to(square))
            pose = Pose(square, facing)
    yield Spin(pose.facing.quarter_turns_to(Facing.EAST))


async def _by_lines(driver: RoverDriver, guide: Guide) -> Findings:
    columns, rows = (min(side, _TOUR_SIDE) for side in driver.setup.board_size)
    text = (
        f"Clear every square from a1 to {Square(columns - 1, rows - 1)}. "
        f"They should be {driver.setup.mat.square_mm:g} mm across. "
        "Put the rover in the middle of a1, facing b1."
    )
    await guide.ask(Question("on-first-square", text))

    thresholds = {}
    for side, paper, line in await _cross_a_line(driver):
        if line - paper < LEAST_CONTRAST:
            return _failed(
                "faint-lines",
                f"The {side} floor sensor saw no line. Inkjet black can be invisible to it: use a "
                "laser printer or black tape. Or else run `robodrive selftest --robot LINK`.",
            )
        thresholds[f"{side}_threshold"] = (paper + line) // 2
    old = await driver.read_settings()
    findings = Findings()
    try:
        # While it counts as uncalibrated, the firmware lets the lines move its measurements freely.
        await driver.store_settings({**thresholds, "calibrated": 0})
        findings = await _learn_on_tour(driver, guide, columns, rows)
    finally:
        if not findings.passed:
            with suppress(DeviceError):
                await driver.stop()
                await driver.store_settings(old)
    return findings


async def _cross_a_line(driver: RoverDriver) -> list[tuple[str, int, int]]:
    """There and back. Each floor sensor's name, and the lightest and darkest that it read."""
    has_rear = Sense.REAR in await diagnosis.fitted_senses(driver)
    beyond_mm = rover.REAR_SENSOR_BEHIND_MM + driver.setup.mat.line_mm if has_rear else 0
    steps = round((driver.setup.mat.square_mm / 2 + beyond_mm) / MM_PER_STEP)
    await driver.turn_wheels(steps, steps)
    inputs = await driver.ask(ReadInputs())
    levels = list(zip(SIDES, inputs.lightest, inputs.darkest, strict=True))
    if has_rear:
        senses = await driver.ask(ReadSenses())
        levels.append(("rear", senses.rear_lightest, senses.rear_darkest))
    await driver.turn_wheels(-steps, -steps)
    return levels


async def _learn_on_tour(driver: RoverDriver, guide: Guide, columns: int, rows: int) -> Findings:
    guide.say("It now drives about for four minutes. Do not touch it.")
    moves = list(_tour(columns, rows))
    for done, move in enumerate(moves):
        guide.show({"move": f"{done + 1} of {len(moves)}"})
        await driver.perform(move)
    learned = await driver.ask(ReadLearned())
    crossed = learned.lines_seen + learned.lines_missed
    if learned.lines_missed > _MOST_MISSED * crossed:
        return _failed(
            "faint-lines",
            f"It missed {learned.lines_missed} of {crossed} lines, so the result was not stored. "
            "Check square_mm and line_mm in the fleet file, and that the mat lies flat.",
        )
    names = (setting.name for setting in rover.VOCABULARY.settings)
    lengths = dict(zip(names, learned.values, strict=False))
    if wrong_size := await _check_mat(driver.setup.mat.square_mm, lengths, guide):
        return wrong_size
    return await _store(driver, lengths, f"on {learned.lines_seen} lines")


async def _check_mat(square_mm: float, lengths: dict[str, int], guide: Guide) -> Findings | None:
    """To the rover, a mat that was printed too small is the same as wheels that are too large."""
    wheel_mm = (lengths["left_wheel"] + lengths["right_wheel"]) / 200
    if abs(wheel_mm / rover.WHEEL_DIAMETER_MM - 1) <= _USUAL_WHEEL_ERROR:
        return None
    text = (
        "Either its wheels or the squares are not the usual size. "
        "How far is it from the middle of one line to the middle of the next?"
    )
    measured_mm = float(await guide.ask(Question("square-size", text, unit="mm")))
    if abs(measured_mm / square_mm - 1) <= _MOST_MAT_ERROR:
        return None
    return _failed(
        "bad-measurement",
        f"These squares are {measured_mm:g} mm, not {square_mm:g}, so the result was not stored. "
        f"Print the mat at 100 %, or give --fleet a file with square_mm = {measured_mm:g}.",
    )


async def _by_ruler(driver: RoverDriver, guide: Guide) -> Findings:
    """Two legs out show the wheels' sizes, and a spin and a leg back show the track."""
    leg = Drive(max(1, round(_RULER_LEG_MM / driver.setup.mat.square_mm)))
    planned_mm = leg.squares * driver.setup.mat.square_mm
    text = (
        f"Find a straight line on the floor, {2 * planned_mm / 1000:.1f} m long with room on both "
        "sides, and mark its start. Put the rover on it, facing along it, with the middle of its "
        "axle over the mark."
    )
    await guide.ask(Question("on-straight-line", text))
    await driver.store_settings({})  # So that it drives by what is stored, not what it has learned.
    old = await driver.read_settings()

    async def measure(key: str, text: str) -> float:
        return float(await guide.ask(Question(key, f"Do not move the rover. {text}", unit="mm")))

    async def drive_leg() -> float:
        await driver.drive_blind(leg)
        return await measure(
            "distance-left",
            "How far is the middle of its axle to the left of the line, looking from the mark? "
            "If it is to the right, put a minus.",
        )

    first_mm, second_mm = await drive_leg(), await drive_leg()
    ahead_mm = await measure("distance-ahead", "How far along the line has its axle come?")
    for _ in range(_RULER_HALF_TURNS):
        await driver.perform(Spin(2))
    third_mm = await drive_leg()

    sideways_mm = (first_mm, second_mm - first_mm, second_mm - third_mm)
    believable = all(abs(mm) < 0.7 * planned_mm for mm in sideways_mm)
    if not (believable and 0.9 < ahead_mm / (2 * planned_mm) < 1.1):
        return _failed(
            "bad-measurement",
            "Those measurements are too far from what the rover drove, so the result was not "
            "stored. Measure in millimetres, and try again.",
        )
    first, second, third = (math.asin(mm / planned_mm) for mm in sideways_mm)
    leg_mm = ahead_mm / (math.cos(first) + math.cos(second))
    scale = leg_mm / planned_mm
    veer_rad = second - first
    overspin = (third - second - veer_rad) / (_RULER_HALF_TURNS * math.pi)
    errors = WheelErrors(scale, 1 + overspin, math.degrees(veer_rad) / leg_mm)
    return await _store(driver, _corrected(old, errors), "with a ruler")


async def _by_sight(measure: Measuring, driver: RoverDriver, _: Guide) -> Findings:
    await driver.store_settings({})  # So that it drives by what is stored, not what it has learned.
    old = await driver.read_settings()
    return await _store(driver, _corrected(old, await measure()), "by the camera")


def _corrected(old: dict[str, int], errors: WheelErrors) -> dict[str, int]:
    scale = errors.distance
    track = old["track"] * scale / errors.turn
    mismatch = math.radians(errors.veer_deg_per_mm) * track / 100
    return {
        "left_wheel": round(old["left_wheel"] * scale * (1 - mismatch / 2)),
        "right_wheel": round(old["right_wheel"] * scale * (1 + mismatch / 2)),
        "track": round(track),
    }
