"""A game in one folder, dropped into a copy of the package, works with no other edit."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.browser import TABLET, button, expect_notice, lay, page_at, press, run
from tests.support.cli import cli_process, cli_started, write_game
from tests.support.toys import package_with

BOARD = 'game = "snail"\ntitle = "Lettuce"\nstart = "a1 east"\ngrid = """\n. E\n. .\n"""\n'
WINNING = "forward left forward"


@pytest.fixture(scope="module")
def there(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    write_game(folder, BOARD, "ff\nleft\nforward\n")
    return {"cwd": folder, "env": package_with(folder, "games", "snail")}


def test_the_released_package_does_not_know_it(there):
    ran = cli_process("check", "board.toml", "program.txt", cwd=there["cwd"])
    assert (ran.status, '"snail" is not a game' in ran.out + ran.err) == (2, True)


def test_check(there):
    record = cli_process("check", "board.toml", "program.txt", "--json", **there).record
    assert (record["game"], record["winners"]) == ("snail", ["shelly"])
    assert record["warnings"][0]["message"] == "Shelly is at the edge, and stays there."


def test_run_and_replay(there):
    ran = cli_process(
        "run", "board.toml", "program.txt", "--journal", "run.jsonl", "--json", **there
    )
    assert (ran.status, ran.record["run"]["truth"]) == (0, {"shelly": "b2 north"})
    assert cli_process("replay", "run.jsonl", "-o", "run.html", **there).status == 0


def test_play(there):
    typed = "f\n\nundo\nhint\nback\nforward forward\nleft at 2\n"
    ran = cli_process("play", "board.toml", "--json", input=typed, **there)
    assert (ran.status, ran.record["source"]) == (0, f"# expect: won\n{WINNING}\n")
    assert "Shelly: back 1 square to a1 east" in ran.err


@pytest.mark.parametrize("words", [["solve", "board.toml"], ["demo", "snail"]])
def test_what_it_lacks_is_refused(there, words):
    assert cli_process(*words, **there).status == 2


def test_the_page_and_a_tablet(browser, there):
    words = ["serve", "board.toml", "--port", 0, "--lan", "--address", "127.0.0.1", "--json"]
    with cli_started(*words, "--speed", 50, **there) as server:
        links = json.loads(server.stdout.readline())
        with (
            page_at(browser, links["teacher"]) as teacher,
            page_at(browser, links["pupils"], **TABLET) as pupil,
        ):
            for page in (teacher, pupil):
                expect_notice(page, "Lay cards for Shelly.")
                lay(page, WINNING)
                run(page)
                expect_notice(page, "Shelly wins!")
            press(pupil, "Hand in")
            expect(teacher.locator("#class")).to_contain_text("Tablet 1")
            press(teacher, "Next pupil")
            expect_notice(teacher, "Tablet 1's program")
            expect(button(teacher, "Edit")).to_have_count(0)
            press(teacher, "Boards")
            expect(teacher.locator(".tile")).to_contain_text("Lettuce")
