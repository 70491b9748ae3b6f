"""Taps as children make them: slow, slipping, overlapping, and while the page is redrawn."""

import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    TABLET,
    box_of,
    button,
    expect_notice,
    lay,
    page_at,
    press,
    press_at_once,
    take_a_breath,
)
from tests.support.classroom import Client, eventually, serving
from tests.support.games import turtles_board

LANE = turtles_board(". . J/. . .")
MOUSE = {"down": "mousePressed", "move": "mouseMoved", "up": "mouseReleased"}
TOUCH = {"down": "touchStart", "move": "touchMove", "up": "touchEnd"}


def middle_of(target):
    box = box_of(target)
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


@contextmanager
def held(target, pointer, slip_px=0):
    """Pressed before the block, and let go after it."""
    target.hover()
    middle, chromium = middle_of(target), target.page.context.new_cdp_session(target.page)

    def send(kind, aside_px):
        at = middle | {"x": middle["x"] + aside_px}
        if pointer == "mouse":
            event = {"type": MOUSE[kind], "button": "left", "clickCount": 1, **at}
            chromium.send("Input.dispatchMouseEvent", event)
        else:
            event = {"type": TOUCH[kind], "touchPoints": [] if kind == "up" else [at]}
            chromium.send("Input.dispatchTouchEvent", event)

    send("down", 0)
    yield
    if slip_px:
        send("move", slip_px)
    send("up", slip_px)


def lay_meanwhile(page, card, redrawn):
    before = redrawn.element_handle()
    press_at_once(page, card)
    eventually(lambda: not before.evaluate("(part) => part.isConnected"))


def all_taps_answered(page):
    """Changes are sent in order, so none is on its way once a last, idle one is answered."""
    page.evaluate("new Promise(requestAnimationFrame)")  # A finger's click comes after it lifts.
    page.evaluate("import('./static/store.js').then(({ act }) => act('let-go', { number: 0 }))")


def cards_in_the_end(page, ready):
    all_taps_answered(page)
    return Client(ready.teacher_link).cards


@pytest.fixture
def table(browser, tmp_path):
    with serving(LANE, tmp_path) as ready, page_at(browser, ready.teacher_link, **TABLET) as page:
        lay(page, "forward")
        expect(button(page, "Take back forward, card 1")).to_be_visible()
        yield page, ready


@pytest.mark.parametrize("pointer", ["mouse", "finger"])
@pytest.mark.parametrize("slip_px", [0, 10])
@pytest.mark.parametrize(
    ("name", "cards"),
    [("Lay left", "forward right left"), ("Take back forward, card 1", "right")],
)
def test_a_tap_counts_once_though_its_part_is_redrawn(table, pointer, slip_px, name, cards):
    page, ready = table
    target = button(page, name)
    take_a_breath(page)
    with held(target, pointer, slip_px):
        lay_meanwhile(page, "right", redrawn=target)
    expect(page.locator("[data-line=main] [data-laid]")).not_to_have_count(2)
    expect(page.locator(":focus")).to_have_count(0)  # Or Enter would press it again.
    assert cards_in_the_end(page, ready) == cards


def test_a_press_that_is_let_go_on_another_part_is_no_tap(table):
    page, ready = table
    target = button(page, "Lay left")
    with held(target, "mouse", slip_px=box_of(target)["width"]):
        lay_meanwhile(page, "right", redrawn=target)
    assert cards_in_the_end(page, ready) == "forward right"


def test_the_second_half_of_a_double_tap_is_ignored_though_its_part_is_redrawn(table):
    page, ready = table
    lay(page, "left")
    # The page reads the time of a tap from its event, and this machine may be busy.
    page.evaluate("Object.defineProperty(UIEvent.prototype, 'timeStamp', { get: () => ++self.ms })")
    page.evaluate("self.ms = 0")
    press(page, "Take back forward, card 1")
    target = button(page, "Take back left, card 1")
    with held(target, "mouse"):
        lay_meanwhile(page, "right", redrawn=target)
    assert cards_in_the_end(page, ready) == "right left"


