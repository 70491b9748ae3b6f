"""What the two servers refuse, and that a refusal moves and loses nothing."""

import pytest

from robodrive.classroom import limits
from robodrive.model.grid import Pose
from tests.support.classroom import Client, floor_of, serving
from tests.support.games import turtles_board

LAY = {"do": "lay", "card": "forward"}


@pytest.fixture(scope="module")
def ready(tmp_path_factory):
    board = turtles_board(". . J", "deck = false")
    with serving(board, tmp_path_factory.mktemp("class") / "handed-in") as ready:
        Client(ready.teacher_link).at_rest()
        yield ready


@pytest.fixture
def teacher(ready):
    teacher = Client(ready.teacher_link)
    yield teacher
    game = teacher.state["mats"][0]["game"]
    assert (game["turns"], game["rows"][0]["cards"]) == (0, [])
    assert floor_of(ready).pose_of("beep") == Pose.parse("a1 east")


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": None},
        {"Host": "other.example", "Origin": "http://other.example"},
        {"Sec_Fetch_Site": "cross-site"},
    ],
)
def test_another_site_cannot_drive(teacher, headers):
    assert teacher.ask("act", LAY, **headers)[0] == 403


def test_another_site_cannot_read_either(teacher):
    assert teacher.ask("state", Host="other.example", Origin=None)[0] == 403
    assert teacher.ask("state", Origin=None)[0] == 200


def test_the_pupils_page_cannot_reach_a_robot(ready, teacher):
    pupil = Client(ready.pupil_link, 1)
    assert teacher.ask("act", LAY, Origin=pupil.headers["Origin"])[0] == 403
    assert [pupil.ask(path, {})[0] for path in ("stop", "choose", "keep")] == [404] * 3
    assert {pupil.refused(do) for do in ("next-pupil", "continue", "done")} == {"bad-request"}
    pupil.lay("forward forward")
    assert pupil.act("run")["mats"][0]["game"]["outcome"] == "won"
    assert not {"invitation", "queue", "folder"} & pupil.state.keys()


def test_pupils_need_the_token(ready):
    pupil = Client(ready.pupil_link)
    assert [pupil.ask(path)[0] for path in ("/", "/api/state", "/wrongtoken/")] == [403] * 3
    assert pupil.ask(pupil.link.path)[0] == 200


def test_a_name_never_chooses_a_path_or_a_card(ready):
    folder = ready.classroom.lesson.folder
    names = ["../../up", "a/b\\c:d", "x\nforward", "NUL", "Zoë 美", ""]
    for tablet, name in enumerate(names, 10):
        pupil = Client(ready.pupil_link, tablet)
        pupil.lay("left")
        pupil.act("hand-in", name=name)
    files = sorted(folder.parent.rglob("*.txt"))
    assert {file.parent for file in files} == {folder / "own"}
    assert [file.name for file in files[:5]] == [
        *("001-up.txt", "002-a-b-c-d.txt", "003-x-forward.txt", "004-NUL.txt", "005-Zoë-美.txt")
    ]
    for file in files:
        assert [n for n in file.read_text("utf-8").splitlines() if n[0] != "#"] == ["beep: left"]
    assert pupil.refused("hand-in", name="x" * 31) == pupil.refused("hand-in", name="\x1b[2J")


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("act", "{not json", 400),
        ("act", {"do": "lay", "card": 3}, 400),
        ("act", {"do": "dance"}, 400),
        ("act", LAY | {"mat": 5}, 400),
        ("act", LAY | {"slot": -3}, 409),
        ("act", {"do": "lay", "card": "froward"}, 409),
        ("act", {"do": "run"}, 409),
        ("act", {"do": "next-pupil", "number": 999}, 409),
        ("act", " " * (limits.TEACHER_REQUEST_BYTES + 1), 413),
        ("choose", {"key": "boards/turtles/ice-gate.toml"}, 409),
        ("choose", {"key": "turtles/ice-gate", "computer": "grey"}, 409),
        ("verdict", {"game": "turtles", "cells": []}, 400),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_explained(teacher, path, body, status):
    given, reply = teacher.ask(path, body)
    assert (given, bool(reply["message"])) == (status, True)


def test_limits_hold(ready, monkeypatch):
    pupil = Client(ready.pupil_link, 2)
    assert pupil.refused("hand-in") == "not-now"
    monkeypatch.setattr(limits, "CARDS_IN_A_LINE", 3)
    monkeypatch.setattr(limits, "EFFECTS_IN_A_TURN", 8)
    pupil.lay("frog frog frog")
    pupil.lay("left left left", frog=True)
    assert pupil.refused("lay", card="left") == "too-large"
    assert pupil.refused("run") == pupil.refused("hand-in") == "too-large"
    assert pupil.state["mats"][0]["game"]["turns"] == 0
    monkeypatch.setattr(limits, "PUPILS", len(list(ready.classroom.tablets)))
    assert Client(ready.pupil_link, 99).refused("clear") == "too-large"
    monkeypatch.setattr(limits, "PUPIL_ACTIONS_A_SECOND", 0)
    assert pupil.refused("clear") == "too-fast"
