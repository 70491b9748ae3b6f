import pickle
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robodrive.errors import InputError
from robodrive.files.board import bundled_boards, parse_board
from robodrive.files.bundled import solution_path
from robodrive.files.program import load_program
from robodrive.games.rotodo.rules.move import Move
from robodrive.model.effects import BlockRotated, Noted, TokenChanged
from robodrive.model.grid import Square, block_squares
from robodrive.model.trace import play_through
from tests.support.games import assert_effects_explain, trace_of
from tests.support.rotodo import CASES, COLUMN, DUEL, rotodo_board


def play(grid, moves):
    trace = trace_of(rotodo_board(grid), moves.replace("/", "\n"))
    assert_effects_explain(trace)
    return trace


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_worked_example(case):
    trace = play(case.grid, case.moves)
    assert trace.outcome == case.outcome
    assert (trace.error and trace.error.code) == case.code
    assert list(trace.end.winners) == case.winners
    assert "/".join(trace.end.grid) == (case.after or "/".join(trace.end.grid))


@pytest.mark.parametrize(
    ("grid", "moves", "words"),
    [
        (DUEL, "a2 cw/a2 ccw", "White cannot turn the block at a2: it is the block of the move"),
        (DUEL, "c3 cw", "it holds no grey node (rule 2)"),
        ("w wm w/g w w/w w g/g g gm", "a3 cw", "white's MainNode on b4 but no strong grey node"),
        ("wm g w/g wu w/w w g/g g gm", "a3 half", "white's UpNode on b3"),
        (DUEL, "d1 cw", "from a1 to c3"),
        (DUEL, "a2 cw up a1", "it is in no line"),
        (DUEL, "a2 cw up z9", "it is off the board"),
        (DUEL, "a2 cw up c1", "only a BaseNode flips"),
        (COLUMN, "a2 cw up a4 up a1", "its line has had its flip"),
        (COLUMN, "a2 cw up b1", "Flip a1, a2, a3 or a4, or none."),
        ("g w wm/g w w/g g w/g g gm", "b1 cw up a1", "its line was there before the move"),
        ("g w wm w/w w w w/g gu w g/g g g gm", "a2 cw up a4", "no line"),
        ("g w wm w/w gu w w/g g w g/g g g gm", "a2 cw up a4", "held a strong grey node"),
        (DUEL, "white: a2 cw", "It is grey's move"),
        (DUEL, "a2", "Follow it with cw, ccw or half"),
        (DUEL, "cw a2", "starts with the bottom-left square"),
        (DUEL, "a2 cw c2 cw", "one move a line"),
        (COLUMN, "a2 cw up", '"up" needs the square'),
        (DUEL, "grey:", "no move"),
    ],
)
def test_an_illegal_move_names_its_rule(grid, moves, words):
    assert words in play(grid, moves).error.message


@pytest.mark.parametrize(
    ("board", "program", "code", "line", "column"),
    [
        ("w wm/g g", "", "main-node-count", 2, 8),
        ("wm wm/g gm", "", "main-node-count", 3, 4),
        ("wm gm", "", "too-small", 2, 8),
        (DUEL, "a2 cw\nb2 halv", "unknown-word", 2, 4),
        (DUEL, "a2cw", "unknown-word", 1, 1),
        (DUEL, "black: a2 cw", "unknown-name", 1, 1),
    ],
)
def test_bad_files_say_where(board, program, code, line, column):
    with pytest.raises(InputError) as raised:
        trace_of(rotodo_board(board), program)
    problem = raised.value.problem
    assert (problem.code, *problem.where[1:]) == (code, line, column)


def test_numbered_labelled_and_spelt_out_moves():
    assert play(DUEL, "1. Gray: A2, Clockwise/2. white: c2 HALF").end == (
        play(DUEL, "a2 cw/c2 half").end
    )


def test_the_block_turns_before_the_marker_moves_and_a_node_flips():
    rotated, marked, flipped = play(COLUMN, "a2 cw up a4").turns[0][1]
    assert isinstance(rotated, BlockRotated)
    assert isinstance(marked, TokenChanged)
    assert (marked.after.name, flipped.after.name) == ("marker", "grey UpNode")
    assert flipped.card.where.column == 10


@pytest.mark.parametrize("moves", ["a1 half up a1", "a1 half/a1 a1", "a1 half up a1/b2 cw"])
def test_what_follows_a_win_earns_one_warning(moves):
    trace = play("wm g w/g g w/w w g/g g gm", moves)
    assert trace.outcome == "won"
    assert [warning.code for warning in trace.warnings] == ["left-over"]


def test_the_third_repetition_draws():
    still = "a1 cw/c3 cw/"
    assert play(DUEL, still * 2).outcome == "unfinished"
    trace = play(DUEL, still * 2 + "a1 cw")
    assert trace.outcome == "drawn"
    assert "third time" in str(trace.turns[-1][1][-1].text)


