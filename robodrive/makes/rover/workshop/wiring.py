"""The guided self-test: inputs first, then one slow output at a time.

It tests the rover with its stored corrections in force, and changes those that turn out wrong.
"""

from __future__ import annotations

import asyncio
from dataclasses import replace
from typing import NoReturn

from robodrive.devices.guide import Findings, Guide, Question
from robodrive.errors import Problem
from robodrive.makes.rover import protocol as rover
from robodrive.makes.rover.driver import RoverDriver
from robodrive.makes.rover.protocol import Inputs, ReadInputs, ReadSenses, Sense, Signal, Wiring
from robodrive.makes.rover.workshop import diagnosis
from robodrive.makes.rover.workshop.diagnosis import LEAST_CONTRAST, SIDES, fitted_senses
from robodrive.makes.rover.workshop.gyro_trials import turned_deg

_FULL_SCALE = 1023
_SLOW_STEPS_PER_S = 400
_REFRESH_S = 0.1
_QUARTER_BY_HAND_DEG = (50, 130)
_MOTOR_REVERSED = (Wiring.LEFT_MOTOR_REVERSED, Wiring.RIGHT_MOTOR_REVERSED)
_CORRECTIONS = {
    Wiring.LEFT_MOTOR_REVERSED: ("motor-reversed", "The left motor ran backwards."),
    Wiring.RIGHT_MOTOR_REVERSED: ("motor-reversed", "The right motor ran backwards."),
    Wiring.MOTORS_SWAPPED: ("motors-swapped", "The left and right motors were swapped."),
    Wiring.SENSORS_SWAPPED: ("sensors-swapped", "The left and right floor sensors were swapped."),
    Wiring.SENSORS_REVERSED: ("sensors-reversed", "The floor sensors took black for white."),
    Wiring.SWITCHES_SWAPPED: ("switches-swapped", "The bumper and the button were swapped."),
    Wiring.GYRO_REVERSED: ("gyro-reversed", "The gyro took left for right."),
}


async def selftest(driver: RoverDriver, guide: Guide) -> Findings:
    stored = Wiring((await driver.read_settings())["wiring"])
    test = _SelfTest(driver, guide, stored)
    await test.ask_live("on-paper", "Switch the rover on, and stand it on the mat.")
    rest = diagnosis.at_rest(await test.switches(await diagnosis.settled_inputs(driver)))
    if driver.setup.mat.line_mm:
        await test.floor_sensors()
    else:
        guide.say("The floor sensors are left out, as line_mm is 0.")
    fitted = await fitted_senses(driver)
    senses = diagnosis.missing_senses(driver, fitted)
    if Sense.GYRO in fitted:
        await test.gyro()
    await test.light_and_buzzer()
    if rest.problems:
        guide.say("The motors are left out: they will not turn until the rest is put right.")
    else:
        await test.motors()
    await driver.store_settings({"wiring": test.wiring, **test.thresholds})
    corrected = [
        Problem(code, f"{mistake} The rover now makes up for that; leave the wires as they are.")
        for bit, (code, mistake) in _CORRECTIONS.items()
        if bit in test.wiring ^ stored
    ]
    return Findings(
        (*rest.passed, *test.passed, *senses.passed),
        tuple(corrected),
        (*rest.problems, *test.problems, *senses.problems),
        {**rest.measured, **test.thresholds},
    )


