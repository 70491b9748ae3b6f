import asyncio

import pytest

from robodrive.compiler.actions import Drive, Spin
from robodrive.devices.ready_made.motion import Motion
from robodrive.links.base import Advertisement
from robodrive.links.gatt import HM10
from robodrive.makes import all_makes
from robodrive.makes.finch import protocol as finch
from robodrive.sim.floor import Body
from robodrive.workshop.ready_made import diagnose
from tests.support.makes import START, bench, is_move, virtual

EITHER = [False, True]


@pytest.mark.parametrize(
    ("name", "services", "known"),
    [
        ("FN1A2B3", {finch.SERVICE}, True),
        ("FN1A2B3", set(), True),
        ("FN1A2B3", {HM10}, False),
        ("MB1A2B3", {finch.SERVICE}, False),
        ("FNORD", {finch.SERVICE}, False),
        (None, {finch.SERVICE}, False),
    ],
)
def test_it_is_known_by_its_name_unless_it_advertises_other_services(name, services, known):
    assert all_makes()["finch"].recognises(Advertisement("A", name, frozenset(services))) == known


@pytest.mark.parametrize(("v2", "start"), [(True, "6270"), (False, "6267")])
@virtual
async def test_reports_are_started_once_in_the_microbits_format(v2, start):
    async with bench("finch", microbit_v2=v2) as robot:
        assert [data.hex() for data in robot.link.sent] == ["d4", start]


@virtual
async def test_reports_left_running_by_a_killed_program_are_not_doubled():
    async with bench("finch", connect=False) as robot:
        robot.device.feed(finch.START_V1_REPORTS)
        await robot.driver.connect()
        assert len(robot.device.advance(0.35)) in (9, 10, 11)


@virtual
async def test_a_move_that_rounds_to_nothing_is_not_sent():
    async with bench("finch") as robot:
        await robot.driver.move(Motion(0.05))
        await robot.driver.move(Motion(0, 0.1))
        assert robot.link.moves == []


@virtual
async def test_the_emulator_runs_for_ever_on_zero_ticks():
    async with bench("finch") as robot:
        robot.device.feed(bytes.fromhex("d2 40 92 000000 12 000000"))
        await asyncio.sleep(20)
        assert not await robot.stands_still()


@virtual
async def test_the_emulator_reads_a_stream_and_skips_what_it_does_not_know():
    async with bench("finch") as robot:
        robot.device.feed(b"\x00\x17" + finch.lights((1, 2, 3), (0, 0, 0)) + finch.move(497, 497))
        await asyncio.sleep(2)
        assert robot.device.colour == (1, 2, 3)
        assert robot.error_mm == pytest.approx(100, abs=4)


@virtual
async def test_a_lost_command_is_sent_again_once_the_encoders_show_no_move():
    async with bench("finch") as robot:
        robot.link.lose_next(is_move)
        await robot.do(Drive(2))
        assert (robot.pose, robot.driver.resent) == (robot.planned, 1)


@virtual
async def test_a_command_that_is_only_late_is_not_carried_out_twice():
    async with bench("finch") as robot:
        feed = robot.device.feed
        robot.device.feed = lambda data: robot.after(1.2, feed, data)
        await robot.do(Spin(1), Drive(1))
        assert await robot.stands_still()
        assert (robot.error_mm < 10, robot.error_deg < 3) == (True, True)


@virtual
async def test_commands_that_never_arrive_are_given_up():
    async with bench("finch") as robot:
        robot.link.lose_next(is_move, count=100)
        problem = await robot.fails(Drive(1))
        assert (problem.code, len(robot.link.moves)) == ("move-timeout", 3)
        assert "had not begun" in problem.message


@pytest.mark.parametrize("action", [Drive(3), Drive(-3), Spin(2)])
@virtual
async def test_after_a_drop_it_goes_only_the_rest_of_the_way(action):
    async with bench("finch", zeroes_encoders_on_connecting=False) as robot:
        robot.centre()
        robot.after(0.6, robot.link.drop, 3)
        await robot.do(action)
        assert (robot.error_mm < 8, robot.error_deg < 2, robot.driver.resent) == (True, True, 1)


@pytest.mark.parametrize("drop_at_s", [0.01, 2])
@virtual
async def test_after_a_drop_that_zeroes_the_encoders_it_asks(drop_at_s):
    async with bench("finch", zeroes_encoders_on_connecting=True) as robot:
        robot.after(drop_at_s, robot.link.drop, 1)
        assert (await robot.fails(Drive(3))).code == "link-lost"
        assert len(robot.link.moves) == 1


@pytest.mark.parametrize("v2", EITHER)
@virtual
async def test_it_stops_short_of_a_robot_in_its_way_but_not_of_one_beyond(v2):
    async with bench("finch", microbit_v2=v2) as robot:
        robot.world.floor.add("other", Body(100, 100), START.moved(3))
        await robot.do(Drive(2))
        assert (await robot.fails(Drive(1))).code == "bumped"
        assert robot.world.floor.collisions == []


@virtual
async def test_one_jammed_wheel_stops_the_other():
    async with bench("finch") as robot:
        robot.after(1, lambda: setattr(robot.device.chassis.left, "speed_mm_s", 1e-9))
        assert (await robot.fails(Drive(3))).code == "move-incomplete"
        assert robot.error_deg < 25


@virtual
async def test_it_is_kept_awake_through_a_long_think():
    async with bench("finch") as robot:
        await asyncio.sleep(11 * 60)
        await robot.do(Drive(1))
        assert robot.device.powered
        await robot.driver.close()
        robot.device.advance(11 * 60)
        assert not robot.device.powered


@virtual
async def test_on_its_lowest_battery_level_a_v2_still_drives():
    async with bench("finch", microbit_v2=True) as robot:
        robot.device.chassis.battery_percent = 8
        await asyncio.sleep(1)
        await robot.do(Drive(1))
        assert [each.code for each in (await diagnose(robot.driver)).problems] == ["battery-low"]
        robot.suffer("flat-battery")
        assert "charge its low battery" in (await robot.fails(Drive(1))).message
