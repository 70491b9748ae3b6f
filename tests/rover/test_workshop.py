import asyncio
from contextlib import nullcontext

import pytest

from robodrive.compiler.actions import Drive, Spin
from robodrive.devices.base import Setup
from robodrive.errors import DeviceError
from robodrive.makes.rover.physics.body import WIRING_MISTAKES
from robodrive.makes.rover.workshop.calibration import calibrate
from robodrive.makes.rover.workshop.diagnosis import diagnose
from robodrive.makes.rover.workshop.wiring import selftest
from robodrive.model.mat import Mat
from robodrive.sim.mat_lines import Line
from tests.support.meddled_runs import first_firmware
from tests.support.rovers import QuietGuide, on_bench, rover_world

BARE = Mat(line_mm=0)
CORRECTED = {
    "left-motor-reversed": "left motor ran backwards",
    "right-motor-reversed": "right motor ran backwards",
    "motors-swapped": "motors were swapped",
    "sensors-swapped": "sensors were swapped",
    "sensors-reversed": "black for white",
    "switches-swapped": "button were swapped",
    "gyro-reversed": "left for right",
}
TO_MEND = {
    "left-motor-miswired": "left wheel did not turn",
    "right-motor-miswired": "right wheel did not turn",
    "left-sensor-dead": "left floor sensor cannot",
    "right-sensor-dead": "right floor sensor cannot",
    "rear-sensor-dead": "rear floor sensor sees nothing",
    "gyro-dead": "gyro does not answer",
    "gyro-stuck": "gyro does not answer",
    "bumper-dead": "bumper did nothing",
    "bumper-stuck": "bumper reads as pressed",
    "button-dead": "button did nothing",
    "light-dead": "light stayed off",
    "buzzer-dead": "buzzer was silent",
    "flat-battery": "battery is flat",
    "daylight": "cannot tell when it is lifted",
}


def guided(routine, world, **answers):
    async def scenario(bench):
        findings = await routine(bench.driver, QuietGuide(world, **answers))
        # What counts is what the rover has after it is switched off and on.
        await bench.driver.close()
        bench.rover.reboot()
        await bench.driver.connect()
        return findings, await bench.driver.read_settings()

    return on_bench(scenario, world)


def test_every_simulated_mistake_is_tested_here():
    assert set(WIRING_MISTAKES) <= {*CORRECTED, *TO_MEND}


def test_a_sound_rover_passes_with_live_inputs_before_any_motor():
    async def scenario(bench):
        guide = QuietGuide(bench.world, which_wheel=["again"], saw_light=["again"])
        findings = await selftest(bench.driver, guide)
        assert (findings.corrected, findings.problems, len(findings.passed)) == ((), (), 12)
        assert {readings["bumper"] for readings in guide.shown} == {"free", "pressed"}
        assert guide.asked.index("right-sensor-on-line") < guide.asked.index("which-wheel")
        assert (guide.asked.count("which-wheel"), guide.asked.count("saw-light")) == (3, 2)

    on_bench(scenario)


@pytest.mark.parametrize(
    "mistakes",
    [*([name] for name in CORRECTED), ["motors-swapped", "left-motor-reversed"], list(CORRECTED)],
    ids=" ".join,
)
def test_selftest_names_and_corrects(mistakes):
    world = rover_world(faults=mistakes)
    findings, _ = guided(selftest, world)
    assert (len(findings.corrected), findings.problems) == (len(mistakes), ())
    for mistake in mistakes:
        assert any(CORRECTED[mistake] in found.message for found in findings.corrected)

    async def drive_and_test_again(bench):
        world.floor.place("beep", world.scene.pieces["beep"])
        await bench.driver.witness.placed(world.scene.pieces["beep"])
        for action in (Drive(3), Spin(1), Drive(3)):
            await bench.driver.perform(action)
        assert (await bench.driver.witness.look()).by == "sensors"
        assert (bench.pose, bench.error_mm() < 10) == ("d4 north", True)
        assert (await selftest(bench.driver, QuietGuide(world))).corrected == ()

    on_bench(drive_and_test_again, world)


@pytest.mark.parametrize("mistake", TO_MEND)
def test_selftest_names_what_a_person_must_mend(mistake):
    findings, settings = guided(selftest, rover_world(faults=[mistake]))
    [problem] = findings.problems
    assert TO_MEND[mistake] in problem.message
    assert (findings.corrected, settings["wiring"]) == ((), 0)


