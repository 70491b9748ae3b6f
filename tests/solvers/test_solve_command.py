import asyncio
import itertools
import os
import subprocess
import sys

import pytest

from robodrive.errors import InputError
from robodrive.files.board import load_board, parse_board
from robodrive.games import Game
from robodrive.solvers import base, worker
from robodrive.solvers.api import hint_async, solve, solve_async
from tests.support.cli import cli, write_game
from tests.support.games import trace_of, turtles_board

# So many frog lines that no machine gets through them, and a plain program found at once.
HARD = turtles_board(
    "/".join(
        "".join("J" if (r, c) == (0, 29) else ".I#"[(r * r + c * 7) % 11 // 9] for c in range(30))
        for r in range(30)
    ),
    "deck = false",
    beep="a2 east",
)


@pytest.fixture
def hurried(monkeypatch):
    """Each look at the clock takes a millisecond, however fast the machine is."""
    ticks = itertools.count()
    monkeypatch.setattr(base, "time", type("Clock", (), {"monotonic": lambda: next(ticks) / 1000}))


def test_the_output_is_a_program_file_that_wins(tmp_path):
    ran = cli("solve", "frog-patrol", "--frog")
    assert ran.status == 0
    assert ran.out.startswith("# 9 cards: proved shortest.")
    (tmp_path / "answer.txt").write_text(ran.out)
    assert cli("check", "frog-patrol", tmp_path / "answer.txt", "--json").record["cards"] == 9


def test_the_json_is_the_solution():
    record = cli("solve", "ice-gate", "--json").record
    assert record == solve(load_board("ice-gate")).to_dict()
    assert (record["solvable"], record["cards"], record["optimal"]) == (True, 12, True)


def test_a_board_that_needs_the_frog_is_proved_impossible_without_it(tmp_path):
    board, _ = write_game(tmp_path, turtles_board("." * 25 + "J"), "")
    ran = cli("solve", board)
    assert ran.status == 1
    assert "--frog" in ran.err
    assert cli("solve", board, "--json").record["solvable"] is False
    assert cli("solve", board, "--frog", "--json").record["cards"] == 10


def test_crates_round_the_jewel_are_proved_to_shut_it_in(hurried):
    board = turtles_board("....#.CJ/.C.C..CC/..C.C.../.C...C../...C..C./.C..C.../..C...C./........")
    assert solve(parse_board(board), time_limit_s=50).solvable is False


def test_turtles_left_without_a_jewel_are_named(tmp_path):
    board, _ = write_game(tmp_path, turtles_board(". . J .", beep="a1 east", pi="d1 west"), "")
    assert cli("solve", board).out.startswith("# 1 card in all, with no jewel for Beep")


def test_several_turtles_each_get_a_frog_line():
    board = turtles_board("........J/........J", beep="a1 east", dot="a2 east")
    solution = solve(parse_board(board), frog=True, time_limit_s=100)
    assert (solution.cards, solution.optimal) == (12, False)
    assert trace_of(board, solution.source).end.ended


def test_at_the_time_limit_the_best_found_is_marked_as_not_proved(tmp_path, hurried):
    board, _ = write_game(tmp_path, HARD, "")
    ran = cli("solve", board, "--frog", "--time-limit", 30)
    assert ran.status == 0
    assert "not proved" in ran.out
    assert "best so far" in ran.err
    assert trace_of(HARD, ran.out).outcome == "won"


def test_out_of_time_with_nothing_to_show(hurried):
    ran = cli("solve", "ice-gate", "--time-limit", 0.002, "--json")
    assert ran.status == 4
    assert ran.record == {"solvable": None, "cards": None, "optimal": False, "source": None}


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["small-duel"], "cannot-solve"),
        (["night-watch", "--frog"], "frog-not-allowed"),
        (["ice-gate", "--time-limit", "0"], "bad-usage"),
        (["ice-gate", "--time-limit", "nan"], "bad-usage"),
    ],
)
def test_bad_input(arguments, code):
    ran = cli("solve", *arguments, "--json")
    assert (ran.status, ran.record["errors"][0]["code"]) == (2, code)


def test_no_time_limit_at_all():
    assert solve(load_board("frog-patrol"), frog=True, time_limit_s=float("inf")).optimal


@pytest.fixture
def processes(monkeypatch):
    started, start = [], worker._start
    monkeypatch.setattr(worker, "_start", lambda: started.append(start()) or started[-1])
    return started


async def search_under_way():
    progress = asyncio.Event()
    searching = asyncio.create_task(
        solve_async(
            parse_board(HARD), frog=True, time_limit_s=600, on_progress=lambda _: progress.set()
        )
    )
    await progress.wait()
    return searching


async def test_cancelling_a_search_ends_its_process(processes):
    searching = await search_under_way()
    assert processes[0].pid != os.getpid()
    searching.cancel()
    assert await asyncio.to_thread(processes[0].wait, 60) != 0


async def test_a_search_whose_process_dies_says_so(processes):
    searching = await search_under_way()
    processes[0].kill()
    with pytest.raises(InputError, match="ended from outside"):
        await searching


def test_a_script_with_no_main_guard_runs_once(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import asyncio\n"
        "from robodrive.files.board import load_board\n"
        "from robodrive.solvers.api import solve_async\n"
        "print('start')\n"
        "print(asyncio.run(solve_async(load_board('ice-gate'))).cards)\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["start", "12"]


def test_a_game_with_no_solver_refuses_and_still_gives_a_class_table(monkeypatch, tmp_path):
    monkeypatch.setattr(Game, "has", lambda game, part: part != "solver")
    board, _ = write_game(tmp_path, turtles_board(". J"), "forward")
    ran = cli("solve", board, "--json")
    assert (ran.status, ran.record["errors"][0]["code"]) == (2, "cannot-solve")
    with pytest.raises(InputError, match="Robot Turtles has no solver"):
        asyncio.run(hint_async("turtles", load_board(board).start, base.Question("beep")))
    assert cli("check", board, tmp_path).out.endswith("\n1 of 1 won.\n")
