"""A child's cards outlast slips that come one upon another: names, edits, merges, and undoing."""

import pytest

from tests.support.classroom import Client, serving
from tests.support.games import turtles_board

LANE = turtles_board(". . J/. . .")
THREE = "laser laser laser"


@pytest.fixture
def room(tmp_path):
    """The teacher and two tablets."""
    with serving(LANE, tmp_path) as ready:
        teacher = Client(ready.teacher_link)
        teacher.at_rest()
        yield teacher, Client(ready.pupil_link, 0), Client(ready.pupil_link, 1)


def edit(teacher, symbol, column=0):
    """One square, and then play that board."""
    drawing = teacher.ask("drawing")[1]["drawing"]
    drawing["cells"][1][column] = symbol
    saved = teacher.post("keep", **drawing | {"replaces": teacher.state["key"]})
    teacher.post("choose", key=saved["key"])
    teacher.at_rest()


def leave(tablet, name, cards):
    tablet.act("name", name=name)
    tablet.lay(cards)
    tablet.act("next-child")


def cards_of(name, tablet):
    tablet.act("name", name=name)
    return tablet.cards


def test_cards_follow_a_board_that_is_edited_back_and_forth(room):
    teacher, tablet, _ = room
    for symbol, card in [("#", "left"), (".", "right"), ("#", "laser")]:
        tablet.lay(card)
        edit(teacher, symbol)
    assert tablet.cards == "left right laser"
    tablet.act("hand-in")
    edit(teacher, ".")
    assert tablet.cards == "left right laser"


def test_cards_follow_an_edit_that_is_undone_and_another_after_it(room):
    teacher, tablet, _ = room
    tablet.lay("left")
    edit(teacher, "#")
    tablet.lay("right")
    for _ in ("the change of board", "the edit"):
        teacher.act("bring-back")
        teacher.at_rest()
    assert tablet.cards == "left right"
    edit(teacher, "#", column=1)
    assert tablet.cards == "left right"


@pytest.mark.parametrize("laid_before_the_edit", [True, False])
def test_a_name_given_after_an_edit_loses_neither_table(room, laid_before_the_edit):
    teacher, first, second = room
    leave(first, "Maya", THREE)
    if laid_before_the_edit:
        second.lay("left")
    edit(teacher, "#")
    if not laid_before_the_edit:
        second.lay("left")
    assert cards_of("Maya", second) == THREE
    second.act("bring-back")
    assert second.cards == "left"


def test_cards_laid_before_giving_a_name_outrank_its_later_empty_table(room):
    _, first, second = room
    second.lay(THREE)
    first.act("name", name="Maya")
    first.lay("left")
    first.act("take-back")
    first.act("next-child")
    second.act("name", name="Maya")
    second.act("next-child")
    assert cards_of("Maya", first) == THREE


def test_the_cards_that_undo_that_takes_off_the_table_can_be_had_back_too(room):
    _, first, second = room
    leave(first, "Maya", THREE)
    second.lay("left")
    second.act("name", name="Maya")
    for cards in ("left", THREE):
        second.act("bring-back")
        assert second.cards == cards


@pytest.mark.parametrize("picks_her_name_again", [True, False])
def test_undoing_a_merge_gives_back_the_cards_that_it_covered(room, picks_her_name_again):
    teacher, first, second = room
    second.act("name", name="Sami")
    second.lay(THREE)
    leave(first, "Sam", "left")
    teacher.post("class", do="merge", name="Sam", text="Sami")
    second.act("next-child")
    if picks_her_name_again:
        second.act("name", name="Sami")
    teacher.act("bring-back")
    second.act("next-child")
    assert (cards_of("Sam", first), cards_of("Sami", second)) == ("left", THREE)


def test_undoing_a_merge_leaves_a_child_at_work_on_her_own_cards(room):
    teacher, first, second = room
    second.hand_in(THREE, "Sami")
    leave(first, "Sam", "left")
    teacher.post("class", do="merge", name="Sam", text="Sami")
    teacher.act("bring-back")
    assert (second.state["name"], second.cards) == ("Sami", THREE)


@pytest.fixture
def cleared_by_another(room):
    """Maya has gone to a second tablet. Omar finds her first, and taps Start again."""
    teacher, left_behind, mayas = room
    teacher.post("class", do="add", text="Maya\nOmar")
    for tablet in (left_behind, mayas):
        tablet.act("name", name="Maya")
    mayas.lay(THREE)
    left_behind.act("restart")
    return left_behind, mayas


def test_a_table_cleared_by_another_child_is_back_once_they_give_their_name(cleared_by_another):
    omars, mayas = cleared_by_another
    assert cards_of("Omar", omars) == ""
    assert (mayas.cards, mayas.state["way_back"]) == (THREE, None)


def test_a_table_cleared_and_used_by_another_child_can_be_had_back(cleared_by_another):
    omars, mayas = cleared_by_another
    omars.lay("left right")
    mayas.act("bring-back")
    assert mayas.cards == THREE


def test_next_child_can_be_undone_in_the_middle_of_a_run_of_boards(room):
    teacher, tablet, _ = room
    teacher.post("assign", boards=[teacher.state["key"], "turtles/ice-gate"])
    tablet.hand_in("forward forward left forward")
    tablet.act("next-board")
    tablet.lay(THREE)
    assert tablet.act("next-child")["run"]["place"] == 1
    assert (tablet.act("bring-back")["run"]["place"], tablet.cards) == (2, THREE)


def test_undoing_next_child_gives_back_the_win_that_opens_the_next_board(room):
    teacher, tablet, _ = room
    teacher.post("assign", boards=[teacher.state["key"], "turtles/ice-gate"])
    tablet.hand_in("forward forward left forward")
    assert not tablet.act("next-child")["next_board"]
    assert tablet.act("bring-back")["next_board"]
