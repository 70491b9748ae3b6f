"""The printed parts, as solids, against the firmware's geometry and the parts that they hold."""

import numpy as np
import pytest
from manifold3d import Manifold

from robodrive.makes.rover import ROVER
from robodrive.makes.rover import protocol as rover
from tests.support.firmware_headers import defines
from tests.support.hardware import (
    HARDWARE,
    TOUCHING_MM3,
    Cad,
    centre_of,
    clashes,
    overlap,
    points_of,
    unsupported_mm2,
)

GEOMETRY = defines("rover/geometry.h")
PRINTED = ["chassis", "deck", "bumper", "wheels", "glide"]
PRINTED_G_MM3 = 0.001
BOUGHT_G = {
    "tyres": 3,
    "motors": 72,
    "screws": 8,
    "pack": 105,  # with alkalines, the lighter kind
    "sensors": 2,
    "rear_sensor": 1,
    "gyro": 4,
    "switch": 2,
    "lever": 0,
    "board": 40,
    "drivers": 16,
    "toggle": 5,
}


@pytest.fixture(scope="module")
def cad(tmp_path_factory):
    return Cad(HARDWARE / "rover/cad/rover.scad", tmp_path_factory.mktemp("cad"))


@pytest.fixture(scope="module")
def parts(cad):
    return {name: cad.solid(part=name) for name in [*PRINTED, *BOUGHT_G]}


def left_one(pair):
    return pair.trim_by_plane((0, 1, 0), 0)


def leaning(cad, bumper, angle_deg):
    x, z = cad.values("hinge")["hinge"]
    return bumper.translate((-x, 0, -z)).rotate((0, -angle_deg, 0)).translate((x, 0, z))


def reach_mm(solid):
    return np.hypot(*points_of(solid)[:, :2].T).max()


def test_a_tag_on_its_bridge_clears_the_boards_and_stays_within_the_sweep(parts):
    leg_mm, finger_mm = 40, 15
    deck_top, boards_top = (parts[name].bounding_box()[5] for name in ("deck", "board"))
    assert ROVER.tag_height_mm == pytest.approx(deck_top + leg_mm, abs=1.5)
    assert ROVER.tag_height_mm > boards_top + finger_mm
    with_margin_mm = ROVER.tag_mm * 10 / 8
    assert with_margin_mm > 2 * max(parts[name].bounding_box()[4] for name in ("board", "drivers"))
    assert np.hypot(with_margin_mm, with_margin_mm) < rover.SWEEP_MM


def test_wheels_and_sensors_are_where_the_firmware_believes(parts):
    tyre = left_one(parts["tyres"])
    x0, _, z0, x1, _, _ = tyre.bounding_box()
    assert x1 - x0 == pytest.approx(GEOMETRY["WHEEL_DIAMETER_MM"], abs=0.05)
    assert z0 == pytest.approx(0, abs=0.05)
    assert centre_of(tyre)[:2] == pytest.approx([0, GEOMETRY["TRACK_MM"] / 2], abs=0.05)
    expected = [GEOMETRY["SENSOR_AHEAD_MM"], GEOMETRY["SENSOR_SPACING_MM"] / 2]
    assert centre_of(left_one(parts["sensors"]))[:2] == pytest.approx(expected, abs=0.05)


def test_the_rear_sensor_is_where_the_firmware_believes_and_as_high_as_the_others(parts):
    rear = parts["rear_sensor"]
    expected = [-GEOMETRY["REAR_SENSOR_BEHIND_MM"], GEOMETRY["REAR_SENSOR_LEFT_MM"]]
    assert centre_of(rear)[:2] == pytest.approx(expected, abs=0.05)
    assert rear.bounding_box()[2] == pytest.approx(parts["sensors"].bounding_box()[2])


@pytest.mark.parametrize("shift", [(0.5, 0, 0), (-0.5, 0, 0), (0, 0.5, 0), (0, -0.5, 0)], ids=str)
def test_the_rear_sensor_is_held_on_every_side(parts, shift):
    assert overlap(parts["rear_sensor"].translate(shift), parts["chassis"])


def test_the_gyro_lies_flat_on_its_seat_over_two_holes_for_its_screws(cad, parts):
    length, width, _ = cad.values("gyro_size")["gyro_size"]
    borne_mm2 = (parts["gyro"].translate((0, 0, -0.1)) ^ parts["chassis"]).volume() / 0.1
    assert borne_mm2 > 0.6 * length * width
    x, spacing, z, board = cad.values(
        "gyro_rear + gyro_screw_inset", "gyro_screw_spacing", "gyro_height", "gyro_size[2]"
    ).values()
    depth = 6 - board  # of an M2 x 6 screw
    for y in (-spacing / 2, spacing / 2):
        core, thread = (Manifold.cylinder(depth, r).translate((x, y, z - depth)) for r in (0.7, 1))
        assert not overlap(core, parts["chassis"])
        assert overlap(thread, parts["chassis"])
        screwdriver = Manifold.cylinder(100, 2).translate((x, y, z + 4))
        in_the_way = {name for name in parts if overlap(screwdriver, parts[name])}
        assert in_the_way <= {"deck", "drivers"}