@pytest.mark.parametrize(
    ("faults", "codes"),
    [
        ([], []),
        (["first-build"], []),
        (["flat-battery"], ["battery-flat"]),
        (["bumper-stuck"], ["switch-stuck"]),
        (["gyro-dead"], ["gyro-dead"]),
        (["rear-sensor-dead"], ["sensor-dead"]),
    ],
)
def test_diagnose_moves_nothing(faults, codes):
    world = rover_world(faults=faults)
    findings = on_bench(lambda bench: diagnose(bench.driver), world)
    assert [problem.code for problem in findings.problems] == codes
    assert world.devices["beep"].body.turned_mm == [0, 0]


def test_diagnose_tells_of_a_hang_and_of_a_power_switch_that_is_off():
    world = rover_world()
    world.devices["beep"].reboot(by_watchdog=True)
    world.devices["beep"].body.battery_mv = 0
    off, hung = on_bench(lambda bench: diagnose(bench.driver), world).problems
    assert "switch it on" in off.message
    assert "hung" in hung.message


def badly_built(**options):
    world = rover_world(calibrated=False, seed=1, **options)
    body = world.devices["beep"].body
    body.left.diameter_mm, body.right.diameter_mm, body.disc.track_mm = 65.6, 64.6, 86.5
    body.left.steps_per_turn, body.right.steps_per_turn = 4076, 4096
    return world, body


@pytest.mark.parametrize("options", [{}, {"mat": Mat(150), "size": (3, 3)}, {"mat": BARE}])
def test_calibrate_finds_the_wheels_and_the_track(options):
    world, _ = badly_built(**options)
    findings, settings = guided(calibrate, world)
    assert (findings.problems, settings["calibrated"], world.floor.collisions) == ((), 1, [])
    assert settings["left_wheel"] == pytest.approx(6560, abs=25)
    assert settings["right_wheel"] == pytest.approx(6460 * 4076 / 4096, abs=25)
    assert settings["track"] == pytest.approx(8650, abs=50)


def test_calibrate_finds_the_backlash_the_skew_and_the_levels():
    world, body = badly_built()
    body.left.backlash_steps = body.right.backlash_steps = 45
    left, right = body.sensors
    assert abs(left.ahead_mm - right.ahead_mm) > 1
    _, settings = guided(calibrate, world)
    assert settings["backlash"] == pytest.approx(45 * 5.01, abs=30)
    assert settings["skew"] == pytest.approx(100 * (left.ahead_mm - right.ahead_mm), abs=30)
    assert settings["left_threshold"] == pytest.approx((left.white + left.black) / 2, abs=20)
    assert settings["right_threshold"] == pytest.approx((right.white + right.black) / 2, abs=20)
    rear = body.rear_sensor
    assert settings["rear_threshold"] == pytest.approx((rear.white + rear.black) / 2, abs=20)


def test_calibrate_finds_the_gyros_scale():
    world, body = badly_built(size=(3, 3))
    body.gyro.scale = 1.08
    _, settings = guided(calibrate, world)
    assert settings["gyro_scale"] == pytest.approx(1000 / 1.08, abs=10)


def test_calibrate_slows_weak_motors_to_what_they_manage_on_a_low_battery():
    async def lap(bench):
        world.floor.place("beep", start)
        await bench.driver.witness.placed(start)
        for action in (Drive(2), Spin(2)) * 2:
            await bench.driver.perform(action)
        return bench.pose

    world = rover_world(size=(3, 3), faults=["weak-motors"])
    start = world.scene.pieces["beep"]
    with pytest.raises(DeviceError, match="calibrate"):
        on_bench(lap, world)
    findings, settings = guided(calibrate, world)
    assert (findings.problems, settings["top_speed"]) == ((), 630)
    world.devices["beep"].suffer("low-battery", 0)
    assert on_bench(lap, world) == "a1 east"


def test_calibrate_stores_no_speed_for_motors_that_stall_at_every_one():
    class TiringOnTheSpot(QuietGuide):
        def __init__(self, world):
            super().__init__(world)
            self.show = self.tire

        def tire(self, readings):
            if "half-steps a second" in readings:
                world.devices["beep"].body.left.free_steps_per_s = 500

    async def scenario(bench):
        findings = await calibrate(bench.driver, TiringOnTheSpot(world))
        return [each.code for each in findings.problems], await bench.driver.read_settings()

    world = rover_world(size=(2, 2))
    codes, settings = on_bench(scenario, world)
    assert (codes, settings["top_speed"]) == (["motors-weak"], 900)


