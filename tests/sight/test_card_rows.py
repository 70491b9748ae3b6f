"""Finding the rows of cards in a picture, and refusing those that are in doubt."""

import cmath
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from robodrive.errors import InputError
from robodrive.sight.cards.deck import Starters
from robodrive.sight.cards.plane import Card
from robodrive.sight.cards.rows import rows_of
from robodrive.sight.cards.size import Size
from robodrive.sight.tags import find_tags, tag_picture
from tests.support import hard_layouts as hard
from tests.support.card_photos import (
    flat,
    lay_out,
    photograph,
    plain_cards,
    printed_cards,
    reading_of,
    simple_picture,
)

F, L, R, X, FROG, FROG_LINE = range(100, 106)
ROWS = [[FROG_LINE, F, L], [F, FROG, R, X, L], [R, F]]
NAME = 107
STARTERS = Starters(frozenset({NAME}), frozenset({NAME, FROG_LINE}))
SMALL = {"size_px": (1280, 960), "most_tilt_deg": 30}


def placed(*rows, pitch=4.0):
    """Each row is its start, and its tags. None leaves a gap."""
    return [
        Card(tag, start + pitch * place, 1)
        for start, tags in rows
        for place, tag in enumerate(tags)
        if tag
    ]


def order_of(cards, size=None):
    try:
        return [[card.tag for card in row] for row in rows_of(cards, STARTERS, size)]
    except InputError as refusal:
        return str(refusal)


@settings(max_examples=60)
@given(st.lists(st.integers(2, 9), min_size=1, max_size=4), st.floats(1.8, 5), st.randoms())
def test_crooked_rows_keep_their_order_and_never_lose_a_middle_card(lengths, pitch, chance):
    slope = cmath.rect(1, math.radians(chance.uniform(-8, 8)))
    rows = [
        [
            Card(
                100 * down + across,
                slope * pitch * complex(across, 1.6 * down)
                + pitch * complex(chance.uniform(-0.08, 0.08), chance.uniform(-0.1, 0.1)),
                cmath.rect(1, chance.uniform(-0.3, 0.3)),
            )
            for across in range(length)
        ]
        for down, length in enumerate(lengths, 2)
    ]
    cards = chance.sample(flat(rows), sum(lengths))
    assert order_of(cards) == [[card.tag for card in row] for row in rows]
    if (longest := max(rows, key=len))[5:]:
        cards.remove(chance.choice(longest[1:-1]))
        assert isinstance(order_of(cards), str)


@pytest.mark.parametrize(
    ("cards", "question"),
    [
        (placed((0, [F, L, None, R, X])), "Is a card hidden after card 2 of row 1?"),
        (placed((0, [F, None, R])), "Is a card hidden after card 1 of row 1?"),
        (placed((0, [F, L, R, X]), (13.5, [F])), "Does card 4 of row 1 lie on the next"),
        ([*placed((0, [F, L])), Card(R, 8, -1)], "Which way up is card 3 of row 1?"),
        (placed((0, [F, L, R]), (0.9j, [F, L, R])), "Which cards belong to row 2?"),
        (placed((0, [F, L]), (13j, [F, L])), "Does row 2 follow row 1?"),
        (placed((0, [F, L]), (5j, [F, L]), (15j, [R, R])), "Does row 3 follow row 2?"),
        (placed((0, [F, L, F, L, F]), (12 + 6j, [R, R])), "Does row 2 follow row 1?"),
        (placed((0, [F, L, F, L]), (8 + 6j, [X])), "Does row 2 follow row 1?"),
        (placed((0, [F, L, R]), (6j, [None, L, R])), "missing from the start of row 2?"),
        (placed((0, [None, L, R]), (6j, [F, L, R])), "missing from the start of row 1?"),
        (placed((0, [F, L, F, L]), (10.5j, [X])), "Does row 2 follow row 1?"),
    ],
)
def test_a_layout_that_could_mean_two_things_is_asked_about(cards, question):
    assert question in order_of(cards)


