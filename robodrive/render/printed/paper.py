"""What can be asked for. It is apart so that the command's help loads no PDF library."""

from enum import StrEnum


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"
    POSTER = "poster"


class Parts(StrEnum):
    ALL = "all"
    MAT = "mat"
    CUTOUTS = "cutouts"


PAGES_MM = {Paper.A4: (210.0, 297.0), Paper.LETTER: (215.9, 279.4)}
