"""Cards, tiles and program tokens. Each shows what it does, so that nobody has to read."""

from __future__ import annotations

from robodrive.model.tokens import Kind
from robodrive.render.art import pieces, tokens
from robodrive.render.art.shapes import (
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
    Picture,
    box,
    eye,
    flat,
    group,
    line,
    mirrored,
    outlined,
    oval,
    paired,
    ribbon,
    star,
    tinted,
)

_UP_ARROW = "M0 -38L27 -8H11V36H-11V-8H-27Z"
_LEFT_ARROW = "M-38 -13L-10 -38V-23H2A30 30 0 0 1 32 7V36H11V7A10 10 0 0 0 1 -3H-10V12Z"
_DIGITS = {
    2: "M5 -14C7 -28 30 -27 30 -12C30 -2 12 8 5 21H31",
    3: "M6 -18C16 -29 34 -20 28 -8C26 -3 20 -1 16 -1C36 -1 36 22 18 22C12 22 8 20 5 16",
}


def card(colour: str, *face: Picture) -> Picture:
    return group(outlined(box(-48, -48, 96, 96, 14), colour, 3), *face)


def arrow(fill: str = WHITE) -> Picture:
    return outlined(_UP_ARROW, fill)


def bend(fill: str = WHITE) -> Picture:
    """To the left."""
    return outlined(_LEFT_ARROW, fill)


def cross() -> Picture:
    return ribbon("M-20 -20L20 20M20 -20L-20 20", RED, 8)


def _two_steps() -> Picture:
    return card(
        "#1f5cb0",
        outlined("M0 -2L24 22H10V39H-10V22H-24Z", WHITE),
        outlined("M0 -41L24 -17H10V-1H-10V-17H-24Z", WHITE),
    )


def _dash() -> Picture:
    return card(
        TEAL,
        outlined(box(-30, -40, 60, 11), tinted(STEEL, 0.4)),
        outlined("M0 -26L22 -2H9V39H-9V-2H-22Z", WHITE),
        paired(line("M-20 10V34M-31 4V22", WHITE, 4)),
    )


def _times(count: int) -> Picture:
    return card(
        ORANGE, ribbon("M-32 -8L-12 12M-12 -8L-32 12", WHITE, 7), ribbon(_DIGITS[count], WHITE, 8)
    )


def _laser() -> Picture:
    return card(
        RED,
        group(tokens.ice(), y=-22, scale=0.42),
        outlined("M3 -14L-17 18H-3L-9 42L19 8H4L14 -14Z", YELLOW),
        paired(line("M-26 -28L-35 -33M-26 -17L-36 -14", WHITE, 3.5)),
    )


def _frog() -> Picture:
    skin = "#9be05f"
    return card(
        GREEN,
        paired(outlined("M-14 12C-40 2 -42 26 -28 32L-38 39H-10Z", skin)),
        outlined(oval(0, 21, 18, 17), skin),
        flat(oval(0, 25, 10), tinted(skin, 0.7)),
        paired(outlined(oval(-17, -25, 13), skin)),
        outlined(oval(0, -5, 33, 21), skin),
        paired(eye(-17, -25, 8.5), flat(oval(-24, -2, 4), tinted(PINK, 0.3))),
        line("M-16 -3Q0 12 16 -3"),
    )


def _bug() -> Picture:
    return card(
        "#fff1d6",
        paired(
            line("M-22 -4L-37 -12M-24 10H-39M-20 24L-34 34M-6 -28L-14 -38", width=3.5),
            flat(oval(-14, -38, 3.5), INK),
        ),
        outlined(oval(0, -18, 17, 14), INK),
        paired(eye(-7, -22, 5.5)),
        outlined(oval(0, 12, 28, 27), RED),
        line("M0 -15V39"),
        paired(*(flat(oval(x, y, r), INK) for x, y, r in [(-12, 0, 5), (-17, 15, 4), (-9, 27, 4)])),
    )


