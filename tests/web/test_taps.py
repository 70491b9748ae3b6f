"""The server's answer to one tap redraws the page, perhaps while the next tap is held down."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.browser import TABLET, button, lay, page_at, press, press_at_once
from tests.support.classroom import Client, cards_on, eventually, serving
from tests.support.games import turtles_board

LANE = turtles_board(". . J/. . .")
MOUSE = {"down": "mousePressed", "move": "mouseMoved", "up": "mouseReleased"}
TOUCH = {"down": "touchStart", "move": "touchMove", "up": "touchEnd"}


@contextmanager
def held(target, pointer, slip_px=0):
    """Pressed before the block, and let go after it."""
    target.hover()
    box, chromium = target.bounding_box(), target.page.context.new_cdp_session(target.page)

    def send(kind, aside_px):
        at = {"x": box["x"] + box["width"] / 2 + aside_px, "y": box["y"] + box["height"] / 2}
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


def cards_in_the_end(page, ready):
    """Taps are sent in order, so none is still on its way once a last one has arrived."""
    lay(page, "laser")
    teacher = Client(ready.teacher_link)
    return cards_on(teacher.desk_when(lambda desk: "laser" in cards_on(desk)))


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
    [("Lay left", "forward right left laser"), ("Take back forward, card 1", "laser right")],
)
def test_a_tap_counts_once_though_its_part_is_redrawn(table, pointer, slip_px, name, cards):
    page, ready = table
    target = button(page, name)
    page.evaluate("dispatchEvent(new Event('blur'))")  # So that it is no double tap.
    with held(target, pointer, slip_px):
        lay_meanwhile(page, "right", redrawn=target)
    expect(page.locator("[data-line=main] [data-laid]")).not_to_have_count(2)
    expect(page.locator(":focus")).to_have_count(0)  # Or Enter would press it again.
    assert cards_in_the_end(page, ready) == cards


def test_a_press_that_is_let_go_on_another_part_is_no_tap(table):
    page, ready = table
    target = button(page, "Lay left")
    with held(target, "mouse", slip_px=target.bounding_box()["width"]):
        lay_meanwhile(page, "right", redrawn=target)
    assert cards_in_the_end(page, ready) == "forward right laser"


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
    assert cards_in_the_end(page, ready) == "right laser left"