class _SelfTest:
    def __init__(self, driver: RoverDriver, guide: Guide, wiring: Wiring) -> None:
        self.wiring = wiring
        self.thresholds: dict[str, int] = {}
        self.passed: list[str] = []
        self.problems: list[Problem] = []
        self._driver = driver
        self._guide = guide

    async def ask_live(self, key: str, text: str) -> Inputs:
        """Show the inputs while a person does something, and return them as they then are."""
        display = asyncio.create_task(self._show_inputs())
        try:
            await self._guide.ask(Question(key, text))
        finally:
            display.cancel()
            await asyncio.gather(display, return_exceptions=True)
        return await self._driver.ask(ReadInputs())

    async def switches(self, at_first: Inputs) -> Inputs:
        """Returns `at_first` as it reads once the switches are the right way round."""
        inputs = at_first
        heard_as: list[int | None] = []
        for name in diagnosis.SWITCHES:
            before = inputs.presses
            inputs = await self.ask_live(f"press-{name}", f"Press the {name}, and let it go.")
            changed = [i for i in (0, 1) if inputs.presses[i] != before[i]]
            heard_as.append(changed[0] if len(changed) == 1 else None)
        if heard_as == [1, 0]:
            self.wiring ^= Wiring.SWITCHES_SWAPPED
            at_first = replace(at_first, closed=at_first.closed[::-1])
        elif heard_as[0] == heard_as[1]:
            heard_as = [i if heard == i else None for i, heard in enumerate(heard_as)]
        for name, heard, closed in zip(diagnosis.SWITCHES, heard_as, at_first.closed, strict=True):
            if not closed:
                self._judge(
                    heard is not None,
                    f"The {name} works.",
                    "switch-dead",
                    f"Pressing the {name} did nothing, or not that alone. Check its two wires.",
                )
        return at_first

    async def floor_sensors(self) -> None:
        # A step of its own: ink taken for paper would look like swapped and reversed sensors.
        text = "Stand the rover with every floor sensor over plain white, clear of all ink."
        blank = await self.ask_live("on-paper", text)
        has_rear = Sense.REAR in await fitted_senses(self._driver)
        rear_blank = (await self._driver.ask(ReadSenses())).rear if has_rear else None
        channels, rises, middles = [], [], []
        for side in SIDES:
            inputs = await self.ask_live(
                f"{side}-sensor-on-line",
                f"Stand the rover with its own front {side} floor sensor over a line of the mat, "
                "and the other at the front over white.",
            )
            changes = [inputs.floor[i] - blank.floor[i] for i in (0, 1)]
            answering = [i for i in (0, 1) if abs(changes[i]) >= LEAST_CONTRAST]
            if len(answering) == 1 and answering[0] not in channels:
                channels.append(answering[0])
                rises.append(changes[answering[0]] > 0)
                middles.append(blank.floor[answering[0]] + changes[answering[0]] // 2)
                self.passed.append(f"The {side} floor sensor sees the line.")
            else:
                self.problems.append(_blind(side))
        named = dict(zip(SIDES, middles, strict=False))
        if rear_blank is not None and (change := await self._rear_change(rear_blank)):
            rises.append(change > 0)
            named["rear"] = rear_blank + change // 2
        if len(channels) == len(SIDES):
            self._correct_sensors(channels[0] == 1, rises, named)
        if "rear_threshold" in self.thresholds:
            await self._feel_lifting(dark_is_high=rises[0])

    async def gyro(self) -> None:
        text = "Turn the rover by hand, a quarter turn to its own left, and let go of it."
        turn_deg = await turned_deg(self._driver, self.ask_live("turn-left-by-hand", text))
        least_deg, most_deg = _QUARTER_BY_HAND_DEG
        works = least_deg < abs(turn_deg) < most_deg
        advice = f"The gyro read {turn_deg:.0f}° for a quarter turn. Check that it lies flat."
        self._judge(works, "The gyro sees it turn.", "gyro-dead", advice)
        if works and turn_deg < 0:
            self.wiring ^= Wiring.GYRO_REVERSED

    async def light_and_buzzer(self) -> None:
        self._guide.say("Watch the light.")
        lit = await self._try(Signal(1, 0, 150), "saw-light", "Did the light come on?")
        advice = "The light stayed off. Check that its long leg is towards the Nano's pin."
        self._judge(lit, "The light works.", "light-dead", advice)
        self._guide.say("Listen.")
        heard = await self._try(Signal(0, 1000, 70), "heard-buzzer", "Did it beep?")
        advice = "The buzzer was silent. Check its wires, and that it is a passive piezo."
        self._judge(heard, "The buzzer works.", "buzzer-dead", advice)

    async def motors(self) -> None:
        text = "Stand the rover on a cup, with both wheels in the air and nothing on its bumper."
        await self._guide.ask(Question("wheels-free", text))
        seen = [await self._watch_motor(index) for index in (0, 1)]
        turned = [wheel for wheel, _ in seen]
        for side in SIDES:
            self._judge(
                turned.count(side) == 1,
                f"The {side} motor works.",
                "motor-dead",
                f"The {side} wheel did not turn by itself. If its motor hums, two of the four "
                "wires to its driver board are crossed. If not, check its plug and its power.",
            )
        if sorted(turned) != list(SIDES):
            return
        before = self.wiring
        self.wiring &= ~(_MOTOR_REVERSED[0] | _MOTOR_REVERSED[1])
        swapped = turned[0] != SIDES[0]
        if swapped:
            self.wiring ^= Wiring.MOTORS_SWAPPED
        for index, (wheel, forwards) in enumerate(seen):
            # The motors face opposite ways, so one that is driven as the other runs backwards.
            if (_MOTOR_REVERSED[index] in before) ^ (not forwards) ^ swapped:
                self.wiring |= _MOTOR_REVERSED[SIDES.index(wheel)]

    async def _rear_change(self, blank: int) -> int:
        """From paper to line, or 0 if the rear sensor cannot tell them apart."""
        text = "Stand the rover with its rear floor sensor over a line of the mat."
        await self.ask_live("rear-sensor-on-line", text)
        change = (await self._driver.ask(ReadSenses())).rear - blank
        if abs(change) < LEAST_CONTRAST:
            self.problems.append(_blind("rear"))
            return 0
        self.passed.append("The rear floor sensor sees the line.")
        return change

    async def _feel_lifting(self, *, dark_is_high: bool) -> None:
        inputs = await self.ask_live("in-the-air", "Hold the rover a hand's length above the mat.")
        levels = (*inputs.floor, (await self._driver.ask(ReadSenses())).rear)
        lightest = min(levels) if dark_is_high else _FULL_SCALE - max(levels)
        self._judge(
            lightest > rover.NO_FLOOR_LEVEL,
            "It can tell when it is lifted.",
            "sensor-dazzled",
            f"In the air, a floor sensor reads {lightest} and should read over "
            f"{rover.NO_FLOOR_LEVEL}, so the rover cannot tell when it is lifted. Keep sunlight "
            "and fingers away from them.",
        )
        await self.ask_live("on-paper", "Stand the rover on the mat again.")

    async def _show_inputs(self) -> NoReturn:
        has_rear = Sense.REAR in await fitted_senses(self._driver)
        while True:
            inputs = await self._driver.ask(ReadInputs())
            floor = list(zip(SIDES, inputs.floor, strict=True))
            if has_rear:
                floor.append(("rear", (await self._driver.ask(ReadSenses())).rear))
            closed = zip(diagnosis.SWITCHES, inputs.closed, strict=True)
            self._guide.show(
                {
                    **{f"{side} floor sensor": level for side, level in floor},
                    **{name: "pressed" if pressed else "free" for name, pressed in closed},
                    "battery": f"{inputs.battery_mv / 1000:.1f} V",
                }
            )
            await asyncio.sleep(_REFRESH_S)

    def _judge(self, works: bool, praise: str, code: str, advice: str) -> None:
        if works:
            self.passed.append(praise)
        else:
            self.problems.append(Problem(code, advice))

    def _correct_sensors(self, swapped: bool, rises: list[bool], middles: dict[str, int]) -> None:
        if len(set(rises)) > 1:
            message = "One floor sensor reads higher over black and one lower. Use ones alike."
            self.problems.append(Problem("sensors-unlike", message))
            return
        if swapped:
            self.wiring ^= Wiring.SENSORS_SWAPPED
        if not rises[0]:
            self.wiring ^= Wiring.SENSORS_REVERSED
        for side, middle in middles.items():
            self.thresholds[f"{side}_threshold"] = middle if rises[0] else _FULL_SCALE - middle

    async def _try(self, signal: Signal, key: str, text: str) -> bool:
        answer = "again"
        while answer == "again":
            await self._driver.command(signal, signal.ticks / 100)
            answer = await self._guide.ask(Question(key, text, ("yes", "no", "again")))
        return answer == "yes"

    async def _watch_motor(self, index: int) -> tuple[str, bool]:
        """Which wheel turns when one is told to go forwards, and whether it does."""
        steps = [0, 0]
        steps[index] = rover.STEPS_PER_TURN // 4
        text = "Which wheel turned, with the bumper pointing away from you?"
        wheel = "again"
        while wheel == "again":
            self._guide.say("Watch which wheel turns, and which way.")
            await self._driver.turn_wheels(steps[0], steps[1], _SLOW_STEPS_PER_S)
            choices = (*SIDES, "both", "neither", "again")
            wheel = await self._guide.ask(Question("which-wheel", text, choices))
        if wheel not in SIDES:
            return wheel, True
        text = "Did the top of that wheel move towards the bumper (forwards), or away from it?"
        way = await self._guide.ask(Question("which-way", text, ("forwards", "backwards")))
        return wheel, way == "forwards"


def _blind(side: str) -> Problem:
    return Problem(
        "sensor-dead",
        f"The {side} floor sensor cannot tell the line from the paper. Check its wires, and that "
        "it is pushed right down. Inkjet black can be invisible to it: try black tape.",
    )
