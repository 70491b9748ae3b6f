"""The camera's picture, on the teacher's page and nowhere else."""

import base64
import json

import cv2
import numpy as np
from playwright.sync_api import expect

from robodrive.devices.options import DriveOptions
from tests.support.access import serious_faults
from tests.support.browser import button, lay, page_at, run, tap
from tests.support.classroom import Client, serving
from tests.support.games import turtles_board

BOARD = turtles_board("...J/....", beep="a1 east")
WATCHED = DriveOptions(camera="sim")
LOOK = {"do": "look"}


def test_the_picture_has_the_robot_drawn_on_it_and_reaches_no_tablet_and_no_file(tmp_path):
    with serving(BOARD, tmp_path, WATCHED) as ready:
        teacher, tablet = Client(ready.teacher_link), Client(ready.pupil_link)
        assert teacher.at_rest()["camera"]
        seen = teacher.post("camera", **LOOK)
        assert seen["lines"] == ["Beep is on a1, facing east."]
        picture = cv2.imdecode(np.frombuffer(base64.b64decode(seen["picture"]), np.uint8), 1)
        blue, _, red = picture.astype(int).transpose(2, 0, 1)
        rows, columns = np.nonzero((red - blue) > 150)
        camera = ready.classroom.mats[0].session.devices.world.webcam._renderer
        truth_px = camera.pixels_of(np.array([(90.0, 90, 0)]))[0]
        assert np.hypot(columns.mean() - truth_px[0], rows.mean() - truth_px[1]) < 20

        assert tablet.ask("camera", LOOK)[0] in (404, 405)
        assert "camera" not in tablet.state["mats"][0]
        assert seen["picture"][:40] not in json.dumps([teacher.state, tablet.state])
    saved = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert 0 < sum(map(len, saved)) < 5000


def test_with_no_camera_there_is_no_picture(tmp_path):
    with serving(BOARD, tmp_path) as ready:
        teacher = Client(ready.teacher_link)
        assert not teacher.at_rest()["camera"]
        assert teacher.post("camera", **LOOK)["picture"] is None


def test_a_run_is_watched_through_the_camera_until_it_freezes(browser, tmp_path):
    with (
        serving(BOARD, tmp_path, WATCHED, speed=4) as ready,
        page_at(browser, ready.teacher_link) as page,
    ):
        switch, picture = page.get_by_label("Show the camera"), page.locator("#camera canvas")
        tap(switch)
        expect(page.locator("#camera")).to_contain_text("Beep is on a1")
        expect(button(page, "Stop")).to_be_visible()
        assert serious_faults(page) == []
        lay(page, "forward")
        run(page)
        expect(page.locator("#camera")).to_contain_text("Beep is on b1")

        ready.classroom.mats[0].session.devices.world.webcam.suffer("camera-frozen", 3000, "beep")
        expect(picture).to_be_hidden()
        expect(page.locator("#camera")).to_contain_text("No picture is coming")
        tap(switch)
        expect(page.locator("#camera")).to_have_count(0)
