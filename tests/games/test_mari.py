import pytest

from robodrive.files.board import parse_board
from robodrive.games.mari.rules.level import running_order
from robodrive.model.effects import Blocked, Moved, Won
from robodrive.model.turn import Card
from tests.support.mars import codes, effects_of, mari_board, played, poses, refusal

CORNER = mari_board("..E/..-", "forward right wait", "b1 north")


@pytest.mark.parametrize(
    ("board", "program", "outcome", "pieces", "warnings"),
    [
        pytest.param(
            *(CORNER, "forward/right forward", "won", ["c2 east"], []),
            id="nothing is reset between cycles, and tiles may be left in the hand",
        ),
        pytest.param(CORNER, "forward", "unfinished", ["b2 north"], [], id="unfinished"),
        pytest.param(
            *(mari_board(".E.", "forward2"), "forward2", "lost", ["c1 east"], ["out-of-tiles"]),
            id="passing over the exit is no win",
        ),
        pytest.param(
            *(mari_board("..E.", "forward forward wait"), "forward/forward forward"),
            *("unfinished", ["d1 east"], []),
            id="nor is a tile that ends on it in mid-cycle",
        ),
        pytest.param(
            *(mari_board("..-E", "forward2 wait"), "forward2"),
            *("lost", ["b1 east"], ["over-border"]),
            id="the border",
        ),
        pytest.param(
            *(mari_board(".E", "forward2"), "forward2", "lost", ["b1 east"], ["over-border"]),
            id="the border loses even from the exit",
        ),
        pytest.param(
            mari_board("..E.", "forward forward stop"),
            *("forward/stop forward/forward stop forward", "won", ["c1 east"], []),
            id="stop cuts the line short",
        ),
        pytest.param(
            mari_board(".....E", "forward x2 mirror"),
            *("forward/forward x2/forward x2 mirror", "won", ["f1 east"], []),
            id="x2 under the mirror doubles the tile to its left",
        ),
        pytest.param(
            mari_board("..../..E.", "forward battery wait wait", partner="a2 east"),
            *("forward/battery forward/battery forward wait", "won", ["c1 east", "b2 east"], []),
            id="the battery keeps its face",
        ),
        pytest.param(
            mari_board("..E/...", "left right battery wait", partner="a2 east"),
            "battery/left battery/left battery right",
            *("unfinished", ["a1 north", "a2 east"], []),
            id="tiles on either side of the battery go to the robot that it shows",
        ),
        pytest.param(
            mari_board("..E/...", "left x2 battery wait", partner="a2 east"),
            *("x2/x2 battery/x2 battery left", "unfinished", ["a1 north", "a2 east"], []),
            id="a doubled battery flips back",
        ),
        pytest.param(
            mari_board("..E/...", "forward battery wait", partner="a2 north"),
            *("forward/battery forward", "lost", ["b1 east", "a2 north"], ["over-border"]),
            id="the partner at the border",
        ),
        pytest.param(
            mari_board(".E/..", "forward battery wait", "a1 east", partner="a2 east"),
            *("forward/battery forward", "unfinished", ["b1 east", "b2 east"], []),
            id="the partner on the exit is no win",
        ),
        pytest.param(
            mari_board(".E.", "forward2", partner="c1 east"),
            *("forward2", "won", ["b1 east", "c1 east"], ["blocked"]),
            id="a step into the other robot does nothing",
        ),
        pytest.param(
            mari_board(".../..E", "guards forward wait", guards=["b1 north"]),
            *("guards/forward guards/forward wait guards", "won", ["c1 east", "b2 north"], []),
            id="a guard steps out of the way",
        ),
        pytest.param(
            mari_board("...E", "forward2 wait", guards=["c1 east"]),
            *("forward2", "lost", ["b1 east", "c1 east"], ["caught"]),
            id="stepping onto a guard",
        ),
        pytest.param(
            mari_board("....E", "guards wait", guards=["b1 west", "c1 east"]),
            *("guards", "lost", ["a1 east", "b1 west", "c1 east"], ["caught"]),
            id="a guard catches MARI, at once",
        ),
        pytest.param(
            mari_board("...E", "guards wait", partner="b1 east", guards=["c1 west"]),
            *("guards", "lost", ["a1 east", "b1 east", "c1 west"], ["caught"]),
            id="a guard catches the partner",
        ),
        pytest.param(
            mari_board(".E.", "forward guards", guards=["c1 west"]),
            *("guards/forward guards", "lost", ["a1 east", "b1 west"], ["caught", "left-over"]),
            id="a guard on the exit",
        ),
        pytest.param(
            mari_board("....E", "guards wait", guards=["b1 east", "c1 east"]),
            *("guards", "unfinished", ["a1 east", "b1 east", "d1 east"], []),
            id="a guard waits behind one that has not moved yet",
        ),
        pytest.param(
            mari_board("....E", "guards wait", guards=["c1 east", "b1 east"]),
            *("guards", "unfinished", ["a1 east", "d1 east", "c1 east"], []),
            id="and follows one that has",
        ),
        pytest.param(
            mari_board("......E", "guards x2 mirror wait", guards=["b1 east"]),
            *("guards/x2 guards/x2 mirror guards", "unfinished", ["a1 east", "e1 east"], []),
            id="x2 doubles the guards, and a mirror keeps them still",
        ),
        pytest.param(
            *(mari_board("E.", "wait left"), "wait", "won", ["a1 east"], []),
            id="starting on the exit still takes a cycle",
        ),
    ],
)
def test_rules(board, program, outcome, pieces, warnings):
    trace = played(board, program)
    assert (trace.outcome, list(poses(trace).values()), codes(trace)) == (outcome, pieces, warnings)
    winners = ["mari"] if outcome == "won" else []
    assert list(trace.end.winners) == [won.piece for won in effects_of(trace, Won)] == winners


