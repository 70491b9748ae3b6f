"""The bundled Witbots boards and MARI levels."""

from dataclasses import replace

import pytest

from robodrive.files.board import bundled_boards
from robodrive.files.bundled import solution_path
from robodrive.games.mari.rules.level import TILES
from robodrive.games.mari.solver import solve
from robodrive.solvers.base import Search
from tests.support.games import assert_effects_explain, trace_of

WITBOTS, LEVELS = bundled_boards("witbots"), bundled_boards("mari")


def each(boards):
    return pytest.mark.parametrize("board", boards, ids=lambda board: board.name)


def example(board):
    return solution_path(board.name).read_text(encoding="utf-8")


def new_tiles(board):
    earlier = {tile for level in LEVELS[: board.lesson - 1] for tile in level.start.hand}
    return set(board.start.hand) - earlier


@each(WITBOTS + LEVELS)
def test_the_example_wins(board):
    assert example(board).startswith(f"# board: {board.name.partition('/')[2]}.toml\n")
    trace = trace_of(board.text, example(board))
    assert_effects_explain(trace)
    assert (trace.outcome, board.warnings) == ("won", ())
    assert board.title
    assert board.hint


@pytest.mark.parametrize(("boards", "least"), [(WITBOTS, 4), (LEVELS, 20)])
def test_lessons_are_numbered_without_gaps(boards, least):
    assert [board.lesson for board in boards] == list(range(1, max(len(boards), least) + 1))


def test_the_levels_bring_in_all_ten_tiles_one_by_one():
    assert max(len(new_tiles(board)) for board in LEVELS) == 1
    assert sorted(tile for board in LEVELS for tile in new_tiles(board)) == sorted(TILES)


@each(LEVELS)
def test_a_level_fits_the_mat_and_takes_its_whole_hand(board):
    assert max(board.start.scene.width, board.start.scene.height) <= 8
    cycles = len(trace_of(board.text, example(board)).turns)
    assert solve(board.start, Search(600)).cards == cycles == len(board.start.hand)


@each([board for board in LEVELS if new_tiles(board) - {"wait"}])
def test_a_new_tile_is_needed_for_what_it_does_and_not_just_to_buy_a_cycle(board):
    hand = tuple("wait" if tile in new_tiles(board) else tile for tile in board.start.hand)
    assert solve(replace(board.start, hand=hand), Search(600)).solvable is False
