"""MARI, her partner, the guards, the exit, and the tiles that only this game has."""

from robodrive.model.tokens import Kind
from robodrive.render.art import colours
from robodrive.render.art.cards import arrow, card
from robodrive.render.art.colours import tinted
from robodrive.render.art.groups import Picture, eye, group, paired
from robodrive.render.art.liveries import LIVERIES, TYRE, side_lamps
from robodrive.render.art.part import Art, Glyph, Look
from robodrive.render.art.shapes import box, flat, line, outlined, oval, star


def _explorer(colour: str, hull: str, badge: Picture) -> Picture:
    return group(
        paired(
            outlined(box(-42, -10, 16, 50, 8), TYRE),
            line("M-38 2H-30M-38 11H-30M-38 20H-30M-38 29H-30", colours.STEEL, 2),
        ),
        outlined("M0 -48L15 -29H-15Z", colour),
        outlined(hull, colours.WHITE),
        side_lamps(31, -18),
        outlined(box(-21, -21, 42, 23, 11), colours.SKY, 2.2),
        paired(eye(-9, -10, 6.5)),
        outlined(oval(0, 21, 14.5), colour, 2.2),
        group(badge, y=21, scale=0.72),
    )


_GUARD = group(
    outlined(star(0, 8, 39, 10, 0.72), TYRE),
    outlined("M0 -48L19 -19H-19Z", colours.RED),
    outlined(oval(0, 8, 26), colours.STEEL),
    outlined(oval(0, 6, 17, 14), colours.WHITE, 2),
    flat(oval(0, 3, 9), colours.RED),
    flat(oval(0, 2, 4.5), colours.INK),
    line("M-17 -9L0 -4L17 -9", width=4.5),
)


def _exit_hatch() -> Picture:
    checks = [
        flat(f"M{-14 + 9 * column} {-24 + 9 * row}h9v9h-9Z", colours.INK)
        for column in range(4)
        for row in range(3)
        if (column + row) % 2 == 0
    ]
    bolt = flat(oval(0, -40.5, 2.4), colours.WHITE)
    return group(
        outlined(oval(0, 0, 47), colours.GREEN),
        *(group(bolt, degrees=30 * n) for n in range(12)),
        outlined(oval(0, 0, 34.5), tinted(colours.GREEN, 0.82), 2),
        outlined("M-14 -24H22V3H-14Z", colours.WHITE, 2),
        *checks,
        line("M-14 -25V25", width=4),
    )


def _battery(robot: Picture, colour: str) -> Picture:
    return card(
        tinted(colour, 0.65),
        outlined(box(-32, -33, 12, 9), colours.SILVER),
        outlined(box(-40, -26, 28, 58, 5), colours.GREEN),
        outlined("M-23 -16L-35 6H-27L-29 22L-17 0H-25Z", colours.YELLOW, 1.8),
        group(robot, x=18, y=2, scale=0.58),
    )


_MARI = _explorer(colours.ORANGE, oval(0, 5, 32, 37), LIVERIES["blue"].badged())
_PARTNER = _explorer(colours.TEAL, box(-29, -30, 58, 71, 8), LIVERIES["teal"].badged())
_LOOKS = {"mari": Look("mari", colours.ORANGE), "partner": Look("partner", colours.TEAL)}

PART = Art(
    pictures={
        "mari": _MARI,
        "partner": _PARTNER,
        "guard": _GUARD,
        "exit": _exit_hatch(),
        "card-guards": card(
            tinted(colours.RED, 0.7),
            group(_GUARD, x=-12, y=3, scale=0.72),
            group(arrow(), x=29, scale=0.5),
        ),
        # There, and back again.
        "card-mirror": card(
            colours.PINK,
            outlined(box(24, -38, 14, 76, 5), colours.SKY),
            line("M28 -16L34 -26M28 0L34 -10", colours.WHITE, 2.4),
            group(arrow(), x=-8, y=-19, scale=0.68, degrees=90),
            group(arrow(colours.YELLOW), x=-12, y=19, scale=0.68, degrees=-90),
        ),
        "card-battery": _battery(_MARI, colours.ORANGE),
        "card-battery-partner": _battery(_PARTNER, colours.TEAL),
    },
    emblem="mari",
    look=lambda name, _: _LOOKS.get(name, Look("guard")),
    glyphs={Kind.EXIT: Glyph("[E]", "bold black on green3")},
    terminal_colours={"mari": "dark_orange3", "partner": "blue"},
)
