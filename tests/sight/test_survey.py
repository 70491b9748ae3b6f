"""From one rendered picture to where the robots are, or to what is wrong."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from robodrive.model.tags import TaggedMat
from robodrive.sight.survey import Surveyor
from robodrive.sight.tags import tag_picture
from robodrive.sim.camera.renderer import Surface
from robodrive.sim.camera.scenery import Sticking, robot_surfaces
from tests.support.sight import FULL_HD, HD, MAT, Studio, seeing

PLACES = {"alpha": (90, 90, 0), "beta": (1350, 1350, 135)}


def worst_mm(view):
    assert view.places.keys() == PLACES.keys(), view.trouble
    return max(math.dist(view.places[name][:2], at[:2]) for name, at in PLACES.items())


def trouble_in(studio, picture, **plan):
    view = Surveyor(replace(studio.plan, **plan)).view(picture)
    assert not view.places
    return view.trouble


def knock(studio, degrees=1.5):
    stance = studio.renderer.stance
    studio.aim(replace(stance, roll_deg=stance.roll_deg + degrees))


def moved(surface, east_mm):
    return surface._replace(corners_mm=surface.corners_mm + np.array([east_mm, 0, 0]))


@settings(max_examples=12)
@given(st.integers(0, 99_999), st.sampled_from([HD, FULL_HD]), st.floats(5, 38))
def test_robots_are_found_from_any_side_and_slant(seed, size_px, tilt_deg):
    result = seeing(Studio(seed, size_px, tilt_deg), 1)
    assert max(result.off_mm) < 8
    assert max(result.off_deg) < 1


def test_a_tags_height_is_allowed_for():
    studio = Studio(1, tilt_deg=35)
    picture = studio.picture(PLACES)
    flat = {name: tag._replace(height_mm=0) for name, tag in studio.plan.robots.items()}
    assert worst_mm(Surveyor(studio.plan).view(picture)) < 3
    assert worst_mm(Surveyor(replace(studio.plan, robots=flat)).view(picture)) > 40


@pytest.mark.parametrize("heading_deg", [0, 50, 90, 180, 270])
def test_a_tag_that_is_not_level_keeps_its_size_and_heading(heading_deg):
    studio = Studio(1, FULL_HD, tilt_deg=35)
    tag, sticking = studio.plan.robots["alpha"], Sticking(0, 6, 4)
    robot = robot_surfaces(tag, 70, (700, 700, 0), heading_deg, sticking)
    place = Surveyor(studio.plan).view(studio.picture(more=robot)).places["alpha"]
    assert place.tag_mm == pytest.approx(80, rel=0.01)
    assert abs(math.remainder(place.heading_deg - heading_deg, 360)) < 0.5


def test_small_tags_at_a_slant_are_found_in_an_enlargement():
    results = [seeing(Studio(seed, HD, 45), 2) for seed in (4, 7, 12)]
    assert max(off_mm for each in results for off_mm in each.off_mm) < 8


@pytest.mark.parametrize("mat", [TaggedMat(12, 3, 180), TaggedMat(1, 4, 150), TaggedMat(2, 2, 400)])
def test_a_mat_of_unstated_size_is_measured(mat):
    studio = Studio(2, FULL_HD, mat=mat)
    guess = replace(mat, columns=8, rows=8)
    surveyor = Surveyor(replace(studio.plan, mat=guess, size_is_known=False))
    view = surveyor.view(studio.picture({"alpha": (80, 200, 0)}))
    assert surveyor.mat == mat
    assert math.dist(view.places["alpha"][:2], (80, 200)) < 8


class TestOnceTheMatIsKnown:
    @pytest.fixture
    def studio(self):
        return Studio(3)

    @pytest.fixture
    def surveyor(self, studio):
        surveyor = Surveyor(studio.plan)
        assert surveyor.view(studio.picture()).viewpoint
        return surveyor

    def test_two_corners_may_be_hidden(self, studio, surveyor):
        assert worst_mm(surveyor.view(studio.picture(PLACES, corners=studio.corners[:2]))) < 3

    def test_three_may_not(self, studio, surveyor):
        view = surveyor.view(studio.picture(PLACES, corners=studio.corners[:1]))
        assert (view.trouble.code, view.places) == ("corner-unseen", {})

    def test_a_kicked_corner_tag_is_passed_over(self, studio, surveyor):
        corners = [moved(studio.corners[0], 45), *studio.corners[1:]]
        assert worst_mm(surveyor.view(studio.picture(PLACES, corners=corners))) < 3

    def test_a_knocked_camera_is_found_again(self, studio, surveyor):
        knock(studio)
        assert worst_mm(surveyor.view(studio.picture(PLACES))) < 3

    def test_a_knock_with_a_corner_hidden_is_reported(self, studio, surveyor):
        knock(studio)
        view = surveyor.view(studio.picture(PLACES, corners=studio.corners[:3]))
        assert not view.places
        assert "has been moved, and cannot see the north-west" in view.trouble.message

    def test_a_knock_after_a_tag_was_kicked_is_reported(self, studio, surveyor):
        knock(studio)
        corners = [moved(studio.corners[0], 45), *studio.corners[1:]]
        assert (
            surveyor.view(studio.picture(PLACES, corners=corners)).trouble.code == "corners-rough"
        )

    def test_a_robots_tag_that_is_there_twice_gives_it_no_place(self, studio, surveyor):
        view = surveyor.view(studio.picture(PLACES, more=studio.robot("alpha", 700, 700, 0)))
        assert (view.twice, set(view.places)) == ({"alpha"}, {"beta"})


class TestABadSetUp:
    @pytest.fixture
    def studio(self):
        return Studio(4)

    def test_a_corner_out_of_view(self, studio):
        trouble = trouble_in(studio, studio.picture(PLACES, corners=studio.corners[1:]))
        assert trouble.code == "corner-unseen"
        assert "south-west" in trouble.message

    def test_no_mat(self, studio):
        assert trouble_in(studio, studio.picture(PLACES, corners=[])).code == "no-mat"

    def test_mirrored(self, studio):
        assert trouble_in(studio, studio.picture(PLACES)[:, ::-1].copy()).code == "mirrored"

    def test_too_dark(self):
        studio = Studio(4, light=0.03)
        assert trouble_in(studio, studio.picture(PLACES)).code == "too-dark"

    def test_too_far(self):
        studio = Studio(4, tilt_deg=45)
        stance = studio.renderer.stance
        studio.aim(replace(stance, distance_mm=2 * stance.distance_mm))
        assert trouble_in(studio, studio.picture(PLACES)).code == "too-far"

    def test_a_corner_tag_twice(self, studio):
        spare = Surface.level(tag_picture(2, 10), (700, 700, 0), 125)
        trouble = trouble_in(studio, studio.picture(PLACES, more=[spare]))
        assert trouble.code == "tag-twice"
        assert "north-east" in trouble.message

    @pytest.mark.parametrize("given", [(7, 7), (8, 7), (9, 8), (3, 2), (20, 20)])
    def test_the_wrong_mat_size(self, studio, given):
        trouble = trouble_in(studio, studio.picture(PLACES), mat=TaggedMat(*given, MAT.square_mm))
        assert trouble.code == "wrong-mat-size"
        assert 'mat = "8x8"' in trouble.message

    @pytest.mark.parametrize("order", [(1, 0, 2, 3), (2, 1, 0, 3), (0, 3, 2, 1), (1, 2, 3, 0)])
    def test_corner_tags_at_the_wrong_corners(self, studio, order):
        corners = [
            tag._replace(corners_mm=studio.corners[at].corners_mm)
            for tag, at in zip(studio.corners, order, strict=True)
        ]
        trouble = trouble_in(studio, studio.picture(PLACES, corners=corners))
        assert trouble.code == "corners-misplaced"

    @pytest.mark.parametrize("east_mm", [(0, 0, 0, 0), (40, 0, 0, 0), (20, -20, -20, 20)])
    def test_corner_tags_a_few_centimetres_out_earn_a_warning(self, studio, east_mm):
        surveyor = Surveyor(studio.plan)
        assert surveyor.view(
            studio.picture(corners=list(map(moved, studio.corners, east_mm)))
        ).viewpoint
        assert bool(surveyor.doubt) == any(east_mm)

    def test_a_corner_tag_that_is_propped_up(self, studio):
        first = studio.corners[0]
        propped = first._replace(corners_mm=first.corners_mm + np.outer([40, 40, 0, 0], [0, 0, 1]))
        trouble = trouble_in(studio, studio.picture(PLACES, corners=[propped, *studio.corners[1:]]))
        assert trouble.code == "corners-misplaced"

    def test_a_corner_tag_that_is_a_square_out(self, studio):
        corners = [moved(studio.corners[0], 180), *studio.corners[1:]]
        trouble = trouble_in(studio, studio.picture(PLACES, corners=corners))
        assert trouble.code in ("corners-misplaced", "wrong-mat-size")
