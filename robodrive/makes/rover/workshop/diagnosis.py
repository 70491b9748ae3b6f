"""What can be told of a rover that stands still, with nobody's help."""

from __future__ import annotations

import asyncio

from robodrive.devices.guide import Findings
from robodrive.errors import Problem
from robodrive.makes.rover.driver import RoverDriver
from robodrive.makes.rover.protocol import Inputs, ReadInputs, ReadSenses, Sense
from robodrive.workshop.firmware_health import firmware_health

SWITCHES = ("bumper", "button")
SIDES = ("left", "right")
LEAST_CONTRAST = 200
"""Between paper and line, of a floor sensor's 1023 levels."""
_SWITCHED_OFF_MV = 1000
_BATTERY_VERDICT_S = 1.1
"""The firmware calls a battery flat after a second, and opening the port may have rebooted it."""


async def settled_inputs(driver: RoverDriver) -> Inputs:
    await asyncio.sleep(_BATTERY_VERDICT_S)
    return await driver.ask(ReadInputs())


def at_rest(inputs: Inputs) -> Findings:
    """Any problem found here keeps the wheels from turning."""
    volts = inputs.battery_mv / 1000
    problems = [
        Problem(
            "switch-stuck",
            f"The {name} reads as pressed. Free it, or move its wire to the switch's normally "
            "open contact (NO).",
        )
        for name, closed in zip(SWITCHES, inputs.closed, strict=True)
        if closed
    ]
    if inputs.battery_mv < _SWITCHED_OFF_MV:
        message = "The motors have no power: USB cannot drive them. Put cells in, and switch it on."
        problems.append(Problem("battery-flat", message))
    elif inputs.battery_flat:
        message = f"The battery is flat, at {volts:.1f} V. Charge or change the cells."
        problems.append(Problem("battery-flat", message))
    powered = all(problem.code != "battery-flat" for problem in problems)
    passed = (f"The battery has {volts:.1f} V.",) if powered else ()
    return Findings(passed, problems=tuple(problems), measured={"battery_v": volts})


async def fitted_senses(driver: RoverDriver) -> Sense:
    """The gyro and the rear floor sensor, as far as they answer and its firmware can use them."""
    if not driver.witness.firmware_watches:
        return Sense(0)
    return Sense((await driver.ask(ReadSenses())).fitted)


def missing_senses(driver: RoverDriver, fitted: Sense) -> Findings:
    """A rover of the first build has neither part, which is no fault."""
    if not fitted:
        return Findings(
            (
                "It drives without a gyro or a rear floor sensor, so only its wheels vouch for "
                "where it is.",
            )
        )
    problems = []
    if Sense.GYRO not in fitted:
        message = "The gyro does not answer, so it cannot see its turns. Check its four wires."
        problems.append(Problem("gyro-dead", message))
    if Sense.REAR not in fitted and driver.setup.mat.line_mm:
        message = "The rear floor sensor sees nothing. Stand it on white paper, or check its wires."
        problems.append(Problem("sensor-dead", message))
    return Findings(problems=tuple(problems))


async def diagnose(driver: RoverDriver) -> Findings:
    found = at_rest(await settled_inputs(driver))
    passed, problems = firmware_health(
        driver,
        "Keep the motors' wires away from the sensors' and the Bluetooth module's, and check "
        "the capacitor on the Nano's 5V pin.",
    )
    senses = missing_senses(driver, await fitted_senses(driver))
    passed = [*found.passed, *passed, *senses.passed]
    problems = [*found.problems, *problems, *senses.problems]
    calibrated = (await driver.read_settings())["calibrated"]
    passed.append(
        "It is calibrated."
        if calibrated
        else "It can drive, and will be more exact after `robodrive calibrate`."
    )
    return Findings(tuple(passed), problems=tuple(problems), measured=found.measured)
