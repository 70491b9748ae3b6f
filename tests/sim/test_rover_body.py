"""The physical rover, driven with coil patterns by hand."""

import math
import random

import pytest

from robodrive.makes.rover.physics.body import RoverBody
from robodrive.makes.rover.physics.gearmotor import Gearmotor
from tests.support.rovers import rover_world

ONE_CYCLE = bytes([0x3, 0x2, 0x6, 0x4, 0xC, 0x8, 0x9, 0x1])
BACK_ONE_CYCLE = bytes([0x9, 0x8, 0xC, 0x4, 0x6, 0x2, 0x3, 0x1])
MM_PER_STEP = math.pi * 65 / 4076


def motor(pins=(0, 1, 2, 3)):
    gearmotor = Gearmotor(65, 2.5, random.Random(0))
    gearmotor.pins, gearmotor.steps_per_turn = pins, 4076
    gearmotor.drive(ONE_CYCLE * 10, 1)
    return gearmotor


def test_a_reversal_loses_the_backlash():
    gearmotor = motor()
    assert gearmotor.drive(ONE_CYCLE * 25, 1) == pytest.approx(200 * MM_PER_STEP, rel=0.01)
    assert gearmotor.drive(BACK_ONE_CYCLE * 25, 1) == pytest.approx(-172 * MM_PER_STEP, rel=0.01)


def test_a_motor_only_hums_when_driven_too_fast_or_miswired():
    assert motor().drive(ONE_CYCLE * 150, 1) == 0
    assert motor((0, 2, 1, 3)).drive(ONE_CYCLE * 100, 1) == 0


def test_the_seed_draws_each_error_up_to_its_limit():
    bodies = [RoverBody(rover_world(seed=seed, calibrated=False), "beep") for seed in range(40)]
    assert 0.009 < max(abs(body.left.diameter_mm / 65 - 1) for body in bodies) <= 0.01
    assert 0.018 < max(abs(body.disc.track_mm / 85 - 1) for body in bodies) <= 0.02
    assert 1.35 < max(abs(b.sensors[0].ahead_mm - b.sensors[1].ahead_mm) for b in bodies) <= 1.5


def test_a_lines_edges_stray_by_up_to_a_millimetre():
    lines = rover_world().floor.lines
    edges_mm = [
        next(x / 20 for x in range(3400, 3600) if lines.darkness(x / 20, y) >= 0.5)
        for y in range(20, 1440, 20)
        if y % 180
    ]
    assert 174 <= min(edges_mm) < 174.3
    assert 175.7 < max(edges_mm) <= 176.05


def test_running_several_ticks_at_once_misses_no_edge():
    world = rover_world()
    body = world.devices["beep"].body
    for step in range(2000):
        body.disc.x_mm = step / 10
        if (clearance_mm := body.clearance_mm()) > 0.01:
            body.disc.x_mm += clearance_mm - 0.01
            assert max(body.floor_levels()) < 310


def share_of_steps_kept(steps_per_s, coil_v, dt_s):
    gearmotor = motor()
    gearmotor.free_steps_per_s = 1000
    patterns, at, turned_mm = ONE_CYCLE * 300, 0, 0.0
    for batch in range(1, round(2 / dt_s) + 1):
        until = round(batch * dt_s * steps_per_s)
        turned_mm += gearmotor.drive(patterns[at:until], dt_s, coil_v)
        at = until
    return turned_mm / MM_PER_STEP / at


@pytest.mark.parametrize("dt_s", [0.002, 0.01, 0.05])
def test_torque_falls_with_speed_and_voltage_however_time_is_cut_up(dt_s):
    assert share_of_steps_kept(850, 4.1, dt_s) == pytest.approx(1, abs=0.01)
    assert share_of_steps_kept(900, 4.1, dt_s) < 0.1
    assert share_of_steps_kept(850, 3.8, dt_s) < 0.1


def test_both_gearboxes_are_drawn_and_turn_their_wheels_differently():
    def mm_per_step(gearmotor):
        gearmotor.pins = (0, 1, 2, 3)
        gearmotor.drive(ONE_CYCLE * 10, 1)
        return sum(gearmotor.drive(ONE_CYCLE * 100, 1) for _ in range(200)) / 160_000

    motors = {m.steps_per_turn: m for m in (Gearmotor(65, 2.5, random.Random(n)) for n in range(9))}
    assert set(motors) == {4076, 4096}
    ratio = mm_per_step(motors[4076]) / mm_per_step(motors[4096])
    assert ratio == pytest.approx(4096 / 4076, abs=0.002)


def test_the_gyro_reads_the_bodys_turn_through_its_own_errors():
    body = RoverBody(rover_world(calibrated=False), "beep")
    gyro = body.gyro
    body.disc.heading_rad += math.radians(1)
    expected = 100 * gyro.scale + gyro.zero_deg_per_s
    assert body.gyro_reading(0.01) / 65.5 == pytest.approx(expected, abs=0.3)
    assert abs(expected - 100) > 1
    warm = gyro.reading(0, 3600, shaken=False) / 65.5
    assert warm == pytest.approx(gyro.zero_deg_per_s + gyro.warm_up_deg_per_s, abs=0.2)
