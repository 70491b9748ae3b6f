"""Steering by a camera. Every position here is the physical model's, never the firmware's."""

import asyncio
import math

import pytest

from robodrive.compiler.actions import Drive, Spin
from robodrive.devices.witness import Disputed, Evidence, Offset, Seen
from robodrive.errors import DeviceError
from robodrive.makes.rover.protocol import ReadLearned, Sighted
from robodrive.model.grid import Pose
from robodrive.model.mat import Mat
from robodrive.sim.mat_lines import Line
from tests.support.meddled_runs import first_firmware
from tests.support.rovers import MAT, on_bench, rover_world
from tests.support.sighted_rover import StandInCamera, play_cards, shove, steered

BARE = Mat(line_mm=0)
START = Pose.parse("d4 north")
either_floor = pytest.mark.parametrize("mat", [MAT, BARE], ids=["lined", "bare"])


def watched(scenario, mat=BARE, **keywords):
    """Run `await scenario(bench, camera)` on a rover that has been placed and seen."""

    async def begin(bench):
        camera = StandInCamera(bench)
        await bench.driver.witness.placed(START)
        await camera.look(START)
        return await scenario(bench, camera)

    return on_bench(begin, rover_world(str(START), mat=mat, **keywords))


@either_floor
def test_an_uncalibrated_rover_with_slipping_tyres_stays_in_the_middle(mat):
    world = rover_world(mat=mat, calibrated=False, faults=["slip"])
    assert max(steered(world, 60)) < 15


def test_without_the_camera_it_does_not():
    world = rover_world(mat=BARE, calibrated=False, faults=["slip"])
    assert max(steered(world, 60, camera=False)) > 40


def test_it_learns_its_wheels_and_its_track():
    async def scenario(bench):
        body = bench.rover.body
        body.left.steps_per_turn = body.right.steps_per_turn = 4076
        body.left.diameter_mm, body.right.diameter_mm, body.disc.track_mm = 65.6, 64.4, 87.5
        await play_cards(bench, 80)
        return (await bench.driver.ask(ReadLearned())).values

    left, right, track, *_ = on_bench(scenario, rover_world(mat=BARE, calibrated=False))
    assert left - right == pytest.approx(120, abs=20)
    assert track == pytest.approx(8750, abs=90)


@either_floor
@pytest.mark.parametrize(
    ("card", "offset"),
    [
        (Drive(1), Offset(63, 0, 30)),
        (Drive(1), Offset(63, 0, 0)),
        (Drive(1), Offset(0, 63, 30)),
        (Drive(1), Offset(0, 0, -30)),
        (Drive(1), Offset(-55, 30, 0)),
        (Drive(-1), Offset(-20, -60, -30)),
        (Spin(1), Offset(44, -44, 30)),
    ],
)
def test_the_next_card_undoes_a_shove_and_no_doubt_is_left(mat, card, offset):
    end = START.turned(1) if card == Spin(1) else Pose.parse(f"d{4 + card.squares} north")

    async def scenario(bench, camera):
        await shove(bench, offset)
        await camera.look(START)
        assert await bench.driver.perform(card) is None
        assert bench.pose == str(end)
        assert bench.error_mm() < 10
        assert not isinstance(await bench.driver.witness.look(), Disputed)

    watched(scenario, mat)


def test_shoved_past_a_faint_line_it_still_finds_it_after_going_back():
    async def scenario(bench, camera):
        bench.world.floor.lines.faint[Line("y", 4 * MAT.square_mm)] = 0.25
        await shove(bench, Offset(63, 0, 0))
        await camera.look(START)
        assert (await bench.driver.perform(Drive(1))).code == "line-missed"
        assert await bench.driver.witness.look() == Seen(START.moved(), Evidence.SENSORS)

    watched(scenario, MAT)


