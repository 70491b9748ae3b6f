"""Cards laid as a child would lay them, and photographed by the simulator's renderer."""

import io
import math
import tempfile
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from robodrive.errors import InputError
from robodrive.model.mat import Mat
from robodrive.render.printed.contents import cards_alone
from robodrive.render.printed.cutouts import paginate, rows_of
from robodrive.render.printed.document import print_mat
from robodrive.render.printed.paper import PAGES_MM, Paper, Parts
from robodrive.render.printed.tiles import MARGIN_MM
from robodrive.sight.cards.deck import SECOND_LINE, faces_of
from robodrive.sight.cards.reading import read_rows
from robodrive.sight.tags import tag_picture
from robodrive.sim.camera.renderer import Optics, Renderer, Stance, Surface, framing
from tests.support.paper import pages_of

DOTS_A_MM = 5
SIZES_PX = [(1920, 1440), (1440, 1920), (1920, 1080), (2560, 1920)]


@cache
def printed_cards(game):
    """By tag, cut from the game's own PDF."""
    pdf = print_mat(Mat(), game=game, parts=Parts.CARDS).pdf
    with tempfile.TemporaryDirectory() as folder:
        pages = pages_of(pdf, Path(folder), DOTS_A_MM)
    width_mm, height_mm = (side - 2 * MARGIN_MM for side in PAGES_MM[Paper.A4])
    rows = rows_of(cards_alone(game, None), 1, width_mm)
    cards = {}
    for page, on_page in zip(pages, paginate(rows, height_mm), strict=True):
        for down, row in enumerate(on_page):
            for across, cutout in enumerate(row.cutouts):
                left, top = MARGIN_MM + across * row.width_mm, MARGIN_MM + down * row.height_mm
                box = np.array([left, top, left + row.width_mm, top + row.height_mm]) * DOTS_A_MM
                cards[cutout.tag] = np.asarray(page.crop(tuple(box.round())))
    return cards


def plain_cards(width=2.0, height=2.8, tags=range(100, 106)):
    """Nothing but a tag in the middle. The card's sides are in sides of the tag."""
    sideways, upwards = (max(0, round((side - 1.25) * 48)) for side in (width, height))
    rims = ((upwards, upwards), (sideways, sideways))
    return {tag: np.pad(tag_picture(tag, 12), rims, constant_values=255) for tag in tags}


@dataclass(frozen=True)
class Lying:
    picture: np.ndarray
    x_mm: float
    y_mm: float
    turned_deg: float = 0.0

    @property
    def size_mm(self):
        return np.array(self.picture.shape[::-1]) / DOTS_A_MM

    @property
    def surface(self):
        centre = (self.x_mm, self.y_mm, 0)
        return Surface.level(self.picture, centre, self.size_mm[0], 90 + self.turned_deg)

    def moved(self, right=0.0, down=0.0, **changes):
        """By shares of its own width and height."""
        width, height = self.size_mm
        x_mm, y_mm = self.x_mm + right * width, self.y_mm - down * height
        return replace(self, x_mm=x_mm, y_mm=y_mm, **changes)

    def blot(self, width, height, grey):
        """Something plain in its place, such as a hand."""
        size = (np.array(self.picture.shape) * (height, width)).astype(int)
        return replace(self, picture=np.full(size, grey, np.uint8))


def random_rows(chance, game, fewest=1, most_rows=3):
    """Of program cards. One row may start a second line, if the game has one."""
    faces = faces_of(game)
    tags = [tag for tag, face in faces.items() if face.word and not face.label]
    count = chance.integers(1, most_rows + 1)
    rows = [chance.choice(tags, chance.integers(fewest, 9)).tolist() for _ in range(count)]
    if SECOND_LINE in faces.values() and count > 1 and chance.random() < 0.5:
        rows[chance.choice([0, -1])][0] = next(t for t, f in faces.items() if f == SECOND_LINE)
    return rows


