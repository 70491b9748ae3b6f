"""Trials of the firmware images on the emulated chip, which tests and the benchmark share."""

import asyncio
import random

from robodrive.compiler.actions import Drive, Gesture
from robodrive.devices.witness import Evidence, Offset, Seen
from robodrive.errors import DeviceError
from robodrive.wire.frames import Frame, FrameReader
from robodrive.wire.messages import PROTOCOL_VERSION, Hello, Welcome
from tests.support.avr_rover import avr_world
from tests.support.rovers import on_bench, random_cards
from tests.support.sighted_rover import StandInCamera, shove

TOKEN = 0xC0FFEE42
MOST_FLASH_BYTES = {"rover": 24 * 1024, "lifter": 30 * 1024}
MOST_STATIC_BYTES = {"rover": 1280, "lifter": 1280}
"""The rover has a budget. The lifter need only leave room for a bootloader and a stack."""
LONGEST_TICK_S = 0.008
BYTE_S = 10 / 9600


def ask(chip, message, reply_type):
    """Send one frame and give the chip a fifth of a second to answer. None if it does not."""
    chip.feed(Frame.of(message).encode(TOKEN))
    frames = FrameReader(TOKEN).feed(chip.run(0.2))
    return next((reply_type.unpack(f.body) for f in frames if f.kind == reply_type.KIND), None)


def greet(chip):
    return ask(chip, Hello(PROTOCOL_VERSION, TOKEN, claim=1), Welcome)


def mid_drive(mishap, after_s, world):
    """Call `mishap(bench)` while it drives. Returns how long it drove on, and any fault."""

    async def scenario(bench):
        driving = asyncio.create_task(bench.driver.perform(Drive(3)))
        await asyncio.sleep(after_s)
        assert bench.rover.chip.time_s - bench.rover.last_step_s < 0.005, "it is not moving"
        began_s = mishap(bench) or bench.rover.chip.time_s
        await asyncio.sleep(2.5)
        drove_on_s = bench.rover.last_step_s - began_s
        assert bench.rover.coil_changes[-1][1] == 0, "the coils are still on"
        try:
            await driving
        except DeviceError as fault:
            return drove_on_s, fault
        return drove_on_s, None

    return on_bench(scenario, world)


def lose_host(bench):
    """Counted from the last frame that was sent to it, which is the worst case."""
    bench.inject("drop=3")
    return bench.rover.last_fed_s


def bump(bench):
    bench.rover.suffer("bump", 1.0)


def hang(bench):
    bench.rover.chip.hang()


def hard_lesson(cards, seed):
    """An uncalibrated rover steers, is shoved, sings and saves, amid junk. Returns its chip."""

    async def scenario(bench):
        async def chatter():
            while True:
                await bench.driver.read_settings()

        chatting = asyncio.create_task(chatter())
        bench.inject("junk=0.2", "repeat=0.2")
        start = bench.world.scene.pieces["beep"]
        await bench.driver.witness.placed(start)
        camera = StandInCamera(bench, seed)
        await shove(bench, Offset(20, 30, 20))
        await camera.look(start)
        for card, pose in random_cards(random.Random(seed), bench.world.scene, start, cards):
            await bench.driver.perform(card)
            assert bench.pose == str(pose)
            await camera.look(pose)
        for gesture in Gesture:
            await bench.driver.perform(gesture)
        assert await bench.driver.witness.look() == Seen(pose, Evidence.SENSORS)
        await bench.driver.rename("hard-lesson")
        chatting.cancel()
        return bench.rover.chip

    return on_bench(scenario, avr_world(seed=seed, calibrated=False))
