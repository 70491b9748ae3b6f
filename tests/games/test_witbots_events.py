from dataclasses import replace

import pytest

from robodrive.files.board import parse_board
from robodrive.files.program import parse_program
from robodrive.games.witbots.rules.events import EVENTS
from robodrive.model.trace import play_through
from tests.support.mars import codes, played, poses, refusal, witbots_board

OPEN = "/".join(["......."] * 5)
IDLE = "left right left right"
SPIN = "tokens = { left = 4, right = 4 }\nevents = true"


def board(grid=OPEN, red="c3 east a1 a2", blue="g1 east g1 f1"):
    return witbots_board(grid, SPIN, red=red, blue=blue)


def one_round(event, tokens=IDLE, **settings):
    return played(board(**settings), f"event: {event}/red: {tokens}/blue: {IDLE}")


def draws(seed, rounds, fixed=""):
    loaded = parse_board(board())
    program = parse_program(fixed + f"red: {IDLE}\nblue: {IDLE}\n" * rounds)
    position, turns = loaded.start.seeded(seed), []
    for turn in loaded.turns_of(program):
        result = position.play(turn)
        position = result.position
        turns.append(result.turn)
    return [turn.lines[0].cards[0].word for turn in turns], turns, position


def test_there_are_13_different_events():
    assert len({repr(replace(event, text="")) for event in EVENTS.values()}) == 13


@pytest.mark.parametrize(
    ("event", "tokens", "pose"),
    [
        ("calm", "forward left forward2 right", "d5 east"),
        ("crossed-wires", "forward left forward2 right", "d1 east"),
        ("Crossed Wires", "forward left forward2 right", "d1 east"),
        ("soft-sand", "dash left forward2 right", "d4 east"),
        ("rewind", "forward left forward2 right", "d1 east"),
        ("rewind", "forward x3 left right", "f3 east"),
        ("static", "x3 forward left forward2", "d5 north"),
        ("sunset", "forward left forward2 right", "d5 north"),
        ("sunset", "left right x3 forward", "c3 east"),
        ("tailwind", IDLE, "d3 east"),
        ("headwind", IDLE, "b3 east"),
        ("crosswind", IDLE, "c2 east"),
        ("dust-devil", "forward left right left", "c4 west"),
    ],
)
def test_where_an_event_leaves_a_rover(event, tokens, pose):
    assert poses(one_round(event, tokens))["red"] == pose


def test_wind_stops_at_whatever_blocks_and_is_no_bug():
    trace = one_round("tailwind", red="e1 east a1 a2")
    assert (poses(trace), codes(trace)) == ({"red": "e1 east", "blue": "g1 east"}, [])


def test_wind_is_not_an_action_so_it_picks_nothing_up():
    assert one_round("tailwind", "forward l r l", red="c3 east a1 d3").end.carrying == ()
    assert one_round("tailwind", IDLE, red="c3 east a1 d3").end.carrying == ("red",)


def test_rockfall_and_marsquake():
    assert one_round("rockfall").end.grid[2] == ". . . . # . ."
    rocks = "......./.##..../.#.##../......./......."
    assert one_round("marsquake", grid=rocks).end.grid[1:3] == [". # . . . . .", ". . . . # . ."]


@pytest.mark.parametrize(
    "settings",
    [
        {"blue": "e3 south g1 f1", "grid": "......./......./......./......./....-.."},
        {"red": "c3 east e3 a2"},
        {"red": "c3 east a1 e3"},
        {"red": "e1 east a1 a2"},
        {"grid": "......./......./....-../......./......."},
        {"grid": "#######/#######/##...../......./......."},
    ],
    ids=["rover", "base", "drone", "other base", "no ground", "box empty"],
)
def test_a_rock_lands_on_free_floor_only(settings):
    trace = one_round("rockfall", **settings)
    assert trace.end.grid == trace.start.grid


def test_sunshine_spares_the_recharge_and_a_skipped_token_still_rests():
    assert one_round("sunshine", "dash x3 f f").end.available("red")["dash"] == 1
    assert one_round("static", "dash x3 f f").end.available("red")["dash"] == 0


def test_the_deck_is_used_up_before_it_is_shuffled_again():
    names, _, _ = draws(0, 39)
    decks = [names[:13], names[13:26], names[26:]]
    assert all(sorted(deck) == sorted(EVENTS) for deck in decks)
    assert decks[0] != decks[1] != decks[2]


def test_a_seed_gives_the_same_draws_in_every_release():
    assert draws(0, 4)[0] == ["crosswind", "sunshine", "calm", "rockfall"]
    assert draws(1, 4)[0] != draws(0, 4)[0]


def test_a_fixed_draw_leaves_the_deck_and_the_seed_draws_the_rest():
    assert draws(0, 3, "event: sunshine\n")[0] == ["sunshine", "crosswind", "calm"]


def test_a_saved_game_replays_the_same_under_any_seed():
    _, turns, end = draws(5, 20)
    loaded = parse_board(board())
    saved = parse_program("\n".join(map(str, turns)))
    trace = play_through(loaded.start.seeded(6), loaded.turns_of(saved))
    assert (trace.error, trace.end.scene, trace.end.drawn) == (None, end.scene, end.drawn)


@pytest.mark.parametrize(
    ("events", "code"),
    [
        ("event: calm/event: calm", "event-used"),
        ("event: clam", "unknown-word"),
        ("event: calm sunset", "wrong-card-count"),
        ("event:", "wrong-card-count"),
        ("event: calm/event: static/event: sunset", "uneven-rounds"),
    ],
)
def test_illegal_event_lines(events, code):
    assert refusal(board(), events + f"/red: {IDLE}/blue: {IDLE}" * 2).code == code
