import re
from pathlib import Path

import pytest

from robodrive.files.board import bundled_boards, load_board
from robodrive.files.bundled import solution_path
from robodrive.model.tokens import Kind
from robodrive.solvers.api import solve
from tests.support.games import trace_of

COURSE = bundled_boards("turtles")
PAGE = (Path(__file__).parents[2] / "docs/teach/course.md").read_text()


def test_the_course_brings_in_one_thing_at_a_time():
    assert [board.lesson for board in COURSE] == list(range(1, len(COURSE) + 1))
    assert len(COURSE) >= 16

    def has(kind):
        return lambda game: kind in game.board.things.values()

    def mode(name):
        return lambda game: name in game.modes.values()

    steps = [has(Kind.ICE), lambda game: game.deck["laser"], has(Kind.STONE), has(Kind.CRATE)]
    steps += [mode("play3"), mode("program"), lambda g: mode("program")(g) and g.deck["frog"]]
    firsts = [next(board.lesson for board in COURSE if step(board.start)) for step in steps]
    assert firsts == sorted(set(firsts))


@pytest.mark.parametrize("board", COURSE, ids=lambda board: board.name)
def test_a_board_is_fit_for_the_classroom(board):
    assert board.title
    assert board.hint
    assert not board.warnings
    assert max(board.start.scene.width, board.start.scene.height) <= 8
    plain, shortest = solve(board, time_limit_s=100), solve(board, frog=True, time_limit_s=100)
    assert plain.optimal
    assert shortest.optimal
    trace = trace_of(board.text, solution_path(board.name).read_text())
    assert trace.end.ended
    assert sum(len(line.cards) for turn, _ in trace.turns for line in turn.lines) == shortest.cards
    row = next(line for line in PAGE.splitlines() if f"| `{Path(board.name).name}` |" in line)
    documented = {int(number) for number in re.findall(r"\d+", row.split("|")[-2])}
    assert documented == {plain.cards, shortest.cards}


def test_the_frog_shrinks_sixteen_cards_to_nine():
    board = load_board("frog-patrol")
    assert (solve(board).cards, solve(board, frog=True).cards) == (16, 9)
