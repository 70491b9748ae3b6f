"""Witbots against the clock, in real Chromium. The tests move the server's clock themselves."""

from functools import partial
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from robodrive.control import controller
from robodrive.control.timer import Timer
from tests.support.browser import button, expect_notice, lay, page_at, press, why_not
from tests.support.classroom import Client, serving


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now_s=0)
    monkeypatch.setattr(controller, "Timer", partial(Timer, clock=lambda: clock.now_s))
    return clock


@pytest.fixture
def timed(browser, tmp_path, clock):
    with serving("first-steps", tmp_path) as ready, page_at(browser, ready.teacher_link) as page:
        teacher = Client(ready.teacher_link)
        teacher.ask("choose", {"key": "witbots/first-fetch", "timer": True})
        expect_notice(page, "Red, press Go")
        press(page, "Go")
        lay(page, "forward")
        expect(button(page, "Take back forward, card 1")).to_be_visible()
        yield page, teacher


def test_time_running_out_is_told_and_a_late_tap_falls_nowhere(timed, clock):
    page, teacher = timed
    clock.now_s = 45
    expect_notice(page, "Red's time ran out, so 3 tokens were chosen by chance.")
    assert teacher.refused("lay", card="left") == "not-now"
    expect(why_not(button(page, "Run"))).to_contain_text("waiting for Blue")
    clock.now_s = 1000
    press(page, "Go")
    game = teacher.desk_when(lambda desk: desk["game"]["seconds_left"])["game"]
    assert (game["player"], game["seconds_left"], game["rows"][1]["cards"]) == ("blue", 45, [])
    clock.now_s = 1045
    expect_notice(page, "Blue's time ran out, so 4 tokens were chosen by chance.")
    assert teacher.at_rest()["game"]["turns"] == 1


def test_a_sheet_stops_the_clock_and_the_tokens_wait_face_down(timed, clock):
    page, teacher = timed
    clock.now_s = 10
    press(page, "Boards")
    teacher.desk_when(lambda desk: desk["game"]["seconds_left"] is None)
    clock.now_s = 1000
    press(page, "Back to the game")
    expect(page.get_by_role("timer")).to_have_text("35")
    expect(page.locator("#rows [data-laid]")).to_have_attribute("aria-label", "hidden")
    expect(page.locator("#hand")).to_be_hidden()
    press(page, "Go")
    expect(button(page, "Take back forward, card 1")).to_be_visible()
    assert teacher.state["mats"][0]["game"]["seconds_left"] == 35
