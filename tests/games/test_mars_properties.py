"""What holds in every game of Witbots and MARI, and what the compiler relies on."""

import pickle
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from robodrive.errors import InputError
from robodrive.files.board import parse_board
from robodrive.games.mari.rules.game import Insertion
from robodrive.games.mari.rules.level import TILES
from robodrive.model.effects import Moved, TokenChanged, Turned
from robodrive.model.tokens import SOLID, Kind
from tests.support.games import trace_of
from tests.support.mars import played
from tests.support.random_games import random_mari, random_witbots

SEEDS = st.integers(0, 10**6)
GAMES = st.builds(random_witbots, SEEDS) | st.builds(random_mari, SEEDS)


def assert_possible(effect, scene):
    if isinstance(effect, Moved | Turned):
        assert scene.pieces[effect.piece] == effect.before
    if isinstance(effect, Moved):
        path = effect.before.square.path_to(effect.after.square)
        assert (path[-1], effect.before.facing) == effect.after
        assert all(map(scene.has_ground, path))
        crossed = [token for token in scene.tokens if token.square in path]
        assert all(token.owner == effect.piece or token.kind is Kind.EXIT for token in crossed)
    if isinstance(effect, TokenChanged):
        assert effect.before is None or effect.before in scene.tokens
        if effect.after and effect.after.kind in SOLID:
            assert effect.after.square not in {pose.square for pose in scene.pieces.values()}


@given(GAMES)
def test_every_effect_is_possible_and_names_the_very_card(game):
    trace = played(*game)
    scene = trace.start.scene
    for turn, effects in trace.turns:
        for effect in effects:
            line, place, _ = effect.card.address
            assert turn.lines[line].cards[place] == effect.card
            assert_possible(effect, scene)
            scene = scene.after([effect])
    assert pickle.loads(pickle.dumps(trace.end)) == trace.end


@given(st.builds(random_mari, SEEDS, crowded=st.just(True)))
def test_mari_pieces_never_share_a_square_and_no_tile_is_lost(game):
    trace = played(*game)
    scene = trace.start.scene
    for effect in (effect for _, effects in trace.turns for effect in effects):
        scene = scene.after([effect])
        assert len({pose.square for pose in scene.pieces.values()}) == len(scene.pieces)
    assert sorted(trace.end.hand + trace.end.line) == sorted(trace.start.hand)


@settings(max_examples=40)
@given(st.builds(random_mari, SEEDS))
def test_the_insertions_on_offer_are_exactly_the_legal_ones(game):
    position = parse_board(game[0]).start
    for turn, _ in played(*game).turns:
        line, legal = position.line, set()
        for tile, slot in ((tile, slot) for tile in TILES for slot in range(len(line) + 1)):
            insertion = Insertion(tile, slot, (*line[:slot], tile, *line[slot:]))
            try:
                position.play(insertion.turn)
            except InputError:
                continue
            legal.add(insertion)
        assert set(position.insertions) == legal
        position = position.play(turn).position


@given(GAMES, st.data())
def test_a_damaged_file_is_played_or_refused_with_its_place(game, data):
    texts = list(game)
    which = data.draw(st.integers(0, 1))
    at = data.draw(st.integers(0, len(texts[which])))
    patch = data.draw(st.text('ab12 \n"#-:=[].x', max_size=3))
    texts[which] = texts[which][:at] + patch + texts[which][at + data.draw(st.integers(0, 8)) :]
    try:
        problem = trace_of(*texts).error
    except InputError as error:
        problem = error.problem
    assert problem is None or (problem.where.file and problem.where.line)


def test_random_games_repeat_for_a_seed_and_rovers_do_meet():
    assert (random_witbots(3), random_mari(3)) == (random_witbots(3), random_mari(3))
    ends = [played(*random_witbots(seed, rovers=4, crowded=True)).end for seed in range(10)]
    assert any(len({pose.square for pose in end.pieces.values()}) < 4 for end in ends)


@given(GAMES)
def test_a_piece_moves_or_turns_once_at_each_address(game):
    for _, effects in played(*game).turns:
        moves = [effect for effect in effects if isinstance(effect, Moved | Turned)]
        for one, following in pairwise(moves):
            assert (one.piece, one.card.address) != (following.piece, following.card.address)
