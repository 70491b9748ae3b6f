import pytest
from hypothesis import given
from hypothesis import strategies as st

from robodrive.errors import InputError
from tests.support.crowds import random_turtles
from tests.support.games import assert_effects_explain, trace_of, turtles_board

THREE = {"beep": "a1 east", "pangle": "a2 east", "dot": "a3 east"}


def play(grid, program, settings="", **start):
    trace = trace_of(turtles_board(grid, settings, **start), program.replace("/", "\n"))
    assert_effects_explain(trace)
    return trace


def pose(trace, turtle="beep"):
    return str(trace.end.pieces[turtle])


def codes(trace):
    return [warning.code for warning in trace.warnings]


@pytest.mark.parametrize("grid", [".#J", ".IJ", "J/.", ".C#J", ".CIJ", "J./.C"])
def test_a_blocked_step_is_legal_and_earns_a_warning(grid):
    trace = play(grid, "forward")
    assert (trace.outcome, pose(trace), codes(trace)) == ("unfinished", "a1 east", ["blocked"])


def test_a_crate_cannot_be_pushed_onto_a_turtle():
    assert codes(play(".C.J", "beep: F", beep="a1 east", dot="c1 east")) == ["blocked"]


@pytest.mark.parametrize("grid", [".#IJ", ".CIJ", ".JI", "J../..."])
def test_the_beam_stops_at_the_first_thing(grid):
    trace = play(grid, "laser")
    assert (trace.end.grid, codes(trace)) == (trace.start.grid, ["laser-missed"])


def test_a_turtle_stops_the_beam_until_it_has_won():
    start = {"beep": "a1 east", "dot": "b1 east"}
    assert play("..JIJ", "beep: X", **start).end.grid == [". . J I J"]
    assert play("..JIJ", "dot: F/beep: X", **start).end.grid == [". . . ~ J"]


def test_an_adjacent_laser_melts_the_next_square():
    assert play(".IJ", "XFF", 'laser = "adjacent"').outcome == "won"


def test_single_mode_keeps_its_moves_and_bug_takes_one_back():
    trace = play(".C..J", "F/F/bug/L/bug/L", 'mode = "single"')
    assert (pose(trace), trace.end.grid) == ("b1 north", [". . C . J"])


@pytest.mark.parametrize(
    ("mode", "program", "code"),
    [
        ("single", "FF", "wrong-card-count"),
        ("play3", "FF", "wrong-card-count"),
        ("every3", "FFF", "wrong-card-count"),
        ("program", "beep:", "wrong-card-count"),
        ("single", "bug", "bad-bug"),
        ("single", "F/bug/bug", "bad-bug"),
        ("play3", "F bug F", "bad-bug"),
        ("program", "F/bug", "bad-bug"),
        ("program", "beep: F/beep: bug", "bad-bug"),
        ("single", "frog: F/frog", "frog-not-allowed"),
        ("program", "frog", "no-frog-line"),
        ("program", "frog: frog/frog", "bad-frog-line"),
        ("program", "L" * 9, "deck-exceeded"),
    ],
)
def test_illegal_turns(mode, program, code):
    assert play(".....J", program, f'mode = "{mode}"').error.code == code


def test_bug_must_follow_that_turtles_own_turn():
    trace = play("..J/..J/..J", "beep: F/dot: F/beep: bug", 'mode = "single"', **THREE)
    assert (trace.error.code, trace.error.where.line) == ("bad-bug", 3)


def test_a_win_is_final():
    trace = play("..J/..J/.J.", "beep: F/bug/beep: F/dot: F", 'mode = "single"', **THREE)
    assert (trace.end.winners, codes(trace)) == (("beep",), ["left-over"])
    assert (trace.outcome, pose(trace, "dot")) == ("unfinished", "b3 east")