def test_stopped_on_its_way_back_it_owns_up_to_being_out_of_place():
    async def scenario(bench, camera):
        await shove(bench, Offset(0, 60, 0))
        await camera.look(START)
        bench.inject(f"button@{bench.world.time_s + 1.5}")
        with pytest.raises(DeviceError):
            await bench.driver.perform(Drive(1))
        await bench.driver.stop()
        assert isinstance(await bench.driver.witness.look(), Disputed)

    watched(scenario)


def test_a_lift_stays_a_doubt_though_a_turn_does_not():
    async def scenario(bench, camera):
        await shove(bench, Offset(0, 0, 25))
        assert isinstance(await bench.driver.witness.look(), Disputed)
        await camera.look(START)
        assert await bench.driver.witness.look() == Seen(START, Evidence.SENSORS)
        bench.world.floor.place("beep", START)
        await asyncio.sleep(0.5)
        await camera.look(START)
        assert (await bench.driver.witness.look()).lifted

    watched(scenario, MAT)


def test_turns_that_the_camera_has_seen_do_not_add_up_to_a_doubt():
    async def scenario(bench, camera):
        await shove(bench, Offset(0, 0, 10))
        await camera.look(START)
        await shove(bench, Offset(0, 0, 10))
        assert not isinstance(await bench.driver.witness.look(), Disputed)

    watched(scenario)


def test_a_push_in_mid_move_is_put_right_and_not_taken_for_its_build():
    async def scenario(bench, camera):
        before = await bench.driver.ask(ReadLearned())
        await bench.driver.perform(Drive(1))
        await shove(bench, Offset(35, 0, 0))
        await camera.look(START.moved())
        assert await bench.driver.ask(ReadLearned()) == before
        await bench.driver.perform(Drive(1))
        assert bench.error_mm() < 10

    watched(scenario, calibrated=False)


def test_seeing_one_resting_place_again_changes_nothing():
    def end_after(looks):
        async def scenario(bench, camera):
            await bench.driver.perform(Drive(1))
            for _ in range(looks):
                await bench.driver.sighted(Offset(7, -6, 1))
            await bench.driver.perform(Drive(1))
            body = bench.rover.body
            return body.left.rotor_steps, body.right.rotor_steps

        return watched(scenario)

    assert end_after(1) == end_after(12) != end_after(0)


def test_a_sighting_is_ignored_on_the_move_or_out_of_range():
    async def scenario(bench, camera):
        for wild in (Sighted(5001, 0, 0), Sighted(0, -5001, 0), Sighted(0, 0, 800)):
            assert not (await bench.driver.ask(wild)).taken
        driving = asyncio.create_task(bench.driver.perform(Drive(1)))
        await asyncio.sleep(1)
        assert not (await bench.driver.ask(Sighted(0, 400, 0))).taken
        await driving
        assert bench.error_mm() < 10
        assert (await bench.driver.ask(Sighted(0, 0, 0))).taken

    watched(scenario)


def test_a_rover_with_older_firmware_drives_on_with_one_warning():
    async def scenario(bench):
        warnings = []
        for _ in range(2):
            warnings.append(await bench.driver.sighted(Offset()))
            await bench.driver.perform(Drive(1))
        assert bench.pose == "c1 east"
        return warnings

    with first_firmware():
        first, second = on_bench(scenario)
    assert (first.code, second) == ("old-firmware", None)
    assert "robodrive flash rover" in first.message


def test_slip_changes_each_tyres_grip_by_up_to_its_share():
    async def scenario(bench):
        body, shares = bench.rover.body, []
        for way in (1, -1) * 10:
            before_mm = body.turned_mm[0]
            await bench.driver.turn_wheels(way * 800, way * 800)
            geared_mm = body.left.diameter_mm * math.pi / body.left.steps_per_turn
            turned_mm = (800 - body.left.backlash_steps) * geared_mm
            shares.append(abs(body.turned_mm[0] - before_mm) / turned_mm - 1)
        return shares[1:]

    shares = on_bench(scenario, rover_world("d4 east", faults=["slip=0.1"]))
    assert -0.11 < min(shares) < -0.05
    assert 0.05 < max(shares) < 0.11