def test_the_bracket_and_the_loose_seat_are_pieces_of_the_chassis(cad, parts):
    """So what holds for the chassis holds for one that has them glued on."""
    top, base, wall_y, wall_x = cad.values(
        "sensor_top", "base_top", "wall_outside", "wall_length / 2"
    ).values()
    bracket = cad.solid(print="bracket").rotate((180, 0, 0)).translate((0, 0, top))
    seat = cad.solid(print="seat").translate((0, 0, base))
    for piece in (bracket, seat):
        assert (piece - parts["chassis"]).volume() < TOUCHING_MM3
    base_plate = Manifold.cube((200, wall_y, base)).translate((-100, 0, 0))
    wall = Manifold.cube((2 * wall_x, wall_y, 100)).translate((-wall_x, 0, 0))
    assert not overlap(bracket, base_plate + wall)
    for shift in [(0.1, 0, 0), (0, -0.1, 0), (0, 0, -0.1)]:
        assert overlap(bracket.translate(shift), base_plate + wall), "nothing locates it"


def test_the_simulator_builds_its_rover_to_the_same_dimensions(cad):
    names = [name.removesuffix("_MM").lower() for name in GEOMETRY]
    assert list(cad.values(*names).values()) == [getattr(rover, name) for name in GEOMETRY]


def test_the_bumper_marks_the_sweep_and_nothing_passes_it(parts):
    reaches = {name: reach_mm(solid) for name, solid in parts.items()}
    assert reaches.pop("bumper") == pytest.approx(GEOMETRY["SWEEP_MM"] / 2, abs=0.01)
    assert max(reaches.values()) < GEOMETRY["SWEEP_MM"] / 2


def test_no_two_parts_need_the_same_room(parts):
    assert clashes(parts) == []


def test_the_wheels_turn_a_millimetre_clear_of_everything(parts):
    disc = Manifold.batch_hull([left_one(parts["wheels"]), left_one(parts["tyres"])])
    for name in set(parts) - {"wheels", "tyres", "motors"}:
        assert disc.min_gap(parts[name], 2) >= 1, name


def test_the_bumper_clicks_before_anything_stops_it(cad, parts):
    travel_deg = cad.values("bumper_travel_deg")["bumper_travel_deg"]
    pressed = leaning(cad, parts["bumper"], travel_deg)
    assert {name for name in parts if overlap(pressed, parts[name])} == {"bumper", "lever"}
    assert overlap(leaning(cad, parts["bumper"], -2), parts["chassis"]), "it would fall forward"


@pytest.mark.parametrize("obstacle", ["wall", "wall at 20", 0, 90, 135], ids=str)
def test_the_bumper_is_pressed_home_before_the_body_touches(cad, parts, obstacle):
    """A number is the heading of another rover that stands in the way."""
    pressed = leaning(cad, parts["bumper"], cad.values("bumper_travel_deg")["bumper_travel_deg"])
    body = sum((solid for name, solid in parts.items() if name != "bumper"), Manifold())
    wall = Manifold.cube((10, 400, 200)).translate((0, -200, 0))
    other = {"wall": wall, "wall at 20": wall.rotate((0, 0, 20))}.get(obstacle)
    if other is None:
        other = (body + parts["bumper"]).rotate((0, 0, obstacle))
    nearer = (other.translate((x, 0, 0)) for x in np.arange(118, 50, -0.5))
    assert not overlap(body, next(each for each in nearer if overlap(pressed, each)))


def test_the_pack_slides_out_over_its_lip(parts):
    lifted = parts["pack"].translate((0, 0, 1.6))
    path = Manifold.batch_hull([lifted, lifted.translate((-100, 0, 0))])
    assert [name for name in parts if overlap(path, parts[name])] == ["pack"]
    assert overlap(parts["pack"].translate((-2, 0, 0)), parts["chassis"])


def test_the_widest_pack_that_fits_between_the_walls_passes_the_rear_sensor(cad, parts):
    half, base = cad.values("wall_inside", "base_top").values()
    path = Manifold.cube((100, 2 * half, 17)).translate((-100, -half, base + 1.6))
    assert not overlap(path, parts["chassis"] + parts["rear_sensor"])


def test_it_stands_on_its_wheels_and_glide_with_most_weight_on_the_wheels(parts):
    assert {name for name in parts if parts[name].bounding_box()[2] < 0.5} == {"tyres", "glide"}
    grams = {name: parts[name].volume() * PRINTED_G_MM3 for name in PRINTED} | BOUGHT_G
    centre = np.average([centre_of(parts[name]) for name in grams], 0, list(grams.values()))
    assert 0.05 < centre[0] / centre_of(parts["glide"])[0] < 0.25


@pytest.mark.parametrize("name", ["chassis", "deck", "bumper", "wheel", "glide", "bracket", "seat"])
def test_each_part_prints_in_one_piece_without_supports(cad, name):
    solid = cad.solid(print=name)
    assert len(solid.decompose()) == 1
    assert solid.bounding_box()[2] == pytest.approx(0, abs=0.001)
    assert unsupported_mm2(solid) < 300  # screw holes, the glide's recess and the tyre's groove
