"""`check` and `test` on folders: nobody's work is lost, ignored or misread without a word."""

import pytest

from robodrive.files.bundled import solution_path
from tests.support.cli import cli
from tests.support.games import turtles_board

WINS = "FFRFFXFFLFRF"


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def test_check_reads_spreadsheets_and_names_what_it_passes_over(tmp_path):
    fill(tmp_path, {"ann.txt": WINS, "maya.csv": ",".join(WINS), "J.Smith": "F", "bob/a.txt": "F"})
    fill(tmp_path, {"board.toml": "", ".DS_Store": "", "~$ann.docx": ""})
    for _ in range(2):  # The second time, its own table is in the folder.
        ran = cli("check", "ice-gate", tmp_path, "--csv", tmp_path / "class.csv")
        assert "2 of 2 won" in ran.out
        assert f"passed over {tmp_path}/J.Smith and {tmp_path}/bob/:" in ran.err


@pytest.mark.parametrize("command", [("check", "ice-gate", "--csv"), ("test", "--junit")])
def test_a_forgotten_report_name_costs_no_pupil_a_program(tmp_path, command):
    files = dict.fromkeys(("ann.txt", "bob.txt"), f"# board: ice-gate\n{WINS}")
    fill(tmp_path, files | {"empty": ""})
    ran = cli(*command, *(tmp_path / name for name in files))
    assert (ran.status, ran.out) == (2, "")
    assert (tmp_path / "ann.txt").read_text() == files["ann.txt"]
    for _ in range(2):  # An empty file may be replaced, and then so may the report.
        assert cli(*command, tmp_path / "empty", tmp_path / "bob.txt").status == 0
        assert "bob" in (tmp_path / "empty").read_text(encoding="utf-8")


def test_a_register_is_no_pupil_and_a_pupils_sheet_is_no_old_table(tmp_path):
    sheets = dict.fromkeys(("ann.csv", "bob.csv"), ",".join(WINS))
    fill(tmp_path, sheets | {"register.csv": "Name,Mark\nAnn,3", "class.csv": ""})
    assert cli("check", "ice-gate", "--csv", *(tmp_path / name for name in sheets)).status == 2
    assert (tmp_path / "ann.csv").read_text() == sheets["ann.csv"]
    ran = cli("check", "ice-gate", tmp_path, "--csv", tmp_path / "class.csv")
    assert (ran.status, "2 of 2 won" in ran.out) == (0, True)
    assert f"passed over {tmp_path}/register.csv:" in ran.err


@pytest.mark.parametrize("board", ["witbots/first-fetch", "mari/long-bend", "rotodo/small-duel"])
def test_every_game_tells_its_programs_from_other_sheets(tmp_path, board):
    fill(tmp_path, {"ann.csv": solution_path(board).read_text(), "marks.csv": "Name,Mark\nAnn,3"})
    for _ in range(2):
        assert "1 of 1 won" in cli("check", board, tmp_path, "--csv", tmp_path / "class.csv").out


def test_listen_replaces_no_other_kind_of_file(tmp_path):
    fill(tmp_path, {"game.txt": "a1 cw"})
    assert cli("listen", "--csv", tmp_path / "game.txt").status == 2
    assert (tmp_path / "game.txt").read_text() == "a1 cw"


def test_test_finds_any_file_that_opens_with_its_board(tmp_path):
    fill(tmp_path, {"loses.rt": "\n# board: ice-gate\nF", "bare.txt": "F", "x.rtf": "{\\rtf1"})
    fill(tmp_path, {"README.md": "# Board: ice-gate\nOur maze."})
    ran = cli("test", tmp_path, "--rules-only", "--json")
    assert (ran.status, ran.record["passed"], ran.record["run"]) == (1, False, None)
    assert f"passed over {tmp_path}/bare.txt and {tmp_path}/x.rtf:" in ran.err


@pytest.mark.parametrize(
    ("comments", "meant"),
    [
        ("# bord: ice-gate", "# board: ice-gate"),
        ("# board ice-gate", "# board: ice-gate"),
        ("# board = maze.toml", "# board: maze.toml"),
        ("# board: ice-gate\n# expected: invalid", "# expect: invalid"),
        ("# board: ice-gate\n# expect lost", "# expect: lost"),
        ("# board: ice-gate\n# expected outcome: lost.", "# expect: lost"),
    ],
)
def test_a_slip_in_a_comment_makes_no_test_pass(tmp_path, comments, meant):
    fill(tmp_path, {"good.txt": f"# board: ice-gate\n{WINS}", "slip.txt": f"{comments}\n{WINS}"})
    ran = cli("test", tmp_path, "--rules-only")
    assert ran.status == 2
    assert f'Did you mean "{meant}"?' in ran.err


@pytest.mark.parametrize(
    "text",
    [
        f"# board: \u201cice\u2013gate\u201d # lesson 3\n{WINS}",
        f"# board: ice-gate\n# Expected won in 12, as before\n## expect: lost\n{WINS}",
        "# board: ice-gate\n# expect: \u201cinvalid\u201d, deck\u2013exceeded\nXXXXXX",
        "# board: room #4\\lane.toml\nF",
    ],
)
def test_comments_are_read_as_people_type_them(tmp_path, text):
    fill(tmp_path, {"program.txt": text, "room #4/lane.toml": turtles_board(".J")})
    assert cli("test", tmp_path, "--rules-only").out.endswith("1 passed, 0 failed\n")


def test_the_table_counts_tiles_and_tells_hand_ins_apart(tmp_path):
    solution = solution_path("mari/long-bend").read_text()
    fill(tmp_path, {"1.txt": "# pupil: June 5\nforward", "2.txt": f"# pupil: June 5\n{solution}"})
    lines = cli("check", "long-bend", tmp_path, "--csv", tmp_path / "out.csv").out.splitlines()
    assert " ".join(lines[2].split()) == "June 5 (2.txt) won 3 (shortest)"
    assert lines[-1] == "1 of 2 won. The shortest program has 3 tiles."
    assert "\n'June 5," in (tmp_path / "out.csv").read_text(encoding="utf-8")


def test_a_table_shows_a_pupils_name_as_it_was_typed(tmp_path):
    (tmp_path / "one.txt").write_text("# pupil: [bold]Ann :smile:\nforward")
    assert "[bold]Ann :smile:  " in cli("check", "first-steps", tmp_path).out
