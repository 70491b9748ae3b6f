"""Drawing on a PDF in millimetres, from the bottom left corner of the page."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from reportlab.graphics.svgpath import SvgPath
from reportlab.lib.colors import HexColor
from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas
from reportlab.pdfgen.pathobject import PDFPathObject

from robodrive.render.art.catalogue import pictures
from robodrive.render.art.colours import INK, WHITE
from robodrive.render.art.groups import PICTURE_SIDE, Picture
from robodrive.render.art.shapes import Shape
from robodrive.render.printed.fonts import NOTO, font_for, wrapped
from robodrive.text import Text

PALE = "#9db4d6"
"""For marks that stay on the mat: too light for a floor sensor to see."""
FAINT_TEXT = "#6f88b0"
GREY = "#707070"
"""Dark enough to survive a photocopier."""

_ROUND = 1
_FILL_NON_ZERO = 1
_LEADING = 1.4
_FILL_AND_STROKE_TEXT = "2 Tr"


class Rect(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, x: float, y: float, side: float) -> Rect:
        return cls(x, y, x, y).grown(side / 2)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def grown(self, by: float) -> Rect:
        return Rect(self.left - by, self.bottom - by, self.right + by, self.top + by)

    def meets(self, other: Rect) -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.bottom < other.top and other.bottom < self.top


class Pen:
    def __init__(self, title: Text) -> None:
        self._file = io.BytesIO()
        self._canvas = Canvas(self._file, invariant=True, pageCompression=True)
        self._canvas.setTitle(str(title))
        self._canvas.setCreator("robodrive")
        self._canvas.setViewerPreference("PrintScaling", "None")
        self.pages = 0

    def finish(self) -> bytes:
        self._canvas.save()
        return self._file.getvalue()

    @contextmanager
    def page(self, width_mm: float, height_mm: float) -> Iterator[None]:
        self._canvas.setPageSize((width_mm * mm, height_mm * mm))
        self._canvas.scale(mm, mm)
        yield
        self._canvas.showPage()
        self.pages += 1

    @contextmanager
    def moved(self, x: float, y: float, scale: float = 1, degrees: float = 0) -> Iterator[None]:
        """Degrees are counter-clockwise."""
        self._canvas.saveState()
        self._canvas.translate(x, y)
        self._canvas.rotate(degrees)
        self._canvas.scale(scale, scale)
        yield
        self._canvas.restoreState()

    @contextmanager
    def clipped(self, rect: Rect) -> Iterator[None]:
        with self.moved(0, 0):
            path = self._canvas.beginPath()
            path.rect(rect.left, rect.bottom, rect.width, rect.height)
            self._canvas.clipPath(path, stroke=0)
            yield

    def black(self, rect: Rect) -> None:
        """In grey 0, which a printer makes from its black alone. Mixed inks pass infrared."""
        self._canvas.setFillGray(0)
        self._canvas.rect(rect.left, rect.bottom, rect.width, rect.height, stroke=0, fill=1)

    def frame(self, rect: Rect, colour: str = PALE, width: float = 0.2, dash: float = 0) -> None:
        self._stroke(colour, width, dash)
        self._canvas.rect(rect.left, rect.bottom, rect.width, rect.height)

    def line(
        self,
        *points: tuple[float, float],
        colour: str = INK,
        width: float = 0.2,
        dash: float = 0,
        rounded: bool = False,
    ) -> None:
        if not rounded:
            self._stroke(colour, width, dash)
            self._canvas.drawPath(self._through(points))
            return
        with self.moved(0, 0):
            self._canvas.setLineCap(_ROUND)
            self._canvas.setLineJoin(_ROUND)
            self.line(*points, colour=colour, width=width, dash=dash)

    def solid(self, *corners: tuple[float, float]) -> None:
        self._canvas.setFillColor(HexColor(INK))
        self._canvas.drawPath(self._through(corners), stroke=0, fill=1)

    def disc(self, x: float, y: float, radius: float) -> None:
        """White, with an outline."""
        self._stroke(INK, radius / 8)
        self._canvas.setFillColor(HexColor(WHITE))
        self._canvas.circle(x, y, radius, fill=1)

    def text(
        self,
        x: float,
        y: float,
        words: Text,
        size: float = 3.6,
        *,
        colour: str = INK,
        bold: bool = False,
        centred: bool = False,
        max_width: float | None = None,
        font_of: Text = "",
    ) -> None:
        """A row of a longer text is in the font of the whole, which is `font_of`."""
        font = font_for(str(font_of or words), bold=bold)
        width = stringWidth(str(words), font, size)
        if max_width is not None and width > max_width:
            size, width = size * max_width / width, max_width
        self._canvas.setFont(font, size)
        self._canvas.setFillColor(HexColor(colour))
        left = x - width / 2 if centred else x
        if bold and font == NOTO:
            with self.moved(0, 0):
                self._stroke(colour, size / 28)
                self._canvas.setLineJoin(_ROUND)
                self._canvas.addLiteral(_FILL_AND_STROKE_TEXT)
                self._canvas.drawString(left, y, str(words))
        else:
            self._canvas.drawString(left, y, str(words))

    def label(self, x: float, y: float, words: str, size: float, colour: str = INK) -> None:
        """Text on a white patch, to be read over a drawing."""
        width = stringWidth(words, "Helvetica-Bold", size)
        self._canvas.setFillGray(1)
        self._canvas.rect(x, y - size / 8, width, size, stroke=0, fill=1)
        self.text(x, y, words, size, colour=colour, bold=True)

    def paragraph(self, x: float, y: float, width: float, words: Text, size: float = 3.6) -> float:
        """Returns where the next line would stand."""
        for row in wrapped(words, size, width):
            self.text(x, y, row, size, font_of=words)
            y -= size * _LEADING
        return y

    def picture(self, name: str, x: float, y: float, side: float, degrees: float = 0) -> None:
        """By its centre. Each picture is stored once, however often it is shown."""
        canvas = self._canvas
        if not canvas.hasForm(name):
            half = PICTURE_SIDE // 2
            canvas.beginForm(name, -half, -half, half, half)
            canvas.scale(1, -1)
            canvas.setLineCap(_ROUND)
            canvas.setLineJoin(_ROUND)
            self._draw(pictures()[name])
            canvas.endForm()
        with self.moved(x, y, side / PICTURE_SIDE, degrees):
            canvas.doForm(name)

    def _through(self, points: Sequence[tuple[float, float]]) -> PDFPathObject:
        path = self._canvas.beginPath()
        path.moveTo(*points[0])
        for point in points[1:]:
            path.lineTo(*point)
        return path

    def _stroke(self, colour: str, width: float, dash: float = 0) -> None:
        self._canvas.setStrokeColor(HexColor(colour))
        self._canvas.setLineWidth(width)
        self._canvas.setDash([dash, dash] if dash else [])

    def _draw(self, picture: Picture) -> None:
        if isinstance(picture, Shape):
            self._draw_shape(picture)
            return
        with self.moved(picture.x, picture.y, picture.scale, picture.degrees):
            if picture.mirror:
                self._canvas.scale(-1, 1)
            for part in picture.parts:
                self._draw(part)

    def _draw_shape(self, shape: Shape) -> None:
        outline = SvgPath(shape.path, fillColor=None)
        path = self._canvas.beginPath()
        # In the order of reportlab's operator numbers.
        steps: list[Callable[..., None]] = [path.moveTo, path.lineTo, path.curveTo, path.close]
        counts, coordinates = (2, 2, 6, 0), iter(outline.points)
        for operator in map(int, outline.operators):
            steps[operator](*islice(coordinates, counts[operator]))
        if shape.fill:
            self._canvas.setFillColor(HexColor(shape.fill))
        if shape.stroke:
            self._stroke(shape.stroke, shape.stroke_width)
        self._canvas.drawPath(path, bool(shape.stroke), bool(shape.fill), _FILL_NON_ZERO)
