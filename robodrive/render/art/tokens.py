"""The things that lie on squares."""

from __future__ import annotations

from robodrive.model.tokens import Kind
from robodrive.render.art.pieces import Livery
from robodrive.render.art.shapes import (
    GREEN,
    INK,
    ORANGE,
    PINK,
    RED,
    SKY,
    STEEL,
    WHITE,
    YELLOW,
    Picture,
    Shape,
    box,
    flat,
    group,
    line,
    outlined,
    oval,
    paired,
    star,
    tinted,
)

_WATER = "#6cc3ee"
_WOOD = "#e3ac63"
_ROCK = "#b5714f"
_SLAB = box(-45, -45, 90, 90, 9)


def stone() -> Picture:
    rows = [(-39, (24, 24, 24)), (-12, (37.5, 37.5)), (15, (24, 24, 24))]
    bricks = [
        outlined(box(-39 + n * (width + 3), y, width, 24, 5), tinted(STEEL, shade), 1.8)
        for y, widths in rows
        for n, width in enumerate(widths)
        for shade in [0.15 + 0.2 * ((n + y) % 3)]
    ]
    return group(outlined(_SLAB, "#5d6980"), *bricks)


def ice() -> Picture:
    arm = line("M0 0V-28M-8 -24L0 -16L8 -24", "#2a86c4", 3.6)
    return group(
        outlined(_SLAB, "#8fd8f7"),
        flat(box(-37, -37, 74, 74, 6), "#e2f6fe"),
        line("M-31 -20L-20 -31M22 31L31 22", "#8fd8f7", 3),
        *(group(arm, degrees=60 * n) for n in range(6)),
    )


def puddle() -> Picture:
    edge = (
        "M-40 2C-46 -16 -26 -24 -14 -22C-4 -36 24 -32 28 -18C46 -14 46 8 34 13"
        "C36 30 12 35 0 28C-14 38 -40 26 -34 14C-37 11 -39 7 -40 2Z"
    )
    return group(
        Shape(edge, SKY, _WATER, 3),
        line("M-22 -4Q-16 -10 -10 -4T2 -4M-4 12Q2 6 8 12T20 12", _WATER, 3),
        flat(oval(-32, -33, 5), _WATER),
        flat(oval(36, 32, 4), _WATER),
    )


def crate() -> Picture:
    return group(
        outlined(box(-41, -41, 82, 82, 5), _WOOD),
        outlined(box(-29, -29, 58, 58, 1), "#c2853f", 2),
        line("M-10 -29V29M10 -29V29", width=1.5),
        paired(outlined("M-29 -29H-20L29 20V29H20L-29 -20Z", _WOOD, 2)),
        paired(flat(oval(-35, -35, 2), INK), flat(oval(-35, 35, 2), INK)),
    )


def jewel() -> Picture:
    return group(
        flat("M-22 -26H22L38 -6L0 38L-38 -6Z", PINK),
        flat("M-22 -26H22L38 -6H-38Z", tinted(PINK, 0.45)),
        flat("M0 -26L15 -6H-15Z", tinted(PINK, 0.8)),
        flat("M15 -6H38L0 38Z", "#cf3f7d"),
        line("M-38 -6H38M-22 -26L-15 -6L0 -26L15 -6L22 -26M-15 -6L0 38L15 -6", width=1.6),
        line("M-22 -26H22L38 -6L0 38L-38 -6Z"),
        outlined(star(35, -34, 12, 4, 0.35), YELLOW, 1.6),
        outlined(star(-33, 27, 9, 4, 0.35), YELLOW, 1.6),
    )


def obstacle() -> Picture:
    return group(
        outlined("M-30 14L-26 -18L-6 -38L20 -32L36 -8L32 22L0 30Z", _ROCK),
        flat("M-22 -16L-5 -33L17 -28L4 -14Z", tinted(_ROCK, 0.35)),
        line("M4 -14L12 2L28 0", width=1.8),
        outlined("M-44 26L-36 4L-16 0L-2 18L-8 38L-32 40Z", tinted(_ROCK, 0.25)),
        outlined("M10 30L20 16L38 18L44 34L32 41H16Z", tinted(_ROCK, 0.45)),
    )


def base(livery: Livery) -> Picture:
    """Its corners show round a rover that stands on it."""
    corner = group(livery.badged(livery.colour), x=-37, y=-37, scale=0.5)
    return group(
        Shape(box(-47, -47, 94, 94, 12), tinted(livery.colour, 0.78), livery.colour, 3.5),
        outlined("M0 -33L33 -3H24V29H-24V-3H-33Z", WHITE),
        group(livery.badged(livery.colour), y=6),
        paired(corner, group(corner, y=74)),
    )


def drone(livery: Livery) -> Picture:
    rotor = group(
        line("M0 0L-25 -25", width=6),
        outlined(oval(-25, -25, 15), tinted(livery.colour, 0.8), 2.2),
        line("M-33 -17L-17 -33", width=4),
        outlined(oval(-25, -25, 3), WHITE, 1.6),
    )
    return group(
        *(group(rotor, degrees=90 * n) for n in range(4)),
        outlined(oval(0, 0, 19), livery.colour),
        group(livery.badged(), scale=0.9),
    )


def exit_hatch() -> Picture:
    checks = [
        flat(f"M{-14 + 9 * column} {-24 + 9 * row}h9v9h-9Z", INK)
        for column in range(4)
        for row in range(3)
        if (column + row) % 2 == 0
    ]
    bolt = flat(oval(0, -40.5, 2.4), WHITE)
    return group(
        outlined(oval(0, 0, 47), GREEN),
        *(group(bolt, degrees=30 * n) for n in range(12)),
        outlined(oval(0, 0, 34.5), tinted(GREEN, 0.82), 2),
        outlined("M-14 -24H22V3H-14Z", WHITE, 2),
        *checks,
        line("M-14 -25V25", width=4),
    )


def node(kind: Kind, side: str) -> Picture:
    """Grey's are dark octagons, and white's are light discs."""
    if side == "grey":
        body = outlined("M-17 -41H17L41 -17V17L17 41H-17L-41 17V-17Z", "#5d6980")
        trim = "#9aa5b8"
    else:
        body, trim = outlined(oval(0, 0, 42), WHITE), "#b8c1d0"
    marks = {
        Kind.BASE_NODE: flat(oval(0, 0, 8), trim),
        Kind.UP_NODE: outlined(star(0, 1, 26), ORANGE),
        Kind.MAIN_NODE: outlined("M-20 17L-25 -14L-11 -3L0 -22L11 -3L25 -14L20 17Z", YELLOW),
    }
    return group(body, line(oval(0, 0, 32), trim), marks[kind])


def marker() -> Picture:
    """No entry: this block may not be turned next."""
    return group(outlined(oval(0, 0, 42), RED, 6), flat(box(-26, -8, 52, 16), WHITE))
