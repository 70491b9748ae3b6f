import pytest

from robodrive.files.board import parse_board
from robodrive.model.effects import Blocked, Moved, Noted, Won, Zapped
from robodrive.model.tokens import Kind
from tests.support.mars import codes, effects_of, played, poses, refusal, witbots_board

LANES = witbots_board("...../.....", red="a2 east a2 c2", blue="a1 east a1 c1")
SHORT = witbots_board(".../...", red="a2 east a2 c2", blue="a1 east a1 c1")
FACING = witbots_board("..../....", red="a1 east a1 a2", blue="d1 west d1 d2")
IDLE = "left right left right"


def red_alone(row, tokens, settings="", drone="a3"):
    """Red starts on its base, at the west end of `row`. Blue spins out of the way."""
    rest = "." * len(row)
    board = witbots_board(
        f"{rest}/{rest}/{row}", settings, red=f"a1 east a1 {drone}", blue="b3 north b3 c3"
    )
    return played(board, f"red: {tokens}/blue: {IDLE}")


@pytest.mark.parametrize(
    ("row", "tokens", "pose", "warnings"),
    [
        ("......", "forward forward left left", "c1 west", []),
        ("......", "forward2 right right left", "c1 south", []),
        ("......", "dash left right left", "f1 north", []),
        ("...#..", "dash left right left", "c1 north", []),
        ("...-..", "dash left right left", "c1 north", []),
        (".#....", "dash left right left", "a1 north", []),
        (".#....", "forward left forward right", "a2 east", ["blocked"]),
        (".-....", "forward left right left", "a1 north", ["blocked"]),
        (".#....", "forward2 left right left", "a1 north", ["blocked"]),
        ("..#...", "forward2 left right left", "a1 north", ["blocked"]),
        ("......", "right forward left left", "a1 north", ["blocked"]),
        ("......", "x3 forward left right", "d1 east", []),
        ("......", "x3 left left right", "a1 south", []),
        ("......", "x3 forward2 left right", "e1 east", ["blocked"]),
        ("..#...", "x3 forward left right", "b1 east", ["blocked", "blocked"]),
        ("......", "left right forward x3", "b1 east", []),
        ("..#...", "clear dash left right", "b1 east", ["nothing-to-clear"]),
        (".#....", "clear dash left right", "f1 east", []),
        (".##...", "x3 clear dash left", "b1 north", ["nothing-to-clear"] * 2),
    ],
)
def test_tokens(row, tokens, pose, warnings):
    trace = red_alone(row, tokens)
    assert (poses(trace)["red"], codes(trace)) == (pose, warnings)
    assert len(effects_of(trace, Blocked)) == len(warnings)


def test_two_x3_in_a_row_multiply():
    trace = red_alone("." * 12, "x3 x3 forward left", "tokens = { x3 = 2 }")
    assert poses(trace)["red"] == "j1 north"


def test_a_lapsed_x3_reaches_neither_the_next_rover_nor_the_next_round():
    first = "red: left right clear x3/blue: forward left right clear"
    trace = played(LANES, f"{first}/red: forward left right forward/blue: left right forward2 x3")
    assert poses(trace) == {"red": "c2 east", "blue": "d1 east"}


def test_a_dash_is_one_move_and_with_no_room_it_is_only_noted():
    [move] = effects_of(red_alone("......", "dash left right left"), Moved)
    assert (str(move.before), str(move.after)) == ("a1 east", "f1 east")
    [note] = effects_of(red_alone(".#....", "dash left right left"), Noted)
    assert note.card.word == "dash"


def test_dash_runs_to_the_edge_and_x3_acts_three_times():
    trace = played(LANES, "red: dash left right clear/blue: x3 forward left right")
    assert (trace.outcome, poses(trace)) == ("unfinished", {"red": "e2 east", "blue": "d1 east"})
    assert trace.end.carrying == ("blue",), "each of x3's three actions ends somewhere"


