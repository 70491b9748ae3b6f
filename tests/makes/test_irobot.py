import asyncio
from contextlib import nullcontext

import pytest

from robodrive.compiler.actions import Drive, Gesture, Spin
from robodrive.errors import DeviceError
from robodrive.links.base import Advertisement
from robodrive.makes import all_makes
from robodrive.makes.irobot import protocol as irobot
from robodrive.makes.irobot.protocol import Packet
from robodrive.workshop.ready_made import diagnose
from tests.support.makes import PIECE, START, bench, is_move, virtual

both = pytest.mark.parametrize("name", ["root", "create3"])
EITHER = [False, True]


def advertising(model):
    return Advertisement("AA:BB", "FN12345", manufacturer_data={0x0600: model})


def stops(robot):
    return [data for data in robot.link.sent if data[:2] == b"\x00\x03"]


@pytest.mark.parametrize(
    ("model", "names"), [(b"RT0", ["root"]), (b"RT1", ["root"]), (b"Ci3", ["create3"]), (b"", [])]
)
def test_the_model_tells_the_make_whatever_the_name(model, names):
    assert [m.name for m in all_makes().values() if m.recognises(advertising(model))] == names


@virtual
async def test_a_create3_is_not_driven_as_a_root():
    async with bench("root", connect=False) as robot:
        robot.link.advertisement = advertising(b"Ci3")
        with pytest.raises(DeviceError, match='make = "create3"'):
            await robot.driver.connect()
        assert robot.link.sent == []


@both
@pytest.mark.parametrize("halts", EITHER)
@pytest.mark.parametrize("finish_first", EITHER)
@virtual
async def test_finished_after_a_bump_is_not_success(name, halts, finish_first):
    async with bench(name, halts_on_bump=halts, finishes_before_event=finish_first) as robot:
        robot.link.sent.clear()
        robot.suffer("bump=60@1")
        move = asyncio.create_task(robot.fails(Drive(3)))
        await asyncio.sleep(1.11)
        assert stops(robot)
        assert not robot.device.chassis.running
        assert (await move).code == "bumped"


@both
@pytest.mark.parametrize("old_event", EITHER)
@pytest.mark.parametrize("finishes", EITHER)
@virtual
async def test_a_stall_is_heard_under_either_number(name, old_event, finishes):
    async with bench(name, old_stall_event=old_event, finishes_on_stall=finishes) as robot:
        robot.suffer("stall=60@1")
        assert (await asyncio.wait_for(robot.fails(Drive(3)), 2)).code == "stalled"


@pytest.mark.parametrize("finishes", EITHER)
@virtual
async def test_a_create3_sees_from_its_pose_a_stall_whose_event_was_lost(finishes):
    async with bench("create3", finishes_on_stall=finishes) as robot:
        robot.link.copies_in = lambda data: data[1] != 29
        robot.suffer("stall=60@2")
        problem = await robot.fails(Drive(3))
        assert problem.code == ("move-incomplete" if finishes else "stalled")
        assert f"{robot.error_mm / robot.mat.square_mm:.1f} of 3 squares" in problem.message


@virtual
async def test_a_release_gives_away_a_bump_that_was_lost():
    async with bench("root", halts_on_bump=False) as robot:
        robot.link.lose_next(lambda data: data[0] == 12, "copies_in")
        robot.suffer("bump=2@1")
        assert (await robot.fails(Drive(3))).code == "bumped"


@pytest.mark.parametrize("pose_works", EITHER)
@virtual
async def test_a_root_is_never_sent_a_move_twice(pose_works):
    async with bench("root", pose_works=pose_works) as robot:
        robot.link.lose_next(is_move)
        problem = await robot.fails(Drive(1))
        assert (problem.code, len(robot.link.moves), robot.pose) == ("move-timeout", 1, START)
        assert "look where it stands" in problem.message


@pytest.mark.parametrize("strict", EITHER)
@pytest.mark.parametrize(("way", "resent"), [("copies_out", 1), ("copies_in", 0)])
@virtual
async def test_a_create3_is_sent_a_move_again_only_if_it_has_not_stirred(strict, way, resent):
    async with bench("create3", ignores_ids_out_of_order=strict) as robot:
        robot.link.lose_next(is_move, way)
        await robot.do(Spin(2))
        assert (robot.pose, robot.driver.resent) == (robot.planned, resent)


@both
@pytest.mark.parametrize("runs_on", EITHER)
@virtual
async def test_after_a_drop_in_mid_move_it_is_found_again_and_stopped(name, runs_on):
    async with bench(name, runs_on_unlinked=runs_on) as robot:
        robot.after(1, robot.link.drop, 1)
        assert (await robot.fails(Drive(6))).code == "link-lost"
        assert await robot.stands_still()
        assert (len(robot.link.moves), robot.error_mm < 3 * robot.mat.square_mm) == (1, True)


