"""The rovers, and what lies on the ground."""

from robodrive.render.art.colours import SILVER, WHITE, tinted
from robodrive.render.art.groups import Picture, eye, group, paired
from robodrive.render.art.liveries import TYRE, Livery, side_lamps
from robodrive.render.art.shapes import Shape, box, flat, line, outlined, oval

_ROCK = "#b5714f"


def rover(livery: Livery) -> Picture:
    wheels = [outlined(box(-39, y, 14, 19, 5), TYRE) for y in (-17, 4, 25)]
    return group(
        paired(line("M-30 -8H0M-30 13H0M-30 34H0", width=4), *wheels),
        outlined("M-23 36V-12L-12 -26H12L23 -12V36Q23 42 17 42H-17Q-23 42 -23 36Z", livery.colour),
        side_lamps(25, -25),
        outlined("M-18 -26Q-18 -42 0 -48Q18 -42 18 -26Q18 -19 11 -19H-11Q-18 -19 -18 -26Z", SILVER),
        paired(eye(-7.5, -31, 6)),
        group(livery.badged(), y=8),
        line("M-13 29H13M-13 35H13", width=2),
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
