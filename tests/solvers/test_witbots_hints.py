from itertools import permutations

import pytest

from robodrive.files.board import load_board, parse_board
from robodrive.games.witbots.solver import hint, plan_round
from robodrive.model.turn import Card, Line, Turn
from robodrive.solvers.base import Question, Search
from tests.support.mars import played, witbots_board
from tests.support.random_games import random_witbots

NEAR = witbots_board(".../...", red="a2 east a2 b2", blue="a1 east a1 c1")


def line(name, words):
    return Line(name, tuple(map(Card, words)))


def ask(position, name, *laid):
    return hint(position, Question(name, laid), Search(600))


def hinted_line(position, name):
    laid = ()
    while (advice := ask(position, name, *laid)).card:
        assert advice.slot == len(laid)
        laid += (advice.card,)
    return line(name, laid)


def test_following_the_hints_gets_through_a_wall_and_wins():
    position = load_board("witbots/rubble-wall").start
    while not position.ended and position.round < 5:
        blue = line("blue", plan_round(position, "blue", Search(600)).tokens)
        position = position.play(Turn((hinted_line(position, "red"), blue))).position
    assert position.outcome == "won"


@pytest.mark.parametrize("seed", range(12))
def test_a_plan_is_legal_and_wins_at_once_exactly_when_some_choice_does(seed):
    position = played(*random_witbots(seed, 2, crowded=True, events=False, rounds=1)).end
    name, other = position.order

    def pool(rover):
        return [word for word, count in position.available(rover).items() for _ in range(count)]

    def wins(words):
        turn = Turn((line(name, words), line(other, pool(other)[:4])))
        return name in position.play(turn).position.winners

    plan = plan_round(position, name, Search(600))
    can_win = any(map(wins, set(permutations(pool(name), 4))))
    assert wins(plan.tokens) == can_win == ((plan.distance, plan.rounds) == (0, 1))


def test_a_good_start_of_the_players_own_is_kept():
    start = parse_board(NEAR).start
    for turn in ("left", "right"):
        advice = ask(start, "red", "forward", turn)
        assert (advice.card, advice.slot) == (turn, 2)
        assert str(advice.text) == f"Try {turn} next. You can win this round!"


@pytest.mark.parametrize("laid", [("forward", "clear"), ("forward", "jump")])
def test_tokens_that_spoil_a_win_are_to_be_taken_back(laid):
    advice = ask(parse_board(NEAR).start, "red", *laid)
    assert advice.slot == 1
    assert "Take back your tokens from number 2 on" in str(advice.text)


def test_a_token_that_only_fills_the_line_is_said_to():
    board = witbots_board("..../....", red="b2 east c2 b2", blue="a1 east a1 c1")
    start = parse_board(board).start
    assert "do nothing" not in str(ask(start, "red").text)
    assert "do nothing" in str(ask(start, "red", "left", "right", "forward").text)


def test_a_hint_does_not_look_at_the_event_deck():
    start = load_board("witbots/landing-site").start
    assert ask(start.seeded(0), "red") == ask(start.seeded(1), "red")


def test_with_no_way_or_no_time_no_token_is_named():
    board = witbots_board(".-./.-.", red="a2 east a2 c2", blue="a1 east a1 c1")
    advice = ask(parse_board(board).start, "red")
    assert (advice.card, "no way" in str(advice.text)) == (None, True)
    assert hint(parse_board(NEAR).start, Question("red"), Search(0)).card is None