def test_passing_over_the_drone_does_not_pick_it_up():
    board = witbots_board(".../...", red="a2 east a2 b2", blue="a1 east a1 c1")
    trace = played(board, "red: forward2 left left dash/blue: left right clear x3")
    assert (trace.outcome, poses(trace)) == ("unfinished", {"red": "a2 west", "blue": "a1 east"})
    assert trace.end.carrying == ()


def test_fetch_and_return_over_two_rounds():
    trace = played(
        SHORT,
        "red: forward2 left left clear/blue: left right clear x3/"
        "red: forward forward right right/blue: left right forward dash",
    )
    assert (trace.outcome, trace.end.winners) == ("won", ("red",))
    assert poses(trace) == {"red": "a2 west", "blue": "c1 east"}
    assert [won.piece for won in effects_of(trace, Won)] == ["red"]
    assert Kind.DRONE not in {token.kind for token in trace.end.scene.tokens}


def test_forward2_is_all_or_nothing_and_clear_opens_the_way():
    board = witbots_board("..#./....", red="a2 east a2 d2", blue="a1 east a1 d1")
    trace = played(board, f"red: forward2 forward clear forward/blue: {IDLE}")
    assert (trace.outcome, poses(trace)) == ("unfinished", {"red": "c2 east", "blue": "a1 east"})
    assert trace.end.grid == [". . . .", ". . . ."]
    assert [str(zap.target) for zap in effects_of(trace, Zapped)] == ["c2"]


def test_rovers_pass_through_each_other_and_share_a_square():
    board = witbots_board("...../.....", red="b1 east a2 e2", blue="c1 west b2 d2")
    trace = played(board, "red: forward2 left left clear/blue: left left forward clear")
    assert (trace.outcome, poses(trace)) == ("unfinished", {"red": "d1 west", "blue": "d1 east"})


def test_another_players_base_blocks():
    trace = played(FACING, "red: dash left right clear/blue: dash left right clear")
    assert (trace.outcome, poses(trace)) == ("unfinished", {"red": "c1 east", "blue": "b1 west"})


@pytest.mark.parametrize(("blue", "red"), [(IDLE, "b1 east"), ("forward left left x3", "e1 east")])
def test_another_players_drone_blocks_until_it_is_picked_up(blue, red):
    board = witbots_board("...../.....", blue="c2 south c2 c1", red="a1 east a1 a2")
    assert poses(played(board, f"blue: {blue}/red: dash left right x3"))["red"] == red


def test_passing_over_the_base_is_no_win():
    board = witbots_board("..../....", red="b2 east b2 c2", blue="a1 east a1 c1")
    trace = played(board, f"red: forward left left dash/blue: {IDLE}")
    assert (trace.outcome, trace.end.carrying) == ("unfinished", ("red",))


@pytest.mark.parametrize(
    ("tokens", "carries"), [("forward forward2 clear x3", False), ("dash forward clear x3", True)]
)
def test_a_bug_picks_nothing_up_but_a_dash_with_no_room_does(tokens, carries):
    board = witbots_board("..../....", red="d2 east a2 d2", blue="a1 east a1 c1")
    assert ("red" in played(board, f"red: {tokens}/blue: {IDLE}").end.carrying) == carries


def test_a_win_ends_the_game_in_mid_round_with_one_warning():
    board = witbots_board(".../...", red="a2 east a2 b2", blue="a1 east a1 c1")
    first = "red: forward left left forward/blue: dash left right x3"
    trace = played(board, f"{first}/red: dash dash/blue: x3/red: left")
    assert (trace.outcome, poses(trace)["blue"]) == ("won", "a1 east")
    assert [(w.code, w.where.line) for w in trace.warnings] == [("left-over", 2)]
    assert refusal(board, f"{first}/red: jump").code == "unknown-word"