@pytest.mark.parametrize(
    ("program", "end"),
    [
        ("F/F", "a1 east"),
        ("F/F/L", "c1 north"),
        ("F/L/bug/F/F", "d1 east"),
        ("F/F/L/bug", "a1 east"),
        ("F/F/L/bug/F/F", "a1 east"),
        ("F/F/L/bug/L/L/L", "a1 south"),
    ],
)
def test_every3(program, end):
    assert pose(play("....J", program, 'mode = "every3"')) == end


def test_on_jewel_runs_held_cards_in_board_order_when_another_wins():
    modes = 'mode = { beep = "single", pangle = "on-jewel", dot = "on-jewel" }'
    laid = "dot: F/pangle: L/bug/pangle: F/pangle: F"
    assert pose(play(".J./..J/.J.", laid, modes, **THREE), "pangle") == "a2 east"
    trace = play(".J./..J/.J.", f"{laid}/beep: F", modes, **THREE)
    assert (trace.outcome, trace.end.winners) == ("won", ("beep", "pangle", "dot"))


def test_held_cards_are_spent_once_they_have_run():
    modes = 'mode = { beep = "single", pangle = "single", dot = "on-jewel" }'
    trace = play("...J/.J../.J..", "dot: F/beep: F/pangle: F", modes, **THREE)
    assert pose(trace, "dot") == "b3 east"


def test_a_missed_program_is_undone_before_anybodys_next_turn():
    trace = play("..J/..J/.C.", "beep: F/dot: L", **THREE)
    assert (pose(trace), trace.end.grid[-1]) == ("a1 east", ". C .")


def test_only_turtles_that_took_a_turn_need_to_win():
    assert play("..J/..J/..J", "beep: FF", **THREE).outcome == "won"
    assert play("..J/..J/..J", "beep: FF/dot: F", **THREE).outcome == "unfinished"


def test_after_the_end_one_warning_and_only_the_words_are_checked():
    trace = play(".J", "beep: FFF/beep: bug frog XXXXXXX")
    assert (trace.outcome, codes(trace), trace.end.cards) == ("won", ["left-over"], 3)
    with pytest.raises(InputError, match="jump"):
        play(".J", "beep: F/beep: jump")


def test_the_deck():
    assert play(".J", "XXXF", "deck = { laser = 2 }").error.where.column == 3
    assert play(".J", "X" * 30 + "F", "deck = false").outcome == "won"
    assert play(".J", "X/" * 9 + "F", 'mode = "single"\ndeck = { laser = 1 }').outcome == "won"
    assert play(".J", "X", 'mode = "single"\ndeck = { laser = 0 }').error.code == "card-locked"


def test_a_turn_uses_the_nearest_frog_line_above_or_else_the_first_below():
    assert pose(play("....J", "beep: frog/frog: FF/frog: F")) == "c1 east"
    assert pose(play("....J", "frog: FF/frog: F/beep: frog/frog: FFF")) == "b1 east"


def test_with_several_turtles_each_has_its_own_frog_and_turns_need_names():
    trace = play("..J/..J/..J", "beep frog: F/dot frog: FF/dot: frog/beep: frog", **THREE)
    assert (trace.end.winners, pose(trace)) == (("dot",), "b1 east")
    assert play("..J/..J/..J", "forward", **THREE).error.code == "name-missing"
    with pytest.raises(InputError, match="Whose frog line"):
        play("..J/..J/..J", "frog: F", **THREE)


@given(st.integers(0, 10**6))
def test_a_missed_program_leaves_no_trace(seed):
    board, program = random_turtles(seed, turns=1)
    trace = trace_of(board, program)
    tidied, undoing = trace.end.tidied()
    assert trace.end.scene.after(undoing) == tidied.scene
    assert tidied.scene == (trace.end if trace.end.winners else trace.start).scene


@given(st.integers(0, 10**6))
def test_effects_explain_random_games(seed):
    assert_effects_explain(trace_of(*random_turtles(seed)))