@both
@virtual
async def test_the_button_is_a_fault_in_a_move_and_at_rest(name):
    async with bench(name) as robot:
        robot.suffer("button@1")
        await robot.fails(Drive(3))
        robot.suffer("button")
        await asyncio.sleep(1)
        assert [fault.problem.code for fault in robot.faults] == ["button"] * 2


@both
@virtual
async def test_it_may_be_handled_at_rest_but_will_not_set_off_in_the_air(name):
    async with bench(name) as robot:
        robot.world.floor.place(PIECE, None)
        await asyncio.sleep(1)
        assert robot.faults == []
        assert (await robot.fails(Drive(1))).code == "picked-up"
        assert robot.link.moves == []
        robot.world.floor.place(PIECE, START)
        await robot.do(Drive(1))


@both
@virtual
async def test_ids_count_up_through_the_wrap(name):
    async with bench(name, ignores_ids_out_of_order=True) as robot:
        robot.link.sent.clear()
        for _ in range(30):
            await robot.do(Gesture.LASER, Spin(1))
        ids = [data[2] for data in robot.link.sent]
        assert len(ids) > 256
        assert ids == [(ids[0] + count) % 256 for count in range(len(ids))]


@both
@virtual
async def test_it_is_left_stopped_and_told_to_drop_the_link(name):
    async with bench(name) as robot:
        await robot.driver.close()
        last = [Packet.decode(data).kind for data in robot.link.sent[-3:]]
        assert last == [irobot.STOP, irobot.LIGHTS, irobot.DISCONNECT]


@virtual
async def test_the_emulator_zeroes_its_pose_on_stop_and_turns_clockwise():
    async with bench("create3", connect=False, ignores_ids_out_of_order=True) as robot:

        def replies(*requests):
            for request in requests:
                robot.device.feed(request.encode())
            sent = map(Packet.decode, robot.device.advance(2))
            return [irobot.Odometry.of(packet)[1:] for packet in sent if packet.device == 1]

        assert replies(irobot.ROTATE.request(0, 900)) == [(0, 0, 0)]
        assert replies(irobot.DRIVE.request(1, 150)) == [(150, 0, 0)]
        assert replies(irobot.DRIVE.request(9, 150)) == []
        assert replies(irobot.STOP.request(0), irobot.POSE.request(1)) == [(0, 0, 900)]


@pytest.mark.parametrize(
    ("name", "versions", "shown", "too_old"),
    [
        ("create3", "48 02 0100 0100 0105 06", "H.2.6", False),
        ("create3", "48 01 0100 0100 0105 00", "H.1.0", False),
        ("create3", "48 00 0100 0100 0105 00", "H.0.0", True),
        ("create3", "47 04 0100 0100 0105 01", "G.4.1", False),
        ("create3", "47 04 0100 0100 0105 00", "G.4.0", True),
        ("create3", "49 00 0100 0100 0105 00", "I.0.0", False),
        ("root", "02 07 0100 0100 0103 00", "2.7", False),
    ],
)
@virtual
async def test_firmware_is_named_as_its_maker_does_and_checked(name, versions, shown, too_old):
    async with bench(name, connect=False) as robot:
        robot.device.versions = tuple(bytes.fromhex(versions))
        assert (await robot.driver.connect()).firmware == shown
        warnings = [await robot.driver.perform(Spin(1)) for _ in range(2)]
        problems = (await diagnose(robot.driver)).problems
    assert [each.code for each in problems] == ["old-firmware"] * too_old
    assert warnings == [problems[0] if too_old else None, None]


@virtual
async def test_the_emulated_create3_has_a_letter_and_can_be_made_old():
    async with bench("create3") as robot:
        assert robot.driver.identity.firmware in ("H.2.6", "H.1.0")
    async with bench("create3", connect=False) as robot:
        robot.device.suffer("old-firmware", 0)
        assert (await robot.driver.connect()).firmware == "G.3.1"


@pytest.mark.parametrize(
    ("motor", "cause", "stalled"), [(0, 0, False), (2, 1, False), (1, 1, True)]
)
@virtual
async def test_only_a_wheel_with_a_cause_has_stalled(motor, cause, stalled):
    async with bench("root") as robot:
        robot.after(1, robot.driver.receive, irobot.STALL.reply(0, 0, motor, cause).encode())
        with pytest.raises(DeviceError, match="will not turn") if stalled else nullcontext():
            await robot.do(Drive(2))
