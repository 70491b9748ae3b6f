"""The rovers, what lies on the ground, and the events, on the orange sky of Mars."""

from collections.abc import Sequence

from robodrive.model.tokens import Kind
from robodrive.render.art import colours
from robodrive.render.art.cards import CARDS, arrow, bend, card
from robodrive.render.art.colours import tinted
from robodrive.render.art.groups import Picture, eye, group, mirrored, paired, ribbon
from robodrive.render.art.liveries import LIVERIES, TYRE, Livery, livery_of, side_lamps
from robodrive.render.art.part import Art, Glyph, Look
from robodrive.render.art.shapes import Shape, box, flat, line, outlined, oval, star

_ROCK = "#b5714f"


def _rover(livery: Livery) -> Picture:
    head = "M-18 -26Q-18 -42 0 -48Q18 -42 18 -26Q18 -19 11 -19H-11Q-18 -19 -18 -26Z"
    wheels = [outlined(box(-39, y, 14, 19, 5), TYRE) for y in (-17, 4, 25)]
    return group(
        paired(line("M-30 -8H0M-30 13H0M-30 34H0", width=4), *wheels),
        outlined("M-23 36V-12L-12 -26H12L23 -12V36Q23 42 17 42H-17Q-23 42 -23 36Z", livery.colour),
        side_lamps(25, -25),
        outlined(head, colours.SILVER),
        paired(eye(-7.5, -31, 6)),
        group(livery.badged(), y=8),
        line("M-13 29H13M-13 35H13", width=2),
    )


_OBSTACLE = group(
    outlined("M-30 14L-26 -18L-6 -38L20 -32L36 -8L32 22L0 30Z", _ROCK),
    flat("M-22 -16L-5 -33L17 -28L4 -14Z", tinted(_ROCK, 0.35)),
    line("M4 -14L12 2L28 0", width=1.8),
    outlined("M-44 26L-36 4L-16 0L-2 18L-8 38L-32 40Z", tinted(_ROCK, 0.25)),
    outlined("M10 30L20 16L38 18L44 34L32 41H16Z", tinted(_ROCK, 0.45)),
)


def _base(livery: Livery) -> Picture:
    """Its corners show round a rover that stands on it."""
    corner = group(livery.badged(livery.colour), x=-37, y=-37, scale=0.5)
    return group(
        Shape(box(-47, -47, 94, 94, 12), tinted(livery.colour, 0.78), livery.colour, 3.5),
        outlined("M0 -33L33 -3H24V29H-24V-3H-33Z", colours.WHITE),
        group(livery.badged(livery.colour), y=6),
        paired(corner, group(corner, y=74)),
    )


def _drone(livery: Livery) -> Picture:
    rotor = group(
        line("M0 0L-25 -25", width=6),
        outlined(oval(-25, -25, 15), tinted(livery.colour, 0.8), 2.2),
        line("M-33 -17L-17 -33", width=4),
        outlined(oval(-25, -25, 3), colours.WHITE, 1.6),
    )
    return group(
        *(group(rotor, degrees=90 * n) for n in range(4)),
        outlined(oval(0, 0, 19), livery.colour),
        group(livery.badged(), scale=0.9),
    )


_MARS_SKY = "#ffd9b3"
_SAND = "#e9a35c"
_SLOT_XS = (-30, -10, 10, 30)
_ROVER = _rover(LIVERIES["orange"])
_SUN = group(
    outlined(star(0, 0, 40, 12, 0.72), colours.YELLOW),
    outlined(oval(0, 0, 23), "#ffe68a", 2),
    paired(flat(oval(-8, -5, 2.8), colours.INK)),
    line("M-10 6Q0 16 10 6"),
)
_CROSS = ribbon("M-20 -20L20 20M20 -20L-20 20", colours.RED, 8)


def _slots(*over: Picture, skipped: int | None = None) -> Picture:
    four = [outlined(box(x - 8, 10, 16, 22), colours.BLUE, 2) for x in _SLOT_XS]
    struck = [] if skipped is None else [group(_CROSS, x=_SLOT_XS[skipped], y=21, scale=0.48)]
    return card(_MARS_SKY, *four, *struck, *over)


def _wind(degrees: int) -> Picture:
    gusts = line("M-16 40V24M0 42V22M16 40V24", colours.BLUE, 4.5)
    blown = group(gusts, group(arrow(colours.SKY), y=-31, scale=0.34), degrees=degrees)
    return card(_MARS_SKY, group(_ROVER, scale=0.4), blown)


