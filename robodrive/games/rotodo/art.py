"""The nodes, the marker, and the ways to turn a block."""

from robodrive.model.tokens import NODES, Kind
from robodrive.render.art.cards import card
from robodrive.render.art.colours import DARK_PURPLE, LIGHT_BLUE, ORANGE, RED, SILVER, WHITE, YELLOW
from robodrive.render.art.groups import Picture, group, mirrored
from robodrive.render.art.part import Art, Glyph, Look, token_picture
from robodrive.render.art.shapes import box, flat, line, outlined, oval, star


def _node(kind: Kind, side: str) -> Picture:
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


def _rotation(sweep: Picture) -> Picture:
    squares = [box(x, y, 15, 15) for x in (-16.5, 1.5) for y in (-16.5, 1.5)]
    return group(*(outlined(square, WHITE, 2) for square in squares), sweep)


_QUARTER = group(
    outlined("M-40 0A40 40 0 0 1 0 -40V-47L19 -34L0 -21V-28A28 28 0 0 0 -28 0Z", WHITE), degrees=35
)
_HALF = outlined("M-39 0A39 39 0 0 1 39 0H45L33 19L20 0H27A27 27 0 0 0 -27 0Z", WHITE)

_SIDES = ("grey", "white")

PART = Art(
    pictures={
        **{token_picture(k, side): _node(k, side) for k in sorted(NODES) for side in _SIDES},
        # A no-entry sign: this block may not be turned next.
        "marker": group(outlined(oval(0, 0, 42), RED, 6), flat(box(-26, -8, 52, 16), WHITE)),
        "card-cw": card(DARK_PURPLE, group(_rotation(_QUARTER), y=4, scale=0.95)),
        "card-ccw": card(YELLOW, mirrored(group(_rotation(_QUARTER), y=4, scale=0.95))),
        "card-half": card(LIGHT_BLUE, group(_rotation(_HALF), y=5, scale=0.88)),
        "card-up": card(SILVER, group(_node(Kind.UP_NODE, "white"), scale=0.85)),
    },
    emblem="main-node-white",
    look=lambda side, _: Look(token_picture(Kind.MAIN_NODE, side), livery=side),
    glyphs={
        Kind.BASE_NODE: Glyph(" {} ", "{}"),
        Kind.UP_NODE: Glyph("{}u ", "bold {}"),
        Kind.MAIN_NODE: Glyph("{}M ", "bold underline {}"),
    },
    terminal_colours={"grey": "bright_white on grey35", "white": "black on grey93"},
)