def lay_out(rows, cards, chance, crooked=1.0):
    """Rows slope, bend and start unevenly. Cards are askew, off their line and unevenly spaced."""
    height, width = np.array(next(iter(cards.values())).shape) / DOTS_A_MM
    gap, row_gap = chance.uniform(0.06, 0.25), chance.uniform(0.3, 0.6)
    laid, top_mm = [], 0.0
    for row in rows:
        slope, bend = crooked * chance.uniform(-6, 6), crooked * chance.uniform(-1.2, 1.2)
        at, line = complex(crooked * chance.uniform(-0.3, 0.3) * width, 0), []
        for place, tag in enumerate(row):
            way = slope + bend * (place - len(row) / 2)
            off_mm = crooked * chance.uniform(-0.08, 0.08) * height
            turned = way + crooked * chance.uniform(-10, 10)
            line.append(Lying(cards[tag], at.real, at.imag + off_mm, turned))
            step_mm = width * (1 + gap + crooked * chance.uniform(-0.04, 0.12))
            at += step_mm * np.exp(1j * math.radians(way))
        if laid:
            xs, ys = zip(*((each.x_mm, each.y_mm) for each in laid[-1]), strict=True)
            top_mm = min(np.interp(each.x_mm, xs, ys) - each.y_mm for each in line)
            top_mm -= height * (1 + row_gap)
        laid.append([replace(each, y_mm=each.y_mm + top_mm) for each in line])
    return laid


def photograph(things, chance, *, framed=None, floor=None, most_tilt_deg=40, size_px=None):
    """From any side. `framed` are the things that it is aimed at, if not all."""
    optics = Optics(
        size_px=size_px or SIZES_PX[chance.integers(len(SIZES_PX))],
        field_deg=chance.uniform(50, 70),
        bend=(chance.uniform(-0.05, 0.05), 0),
        light=chance.uniform(0.5, 0.95),
        shade=chance.uniform(0.05, 0.4),
        blur_px=chance.uniform(0.6, 1.5),
        noise=chance.uniform(1, 5),
        jpeg_quality=int(chance.integers(60, 95)),
    )
    corners = np.concatenate([each.surface.corners_mm for each in framed or things])
    stance = Stance(
        tuple(corners.mean(axis=0)[:2]),
        2 * np.ptp(corners, axis=0).max(),
        chance.uniform(0, most_tilt_deg),
        chance.uniform(0, 360),
        chance.uniform(-10, 10),
    )
    stance = framing(optics, stance, corners, chance.uniform(0.65, 0.9))
    camera = Renderer(optics, stance, int(chance.integers(2**31)))
    floor = int(chance.integers(40, 215)) if floor is None else floor
    under = _grained(camera.bare(floor), chance) if floor < 255 else camera.bare(floor)
    return camera.expose(camera.painted([each.surface for each in things], under))


def _grained(floor, chance):
    """As wood or a plain carpet is."""
    coarse = chance.normal(1, chance.uniform(0, 0.08), chance.integers(10, 300, 2))
    return cv2.multiply(floor, cv2.resize(coarse, floor.shape[::-1]), dtype=cv2.CV_8U)


def flat(laid):
    return [each for row in laid for each in row]


def reading_of(picture):
    """Its rows, or the refusal."""
    try:
        return read_rows(picture)
    except InputError as refusal:
        return refusal.problem


def simple_picture(rows, pitch=2.0):
    """Plain tags on bare paper, from straight above. None leaves a gap."""
    step, rim = int(48 * pitch), 100
    width = max(map(len, rows)) * step + 2 * rim
    picture = np.full((len(rows) * 130 + 2 * rim, width), 255, np.uint8)
    for down, row in enumerate(rows):
        for across, tag in enumerate(row):
            if tag is not None:
                top, left = rim + down * 130, rim + across * step
                picture[top : top + 60, left : left + 60] = tag_picture(tag, 6)
    return picture


def saved(picture, kind="PNG", **settings):
    file = io.BytesIO()
    (picture if isinstance(picture, Image.Image) else Image.fromarray(picture)).save(
        file, kind, **settings
    )
    return file.getvalue()


def tags_of(board, *rows):
    """Each row is words. "beep:" is a name card, and "+" starts the second line."""
    faces = faces_of(board.game, board.start)
    tags = {face.word or (face.label and f"{face.label}:") or "+": t for t, face in faces.items()}
    return [[tags[word] for word in row.split()] for row in rows]
