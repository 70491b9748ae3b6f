"""Printed tags, rasterised as a printer would and found by the camera's own detector."""

import json
import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from PIL import Image

from robodrive.cli.main import run_cli
from robodrive.files.board import parse_board
from robodrive.makes import all_makes
from robodrive.model.mat import Mat
from robodrive.model.scene import Scene
from robodrive.model.tags import CARD_TAGS, CORNER_TAGS, ROBOT_TAGS, white_cells
from robodrive.render.art.catalogue import Cast
from robodrive.render.printed import tiles
from robodrive.render.printed.document import print_mat
from robodrive.render.printed.paper import PAGES_MM, Paper, Parts
from robodrive.render.printed.sheet import Sheet
from robodrive.render.printed.tag_pages import TagCutout
from robodrive.sight.tags import find_tags
from tests.support.paper import pages_of, texts_of

DOTS = 4
"""In a millimetre."""
TO_THE_MAT = {0: (1, -1), 1: (-1, -1), 2: (-1, 1), 3: (1, 1)}
"""From each corner tag, to the right and down."""
FLEET = """
[robots.alpha]
link = "sim"
[robots.arm]
link = "sim"
make = "lifter"
[robots.beta]
link = "sim"
make = "finch"
tag = 33
[robots.gamma]
link = "sim"
make = "create3"
"""


@pytest.fixture
def printing(tmp_path, capsys):
    """Runs a command, and returns its record. The PDF is `out.pdf`."""

    def run(*words, fleet=None, status=0):
        if fleet is not None:
            (tmp_path / "fleet.toml").write_text(fleet)
            words = (*words, "--fleet", str(tmp_path / "fleet.toml"))
        assert run_cli([*words, "-o", str(tmp_path / "out.pdf"), "--json"]) == status
        return json.loads(capsys.readouterr().out)

    return run


def rasterised(folder):
    return [np.array(page) for page in pages_of((folder / "out.pdf").read_bytes(), folder, DOTS)]


def tags_on(page):
    """Each tag's centre and side, in mm from the top left. It must be upright, in clear white."""
    found = {}
    for tag in (tag for tag in find_tags(page) if tag.number not in CARD_TAGS):
        corners = (tag.corners + 0.5) / DOTS
        centre, side_mm = corners.mean(axis=0), tag.sides_px.mean() / DOTS
        upright = centre + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * side_mm / 2
        assert corners == pytest.approx(upright, abs=0.3)
        reach_mm = side_mm * 5 / 8 - 0.5
        (left, top), (right, bottom) = np.array([centre - reach_mm, centre + reach_mm]) * DOTS
        assert 0 <= left < right <= page.shape[1]
        assert 0 <= top < bottom <= page.shape[0]
        margin = page[round(top) : round(bottom), round(left) : round(right)].copy()
        wide = round((side_mm / 8 - 1) * DOTS)
        margin[wide:-wide, wide:-wide] = 255
        assert margin.min() == 255
        assert tag.number not in found
        found[tag.number] = centre, side_mm
    return found


def middle_of_ink_mm(strip, near_mm, within_mm):
    """Along the second axis of a strip of a page."""
    places_mm = (np.arange(strip.shape[1]) + 0.5) / DOTS
    ink = (255.0 - strip).sum(axis=0) * (abs(places_mm - near_mm) < within_mm)
    return np.average(places_mm, weights=ink)


def test_the_patterns_are_opencvs():
    family = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_36h11)
    for number in (*CORNER_TAGS, *ROBOT_TAGS, *CARD_TAGS):
        drawn = cv2.aruco.generateImageMarker(family, number, 8)
        assert (drawn > 0).tolist() == white_cells(number)


