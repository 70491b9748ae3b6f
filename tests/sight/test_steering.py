"""Folding a sighting into the next move, against plain geometry."""

import cmath
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robodrive.devices.ready_made.motion import Motion
from robodrive.devices.ready_made.steering import Steering
from robodrive.devices.witness import Offset

offsets = st.builds(Offset, st.floats(-60, 60), st.floats(-60, 60), st.floats(-30, 30))


def after(steering, start, planned, distance_gain=1.0, turn_gain=1.0):
    """Its offset from where the move should end."""
    steering.sighted(start)
    trim_deg, (distance_mm, turn_deg) = steering.course(planned)
    heading_deg = start.turned_deg + (trim_deg + turn_deg) * turn_gain
    place = complex(*start[:2]) + cmath.rect(distance_mm * distance_gain, math.radians(heading_deg))
    place = (place - planned.distance_mm) / cmath.rect(1, math.radians(planned.turn_deg))
    return Offset(place.real, place.imag, heading_deg - planned.turn_deg)


@given(offsets, st.sampled_from([-360, -180, 180, 360]))
def test_a_drive_ends_near_the_middle_from_anywhere_on_its_square(start, distance_mm):
    end = after(Steering(180), start, Motion(distance_mm))
    assert math.hypot(*end[:2]) <= 6.01


@given(offsets, st.sampled_from([-90, 90, 180]))
def test_a_spin_ends_nearly_square(start, turn_deg):
    assert abs(after(Steering(180), start, Motion(0, turn_deg)).turned_deg) <= 3.01


def test_a_spin_saves_the_next_drive_a_trim():
    steering = Steering(180)
    steering.sighted(after(steering, Offset(9, 0, 2), Motion(0, 90)))
    assert steering.course(Motion(180)).trim_deg == 0


def test_it_learns_how_far_its_moves_fall_short_but_not_from_being_held():
    steering = Steering(180)
    for _ in range(20):
        steering.sighted(after(steering, Offset(), Motion(180), 0.96))
        steering.sighted(after(steering, Offset(), Motion(0, -90), turn_gain=1.04))
    steering.sighted(after(steering, Offset(), Motion(180), 0.7))
    assert after(steering, Offset(), Motion(180), 0.96).ahead_mm == pytest.approx(0, abs=0.5)
    steering.forget_place()
    assert after(steering, Offset(), Motion(0, 90), turn_gain=1.04).turned_deg < 0.3


def test_a_sighting_steers_one_move_only():
    steering = Steering(180)
    after(steering, Offset(20, 20, 5), Motion(180))
    assert steering.course(Motion(180)) == (0, Motion(180))


def test_it_learns_that_its_tag_is_askew():
    steering = Steering(180)
    for _ in range(12):
        steering.sighted(Offset(0, 0, 4))
        trim_deg, (distance_mm, _) = steering.course(Motion(180))
        steering.sighted(Offset(0, distance_mm * math.sin(math.radians(trim_deg)), 4 + trim_deg))
    assert trim_deg == 0