def _clear() -> Picture:
    broom = group(
        ribbon("M0 -42V-6", "#e3ac63", 5),
        outlined("M-9 -6H9L18 28H-18Z", YELLOW),
        line("M-6 14L-8 28M6 14L8 28M-11 3H11", width=2),
        x=12,
        y=3,
        degrees=28,
    )
    return card(GREEN, group(tokens.obstacle(), x=-22, y=-16, scale=0.44), broom)


def hourglass() -> Picture:
    return group(
        outlined(
            "M-20 -30H20C20 -8 5 -6 5 0S20 8 20 30H-20C-20 8 -5 6 -5 0S-20 -8 -20 -30Z", WHITE
        ),
        flat("M-12 -16H12L0 -2ZM0 12L16 29H-16Z", ORANGE),
        outlined(box(-26, -37, 52, 8), YELLOW),
        outlined(box(-26, 29, 52, 8), YELLOW),
    )


def _stop() -> Picture:
    fingers = "M-12 6V-17M-3 6V-23M6 6V-22M14 6V-14M-10 16L-21 4"
    return card(
        WHITE,
        outlined("M-17 -41H17L41 -17V17L17 41H-17L-41 17V-17Z", RED),
        line(fingers, WHITE, 7),
        flat(box(-15.5, -2, 33, 28, 11), WHITE),
    )


def _guards() -> Picture:
    return card(
        tinted(RED, 0.7),
        group(pieces.guard(), x=-12, y=3, scale=0.72),
        group(arrow(), x=29, scale=0.5),
    )


def _mirror() -> Picture:
    """There, and back again."""
    return card(
        PINK,
        outlined(box(24, -38, 14, 76, 5), SKY),
        line("M28 -16L34 -26M28 0L34 -10", WHITE, 2.4),
        group(arrow(), x=-8, y=-19, scale=0.68, degrees=90),
        group(arrow(YELLOW), x=-12, y=19, scale=0.68, degrees=-90),
    )


def _battery(robot: Picture, colour: str) -> Picture:
    return card(
        tinted(colour, 0.65),
        outlined(box(-32, -33, 12, 9), SILVER),
        outlined(box(-40, -26, 28, 58, 5), GREEN),
        outlined("M-23 -16L-35 6H-27L-29 22L-17 0H-25Z", YELLOW, 1.8),
        group(robot, x=18, y=2, scale=0.58),
    )


def _rotation(sweep: Picture) -> Picture:
    squares = [box(x, y, 15, 15) for x in (-16.5, 1.5) for y in (-16.5, 1.5)]
    return group(*(outlined(square, WHITE, 2) for square in squares), sweep)


_QUARTER = group(
    outlined("M-40 0A40 40 0 0 1 0 -40V-47L19 -34L0 -21V-28A28 28 0 0 0 -28 0Z", WHITE), degrees=35
)
_HALF = outlined("M-39 0A39 39 0 0 1 39 0H45L33 19L20 0H27A27 27 0 0 0 -27 0Z", WHITE)

CARDS: dict[str, Picture] = {
    "forward": card(BLUE, arrow()),
    "left": card(YELLOW, bend()),
    "right": card(PURPLE, mirrored(bend())),
    "laser": _laser(),
    "frog": _frog(),
    "bug": _bug(),
    "forward2": _two_steps(),
    "dash": _dash(),
    "x2": _times(2),
    "x3": _times(3),
    "clear": _clear(),
    "wait": card(STEEL, hourglass()),
    "stop": _stop(),
    "guards": _guards(),
    "mirror": _mirror(),
    "battery": _battery(pieces.mari(), ORANGE),
    "battery-partner": _battery(pieces.partner(), TEAL),
    "cw": card(PURPLE, group(_rotation(_QUARTER), y=4, scale=0.95)),
    "ccw": card(YELLOW, mirrored(group(_rotation(_QUARTER), y=4, scale=0.95))),
    "half": card(BLUE, group(_rotation(_HALF), y=5, scale=0.88)),
    "up": card(SILVER, group(tokens.node(Kind.UP_NODE, "white"), scale=0.85)),
    "hidden": card(STEEL, outlined(star(0, 0, 30, 4, 0.4), SILVER)),
}
"""By the word in a program file. A word looks the same in every game that has it."""
