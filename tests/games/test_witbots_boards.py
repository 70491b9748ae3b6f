import pytest

from robodrive.files.board import parse_board
from robodrive.games.witbots.rules.terrain import TILES, tile_squares
from robodrive.model.grid import Facing, Pose, Square
from tests.support.mars import refusal, witbots_board

ROVERS = {"red": "a1 east a1 b1", "blue": "d1 west d1 c1"}


def terrain(layout, **rovers):
    return witbots_board(None, f"terrain = {layout}", **(ROVERS | rovers))


def grid(layout, **rovers):
    return [row.replace(" ", "") for row in parse_board(terrain(layout, **rovers)).start.grid]


def test_the_six_tiles_differ_however_they_are_turned():
    turned = {
        frozenset(tile_squares(name, Pose(Square(0, 0), facing)).items())
        for name in TILES
        for facing in Facing
    }
    assert len(turned) == 24


@pytest.mark.parametrize(
    ("facing", "rows"),
    [
        ("north", "..../.##./.#../...."),
        ("east", "..../.##./..#./...."),
        ("south", "..../..#./.##./...."),
        ("west", "..../.#../.##./...."),
    ],
)
def test_a_tile_is_turned_to_face_its_top_edge(facing, rows):
    assert grid(f'{{ crater = "a1 {facing}" }}') == rows.split("/")


@pytest.mark.parametrize(("layout", "width", "obstacles"), [("Standard", 8, 11), ("long", 12, 16)])
def test_the_ready_made_layouts_fit_the_box(layout, width, obstacles):
    rows = grid(f'"{layout}"')
    assert (len(rows[0]), len(rows), "".join(rows).count("#")) == (width, 8, obstacles)
    assert "-" not in "".join(rows)
    assert parse_board(terrain(f'"{layout}"')).warnings == ()


def test_a_free_form_layout_may_touch_by_one_square():
    rows = grid('{ crater = "a1 north", plain = "e4 north" }')
    assert rows[2:5] == ["----#...", "........", ".##.----"]


def test_rubbish_under_a_rover_a_base_or_a_drone_is_floor():
    assert grid('{ crater = "a1 north" }', red="b2 east b3 c3") == ["...."] * 4


def test_more_obstacles_than_the_box_holds_earn_a_warning():
    board = parse_board(witbots_board("#########/########./.........", **ROVERS))
    assert [warning.code for warning in board.warnings] == ["box-exceeded"]


@pytest.mark.parametrize(
    ("board", "code", "words"),
    [
        (terrain('{ crater = "a1 north", plain = "d4 north" }'), "tiles-overlap", "at d4"),
        (terrain('{ crater = "a1 north", plain = "e5 north" }'), "tiles-apart", "plain"),
        (terrain('{ crater = "a1 north", plain = "f1 north" }'), "tiles-apart", "plain"),
        (terrain('{ creater = "a1 north" }'), "unknown-key", '"crater"?'),
        (terrain("{ crater = 3 }"), "bad-pose", "c4 north"),
        (terrain('"standart"'), "bad-value", '"standard"?'),
        (terrain("{}"), "bad-value", "table"),
        (witbots_board("....", 'terrain = "long"', **ROVERS), "bad-value", "both"),
        (witbots_board(None, **ROVERS), "missing-key", "grid"),
        (witbots_board("...."), "rover-count", "has none"),
        (witbots_board("....", red="a1 east a1 b1"), "rover-count", "has 1"),
        (witbots_board(".", **dict.fromkeys("abcde", "a1 east a1 a1")), "rover-count", "has 5"),
        (witbots_board("....", event="a1 east a1 b1", b="d1 east d1 c1"), "bad-value", "name"),
        (witbots_board("#...", **ROVERS), "start-blocked", "start cannot be on a1: the obstacle"),
        (witbots_board(".-..", **ROVERS), "start-blocked", "drone cannot be on b1: no ground"),
        (witbots_board("...", **ROVERS), "off-board", "d1"),
        (terrain('"long"', red="d1 east a1 b1"), "start-blocked", "Blue's base is there"),
        (terrain('"long"', red="a1 east a1 c1"), "start-blocked", "Blue's drone is there"),
        (terrain('"long"', red="a1 east a1 a1"), "start-blocked", "its base is there"),
        (
            terrain('"long"', red="a2 east a1 b1", blue="a2 east c1 d1"),
            *("start-blocked", "Red is there"),
        ),
        (witbots_board("....", "tokens = { dahs = 2 }", **ROVERS), "unknown-key", '"dash"?'),
        (witbots_board("....", "tokens = { dash = -1 }", **ROVERS), "bad-value", "0 or more"),
        (witbots_board("....", "tokens = { left = 0, x3 = 0 }", **ROVERS), "bad-value", "8 tokens"),
    ],
)
def test_bad_boards(board, code, words):
    problem = refusal(board)
    assert problem.code == code
    assert words in problem.message
