"""The turtles, the maze's tokens, and the laser and frog cards."""

from robodrive.model.tokens import Kind
from robodrive.render.art import colours
from robodrive.render.art.cards import card
from robodrive.render.art.colours import tinted
from robodrive.render.art.groups import Picture, eye, group, mirrored, paired
from robodrive.render.art.liveries import LIVERIES, Livery
from robodrive.render.art.part import Art, Glyph, Look
from robodrive.render.art.shapes import Shape, box, flat, line, outlined, oval, star
from robodrive.text import Message

_LIVERY_OF = {"beep": "blue", "pangle": "green", "dot": "purple", "pi": "red"}
_LOOKS = {name: Look(f"turtle-{name}", LIVERIES[of].colour) for name, of in _LIVERY_OF.items()}
_SKIN = "#b5e08a"
_WATER = "#6cc3ee"
_WOOD = "#e3ac63"
_SLAB = box(-45, -45, 90, 90, 9)


def _turtle(livery: Livery) -> Picture:
    flipper = "M-18 -16C-30 -31 -47 -22 -46 -5C-38 -10 -30 -6 -22 0Z"
    return group(
        outlined("M-5 34L0 47L5 34Z", _SKIN),
        paired(outlined("M-22 18C-36 22 -37 36 -31 42C-24 40 -16 36 -12 30Z", _SKIN)),
        outlined(flipper, colours.YELLOW),
        mirrored(outlined(flipper, tinted(colours.PURPLE, 0.25))),
        outlined(oval(0, -31, 15, 16), _SKIN),
        paired(eye(-7, -33, 5.5)),
        line("M-4 -42Q0 -40 4 -42", width=1.6),
        outlined(oval(0, 8, 29, 31), tinted(livery.colour, 0.55)),
        line("M0 -23V39M-29 8H29M-20 -14L20 30M20 -14L-20 30", width=1.6),
        outlined(oval(0, 8, 21.5, 23.5), livery.colour, 2),
        group(livery.badged(), y=8),
    )


def _stone() -> Picture:
    rows = [(-39, (24, 24, 24)), (-12, (37.5, 37.5)), (15, (24, 24, 24))]
    bricks = [
        outlined(box(-39 + n * (width + 3), y, width, 24, 5), tinted(colours.STEEL, shade), 1.8)
        for y, widths in rows
        for n, width in enumerate(widths)
        for shade in [0.15 + 0.2 * ((n + y) % 3)]
    ]
    return group(outlined(_SLAB, "#5d6980"), *bricks)


def _ice() -> Picture:
    arm = line("M0 0V-28M-8 -24L0 -16L8 -24", "#2a86c4", 3.6)
    return group(
        outlined(_SLAB, "#8fd8f7"),
        flat(box(-37, -37, 74, 74, 6), "#e2f6fe"),
        line("M-31 -20L-20 -31M22 31L31 22", "#8fd8f7", 3),
        *(group(arm, degrees=60 * n) for n in range(6)),
    )


def _puddle() -> Picture:
    edge = (
        "M-40 2C-46 -16 -26 -24 -14 -22C-4 -36 24 -32 28 -18C46 -14 46 8 34 13"
        "C36 30 12 35 0 28C-14 38 -40 26 -34 14C-37 11 -39 7 -40 2Z"
    )
    return group(
        Shape(edge, colours.SKY, _WATER, 3),
        line("M-22 -4Q-16 -10 -10 -4T2 -4M-4 12Q2 6 8 12T20 12", _WATER, 3),
        flat(oval(-32, -33, 5), _WATER),
        flat(oval(36, 32, 4), _WATER),
    )


def _frog() -> Picture:
    skin = "#9be05f"
    return card(
        colours.GREEN,
        paired(outlined("M-14 12C-40 2 -42 26 -28 32L-38 39H-10Z", skin)),
        outlined(oval(0, 21, 18, 17), skin),
        flat(oval(0, 25, 10), tinted(skin, 0.7)),
        paired(outlined(oval(-17, -25, 13), skin)),
        outlined(oval(0, -5, 33, 21), skin),
        paired(eye(-17, -25, 8.5), flat(oval(-24, -2, 4), tinted(colours.PINK, 0.3))),
        line("M-16 -3Q0 12 16 -3"),
    )


PART = Art(
    pictures={
        **{f"turtle-{name}": _turtle(LIVERIES[livery]) for name, livery in _LIVERY_OF.items()},
        "stone": _stone(),
        "ice": _ice(),
        "puddle": _puddle(),
        "crate": group(
            outlined(box(-41, -41, 82, 82, 5), _WOOD),
            outlined(box(-29, -29, 58, 58, 1), "#c2853f", 2),
            line("M-10 -29V29M10 -29V29", width=1.5),
            paired(outlined("M-29 -29H-20L29 20V29H20L-29 -20Z", _WOOD, 2)),
            paired(flat(oval(-35, -35, 2), colours.INK), flat(oval(-35, 35, 2), colours.INK)),
        ),
        "jewel": group(
            flat("M-22 -26H22L38 -6L0 38L-38 -6Z", colours.PINK),
            flat("M-22 -26H22L38 -6H-38Z", tinted(colours.PINK, 0.45)),
            flat("M0 -26L15 -6H-15Z", tinted(colours.PINK, 0.8)),
            flat("M15 -6H38L0 38Z", "#cf3f7d"),
            line("M-38 -6H38M-22 -26L-15 -6L0 -26L15 -6L22 -26M-15 -6L0 38L15 -6", width=1.6),
            line("M-22 -26H22L38 -6L0 38L-38 -6Z"),
            outlined(star(35, -34, 12, 4, 0.35), colours.YELLOW, 1.6),
            outlined(star(-33, 27, 9, 4, 0.35), colours.YELLOW, 1.6),
        ),
        "card-laser": card(
            colours.RED,
            group(_ice(), y=-22, scale=0.42),
            outlined("M3 -14L-17 18H-3L-9 42L19 8H4L14 -14Z", colours.YELLOW),
            paired(line("M-26 -28L-35 -33M-26 -17L-36 -14", colours.WHITE, 3.5)),
        ),
        "card-frog": _frog(),
        "card-frog-line": card(
            colours.WHITE,
            group(_frog(), x=-14, scale=0.58),
            outlined("M22 -18L42 0L22 18Z", colours.GREEN),
        ),
    },
    emblem="turtle-beep",
    look=lambda name, _: _LOOKS.get(name),
    glyphs={
        Kind.STONE: Glyph("###", "grey85 on grey35"),
        Kind.ICE: Glyph(Message("turtles.art-ice"), "black on bright_cyan"),
        Kind.CRATE: Glyph("[C]", "black on orange3"),
        Kind.JEWEL: Glyph("<J>", "bold black on gold1"),
        Kind.PUDDLE: Glyph(" ~ ", "cyan"),
    },
    terminal_colours={"beep": "blue", "pangle": "green", "dot": "magenta", "pi": "red"},
)
