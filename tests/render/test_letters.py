"""Users' words on paper: they are printed as written, or there is a warning."""

import unicodedata

import pytest

from tests.support.cli import cli
from tests.support.games import turtles_board
from tests.support.paper import texts_of

each_command = pytest.mark.parametrize("command", ["mat", "sheet"])


@pytest.fixture
def printed(tmp_path):
    def first_page(command, title, hint=""):
        board, pdf = tmp_path / "board.toml", tmp_path / "out.pdf"
        board.write_text(turtles_board(". J", f'title = "{title}"\nhint = "{hint}"'), "utf-8")
        record = cli(command, board, "-o", pdf, "--json").record
        return texts_of(pdf)[0], [warning["code"] for warning in record["warnings"]]

    return first_page


@each_command
@pytest.mark.parametrize(
    "title", ["Χελώνα ᾠδή", "Черепаха, їжак, Қазақ", "Żółć őű Ğİş", "Rùa biển Ẹ", "Été à Köln"]
)
def test_latin_greek_and_cyrillic_titles_are_printed(command, title, printed):
    page, codes = printed(command, unicodedata.normalize("NFD", title))
    assert title in page
    assert codes == []


def test_advice_of_several_lines_is_printed(printed):
    advice = "Помоги черепахе найти алмаз. " * 4 + "Then turn left. " * 8
    page, codes = printed("sheet", "Two\\nlines", advice)
    assert f"Two lines {advice}" in page
    assert codes == []


@each_command
@pytest.mark.parametrize("title", ["小海龟 2", "سلحفاة", "צב", "कछुआ"])
def test_a_title_that_cannot_be_printed_earns_a_warning(command, title, printed):
    page, codes = printed(command, title)
    assert codes == ["unprintable-text"]
    assert {"mat": "robodrive mat", "sheet": "Robot Turtles Robot Turtles"}[command] in page


@each_command
def test_an_emoji_costs_only_itself(command, printed):
    page, codes = printed(command, "Maya \u2764\ufe0f mazes \U0001f422")
    assert "Maya mazes" in page
    assert codes == ["unprintable-text"]
