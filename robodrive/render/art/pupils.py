"""Pictures by which children who cannot read find their own names.

Each is easy to name, and has an outline like no other's. There is no star, which means a win.
What they are called is in the table `picture` of `names.toml`.
"""

from robodrive.render.art.colours import (
    BLUE,
    GREEN,
    INK,
    ORANGE,
    PINK,
    PURPLE,
    RED,
    SILVER,
    SKY,
    STEEL,
    TEAL,
    WHITE,
    YELLOW,
)
from robodrive.render.art.groups import Picture, eye, group, paired, ribbon
from robodrive.render.art.shapes import Shape, box, flat, line, outlined, oval

_EDGE = 3.5
_WOOD = "#b9783f"


def _part(path: str, fill: str) -> Shape:
    return outlined(path, fill, _EDGE)


def _stroke(path: str) -> Shape:
    return line(path, INK, _EDGE)


def _dot(x: float, y: float, radius: float = 3.2) -> Shape:
    return flat(oval(x, y, radius), INK)


def _around(part: Picture, times: int) -> Picture:
    return group(*(group(part, degrees=360 * index / times) for index in range(times)))


def _wheel(x: float, y: float, radius: float) -> Picture:
    return group(_dot(x, y, radius), flat(oval(x, y, radius * 0.42), SILVER))