def test_a_win_stops_an_x3():
    board = witbots_board("..../....", red="d2 west b2 c2", blue="a1 east a1 c1")
    trace = played(board, f"red: x3 forward left right/blue: {IDLE}")
    assert (trace.outcome, poses(trace)["red"]) == ("won", "b2 west")


def test_the_starter_rotates_in_the_boards_order_whatever_the_programs():
    board = witbots_board(
        ".../...", green="a1 south a1 a2", red="b1 south b1 b2", blue="c1 south c1 c2"
    )
    rounds = [IDLE, "forward forward2 dash clear"] * 2
    trace = played(board, "/".join(f"{n}: {r}" for n in ("red", "blue", "green") for r in rounds))
    movers = [[e.piece for e in effects if hasattr(e, "piece")] for _, effects in trace.turns]
    assert [" ".join(dict.fromkeys(names)) for names in movers] == [
        *("green red blue", "red blue green", "blue green red", "green red blue")
    ]
    assert (trace.end.round, trace.end.order) == (5, ("red", "blue", "green"))


def test_a_token_that_is_recharging():
    problem = refusal(
        FACING,
        "red: dash left right clear/blue: dash left right clear/"
        "red: dash left right x3/blue: forward left right x3",
    )
    assert (problem.code, problem.where[1:]) == ("recharging", (3, 6))


def test_ten_tokens_in_round_one_and_then_the_six_not_just_used():
    assert sum(parse_board(LANES).start.available("red").values()) == 10
    first = f"red: dash left right clear/blue: {IDLE}"
    assert played(LANES, first).end.available("red") == {
        "forward": 2,
        "forward2": 1,
        "left": 1,
        "right": 1,
        "x3": 1,
        "dash": 0,
        "clear": 0,
    }
    second = played(LANES, f"{first}/red: left right x3 forward/blue: forward x3 dash clear")
    assert second.end.available("red") == {
        "forward": 1,
        "forward2": 1,
        "left": 1,
        "right": 1,
        "x3": 0,
        "dash": 1,
        "clear": 1,
    }


@pytest.mark.parametrize(
    ("program", "code", "words"),
    [
        (f"red: left right left/blue: {IDLE}", "wrong-card-count", "has 3"),
        (f"red: {IDLE} dash/blue: {IDLE}", "wrong-card-count", "has 5"),
        (f"red:/blue: {IDLE}", "wrong-card-count", "has 0"),
        (f"red: dash dash left right/blue: {IDLE}", "deck-exceeded", "only 1 dash token"),
        (f"red: {IDLE}", "uneven-rounds", "Round 1 has no line for blue"),
        (f"red: {IDLE}/blue: {IDLE}/blue: dash x3 f f", "uneven-rounds", "2 has no line for red"),
        (IDLE, "name-missing", '"red:" or "blue:"'),
        (f"rad: {IDLE}", "unknown-name", 'Did you mean "red"?'),
        ("red: dahs", "unknown-word", 'Did you mean "dash"?'),
        ("red: laser", "unknown-word", "not a token"),
        (f"event: calm/red: {IDLE}/blue: {IDLE}", "events-off", "events = true"),
    ],
)
def test_illegal_programs(program, code, words):
    problem = refusal(LANES, program)
    assert problem.code == code
    assert words in problem.message


def test_other_spellings():
    trace = played(LANES, "Round 1:/RED: Forward 2, turn left, \u00d73, R/blue: f2 LR 3x")
    assert str(trace.turns[0][0]) == "red: forward2 left x3 right\nblue: forward2 left right x3"


def test_repeats_count_against_the_limit_on_a_program(monkeypatch):
    monkeypatch.setattr("robodrive.model.repeats.PROGRAM_CARDS", 50)
    board = LANES.replace("\n\n", "\ntokens = { x3 = 3 }\n", 1)
    assert refusal(board, "red: x3 x3 x3 left/blue: x3 x3 x3 left").code == "too-large"
