"""The printed mat, measured as a printer would lay it down."""

import io
import itertools
import json
import re
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageChops, ImageDraw
from pypdf import PdfReader

from robodrive.cli.main import run_cli
from robodrive.errors import InputError
from robodrive.files.board import load_board, parse_board
from robodrive.games import Game, all_games
from robodrive.makes.lifter.protocol import PITCH_MM
from robodrive.model.mat import ARTWORK_CLEARANCE_MM, Mat
from robodrive.model.scene import Scene
from robodrive.render.art.catalogue import Cast, pictures
from robodrive.render.printed import tiles
from robodrive.render.printed.contents import contents_of, kit_of
from robodrive.render.printed.cutouts import rows_of
from robodrive.render.printed.document import print_mat
from robodrive.render.printed.guide import RULER_MM
from robodrive.render.printed.paper import PAGES_MM, Paper, Parts
from robodrive.render.printed.pen import Pen
from robodrive.render.printed.sheet import Sheet
from tests.support.games import turtles_board
from tests.support.paper import DOTS_A_MM, MM_A_POINT, pages_of, texts_of

MAZE = parse_board(turtles_board(". # J/. C I"))
LEVEL = parse_board('game = "mari"\ngrid = "..E\\n..-"\ntiles = "f"\n[start]\nmari = "a1 north"')


def dark_runs(image, box, dots_a_mm=DOTS_A_MM, darker_than=40):
    """The middle and the width, in millimetres, of each black run along a thin box."""
    runs, at = [], 0
    for dark, dots in itertools.groupby(image.crop(box).tobytes(), lambda v: v < darker_than):
        length = len(list(dots))
        if dark:
            runs.append(((at + length / 2) / dots_a_mm, length / dots_a_mm))
        at += length
    return runs


def mat_on_poster(mat, board, folder):
    """The mat's part of the poster, and how far its outer lines' middles are from its edge."""
    printed = print_mat(mat, board, paper=Paper.POSTER, parts=Parts.MAT)
    (page,) = pages_of(printed.pdf, folder)
    bounds, margin = printed.sheet.bounds, tiles.MARGIN_MM
    box = (margin, margin, margin + bounds.width, margin + bounds.height)
    return page.crop([round(mm * DOTS_A_MM) for mm in box]), -bounds.left


@pytest.mark.parametrize("mat", [Mat(), Mat(150, 16), Mat(400, 10)])
def test_lines_are_centred_on_every_edge_and_the_paper_goes_on_beyond(mat, tmp_path):
    image, edge_mm = mat_on_poster(mat, MAZE, tmp_path)
    clear = round((edge_mm + 20) * DOTS_A_MM)
    across = dark_runs(image, (0, clear, image.width, clear + 1))
    down = dark_runs(image, (clear, 0, clear + 1, image.height))
    for runs, squares in [(across, 3), (down, 2)]:
        middles = [edge_mm + n * mat.square_mm for n in range(squares + 1)]
        assert [middle for middle, _ in runs] == pytest.approx(middles, abs=0.6)
        assert [width for _, width in runs] == pytest.approx([mat.line_mm] * len(middles), abs=0.6)
    assert edge_mm - mat.line_mm / 2 >= ARTWORK_CLEARANCE_MM


def joined(printed, paper, folder):
    """Cut and join the pages as the front page says."""
    tiling = tiles.tile(printed.sheet, PAGES_MM[paper])
    bounds = printed.sheet.bounds
    whole = Image.new("L", [round(mm * DOTS_A_MM) for mm in (bounds.width, bounds.height)], 255)
    pages = pages_of(printed.pdf, folder)[1:]
    for tile, page in zip(tiling.tiles.values(), pages, strict=True):
        window, cut = tile.window, tiles.MARGIN_MM
        kept = (cut, cut, cut + window.width, cut + window.height)
        place = (window.left - bounds.left, bounds.top - window.top)
        piece = page.crop([round(mm * DOTS_A_MM) for mm in kept])
        whole.paste(piece, [round(mm * DOTS_A_MM) for mm in place])
    return whole


@pytest.mark.parametrize("paper", PAGES_MM)
def test_joined_pages_have_the_posters_lines_and_nothing_near_them(paper, tmp_path):
    mat = Mat()
    poster, edge_mm = mat_on_poster(mat, MAZE, tmp_path)
    whole = joined(print_mat(mat, MAZE, paper=paper, parts=Parts.MAT), paper, tmp_path)
    lines, near = Image.new("L", whole.size, 0), Image.new("L", whole.size, 0)
    for column, row in itertools.product(range(3), range(2)):
        x, y = edge_mm + column * mat.square_mm, edge_mm + row * mat.square_mm
        for mask, reach_mm in [(lines, 5 + 0.6), (near, 5 + ARTWORK_CLEARANCE_MM - 0.6)]:
            far = mat.square_mm + reach_mm
            box = [mm * DOTS_A_MM for mm in (x - reach_mm, y - reach_mm, x + far, y + far)]
            ImageDraw.Draw(mask).rectangle(box, outline=255, width=round(2 * reach_mm * DOTS_A_MM))
    beside_lines = ImageChops.subtract(near, lines)
    for image in (poster, whole):
        assert ImageChops.darker(ImageChops.invert(image), beside_lines).getextrema()[1] < 8
        assert ImageChops.subtract(ImageChops.invert(image), near).getextrema()[1] > 150
    black = [image.point(lambda v: 255 * (v < 10)) for image in (poster, whole)]
    differing = ImageChops.difference(*black).histogram()[255]
    assert differing < 0.06 * black[0].histogram()[255]  # A dot along one edge of a line is 5 %.