_EVENTS: dict[str, Picture] = {
    "calm": card(
        _MARS_SKY,
        outlined(oval(0, 0, 33), _SAND),
        paired(line("M-20 -6Q-13 2 -6 -6", width=3.2)),
        line("M-9 13Q0 20 9 13", width=3.2),
    ),
    "crossed-wires": card(
        _MARS_SKY,
        group(bend(colours.YELLOW), x=-22, y=-18, scale=0.5),
        mirrored(group(bend(colours.PURPLE), x=-22, y=-18, scale=0.5)),
        ribbon("M-26 10C-26 26 26 20 26 36", colours.YELLOW, 4),
        ribbon("M26 10C26 26 -26 20 -26 36", colours.PURPLE, 4),
    ),
    "soft-sand": card(
        _MARS_SKY,
        group(CARDS["card-forward2"], x=-22, y=-18, scale=0.4),
        group(_CROSS, x=-22, y=-18, scale=0.42),
        group(CARDS["card-forward"], x=22, y=-18, scale=0.4),
        outlined("M-38 36Q-30 6 -10 22Q10 -2 38 36Z", _SAND),
    ),
    "rewind": _slots(group(arrow(), y=-18, scale=0.78, degrees=-90)),
    "static": _slots(
        ribbon("M-30 -16L-18 -30L-6 -8L6 -30L18 -8L30 -22", colours.YELLOW, 4), skipped=0
    ),
    "sunset": _slots(
        outlined("M-24 -6A24 24 0 0 1 24 -6Z", colours.YELLOW),
        line("M-36 -6H36M0 -36V-40M-24 -28L-28 -32M24 -28L28 -32", width=3),
        skipped=3,
    ),
    "tailwind": _wind(0),
    "headwind": _wind(180),
    "crosswind": _wind(90),
    "dust-devil": card(
        _MARS_SKY,
        *(outlined(oval(12 - n, 30 - 13 * n, 7 + 5 * n, 8), _SAND) for n in range(5)),
        group(bend(colours.YELLOW), x=-23, y=22, scale=0.46),
    ),
    "rockfall": card(
        _MARS_SKY,
        line("M-18 -38V-22M0 -40V-28M18 -38V-22", width=3.5),
        group(_OBSTACLE, y=9, scale=0.75),
    ),
    "marsquake": card(
        _MARS_SKY,
        group(_OBSTACLE, y=2, scale=0.75),
        ribbon("M2 -32L-8 -14L6 -4L-6 12L4 32", colours.WHITE, 3),
        paired(line("M-34 -28L-40 -18L-34 -8", width=3)),
    ),
    "sunshine": card(
        _MARS_SKY,
        group(_SUN, x=-10, y=-10, scale=0.8),
        outlined(box(24, 2, 8, 6, 2), colours.WHITE, 2),
        outlined(box(18, 7, 20, 32, 4), colours.GREEN),
        flat("M30 11L21 25H27L26 35L35 21H29Z", colours.WHITE),
    ),
}


def _clear() -> Picture:
    broom = group(
        ribbon("M0 -42V-6", "#e3ac63", 5),
        outlined("M-9 -6H9L18 28H-18Z", colours.YELLOW),
        line("M-6 14L-8 28M6 14L8 28M-11 3H11", width=2),
        x=12,
        y=3,
        degrees=28,
    )
    return card(colours.GREEN, group(_OBSTACLE, x=-22, y=-16, scale=0.44), broom)


def _look(name: str, rovers: Sequence[str]) -> Look:
    livery = livery_of(name, rovers)
    return Look(f"rover-{livery}", LIVERIES[livery].colour, livery)


PART = Art(
    pictures={
        **{f"rover-{name}": _rover(livery) for name, livery in LIVERIES.items()},
        **{f"base-{name}": _base(livery) for name, livery in LIVERIES.items()},
        **{f"drone-{name}": _drone(livery) for name, livery in LIVERIES.items()},
        **{f"card-{name}": picture for name, picture in _EVENTS.items()},
        "obstacle": _OBSTACLE,
        "card-dash": card(
            colours.DARK_TEAL,
            outlined(box(-30, -40, 60, 11), tinted(colours.STEEL, 0.4)),
            outlined("M0 -26L22 -2H9V39H-9V-2H-22Z", colours.WHITE),
            paired(line("M-20 10V34M-31 4V22", colours.WHITE, 4)),
        ),
        "card-clear": _clear(),
    },
    emblem="rover-red",
    look=_look,
    glyphs={
        Kind.OBSTACLE: Glyph("###", "grey85 on orange4"),
        Kind.DRONE: Glyph("*{}*", "bold {}"),
        Kind.BASE: Glyph("[{}]", "bold {}"),
    },
    terminal_colours={colour: colour for colour in ("red", "blue", "green", "yellow")},
)