@pytest.mark.parametrize(
    ("line", "runs"),
    [
        ("x2 left right", "left left right"),
        ("left x2", "left"),
        ("x2 x2 left", "left left left left"),
        ("x2 wait left", "wait wait left"),
        ("left x2 stop right", "left stop"),
        ("left stop mirror", "left stop"),
        ("left forward mirror right", "left forward mirror forward left"),
        ("left x2 right mirror", "left right right mirror right left left"),
        ("x2 left mirror", "left left mirror left"),
        ("left mirror right mirror", "left mirror left"),
    ],
)
def test_running_order(line, runs):
    order = running_order([Card(word) for word in line.split()])
    words = [card.word for card, times in order for _ in range(times) if card.word != "x2"]
    assert words == runs.split()


def test_a_robot_that_loses_at_the_border_never_moves_over_it():
    trace = played(mari_board("..-E", "forward2 wait"), "forward2")
    assert [type(effect) for effect in trace.turns[0][1]] == [Moved, Blocked]
    assert str(effects_of(trace, Moved)[0].after) == "b1 east"


def test_what_is_left_after_a_loss_earns_one_warning_and_only_its_words_are_checked():
    board = mari_board("..-E", "forward left wait")
    assert codes(played(board, "forward/forward left/wait/x2")) == ["over-border", "left-over"]
    assert refusal(board, "forward/forward left/jump").code == "unknown-word"


def test_what_live_play_needs():
    board = mari_board("..E/...", "left left guards battery", partner="a2 east", guards=["c1 east"])
    end = played(board, "guards/battery guards").end
    assert (end.hand, end.line, end.battery) == (("left", "left"), ("battery", "guards"), "partner")
    assert [(each.tile, each.slot) for each in end.insertions] == [("left", 0), ("left", 1)]
    assert list(end.pieces) == ["mari", "partner", "guard1"]
    assert end.grid == [". . E", ". . ."]


@pytest.mark.parametrize(
    ("program", "code", "place", "words"),
    [
        ("forward/forward left/left forward wait", "tiles-moved", (3, 1), "keep their order"),
        ("forward/left wait", "tiles-moved", (2, 1), "forward tile cannot be taken back"),
        ("forward left", "wrong-card-count", (1, 1), "must have 1 tile"),
        ("forward/forward", "wrong-card-count", (2, 1), "must have 2 tiles"),
        ("wait/wait right", "not-in-hand", (2, 6), "Use forward, left or guards"),
        ("wait/wait wait", "not-in-hand", (2, 6), "no wait tile left"),
        ("guards/guards wait", "guards-not-last", (2, 8), "stay last"),
        ("wait/guards wait", "guards-not-last", (2, 1), "stay last"),
        ("miror", "unknown-word", (1, 1), '"mirror"?'),
        ("beep: wait", "unknown-name", (1, 1), "only the tiles"),
    ],
)
def test_illegal_programs(program, code, place, words):
    problem = refusal(mari_board("..E/...", "forward left wait guards"), program)
    assert (problem.code, problem.where[1:]) == (code, place)
    assert words in problem.message


def test_other_spellings():
    board = CORNER.replace('"forward right wait"', '["F", "turn right", "Forward 2", "2x"]')
    assert parse_board(board).start.hand == ("forward", "right", "forward2", "x2")
    assert played(board, "Cycle 1: \u2191/2. RF").outcome == "won"


@pytest.mark.parametrize(
    ("board", "code", "words"),
    [
        (mari_board("..E", "battery"), "no-partner", "partner ="),
        (mari_board("..E", "forwrd"), "unknown-word", '"forward"?'),
        (mari_board("..E", ""), "bad-value", "tiles"),
        (mari_board("..E", ","), "bad-value", "has 0"),
        (mari_board("..E", "wait " * 401), "too-large", "401"),
        (mari_board("-.E", "wait"), "start-blocked", "outside the border"),
        (mari_board("..E", "wait", partner="a1 west"), "start-blocked", "MARI is there"),
        (mari_board("..E", "wait", guards=["b1 west"] * 2), "start-blocked", "guard 1 is there"),
        (mari_board("..E", "wait", guards=["d1 west"]), "off-board", "d1"),
        (mari_board(".#E", "wait"), "unknown-cell", "E (exit)"),
        (CORNER.partition("[start]")[0], "missing-key", "[start]"),
        (CORNER.replace("[start]", "[strat]"), "unknown-key", '"start"?'),
    ],
)
def test_bad_boards(board, code, words):
    problem = refusal(board)
    assert problem.code == code
    assert words in problem.message


def test_a_level_with_no_exit_earns_a_warning():
    assert [each.code for each in parse_board(mari_board("..", "wait")).warnings] == ["no-exit"]


def test_a_chain_of_x2_is_bounded():
    chain = "/".join("x2 " * count for count in range(1, 61)) + "/" + "x2 " * 60
    board = mari_board("..-E", "x2 " * 60 + "left forward")
    assert refusal(board, chain + "left").code == "too-large"
    assert played(board, chain + "forward").outcome == "lost"


def test_every_guards_step_counts_against_the_limit(monkeypatch):
    monkeypatch.setattr("robodrive.model.repeats.PROGRAM_CARDS", 2)
    board = mari_board("...E", "guards", guards=["b1 north", "c1 north", "d1 north"])
    assert refusal(board, "guards").code == "too-large"