def test_a_square_with_no_ground_has_no_lines_of_its_own(tmp_path):
    image, edge_mm = mat_on_poster(Mat(), LEVEL, tmp_path)
    row = round((edge_mm + 200) * DOTS_A_MM)
    middles = [middle - edge_mm for middle, _ in dark_runs(image, (0, row, image.width, row + 1))]
    assert middles == pytest.approx([0, 180, 360], abs=0.6)


@settings(max_examples=30)
@given(
    st.floats(130, 1000), st.floats(0, 30), st.integers(1, 5), st.sampled_from([*PAGES_MM.values()])
)
def test_pages_cover_the_mat_and_no_join_runs_beside_a_line(square_mm, line_mm, side, page_mm):
    scene = Scene(side, side, frozenset(), {})
    sheet = Sheet(Mat(square_mm, line_mm), scene, Cast.of("turtles", []))
    tiling = tiles.tile(sheet, page_mm)
    windows = [tile.window for tile in tiling.tiles.values()]
    area = sum(window.width * window.height for window in windows)
    assert area == pytest.approx(sheet.bounds.width * sheet.bounds.height)
    for window in windows:
        assert window.width <= tiling.page_mm[0] - 2 * tiles.MARGIN_MM + 1e-6
        assert window.height <= tiling.page_mm[1] - 2 * tiles.MARGIN_MM + 1e-6
        for edge_mm, n in itertools.product(window, range(side + 1)):
            assert abs(edge_mm - n * square_mm) >= line_mm / 2 + ARTWORK_CLEARANCE_MM - 1e-6


def test_the_front_page_has_a_true_ruler_and_an_ink_patch(tmp_path):
    pdf = print_mat(Mat(), MAZE).pdf
    (page,) = pages_of(pdf, tmp_path, dots_a_mm=8, last=1)
    rows = [dark_runs(page, (0, y, page.width, y + 1), 8, 200) for y in range(0, 1000, 4)]
    ticks = next(runs for runs in rows if len(runs) == RULER_MM + 1 and runs[-1][0] < 170)
    assert ticks[-1][0] - ticks[0][0] == pytest.approx(RULER_MM, abs=0.2)
    assert any(len(runs) == 1 and 80 < runs[0][1] < 110 for runs in rows)
    assert "infrared" in PdfReader(io.BytesIO(pdf)).pages[0].extract_text()


def test_every_picture_stays_inside_its_box(tmp_path):
    """A picture is cut off at its box, so ink on the very edge means that some was lost."""
    pen = Pen("pictures")
    for name in pictures():
        with pen.page(100, 100):
            pen.picture(name, 50, 50, 100)
    for name, page in zip(pictures(), pages_of(pen.finish(), tmp_path, 4), strict=True):
        left, top, right, bottom = page.point(lambda v: 255 * (v < 128)).getbbox() or [1] * 4
        assert min(left, top) >= 1, name
        assert max(right, bottom) <= 399, name
        assert page.getextrema()[0] < 200, name


@pytest.mark.parametrize("square_mm", [120, 150, 180, 400])
def test_a_cut_out_token_fits_between_the_clearances(square_mm):
    sheet = print_mat(Mat(square_mm), MAZE, parts=Parts.CUTOUTS).sheet
    tokens = rows_of(contents_of("turtles", MAZE.start), sheet.artwork_mm, 190)[0]
    assert tokens.width_mm <= square_mm - 10 - 2 * ARTWORK_CLEARANCE_MM


def test_a_board_gets_its_own_loose_tokens_and_a_deck():
    contents = contents_of("turtles", MAZE.start)
    assert [token.picture for token in contents.tokens] == ["crate", "ice", "jewel", "puddle"]
    assert [str(card.caption) for card in contents.cards].count("forward") == 18


@pytest.mark.parametrize("game", ["turtles", "witbots", "mari", "rotodo"])
def test_the_command_writes_pages_of_the_papers_size(game, tmp_path, capsys):
    file = tmp_path / "mat.pdf"
    words = ["mat", "-o", str(file), "--game", game, "--size", "3x2", "--paper", "letter"]
    assert run_cli([*words, "--json"]) == 0
    pages = PdfReader(file).pages
    assert json.loads(capsys.readouterr().out)["pages"] == len(pages) > 2
    for page in pages:
        sides = sorted(float(side) * MM_A_POINT for side in page.mediabox.upper_right)
        assert sides == pytest.approx([215.9, 279.4], abs=0.01)