def test_calibrate_sends_a_gyro_that_is_upside_down_to_selftest():
    findings, settings = guided(calibrate, rover_world(size=(2, 2), faults=["gyro-reversed"]))
    assert "selftest" in findings.problems[0].message
    assert (settings["calibrated"], settings["gyro_scale"]) == (1, 1000)


@pytest.mark.parametrize("routine", [selftest, calibrate])
@pytest.mark.parametrize("firmware", [nullcontext, first_firmware])
def test_a_rover_of_the_first_build_passes(routine, firmware):
    with firmware():
        findings, settings = guided(routine, rover_world(size=(3, 3), faults=["first-build"]))
    assert (bool(findings.passed), findings.problems) == (True, ())
    assert settings.get("top_speed", 900) == 900


@pytest.mark.parametrize("erased", [Line("x", 180), Line("x", 360)])
def test_calibrate_stores_no_result_from_lines_that_it_cannot_see(erased):
    world, _ = badly_built()
    world.floor.lines.erased = {erased}
    findings, settings = guided(calibrate, world)
    assert [problem.code for problem in findings.problems] == ["faint-lines"]
    assert (settings["track"], settings["calibrated"]) == (8500, 0)


def test_an_interrupted_calibration_keeps_the_old_one():
    async def scenario(bench):
        old = await bench.driver.read_settings()
        with pytest.raises(DeviceError):
            await calibrate(bench.driver, QuietGuide(bench.world))
        assert await bench.driver.read_settings() == old
        assert old["calibrated"]

    on_bench(scenario, rover_world(faults=["button@20"]))


@pytest.mark.parametrize("answer", ["108", "nan", "-1080"])
def test_calibrate_stores_no_result_from_a_wild_measurement(answer):
    world = rover_world(mat=BARE)
    before = on_bench(lambda bench: bench.driver.read_settings(), rover_world(mat=BARE))
    findings, settings = guided(calibrate, world, distance_ahead=[answer])
    assert [problem.code for problem in findings.problems] == ["bad-measurement"]
    assert settings == before


def test_ink_under_the_sensors_at_first_is_no_wiring_mistake():
    class OnInkAtFirst(QuietGuide):
        async def ask(self, question):
            answer = await super().ask(question)
            if len(self.asked) == 1:
                body = world.devices["beep"].body
                body.disc.x_mm = world.floor.mat.square_mm - body.sensors[0].ahead_mm
                await asyncio.sleep(0.5)
                assert min(body.floor_levels()[:2]) > 600
            return answer

    world = rover_world()
    findings = on_bench(lambda bench: selftest(bench.driver, OnInkAtFirst(world)), world)
    assert (findings.corrected, findings.problems) == ((), ())


def test_a_stuck_switch_is_named_rightly_though_the_two_are_swapped():
    findings, _ = guided(selftest, rover_world(faults=["switches-swapped", "bumper-stuck"]))
    [problem] = findings.problems
    assert TO_MEND["bumper-stuck"] in problem.message


@pytest.mark.parametrize(("square_mm", "wheel_mm", "stored"), [(173, 65, 0), (180, 67, 1)])
def test_calibrate_tells_a_shrunken_mat_from_large_wheels(square_mm, wheel_mm, stored):
    world = rover_world(mat=Mat(square_mm), calibrated=False)
    body = world.devices["beep"].body
    body.left.diameter_mm = body.right.diameter_mm = wheel_mm

    async def scenario(bench):
        guide = QuietGuide(world)
        await calibrate(bench.driver, guide)
        assert "square-size" in guide.asked
        assert (await bench.driver.read_settings())["calibrated"] == stored

    on_bench(scenario, world, setup=Setup(Mat(180), (8, 8)))


def test_ctrl_c_leaves_no_half_of_a_change_of_settings():
    lengths = {"left_wheel": 6550, "right_wheel": 6474, "track": 8600, "backlash": 10, "skew": 5}

    async def scenario(bench):
        storing = asyncio.create_task(bench.driver.store_settings(lengths))
        await asyncio.sleep(0.06)
        storing.cancel()
        await asyncio.wait([storing])
        await bench.driver.stop()
        assert (await bench.driver.read_settings()).items() >= lengths.items()

    on_bench(scenario)