@pytest.mark.parametrize("pointer", ["mouse", "finger"])
def test_a_card_that_slides_under_a_held_finger_is_not_taken_back(table, pointer):
    page, ready = table
    lay(page, "left right")
    expect(button(page, "Take back right, card 3")).to_be_visible()
    with held(button(page, "Take back left, card 2"), pointer):
        press_at_once(page, "main 0")
        expect(button(page, "Take back right, card 2")).to_be_visible()
    assert cards_in_the_end(page, ready) == "left right"


@pytest.mark.parametrize("pointer", ["mouse", "finger"])
def test_a_held_done_answers_no_later_cue_and_a_held_grey_button_stays_grey(
    browser, tmp_path, pointer
):
    with (
        serving(turtles_board(". . . J/. I I ."), tmp_path) as ready,
        page_at(browser, ready.teacher_link, has_touch=True) as page,
    ):
        teacher = Client(ready.teacher_link)
        teacher.at_rest()
        teacher.act("ask-cues", on=True)
        teacher.lay("laser forward laser forward")
        teacher.act("run")
        expect_notice(page, "b1")
        with held(button(page, "Done"), pointer):
            teacher.act("done", number=teacher.state["mats"][0]["cue"]["number"])
            expect_notice(page, "c1")
        all_taps_answered(page)
        cue = teacher.state["mats"][0]["cue"]
        assert "c1" in cue["lines"][0]
        with held(button(page, "Start again"), pointer):
            teacher.act("done", number=cue["number"])
            expect(button(page, "Start again")).to_be_enabled()
        all_taps_answered(page)
        assert teacher.state["mats"][0]["game"]["turns"] == 1


def test_a_finger_that_slips_on_a_card_lays_it(table):
    page, ready = table
    with held(button(page, "Lay left"), "finger", slip_px=20):
        pass
    assert cards_in_the_end(page, ready) == "forward left"


def test_two_fingers_that_overlap_lay_both_cards(table):
    page, ready = table
    left, right = (
        middle_of(button(page, f"Lay {card}")) | {"id": number}
        for number, card in enumerate(["left", "right"])
    )
    chromium = page.context.new_cdp_session(page)
    for kind, fingers in [("down", [left]), ("down", [left, right]), ("up", [left]), ("up", [])]:
        chromium.send("Input.dispatchTouchEvent", {"type": TOUCH[kind], "touchPoints": fingers})
    assert cards_in_the_end(page, ready) == "forward left right"


def test_a_double_tap_of_long_presses_does_one_thing(table):
    page, ready = table
    lay(page, "left")
    expect(button(page, "Take back left, card 2")).to_be_visible()
    at, start_s = middle_of(button(page, "Take back forward, card 1")), time.time()
    chromium = page.context.new_cdp_session(page)
    for kind, after_s in [("down", 0), ("up", 0.4), ("down", 0.65), ("up", 1.05)]:
        event = {"type": MOUSE[kind], "button": "left", "clickCount": 1, **at}
        chromium.send("Input.dispatchMouseEvent", event | {"timestamp": start_s + after_s})
        all_taps_answered(page)
    assert cards_in_the_end(page, ready) == "left"


def test_a_box_is_ticked_by_its_words_though_they_are_redrawn(table):
    page, _ = table
    press(page, "Boards")
    several = page.get_by_label("Several in a row")
    words, before = several.locator(".."), several.element_handle()
    take_a_breath(page)
    with held(words, "mouse"):
        page.get_by_label("Hints").evaluate("(box) => box.click()")
        eventually(lambda: not before.evaluate("(part) => part.isConnected"))
    expect(several).to_be_checked()


def test_cards_can_be_laid_once_a_line_with_a_gap_in_it_is_cleared(table):
    page, ready = table
    lay(page, "left right")
    press(page, "Take back left, card 2")
    expect(button(page, "Take back right, card 2")).to_be_visible()
    press(page, "Clear")
    expect(page.locator("[data-line=main] [data-laid]")).to_have_count(0)
    lay(page, "laser left")
    assert cards_in_the_end(page, ready) == "laser left"