def test_a_side_with_no_legal_move_draws():
    trace = play("wm w/gm g", "a1 half")
    assert trace.outcome == "drawn"
    turn, (*_, note) = trace.turns[-1]
    assert note == Noted(note.text, card=turn.lines[0].cards[1])
    assert str(note.text) == "The game is drawn: white has no legal move."


def test_if_both_sides_qualify_the_mover_wins():
    # After the half turn each MainNode is isolated, and next to the other.
    assert play("w w/g wm/w gm/g g", "a2 half").end.winners == ["grey"]


def test_a_move_can_win_for_the_other_side():
    assert play("wm w w/w w w/g gm w", "b1 half").end.winners == ["white"]


def test_a_long_game_pickles():
    position = bundled_boards("rotodo")[-1].start
    chance = random.Random(1)
    for _ in range(1200):
        later = position.play(chance.choice(position.legal_moves()).turn).position
        position = position if later.ended else later
    assert pickle.loads(pickle.dumps(position)) == position


@pytest.mark.parametrize("board", bundled_boards("rotodo"), ids=lambda board: board.name)
def test_each_example_game_is_won(board):
    trace = play_through(board.start, board.turns_of(load_program(solution_path(board.name))))
    assert (trace.outcome, trace.warnings) == ("won", ())
    assert_effects_explain(trace)


class PlainRules:
    """The rules once more, square by square and with no bits, as a second opinion."""

    def __init__(self, grid):
        rows = [row.split() for row in reversed(grid)]
        self.cells = {
            Square(x, y): cell for y, row in enumerate(rows) for x, cell in enumerate(row)
        }
        self.width, self.height = len(rows[0]), len(rows)

    def main(self, side):
        return next(square for square, cell in self.cells.items() if cell == f"{side}m")

    def friends(self, square, side):
        return [s for s in square.neighbours() if self.cells.get(s, "-")[0] == side]

    def linked(self, side):
        found = [self.main(side)]
        for square in found:
            found += [s for s in self.friends(square, side) if s not in found]
        return found

    def wins(self, side, other):
        goal = self.main(other)
        return not self.friends(goal, other) and any(
            square.distance_to(goal) == 1 for square in self.linked(side)
        )

    def allows(self, corner, side, other):
        block = {square: self.cells[square] for square in block_squares(corner)}
        held, goal = set(block.values()), self.main(other)
        if not self.friends(goal, other) or any(
            cell == side and square.distance_to(goal) == 1 and square in self.linked(side)
            for square, cell in block.items()
        ):
            held.discard(f"{other}m")
        own_strong = held & {f"{side}u", f"{side}m"}
        return bool(own_strong or (side in held and not held & {f"{other}u", f"{other}m"}))

    def lines(self, side):
        columns = [[Square(x, y) for y in range(self.height)] for x in range(self.width)]
        middle = (self.height - 1) / 2
        far = [y for y in range(self.height) if (y > middle if side == "g" else y < middle)]
        rows = [[Square(x, y) for x in range(self.width)] for y in far]
        return {tuple(line) for line in columns + rows if {self.cells[s] for s in line} == {side}}


@st.composite
def boards(draw):
    width, height = draw(st.integers(2, 5)), draw(st.integers(2, 5))
    chance = draw(st.randoms(use_true_random=False))
    cells = chance.choices(["g", "w", "gu", "wu"], [9, 9, 1, 1], k=width * height - 2)
    cells += ["gm", "wm"]
    chance.shuffle(cells)
    return "/".join(" ".join(cells[at : at + width]) for at in range(0, len(cells), width))


@given(boards(), st.integers(0, 1000))
def test_random_games_agree_with_the_plain_rules(grid, seed):
    position, chance = parse_board(rotodo_board(grid)).start, random.Random(seed)
    for side, other in ["gw", "wg"] * 6:
        before = PlainRules(position.grid)
        corners = [s for s in before.cells if block_squares(s)[2] in before.cells]
        legal = [s for s in corners if s != position.marker and before.allows(s, side, other)]
        assert position.legal_corners() == legal
        assert [s for s in corners if position.why_not(s) is None] == legal
        move = Move(chance.choice(legal), chance.choice([1, -1, 2]))
        played = position.play(move.turn)
        after = PlainRules(played.position.grid)
        winners = [a for a, b in (side + other, other + side) if after.wins(a, b)][:1]
        assert [name[0] for name in played.position.winners] == winners
        lifted = {before.cells[square] for square in block_squares(move.corner)}
        earners = [] if winners else [o for o in "gw" if not lifted & {f"{o}u", f"{o}m"}]
        offers = {s for o in earners for line in after.lines(o) - before.lines(o) for s in line}
        assert set(position.flips_on_offer(move)) == offers
        played = position.play(move._replace(flips=tuple(sorted(offers)[:1])).turn)
        assert position.scene.after(played.effects) == played.position.scene
        position = played.position
        if position.ended:
            break
