import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from robodrive.errors import InputError
from robodrive.files.board import parse_board
from robodrive.games.mari.rules.game import Insertion
from robodrive.games.mari.solver import hint, solve
from robodrive.solvers.base import Question, Search, Solution
from tests.support.mars import mari_board, played
from tests.support.random_games import random_mari

ASKING = Question("mari")
BRAKE = mari_board("E.../-.-./-...", "forward forward left stop", "d1 north")


def insert(position, tile, slot):
    line = (*position.line[:slot], tile, *position.line[slot:])
    return position.play(Insertion(tile, slot, line).turn).position


def brute_force(position):
    """The fewest cycles that win, from every tile in every place, by the rules alone."""
    if position.ended:
        return 0 if position.outcome == "won" else None
    wins = []
    for tile in set(position.hand):
        for slot in range(len(position.line) + 1):
            try:
                cycles = brute_force(insert(position, tile, slot))
            except InputError:
                continue
            wins += [] if cycles is None else [cycles + 1]
    return min(wins, default=None)


@settings(max_examples=120)
@given(st.integers(0, 10**6))
def test_solve_agrees_with_brute_force(seed):
    board, _ = random_mari(seed, crowded=True, tiles=4)
    start = parse_board(board).start
    solution = solve(start, Search(600))
    fewest = brute_force(start)
    assert (solution.solvable, solution.cards) == (fewest is not None, fewest)
    if fewest:
        trace = played(board, solution.source)
        assert (trace.outcome, len(trace.turns), solution.optimal) == ("won", fewest, True)


def test_tiles_that_are_not_needed_stay_in_the_hand():
    start = parse_board(mari_board("..E", "forward forward wait forward2")).start
    assert solve(start, Search()) == Solution(True, 1, True, "forward2\n")


@pytest.mark.parametrize("grid", ["...-E", "....."])
def test_an_exit_that_is_cut_off_needs_no_search(grid):
    start = parse_board(mari_board(grid, "left right wait x2 mirror stop " * 20)).start
    assert solve(start, Search(0)) == Solution(False)


def test_out_of_time_is_neither_an_answer_nor_a_proof():
    start = parse_board(BRAKE).start
    assert solve(start, Search(0)) == Solution(None)
    assert hint(start, ASKING, Search(0)).card is None


def test_a_win_that_is_too_long_to_play_is_no_solution(monkeypatch):
    monkeypatch.setattr("robodrive.games.mari.solver.PROGRAM_CARDS", 2)
    start = parse_board(mari_board("...E", "forward forward")).start
    assert solve(start, Search()).solvable is False


def test_following_the_hints_wins():
    position, texts = parse_board(BRAKE).start, []
    while not position.ended:
        advice = hint(position, ASKING, Search(600))
        texts.append(str(advice.text))
        position = insert(position, advice.card, advice.slot)
    assert position.outcome == "won"
    assert texts == [
        "Start with the forward tile.",
        "Put the left tile at the end of the line.",
        "Put the stop tile in place 2, between forward and left.",
        "Put the forward tile at the start of the line.",
    ]


def test_a_hint_says_when_the_level_can_no_longer_be_won():
    advice = hint(insert(parse_board(BRAKE).start, "stop", 0), ASKING, Search(600))
    assert advice.card is None
    assert "start again" in str(advice.text)
