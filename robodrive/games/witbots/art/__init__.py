"""Witbots' pictures, and those of its program tokens that no other game has."""

from collections.abc import Sequence

from robodrive.games.witbots.art.events import EVENTS
from robodrive.games.witbots.art.field import base, drone, obstacle, rover
from robodrive.model.tokens import Kind
from robodrive.render.art.cards import card
from robodrive.render.art.colours import GREEN, STEEL, TEAL, WHITE, YELLOW, tinted
from robodrive.render.art.groups import Picture, group, paired, ribbon
from robodrive.render.art.liveries import LIVERIES, livery_of
from robodrive.render.art.part import Art, Glyph, Look
from robodrive.render.art.shapes import box, line, outlined


def _dash() -> Picture:
    return card(
        TEAL,
        outlined(box(-30, -40, 60, 11), tinted(STEEL, 0.4)),
        outlined("M0 -26L22 -2H9V39H-9V-2H-22Z", WHITE),
        paired(line("M-20 10V34M-31 4V22", WHITE, 4)),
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
    return card(GREEN, group(obstacle(), x=-22, y=-16, scale=0.44), broom)


def _look(name: str, rovers: Sequence[str]) -> Look:
    livery = livery_of(name, rovers)
    return Look(f"rover-{livery}", LIVERIES[livery].colour, livery)


PART = Art(
    pictures={
        **{f"rover-{name}": rover(livery) for name, livery in LIVERIES.items()},
        **{f"base-{name}": base(livery) for name, livery in LIVERIES.items()},
        **{f"drone-{name}": drone(livery) for name, livery in LIVERIES.items()},
        **{f"card-{name}": picture for name, picture in EVENTS.items()},
        "obstacle": obstacle(),
        "card-dash": _dash(),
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