PUPILS: dict[str, Picture] = {
    "sun": group(
        _around(ribbon("M0 -34V-43", ORANGE, 5), 8),
        _part(oval(0, 0, 25), YELLOW),
        paired(_dot(-9, -5)),
        _stroke("M-10 7C-6 15 6 15 10 7"),
    ),
    "fish": group(
        _part("M18 0L46 -22C40 -8 40 8 46 22Z", YELLOW),
        _part("M-16 -20C-10 -36 6 -36 12 -34L8 -14Z", YELLOW),
        _part("M-46 0C-28 -34 12 -30 28 0C12 30 -28 34 -46 0Z", ORANGE),
        _stroke("M-12 -12C-6 -4 -6 4 -12 12"),
        _dot(-27, -4, 4),
    ),
    "apple": group(
        line("M0 -18C0 -28 -2 -36 -8 -42", INK, 5),
        _part("M1 -30C4 -44 18 -48 28 -44C26 -32 14 -26 1 -30Z", GREEN),
        _part("M0 -19C-50 -42 -50 50 -10 43Q0 39 10 43C50 50 50 -42 0 -19Z", RED),
        line("M-25 4C-25 -4 -22 -9 -17 -10", WHITE, 4),
    ),
    "boat": group(
        _stroke("M-2 -46V20"),
        _part("M-2 -44L38 10H-2Z", WHITE),
        _part("M-10 -26L-36 10H-10Z", YELLOW),
        _part("M-46 19H46L30 43H-30Z", BLUE),
    ),
    "ice-cream": group(
        _part("M-21 -4H21L0 47Z", "#f0c27a"),
        line("M-14 13L6 29M-8 2L11 18"),
        _part("M-22 -16A22 28 0 0 1 22 -16A8 8 0 1 1 12 -3Q0 8 -12 -3A8 8 0 1 1 -22 -16Z", PINK),
    ),
    "tree": group(
        _part(box(-8, 8, 16, 38), _WOOD),
        _part("M-22 16A18 18 0 0 1 -29 -18A29 28 0 0 1 29 -18A18 18 0 0 1 22 16Z", GREEN),
    ),
    "car": group(
        _part("M-46 22V6Q-46 -3 -32 -4L-20 -28H14L28 -5Q46 -2 46 8V22Z", RED),
        outlined("M-15 -21H-4V-5H-23ZM2 -21H10L19 -5H2Z", SKY),
        paired(_wheel(-25, 22, 13)),
    ),
    "cat": group(
        _part("M-33 -8L-35 -41L-12 -24H12L35 -41L33 -8C48 50 -48 50 -33 -8Z", ORANGE),
        paired(_dot(-14, -1, 4.5), line("M-24 12L-47 8M-24 19L-45 25M0 14C0 23 -8 24 -11 20")),
        outlined("M-5 9H5L0 15Z", PINK),
    ),
    "moon": _part("M8 -43A43 43 0 1 0 42 18A36 36 0 0 1 8 -43Z", YELLOW),
    "flower": group(
        ribbon("M0 8V44", GREEN, 4),
        _part("M2 41C6 26 20 22 31 25C28 39 14 44 2 41Z", GREEN),
        group(_around(_part(oval(0, -19, 12), PINK), 5), _part(oval(0, 0, 11), YELLOW), y=-15),
    ),
    "rocket": group(
        _part("M-9 24C-11 38 -4 44 0 54C4 44 11 38 9 24Z", YELLOW),
        paired(_part("M-16 0L-31 18V36L-12 24Z", RED)),
        _part("M0 -54C22 -34 22 0 14 26H-14C-22 0 -22 -34 0 -54Z", SILVER),
        _part(oval(0, -14, 8), BLUE),
        degrees=40,
    ),
    "house": group(
        _part(box(-33, -6, 66, 49), YELLOW),
        _part("M0 -44L46 -4H-46Z", RED),
        _part(box(-22, 11, 19, 32), BLUE),
        _part(box(7, 9, 16, 16, 1), WHITE),
    ),
    "butterfly": group(
        paired(
            _part("M-2 2C-56 2 -36 64 -2 24Z", PINK),
            _part("M-2 -6C-40 -68 -76 14 -2 6Z", PURPLE),
            flat(oval(-28, -14, 7), WHITE),
            _stroke("M-1 -16C-2 -28 -6 -36 -12 -41"),
        ),
        _part(oval(0, 6, 5, 25), YELLOW),
    ),
    "umbrella": group(
        line("M0 -46V33A10 10 0 0 1 -20 33", INK, 6),
        _part("M-45 4A45 43 0 0 1 45 4Q30 -8 15 4Q0 -8 -15 4Q-30 -8 -45 4Z", TEAL),
        _part("M-15 4Q-16 -26 0 -39Q16 -26 15 4Q0 -8 -15 4Z", WHITE),
    ),
    "kite": group(
        _stroke("M-12 22C-16 44 -30 28 -44 44"),
        outlined("M-35 26L-19 45L-16 32L-38 38Z", RED),
        group(
            _part("M0 -40L28 -12L0 40L-28 -12Z", YELLOW),
            _part("M0 -40L28 -12H0ZM0 40L-28 -12H0Z", RED),
            x=8,
            y=-12,
            degrees=30,
        ),
    ),
    "rabbit": group(
        paired(_part(oval(-14, -21, 10, 26), WHITE), flat(oval(-14, -22, 4, 17), PINK)),
        _part(oval(0, 20, 31, 26), WHITE),
        paired(_dot(-12, 14, 3.8), line("M0 27C0 35 -7 36 -10 32")),
        outlined("M-5 22H5L0 28Z", PINK),
    ),
    "key": group(
        ribbon("M-12 0H46V17M31 0V14", YELLOW, 8),
        _part(oval(-28, 0, 22), YELLOW),
        _part(oval(-30, 0, 8), WHITE),
        scale=0.92,
        degrees=-45,
    ),
    "cloud": _part(
        "M-28 28A18 18 0 0 1 -29 -8A24 24 0 0 1 18 -13A13 13 0 0 1 35 1A14 14 0 0 1 30 28Z", SKY
    ),
    "train": group(
        _part("M-32 -6L-37 -32H-15L-20 -6Z", RED),
        _part(box(-44, -8, 58, 32, 9), GREEN),
        _part(box(6, -32, 35, 56), GREEN),
        _part(box(1, -39, 45, 9), RED),
        outlined(box(14, -22, 19, 17), WHITE),
        _wheel(-31, 30, 11),
        _wheel(-7, 30, 11),
        _wheel(25, 25, 16),
    ),
    "cherries": group(
        line("M-23 8C-18 -12 -8 -30 6 -42C10 -24 18 -10 22 10", INK, 4.5),
        _part("M7 -41C20 -48 36 -42 42 -30C28 -24 14 -28 7 -41Z", GREEN),
        _part(oval(-24, 22, 20), RED),
        _part(oval(23, 25, 20), RED),
    ),
    "crown": group(
        _part("M-33 34L-41 -20L-19 2L0 -32L19 2L41 -20L33 34Z", YELLOW),
        paired(_part(oval(-40, -23, 6), RED)),
        _part(oval(0, -34, 6), RED),
        _stroke("M-35 20H35"),
    ),
    "owl": group(
        _part("M-32 -44L-16 -34H16L32 -44C36 -20 48 44 0 44C-48 44 -36 -20 -32 -44Z", _WOOD),
        flat(oval(0, 25, 17, 16), "#fff1d6"),
        paired(eye(-15, -12, 14), _stroke("M-33 6C-20 12 -19 26 -24 35")),
        outlined("M-6 0H6L0 13Z", YELLOW),
    ),
    "balloon": group(
        _stroke("M0 24C-12 34 12 38 0 47"),
        _part("M0 16L7 26H-7Z", BLUE),
        _part("M0 18C-14 16 -27 0 -27 -19A27 27 0 0 1 27 -19C27 0 14 16 0 18Z", BLUE),
        line("M-16 -20C-16 -28 -12 -33 -6 -35", WHITE, 4),
    ),
    "leaf": group(
        _part("M40 -42C46 14 16 46 -28 28C-46 -14 -16 -46 40 -42Z", GREEN),
        _stroke("M-42 42L22 -23M-14 14V-12M-14 14H12M3 -4V-24M3 -4H23"),
    ),
    "drum": group(
        _part("M-38 -6V30A38 14 0 0 0 38 30V-6Z", RED),
        line("M-33 8L-19 35L0 13L19 35L33 8", WHITE, 4),
        _part(oval(0, -6, 38, 14), WHITE),
        paired(ribbon("M-38 -42L-12 -16", _WOOD, 3), _part(oval(-11, -14, 5), YELLOW)),
    ),
    "plane": group(
        paired(_part("M0 -20L-47 8V19L0 6ZM0 27L-19 40V47L0 42Z", BLUE)),
        _part("M0 -50C14 -46 10 10 4 42H-4C-10 10 -14 -46 0 -50Z", WHITE),
        degrees=45,
    ),
    "carrot": group(
        ribbon("M0 -26V-50M0 -26L-14 -45M0 -26L14 -45", GREEN, 6),
        _part("M-17 -16C-18 -34 18 -34 17 -16C16 8 6 54 0 54C-6 54 -16 8 -17 -16Z", ORANGE),
        _stroke("M-16 -8H-4M13 8H3M-10 24H-2"),
        degrees=40,
    ),
    "rainbow": group(
        _part("M-47 24A47 50 0 0 1 47 24H35A35 38 0 0 0 -35 24Z", RED),
        _part("M-35 24A35 38 0 0 1 35 24H23A23 26 0 0 0 -23 24Z", YELLOW),
        _part("M-23 24A23 26 0 0 1 23 24H11A11 14 0 0 0 -11 24Z", BLUE),
    ),
    "bell": group(
        _part(oval(0, -38, 7), ORANGE),
        _part(oval(0, 34, 10), ORANGE),
        _part("M-40 31C-40 20 -27 20 -27 -6C-27 -44 27 -44 27 -6C27 20 40 20 40 31Z", YELLOW),
        _stroke("M-31 18H31"),
    ),
    "castle": group(
        _stroke("M0 -8V-46"),
        outlined("M0 -46L20 -38L0 -30Z", RED),
        _part(box(-24, -6, 48, 48, 1), SILVER),
        paired(
            _part("M-45 42V-26H-36V-16H-28V-26H-19V42Z", SILVER), flat(box(-35, -3, 6, 14), INK)
        ),
        _part("M-11 42V22A11 11 0 0 1 11 22V42Z", _WOOD),
    ),
    "heart": _part("M0 42C-78 -8 -32 -66 0 -23C32 -66 78 -8 0 42Z", PINK),
    "book": group(
        _part(box(-47, -24, 94, 59, 4), TEAL),
        paired(
            _part("M0 -24C-10 -35 -26 -35 -39 -32V24C-26 21 -10 21 0 30Z", WHITE),
            line("M-30 -18Q-19 -20 -9 -14M-30 -5Q-19 -7 -9 -1M-30 8Q-19 6 -9 12", STEEL),
        ),
    ),
    "guitar": group(
        _part(
            "M0 -14C24 -14 17 4 17 8C38 26 24 50 0 50C-24 50 -38 26 -17 8C-17 4 -24 -14 0 -14Z",
            ORANGE,
        ),
        _part(box(-4, -44, 8, 48, 1), _WOOD),
        _part(box(-7, -57, 14, 17), _WOOD),
        _dot(0, 13, 8),
        line("M-9 33H9", INK, 5),
        degrees=45,
    ),
    "snowman": group(
        paired(_stroke("M-20 14L-42 0M-35 4L-36 -6")),
        _part(oval(0, 23, 24), WHITE),
        _part(oval(0, -13, 18), WHITE),
        _part("M-19 -27H19M-11 -27V-46H11V-27Z", INK),
        ribbon("M-14 3Q0 9 14 3", RED, 4),
        paired(_dot(-7, -17, 2.6)),
        flat("M-2 -13L13 -9L-2 -6Z", ORANGE),
        _dot(0, 20),
        _dot(0, 33),
    ),
    "bicycle": group(
        paired(outlined(oval(-27, 16, 19), WHITE, 5)),
        line("M-27 16L-13 -10H19L0 16ZM0 16L-16 -19M27 16L15 -26", RED, 5),
        line("M-24 -21H-9M6 -29H17", INK, 6),
    ),
    "anchor": group(
        ribbon("M0 -26V38M-17 -12H17M-35 12C-30 47 30 47 35 12", BLUE, 7),
        paired(_part("M-37 -2L-46 20L-23 16Z", BLUE)),
        _part(oval(0, -34, 12), BLUE),
        outlined(oval(0, -34, 4.5), WHITE),
    ),
}