@pytest.mark.parametrize(
    ("tag_mm", "paper"), [(100, "a4"), (117, "a4"), (40, "letter"), (190, "poster")]
)
def test_a_corners_cuts_are_where_the_outer_lines_belong(tag_mm, paper, printing, tmp_path):
    printing("tags", "--paper", paper, fleet=f"[camera]\ntag_mm = {tag_mm}")
    for number, page in zip(CORNER_TAGS, rasterised(tmp_path), strict=False):
        ((found, (centre, side_mm)),) = tags_on(page).items()
        assert (found, side_mm) == (number, pytest.approx(tag_mm, abs=0.4))
        crossing = centre + np.array(TO_THE_MAT[number]) * 0.9 * tag_mm
        for axis, picture in enumerate((page, page.T)):
            # Between the crossing and the first pointer, there are only dashes.
            ends = crossing[1 - axis] + TO_THE_MAT[number][1 - axis] * np.array([1, 8])
            strip = picture[slice(*sorted(np.round(ends * DOTS).astype(int)))]
            cut_mm = middle_of_ink_mm(strip, crossing[axis], 4)
            assert cut_mm == pytest.approx(crossing[axis], abs=0.3)
    names = ["South-west", "South-east", "North-east", "North-west"]
    for name, text in zip(names, texts_of(tmp_path / "out.pdf"), strict=False):
        assert f"{name} corner" in text


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_each_floor_robot_gets_its_own_tag_at_its_makes_size(paper, printing, tmp_path):
    record = printing("tags", "--paper", paper, fleet=FLEET)
    makes = all_makes()
    sizes = {10: makes["rover"].tag_mm, 33: makes["finch"].tag_mm, 13: makes["create3"].tag_mm}
    pages = rasterised(tmp_path)
    found = {n: side_mm for page in pages[4:] for n, (_, side_mm) in tags_on(page).items()}
    assert found == pytest.approx(sizes, abs=0.4)
    assert {each["tag"]: each["tag_mm"] for each in record["robots"]} == sizes
    assert record["pages"] == len(pages)
    text = " ".join(texts_of(tmp_path / "out.pdf"))
    assert all(label in text for label in ("alpha, tag 10", "beta, tag 33", "gamma, tag 13"))


def test_with_no_fleet_there_are_four_and_their_marks_are_on_the_axle(printing, tmp_path):
    printing("tags")
    (page,) = rasterised(tmp_path)[4:]
    found = tags_on(page)
    assert sorted(found) == [10, 11, 12, 13]
    (x_mm, y_mm), side_mm = found[10]
    for way in (-1, 1):
        column = round((x_mm + way * (TagCutout(10, side_mm).half_mm + 1.5)) * DOTS)
        assert middle_of_ink_mm(page.T[[column]], y_mm, 5) == pytest.approx(y_mm, abs=0.3)


def test_a_robot_past_the_last_tag_is_named(printing):
    fleet = "".join(f'[robots.r{n}]\nlink = "sim"\n' for n in range(41))
    record = printing("tags", fleet=fleet)
    assert [each["tag"] for each in record["robots"]] == list(ROBOT_TAGS)
    assert [(each["code"], "r40" in each["message"]) for each in record["warnings"]] == [
        ("no-tag-left", True)
    ]


@pytest.mark.parametrize("command", [("tags",), ("mat", "--tags", "--size", "2x2")])
@pytest.mark.parametrize(("tag_mm", "paper"), [(130, "a3"), (300, "poster")])
def test_a_tag_too_large_for_the_paper_is_refused(command, tag_mm, paper, printing, tmp_path):
    fleet = f"[camera]\ntag_mm = {tag_mm}"
    assert f"--paper {paper}" in printing(*command, fleet=fleet, status=2)["errors"][0]["message"]
    assert not (tmp_path / "out.pdf").exists()
    printing(*command, "--paper", paper, fleet=fleet)


def assert_in_place(picture, columns, rows, square_mm=180, tag_mm=100):
    found = tags_on(picture)
    assert sorted(found) == list(CORNER_TAGS)
    west_mm, north_mm = found[3][0] + 0.9 * tag_mm
    east_mm, south_mm = west_mm + columns * square_mm, north_mm + rows * square_mm
    crossings = [(west_mm, south_mm), (east_mm, south_mm), (east_mm, north_mm), (west_mm, north_mm)]
    for number, crossing in enumerate(crossings):
        centre, side_mm = found[number]
        assert side_mm == pytest.approx(tag_mm, abs=0.4)
        assert centre + np.array(TO_THE_MAT[number]) * 0.9 * tag_mm == pytest.approx(
            crossing, abs=0.5
        )
    west = middle_of_ink_mm(picture[[round((south_mm - 20) * DOTS)]], west_mm, 15)
    south = middle_of_ink_mm(picture.T[[round((west_mm + 20) * DOTS)]], south_mm, 15)
    assert (west, south) == pytest.approx((west_mm, south_mm), abs=0.5)


