from itertools import pairwise

import pytest

from benchmarks.opponent import RANDOM, game, luck
from robodrive.files.board import load_board, parse_board
from robodrive.games.rotodo import OPPONENT
from robodrive.games.rotodo.rules.move import Move
from robodrive.games.rotodo.rules.nodes import Side
from robodrive.games.rotodo.solver import choose_flips, choose_turn, hint
from robodrive.solvers.base import Question, Search
from tests.support.games import trace_of
from tests.support.rotodo import COLUMN, DUEL, Counted, rotodo_board

WIN_IN_ONE = "wm g w/g g w/w w g/g g gm"


def start(grid):
    return parse_board(rotodo_board(grid)).start


@pytest.mark.parametrize("level", OPPONENT.levels)
def test_every_level_takes_a_win(level):
    position = start(WIN_IN_ONE)
    turn = choose_turn(position, level, 0, Counted(5000))
    assert position.play(turn).position.winners == ["grey"]


def wins_at_once(position):
    mover = [str(position.to_move)]
    return any(position.play(m.turn).position.winners == mover for m in position.legal_moves())


@pytest.mark.parametrize("level", OPPONENT.levels[1:])
def test_the_stronger_levels_parry_a_threat(level):
    position = trace_of(rotodo_board(DUEL), "c2 cw\nb3 half\na2 ccw up b1\nc3 ccw\nb3 ccw").end
    replies = [position.play(move.turn).position for move in position.legal_moves()]
    assert any(map(wins_at_once, replies))
    for seed in range(5):
        after = position.play(choose_turn(position, level, seed, Counted(5000))).position
        assert after.winners != ["grey"]
        assert not wins_at_once(after)


def test_with_no_time_the_move_is_still_legal():
    position = start(
        "/".join(["wm" + " w" * 98, *["w " * 99] * 49, *["g " * 99] * 48, "g" * 99 + "m"])
    )
    turn = choose_turn(position, "hard", 0, Search(0))
    assert Move.read(turn.lines[0]) in position.legal_moves()


def test_the_seed_fixes_the_move():
    moves = [str(choose_turn(start(DUEL), "easy", seed, Counted(500))) for seed in [*range(9), 0]]
    assert moves[0] == moves[-1]
    assert len(set(moves)) > 2


def test_a_side_is_given_only_its_own_flips():
    position = start(COLUMN)
    move = Move.read(trace_of(rotodo_board(COLUMN), "a2 cw").turns[0][0].lines[0])
    assert str(choose_flips(position, move, Side.GREY)) == "a2 cw up a1"
    assert choose_flips(position, move, Side.WHITE) == move


def test_a_hint_is_a_move_as_written():
    advice = hint(start(WIN_IN_ONE), Question("grey"), Counted(5000))
    assert trace_of(rotodo_board(WIN_IN_ONE), advice.card).end.winners == ["grey"]
    assert advice.card.split()[0] in str(advice.text)


def endings(level, rival, seeds):
    board = load_board("rotodo/small-duel")
    return [game(board, level, rival, side, seed) for seed in range(seeds) for side in Side]


def test_it_beats_random_play():
    assert set(endings("medium", RANDOM, 10)) == {"won"}


@pytest.mark.parametrize(("rival", "level"), list(pairwise(OPPONENT.levels)))
def test_each_level_beats_the_one_below(level, rival, monkeypatch):
    monkeypatch.setattr("benchmarks.opponent.POSITIONS_A_MOVE", 1000)
    ends = endings(level, rival, 4)
    assert ends.count("won") - ends.count("lost") >= 4


def test_luck_is_the_chance_of_so_many_heads():
    assert [luck(0, 0), luck(3, 0), luck(2, 1), luck(0, 3)] == [1, 1 / 8, 1 / 2, 1]


def test_a_hint_keeps_to_a_block_that_is_already_lifted():
    assert hint(start(DUEL), Question("grey", ("a1",)), Counted(500)).card.startswith("a1 ")