def test_the_fleet_file_sets_the_mat_and_options_overrule_it(tmp_path, capsys):
    fleet = tmp_path / "fleet.toml"
    fleet.write_text("square_mm = 150\nline_mm = 15\n")
    words = ["mat", "-o", str(tmp_path / "mat.pdf"), "--size", "1x1", "--fleet", str(fleet)]
    assert run_cli([*words, "--line-mm", "12", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["square_mm"], report["line_mm"]) == (150, 12)


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("--size 8", "bad-usage"),
        ("--size 0x4", "bad-usage"),
        ("--game chess", "bad-usage"),
        ("--square-mm nan", "bad-usage"),
        ("--line-mm -1", "bad-usage"),
        ("--square-mm 100 --line-mm 30", "square-too-small"),
        ("--size 99x99", "too-large"),
        ("--size 40x2 --paper poster", "too-large"),
        ("--game rotodo --parts cards", "bad-usage"),
        ("no-such-board", "board-not-found"),
    ],
)
def test_a_mat_that_cannot_be_made_is_refused(words, code, tmp_path, capsys):
    assert run_cli(["mat", "-o", str(tmp_path / "mat.pdf"), "--json", *words.split()]) == 2
    assert json.loads(capsys.readouterr().out)["errors"][0]["code"] == code
    assert list(tmp_path.iterdir()) == []


def test_the_mat_grows_to_fit_the_fleets_robots_unless_its_size_was_chosen(tmp_path, capsys):
    fleet = tmp_path / "fleet.toml"
    fleet.write_text('[robots.big]\nlink = "sim"\nmake = "create3"\n')
    words = ["mat", "-o", str(tmp_path / "mat.pdf"), "--size", "1x1", "--fleet", str(fleet)]
    assert run_cli(words) == 0
    assert "square_mm = 400" in capsys.readouterr().out
    assert run_cli([*words, "--square-mm", "200", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["square_mm"], report["warnings"][0]["code"]) == (200, "square-too-small")


def test_rotodos_squares_fit_the_lifter():
    assert kit_of("rotodo").table == Mat(PITCH_MM, line_mm=0)


def test_a_game_without_a_kit_prints_its_mat_and_its_boards_tokens(monkeypatch):
    monkeypatch.setitem(all_games(), "bare", Game("bare", "Bare", order=9))
    contents = contents_of("bare", MAZE.start)
    assert [token.picture for token in contents.tokens] == ["crate", "ice", "jewel"]
    assert [card.picture for card in contents.cards] == ["plain-piece-blue"]
    board = replace(MAZE, game="bare")
    assert print_mat(Mat(), board).pages == print_mat(Mat(), board, parts=Parts.MAT).pages + 1
    assert print_mat(Mat(), game="bare", size=(1, 1)).pages > 1
    with pytest.raises(InputError, match="Bare has nothing to cut out"):
        print_mat(Mat(), game="bare", parts=Parts.CUTOUTS)


@pytest.mark.parametrize(("paper", "sides_mm"), [("a3", [297, 420]), ("tabloid", [279.4, 431.8])])
def test_large_paper_takes_fewer_pages(paper, sides_mm, tmp_path):
    assert run_cli(["mat", "ice-gate", "-o", str(tmp_path / "a4.pdf")]) == 0
    assert run_cli(["mat", "ice-gate", "-o", str(tmp_path / "large.pdf"), "--paper", paper]) == 0
    pages = PdfReader(tmp_path / "large.pdf").pages
    assert len(pages) < 0.7 * len(PdfReader(tmp_path / "a4.pdf").pages)
    for page in pages:
        sides = sorted(float(side) * MM_A_POINT for side in page.mediabox.upper_right)
        assert sides == pytest.approx(sides_mm, abs=0.01)


@pytest.mark.parametrize(
    ("words", "cards"),
    [
        (
            "--paper letter",
            {"forward": 18, "left": 8, "right": 8, "laser": 5, "frog": 5 + 1, "bug": 1}
            | dict.fromkeys(["line:", "beep", "pangle", "dot", "pi"], 1),
        ),
        ("one-laser", {"forward": 18, "left": 8, "right": 8, "laser": 1, "bug": 1}),
        ("wake-up", {"forward": 2}),
    ],
)
def test_cards_are_printed_alone_and_in_their_numbers(words, cards, tmp_path, capsys):
    file = tmp_path / "cards.pdf"
    assert run_cli(["mat", "-o", str(file), "--parts", "cards", *words.split()]) == 0
    assert Counter(" ".join(texts_of(file)).split()) == cards
    assert "squares" not in capsys.readouterr().out


def test_a_rovers_name_that_cannot_be_printed_earns_a_warning():
    board = load_board("first-fetch")
    renamed = parse_board(re.sub(r"(?m)^\[(\w+)\.red\]", r'[\1."火星"]', board.text))
    assert [each.code for each in print_mat(Mat(), renamed).warnings] == ["unprintable-text"]