def test_rows_may_hang_under_a_name_card():
    assert order_of(placed((0, [NAME, F, L]), (6j, [None, R, X]))) == [[NAME, F, L], [R, X]]


@pytest.mark.parametrize("first", [F, FROG_LINE])
def test_room_for_a_row_is_asked_about(first):
    size = Size(1.5, 1.5, 3.3, 0.9)
    assert "hidden below row 1?" in order_of(placed((0, [F, L]), (9.5j, [first, R])), size)
    assert order_of(placed((0, [F, L]), (8j, [first, R])), size) == [[F, L], [first, R]]


def test_the_frogs_line_may_lie_apart_where_the_cards_size_is_not_known():
    cards = placed((0, [F, L, FROG]), (9 + 20j, [FROG_LINE, R]))
    assert order_of(cards) == [[F, L, FROG], [FROG_LINE, R]]


@pytest.mark.parametrize(
    ("seed", "cards", "floor"),
    [
        (1, lambda: printed_cards("turtles"), 60),
        (2, lambda: printed_cards("turtles"), 200),
        (3, lambda: plain_cards(1.5, 1.5), 40),
        (4, lambda: plain_cards(4, 2.5), 120),
        (5, plain_cards, 255),
    ],
)
def test_a_slanted_photo_from_any_side_is_read_whatever_the_cards(seed, cards, floor):
    chance = np.random.default_rng(seed)
    things = flat(lay_out(ROWS, cards(), chance))
    assert reading_of(photograph(things, chance, floor=floor, **SMALL)) == ROWS


@pytest.mark.parametrize("rows", [[[F]], [[F, L]], [[F], [L], [R]], ROWS])
@pytest.mark.parametrize("table_px", [0, 30])
def test_plain_tags_on_a_sheet_are_read_whatever_lies_beyond_it(rows, table_px):
    sheet = simple_picture(rows, pitch=2.6)[:, 20:-70]
    assert reading_of(np.rot90(np.pad(sheet, table_px, constant_values=90))) == rows


def spoilt(spoil, rows=ROWS, seed=1):
    chance = np.random.default_rng(seed)
    laid = lay_out(rows, printed_cards("turtles"), chance, crooked=0.5)
    things = spoil(laid, chance)
    return reading_of(photograph(things, chance, floor=50, **SMALL))


def by(hard_layout):
    return lambda laid, chance: hard_layout(laid, laid[1], 2, chance)[0]


def under_the_first(laid, chance):
    return [laid[1][0].moved(-0.25), *flat(laid)]


@pytest.mark.parametrize(
    ("spoil", "message_id"),
    [
        (by(hard.hand_in_the_middle), "cards.gap"),
        (by(hard.hand_at_an_end), "cards.beside"),
        (by(hard.thumb_on_a_last_row_of_one), "cards.unread"),
        (under_the_first, "cards.beneath"),
    ],
)
def test_a_card_that_is_covered_is_noticed(spoil, message_id):
    refusal = spoilt(spoil)
    assert (refusal.code, refusal.text.id) == ("card-hidden", message_id)


@pytest.mark.parametrize("grey", [20, 250])
@pytest.mark.parametrize(
    ("index", "message_id"), [(0, "cards.above"), (1, "cards.row-gap"), (2, "cards.below")]
)
def test_a_row_under_a_sleeve_is_noticed(index, message_id, grey):
    chance = np.random.default_rng(2)
    laid = lay_out([[F, L, R]] * 3, plain_cards(), chance, crooked=0.3)
    things = [*flat(laid), laid[index][1].blot(4.5, 1.2, grey)]
    assert reading_of(photograph(things, chance, floor=110, **SMALL)).text.id == message_id


