"""A replay, made from a simulated run's journal and opened as a file in Chromium."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from robodrive.cli.main import run_cli
from robodrive.executor.events import Sampled
from robodrive.executor.journal import load_journal
from robodrive.files.bundled import solution_path
from tests.support.access import SIZES, serious_faults, small_targets
from tests.support.browser import chromium, page_at
from tests.support.cli import write_game
from tests.support.games import turtles_board
from tests.support.language import said
from tests.support.mars import mari_board

TITLE = "</script><b id='bold'>$run & co</b>"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def replay_of(folder, board, program, *more, status=0):
    journal, page = folder / "run.jsonl", folder / "run.html"
    words = ["run", str(board), str(program), "--journal", str(journal), "--json", *more]
    with ThreadPoolExecutor() as elsewhere:  # Playwright has this thread's event loop.
        assert elsewhere.submit(run_cli, words).result() == status
    assert run_cli(["replay", str(journal), "-o", str(page)]) == 0
    return load_journal(journal), page


@pytest.fixture
def maze(tmp_path_factory, language):
    folder = tmp_path_factory.mktemp("replay")
    (folder / "maze.toml").write_text(turtles_board(". . J/. I .", f'title = "{TITLE}"'))
    (folder / "maya.txt").write_text("laser forward forward left forward")
    return replay_of(folder, folder / "maze.toml", folder / "maya.txt", "--uncalibrated")


def scrub(page, time_s):
    page.get_by_label(said("Time")).evaluate(
        "(slider, time) => { slider.value = time; slider.dispatchEvent(new Event('input')); }",
        time_s,
    )


def test_scrubbing_shows_any_moment_forwards_and_back(browser, maze):
    with page_at(browser, maze[1].as_uri()) as page:
        expect(page.get_by_role("heading", level=1)).to_have_text(f"{TITLE}: maya")
        expect(page.get_by_text(said("Simulated robots"))).to_be_visible()
        scrub(page, 1000)
        expect(page.get_by_label(said("Beep on c2, facing north"))).to_be_visible()
        expect(page.get_by_label(said("puddle on b1"))).to_be_visible()
        scrub(page, 0.3)
        expect(page.get_by_label(said("Beep on a1, facing east"))).to_be_visible()
        expect(page.get_by_label(said("ice wall on b1"))).to_be_visible()
        expect(page.locator("[aria-current]")).to_have_attribute(
            "aria-label", said("laser", exact=True)
        )


def test_the_robot_and_its_path_are_drawn_where_the_simulator_had_them(browser, maze):
    journal, file = maze
    samples = [event for event in journal.events if isinstance(event, Sampled)]
    sample = samples[len(samples) // 2]
    true = sample.poses["beep"]
    expected = pytest.approx([true.x_mm / 1.8 - 50, 50 - true.y_mm / 1.8], abs=0.2)
    with page_at(browser, file.as_uri()) as page:
        scrub(page, sample.time_s + 0.001)
        drawn = page.locator("[data-piece=beep]").get_attribute("transform")
        assert [float(n) for n in re.findall(r"-?[\d.]+", drawn)[:2]] == expected
        path = page.locator(".paths polyline").get_attribute("points").split()
        assert len(path) == len(samples) // 2 + 1
        assert [float(n) for n in path[-1].split(",")] == expected
        page.get_by_label(said("True paths")).uncheck()
        expect(page.locator(".paths polyline")).to_have_count(0)


def test_it_plays_pauses_and_stops_at_the_end(browser, maze):
    with page_at(browser, maze[1].as_uri()) as page:
        slider = page.get_by_label(said("Time"))
        page.get_by_label(said("Speed")).select_option("1")
        page.get_by_role("button", name=said("Play")).click()
        expect(slider).not_to_have_value("0")
        page.get_by_role("button", name=said("Pause")).click()
        paused_at = slider.input_value()
        page.wait_for_timeout(200)
        assert slider.input_value() == paused_at
        page.get_by_label(said("Speed")).select_option("16")
        page.get_by_role("button", name=said("Play")).click()
        expect(page.get_by_label(said("Beep on c2, facing north"))).to_be_visible()
        expect(page.get_by_role("button", name=said("Play"))).to_be_visible()


def test_a_game_with_several_robots_can_be_shown_at_every_moment(browser, tmp_path, language):
    name = "witbots/first-fetch"
    journal, file = replay_of(tmp_path, name, solution_path(name), "--together")
    with page_at(browser, file.as_uri()) as page:
        for step in range(21):
            scrub(page, journal.events[-1].time_s * step / 20)
            assert "NaN" not in page.locator(".board").inner_html()
        expect(page.locator("[data-piece]")).to_have_count(2)


def test_the_page_gives_away_no_folder(maze):
    assert maze[1].parent.name not in maze[1].read_text(encoding="utf-8")


def test_a_bad_journal_or_a_slip_of_the_hand_loses_nothing(maze, capsys):
    journal = maze[1].with_suffix(".jsonl")
    stranger = journal.with_name("stranger.jsonl")
    before = journal.read_text()
    stranger.write_text(before.replace('"pieces":{"beep"', '"pieces":{"pi"'))
    unknown = journal.with_name("unknown.jsonl")
    unknown.write_text(before.replace('"game":"turtles"', '"game":"chess"'))
    for source, target, code in [
        (unknown, journal.with_name("new.html"), "bad-journal"),
        (journal, journal, "cannot-write"),
        (maze[1], journal.with_name("new.html"), "bad-journal"),
        (stranger, journal.with_name("new.html"), "bad-journal"),
    ]:
        assert run_cli(["replay", str(source), "-o", str(target), "--json"]) == 2
        assert json.loads(capsys.readouterr().out)["errors"][0]["code"] == code
    assert journal.read_text() == before
    assert not journal.with_name("new.html").exists()


@pytest.mark.parametrize("size", SIZES.values())
def test_it_says_that_a_level_was_lost_and_fits_the_screen(browser, tmp_path, size):
    game = write_game(tmp_path, mari_board(". . E", "forward left wait"), "f\nleft f")
    _, file = replay_of(tmp_path, *game, status=1)
    with page_at(browser, file.as_uri(), {"width": size[0], "height": size[1]}) as page:
        expect(page.get_by_role("status")).to_have_text(said("Cycle 1", exact=True))
        scrub(page, 1000)
        expect(page.get_by_role("status")).to_contain_text(said("Cycle 2"))
        expect(page.get_by_text(said("The game is lost."))).to_be_in_viewport(ratio=1)
        expect(page.get_by_text(said("would step over the border"))).to_be_in_viewport(ratio=1)
        for target in page.locator("button, select, label, #scrubber").all():
            expect(target).to_be_in_viewport(ratio=1)
        assert (serious_faults(page), small_targets(page)) == ([], [])
