import pytest

import robodrive
from robodrive.devices.clearance import check_room
from robodrive.devices.options import DriveOptions
from robodrive.devices.seating import seat_robots
from tests.support.games import turtles_board

THREE = turtles_board("J../...", beep="a1 east", pangle="b1 east", dot="c1 east")
SCENE = robodrive.parse_board(THREE).start.scene


def fleet(*robots, square_mm=180):
    tables = [f'[robots.r{n}]\nlink = "sim"\n{keys}\n' for n, keys in enumerate(robots, 1)]
    return robodrive.parse_fleet(f"square_mm = {square_mm}\n{''.join(tables)}", "fleet.toml")


async def seated(fleet, scene=SCENE, **robots):
    seats = await seat_robots(DriveOptions(robots, fleet), scene)
    return {piece: seat.robot.name for piece, seat in seats.items()}


async def test_robots_take_pieces_in_order_unless_told_otherwise():
    assert await seated(fleet("", "")) == {"beep": "r1", "pangle": "r2"}
    assert await seated(fleet("", 'plays = ["Beep", "red"]')) == {"beep": "r2", "pangle": "r1"}
    assert await seated(fleet("", 'plays = "beep"'), dot="R2") == {"beep": "r1", "dot": "r2"}


async def test_a_slip_in_plays_swaps_no_robots_unnoticed():
    assert await seated(fleet('plays = "pangle, red"', "")) == {"beep": "r2", "pangle": "r1"}
    game = robodrive.parse_board(THREE), robodrive.parse_program("beep: LF")
    slip = fleet('plays = ["pangl", "red", "guard1"]')
    for act in (robodrive.compile, robodrive.run):
        (warning,) = act(*game, fleet=slip).warnings
        assert (warning.line, warning.message[-22:]) == (4, 'Did you mean "pangle"?')


async def test_one_fleet_serves_floor_games_and_rotodo():
    both = fleet('make = "lifter"', "")
    assert await seated(both) == {"beep": "r2"}
    assert await seated(both, robodrive.load_board("small-duel").start.scene) == {"lifter": "r1"}


@pytest.mark.parametrize(
    ("keys", "robots", "error"),
    [
        ('make = "finsh"', {}, 'fleet.toml:4:8: "finsh" is not a make. Did you mean "finch"?'),
        ('make = "lifter"', {}, "No robot of the fleet can play"),
        ('make = "lifter"', {"dot": "r1"}, "cannot play dot"),
        ("", {"beep": "r1", "dot": "r1"}, "r1 cannot play both beep and dot"),
        ("", {"beep": "socket://127.0.0.1:9", "dot": "socket://127.0.0.1:9"}, "cannot play both"),
        ('make = "root"\ntuning = { turn_scal = 1 }', {}, 'Did you mean "turn_scale"?'),
    ],
)
async def test_impossible_seatings_are_refused(keys, robots, error):
    with pytest.raises(robodrive.InputError) as raised:
        await seated(fleet(keys), **robots)
    assert error in str(raised.value)


async def room(*robots, square_mm):
    options = DriveOptions(fleet=fleet(*robots, square_mm=square_mm))
    return [w.code for w in check_room(await seat_robots(options, SCENE), options.mat)]


async def test_classroom_squares_are_allowed_with_a_warning_when_shared():
    assert await room("", square_mm=150) == await room("", "", square_mm=180) == []
    assert await room("", "", square_mm=150) == ["tight-squares"]


@pytest.mark.parametrize(
    ("robots", "square_mm", "would_do"),
    [(["", ""], 140, 180), (['make = "create3"'], 180, 400), (["size_mm = 200"], 180, 260)],
)
async def test_small_squares_are_refused_with_the_size_that_would_do(robots, square_mm, would_do):
    with pytest.raises(robodrive.InputError, match=f"Squares of {would_do} mm would do"):
        await room(*robots, square_mm=square_mm)
    assert await room(*robots, square_mm=would_do) == []
