"""The two games' pages say what the code does."""

import re
from pathlib import Path

import pytest

from robodrive.files.board import bundled_boards, parse_board
from robodrive.games.witbots.rules.events import EVENTS
from robodrive.games.witbots.rules.terrain import TILES
from tests.support.mars import played


def page(game):
    return (Path(__file__).parents[2] / f"docs/teach/games/{game}.md").read_text(encoding="utf-8")


def blocks(game, language):
    return re.findall(rf"```{language}\n(.*?)```", page(game), re.DOTALL)


@pytest.mark.parametrize("game", ["witbots", "mari"])
def test_the_examples_work_and_every_board_is_listed(game):
    boards = blocks(game, "toml")
    assert all(parse_board(board).warnings == () for board in boards)
    assert played(boards[0], blocks(game, "text")[-1]).warnings == ()
    assert all(f"`{board.name.partition('/')[2]}`" in page(game) for board in bundled_boards(game))


def test_the_events_and_the_terrain_are_shown_as_they_are():
    assert all(f"| `{name}` | {event.text} |" in page("witbots") for name, event in EVENTS.items())
    names, *rows = (re.split(" {2,}", row) for row in blocks("witbots", "text")[0].splitlines())
    assert dict(zip(names, zip(*rows, strict=True), strict=True)) == TILES