@pytest.mark.parametrize(("rows", "message_id"), [([[F, L], [R]], "below"), ([[F, R, L]], "gap")])
def test_a_card_whose_tag_is_lost_in_glare_is_noticed(rows, message_id):
    chance = np.random.default_rng(3)
    cards = plain_cards()
    cards[R] = np.full_like(cards[R], 255)
    picture = photograph(
        flat(lay_out(rows, cards, chance, crooked=0.3)), chance, floor=110, **SMALL
    )
    assert reading_of(picture).text.id == f"cards.{message_id}"


@pytest.mark.parametrize("width", [1.5, 2.2, 6])
def test_a_short_program_is_judged_by_its_cards_width(width):
    chance = np.random.default_rng(5)
    [row] = lay_out([[F, L, R]], plain_cards(width, 1.3 * width), chance, crooked=0.3)
    assert reading_of(photograph(row, chance, floor=110, **SMALL)) == [[F, L, R]]
    assert reading_of(photograph(row[::2], chance, floor=110, **SMALL)).text.id == "cards.gap"


@pytest.mark.parametrize("seed", range(4))
def test_a_soft_shadow_hides_nothing(seed):
    chance = np.random.default_rng(seed)
    things = flat(lay_out(ROWS, printed_cards("turtles"), chance))
    picture = photograph(things, chance, floor=150, **SMALL)
    assert reading_of(hard.shaded(picture, chance, darker=0.5, soft_px=10)) == ROWS


def test_a_mat_that_is_hardly_larger_than_the_cards_is_floor():
    chance = np.random.default_rng(6)
    laid = lay_out(ROWS, plain_cards(), chance, crooked=0.3)
    things = [laid[1][2].blot(7.5, 5, 100), *flat(laid)]
    assert reading_of(photograph(things, chance, floor=255, **SMALL)) == ROWS


def test_a_plank_that_runs_past_the_cards_is_floor_but_one_that_ends_is_not():
    cards = plain_cards()
    for plank_end, is_read in ((None, True), (900, False)):
        picture = np.full((1100, 1500), 130, np.uint8)
        picture[570:850, :plank_end] = 90
        for place, tag in enumerate([F, L, R, X]):
            height, width = cards[tag].shape
            picture[280 : 280 + height, 300 + 220 * place :][:, :width] = cards[tag]
        assert (reading_of(picture) == [[F, L, R, X]]) == is_read


def test_a_hand_between_two_cards_is_noticed_whatever_their_pitch():
    picture = simple_picture([[F, L, R]], pitch=1.8)
    picture[80:200, 175:255] = 120
    assert reading_of(picture).text.id == "cards.between"


def test_half_a_tag_between_two_cards_is_noticed():
    picture = simple_picture([[F, L, R, X, F]], pitch=3)
    picture[100:160, 320:356] = tag_picture(R, 6)[:, :36]
    assert reading_of(picture).text.id == "cards.between"


def test_a_row_that_runs_off_the_picture_is_asked_about():
    picture = simple_picture([[F, L, R, X]], pitch=3)
    assert reading_of(picture[:, :450]).text.id == "cards.at-the-edge"


def test_one_card_may_fill_the_picture():
    assert reading_of(np.pad(tag_picture(F, 60), 200, constant_values=255)) == [[F]]


def test_small_blurred_tags_are_found_at_a_second_look():
    chance = np.random.default_rng(4)
    things = flat(lay_out(ROWS, printed_cards("turtles"), chance))
    picture = photograph(things, chance, size_px=(800, 600))
    assert len(find_tags(picture)) < len(things)
    assert reading_of(picture) == ROWS


def test_the_mats_tags_are_no_cards():
    assert reading_of(simple_picture([[F, L, R], [0, 10]])) == [[F, L, R]]
    assert reading_of(simple_picture([[0, 10]])).code == "no-cards"


def test_a_mirrored_picture_is_not_read():
    assert reading_of(np.fliplr(simple_picture(ROWS)).copy()).code == "no-cards"


def test_too_many_cards_are_refused(monkeypatch):
    monkeypatch.setattr("robodrive.sight.cards.reading.PICTURE_CARDS", 9)
    assert reading_of(simple_picture(ROWS)).code == "too-large"
