"""What can be asked for. It is apart so that the command's help loads no PDF library."""

from enum import StrEnum


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"
    A3 = "a3"
    TABLOID = "tabloid"
    POSTER = "poster"


class Page(StrEnum):
    """The papers that have a size of their own."""

    A4 = Paper.A4
    LETTER = Paper.LETTER
    A3 = Paper.A3
    TABLOID = Paper.TABLOID


class Parts(StrEnum):
    ALL = "all"
    MAT = "mat"
    CUTOUTS = "cutouts"
    CARDS = "cards"


PAGES_MM = {
    Paper.A4: (210.0, 297.0),
    Paper.LETTER: (215.9, 279.4),
    Paper.A3: (297.0, 420.0),
    Paper.TABLOID: (279.4, 431.8),
}
MOST_PAGES = 500
