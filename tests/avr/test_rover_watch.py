"""The gyro's bus, and what the rover remembers over a reset, on the committed .hex."""

import asyncio

import pytest

from robodrive.compiler.actions import Drive, Spin
from robodrive.devices.witness import Disputed, Evidence, Seen, Unseen
from robodrive.errors import DeviceError
from robodrive.makes.rover.protocol import ReadSenses
from robodrive.makes.rover.workshop.gyro_trials import turned_deg
from robodrive.model.grid import Pose
from tests.support.avr_rover import avr_world
from tests.support.rovers import on_bench
from tests.support.simavr import BOOTLOADERS

START = Pose.parse("a1 east")


def test_the_gyro_is_woken_and_read_at_its_scale_and_again_after_losing_power():
    async def scenario(bench):
        turns_deg = []
        for _ in range(2):
            await asyncio.sleep(1)
            turns_deg.append(await turned_deg(bench.driver, bench.driver.perform(Spin(-1))))
            bench.rover.chip.i2c.lose_power()
        return turns_deg

    assert on_bench(scenario, avr_world()) == pytest.approx([-90, -90], abs=5)


def test_with_nothing_on_the_bus_it_drives_unseen():
    async def scenario(bench):
        bench.inject("first-build")
        await bench.driver.witness.placed(START)
        await bench.driver.perform(Drive(1))
        fitted = (await bench.driver.ask(ReadSenses())).fitted
        return bench.pose, fitted, await bench.driver.witness.look()

    assert on_bench(scenario, avr_world()) == ("b1 east", 0, Unseen())


@pytest.mark.parametrize(("action", "fault"), [(Spin(1), "stall=1"), (Drive(1), "stall=2")])
def test_a_held_rover_is_unsure(action, fault):
    async def scenario(bench):
        await bench.driver.witness.placed(START)
        bench.inject(fault)
        await bench.driver.perform(action)

    with pytest.raises(DeviceError) as caught:
        on_bench(scenario, avr_world())
    assert caught.value.problem.code == "unsure"


@pytest.mark.parametrize("bootloader", BOOTLOADERS)
def test_its_place_outlasts_the_reset_of_opening_a_port_but_not_a_power_cut(bootloader):
    async def scenario(bench):
        driver, chip = bench.driver, bench.rover.chip

        async def look_after(restart):
            await driver.close()
            restart()
            await driver.connect()
            return await driver.witness.look()

        await driver.witness.placed(START)
        await driver.perform(Spin(1))
        assert await look_after(chip.reset) == Seen(START.turned(1), Evidence.SENSORS)
        await driver.witness.placed(START.turned(1))
        driving = asyncio.create_task(driver.perform(Drive(1)))
        await asyncio.sleep(1)
        cut_short = await look_after(chip.reset)
        await asyncio.gather(driving, return_exceptions=True)
        assert isinstance(cut_short, Disputed)
        assert cut_short.lifted is False
        assert await look_after(chip.cut_power) == Unseen()

    on_bench(scenario, avr_world(bootloader=bootloader))