def test_a_poster_has_its_tags_in_place(printing, tmp_path):
    printing("mat", "--tags", "--size", "3x2", "--paper", "poster")
    assert_in_place(*rasterised(tmp_path), 3, 2)


def test_joined_pages_have_their_tags_in_place_even_where_there_is_no_ground(tmp_path):
    level = 'game = "mari"\ngrid = "E--\\n.--\\n..."\ntiles = "f"\n[start]\nmari = "a1 north"'
    printed = print_mat(Mat(), parse_board(level), parts=Parts.MAT, tag_mm=100)
    tiling, bounds = tiles.tile(printed.sheet, PAGES_MM[Paper.A4]), printed.sheet.bounds
    whole = Image.new("L", [round(mm * DOTS) for mm in (bounds.width, bounds.height)], 0)
    pages, cut, on_pages = pages_of(printed.pdf, tmp_path, DOTS)[1:], tiles.MARGIN_MM, []
    for (*_, window), page in zip(tiling.tiles.values(), pages, strict=True):
        on_pages += tags_on(np.array(page))
        kept = (cut, cut, cut + window.width, cut + window.height)
        place = (window.left - bounds.left, bounds.top - window.top)
        piece = page.crop([round(mm * DOTS) for mm in kept])
        whole.paste(piece, [round(mm * DOTS) for mm in place])
    assert sorted(on_pages) == list(CORNER_TAGS)
    assert len(pages) == len({t.row for t in tiling.tiles.values()}) * len(
        {t.column for t in tiling.tiles.values()}
    )
    assert_in_place(np.array(whole), 3, 3)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    mat=st.builds(Mat, st.floats(120, 1000), st.floats(0, 30)),
    squares=st.integers(1, 8),
    tag_mm=st.floats(40, 180),
    page_mm=st.sampled_from(list(PAGES_MM.values())),
)
def test_joins_keep_off_the_tags_and_the_inner_lines(mat, squares, tag_mm, page_mm):
    plain = Sheet(mat, Scene(squares, 1, frozenset(), {}), Cast.of("turtles", []))
    sheet = replace(plain, tag_mm=tag_mm)
    assume(tiles.holds_a_corner(sheet, page_mm))
    tiling = tiles.tile(sheet, page_mm)
    for _, column, window in tiling.tiles.values():
        assert 0 < window.width <= tiling.page_mm[0] - 2 * tiles.MARGIN_MM + 1e-6
        if column:
            assert 0 < window.left < squares * mat.square_mm
            inner_lines_mm = [n * mat.square_mm for n in range(1, squares)]
            assert all(abs(window.left - at) >= sheet.blank_mm for at in inner_lines_mm)


@pytest.mark.parametrize(
    ("words", "camera", "tag_mm", "codes"),
    [
        ((), 'source = "0"\ntag_mm = 60', 60, []),
        ((), "tag_mm = 60", None, []),
        (("--no-tags",), 'source = "0"', None, []),
        (("--game", "rotodo"), 'source = "0"\nmat = "3x2"', None, []),
        ((), 'source = "0"\nmat = "2x1"', 100, []),
        ((), 'source = "0"\nmat = "1x2"', 100, ["other-mat-size"]),
    ],
)
def test_the_fleets_camera_decides_the_mats_tags(words, camera, tag_mm, codes, printing):
    record = printing("mat", "--size=2x1", "--parts=mat", *words, fleet=f"[camera]\n{camera}")
    assert (record["tag_mm"], [each["code"] for each in record["warnings"]]) == (tag_mm, codes)


@pytest.mark.parametrize(
    ("option", "advice"), [("--parts=cards", "Drop --tags"), ("--line-mm=30", "55 or more")]
)
def test_tags_with_no_place_are_refused(option, advice, printing):
    record = printing("mat", "--tags", option, fleet="[camera]\ntag_mm = 40", status=2)
    assert advice in record["errors"][0]["message"]


def test_printing_needs_no_opencv(tmp_path):
    script = (
        "import sys; sys.modules['cv2'] = None; from robodrive.cli.main import run_cli;"
        "sys.exit(run_cli(['tags', '-oa.pdf']) or run_cli('mat --tags --size=1x1 -ob.pdf'.split()))"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, timeout=60)
