"""One folder, dropped into a copy of the package with no other edit, is a whole make."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.cli import write_game
from tests.support.games import turtles_board
from tests.support.toys import package_with

TESTS = Path(__file__).parent.parent


@pytest.fixture
def python(tmp_path):
    environment = package_with(tmp_path, "makes", "toybot")

    def run(*arguments):
        command = [sys.executable, "-m", *map(str, arguments)]
        ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout

    return run


def test_it_wins_a_maze(python, tmp_path):
    files = write_game(tmp_path, turtles_board("# J/. I"), "laser forward left forward")
    (tmp_path / "fleet.toml").write_text('[robots.toy]\nlink = "sim"\nmake = "toybot"\n')
    options = "--fleet", "fleet.toml", "--journal", "run.jsonl", "--json"
    record = json.loads(python("robodrive", "run", *files, *options))
    assert (record["outcome"], record["run"]["truth"]) == ("won", {"beep": "b2 north"})
    assert "toybot" in (tmp_path / "run.jsonl").read_text()


@pytest.mark.parametrize(
    ("suite", "test"),
    [
        ("test_contract.py", "test_each_action_ends_where"),
        ("test_mishaps.py", "test_it_ends_on_the_right_square"),
        ("test_registry.py", "test_scan_finds_it"),
    ],
)
def test_the_suites_take_it_up_and_it_passes(python, tmp_path, suite, test):
    copy = tmp_path / "tests"
    shutil.copytree(TESTS / "support", copy / "support")
    for source in (TESTS / "__init__.py", TESTS / "conftest.py", TESTS / "makes" / suite):
        shutil.copy(source, copy)
    report = python("pytest", "-v", "--import-mode=importlib", "-k", "toybot", copy / suite)
    assert re.search(rf"{test}\w*\[toybot.*PASSED", report), report
    assert "SKIPPED" not in report
