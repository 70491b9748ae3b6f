"""Cards that several games have, or the page uses. Each shows what it does, without a word."""

from robodrive.render.art import colours
from robodrive.render.art.groups import Picture, eye, group, mirrored, paired, ribbon
from robodrive.render.art.shapes import box, flat, line, outlined, oval, star

_UP_ARROW = "M0 -38L27 -8H11V36H-11V-8H-27Z"
_LEFT_ARROW = "M-38 -13L-10 -38V-23H2A30 30 0 0 1 32 7V36H11V7A10 10 0 0 0 1 -3H-10V12Z"
_TWO = "M5 -14C7 -28 30 -27 30 -12C30 -2 12 8 5 21H31"
_THREE = "M6 -18C16 -29 34 -20 28 -8C26 -3 20 -1 16 -1C36 -1 36 22 18 22C12 22 8 20 5 16"
_GLASS = "M-20 -30H20C20 -8 5 -6 5 0S20 8 20 30H-20C-20 8 -5 6 -5 0S-20 -8 -20 -30Z"


def card(colour: str, *face: Picture) -> Picture:
    return group(outlined(box(-48, -48, 96, 96, 14), colour, 3), *face)


def arrow(fill: str = colours.WHITE) -> Picture:
    return outlined(_UP_ARROW, fill)


def bend(fill: str = colours.WHITE) -> Picture:
    """To the left."""
    return outlined(_LEFT_ARROW, fill)


def _times(digit: str) -> Picture:
    sign = ribbon("M-32 -8L-12 12M-12 -8L-32 12", colours.WHITE, 7)
    return card(colours.ORANGE, sign, ribbon(digit, colours.WHITE, 8))


def _bug() -> Picture:
    spots = [flat(oval(*spot), colours.INK) for spot in [(-12, 0, 5), (-17, 15, 4), (-9, 27, 4)]]
    return card(
        "#fff1d6",
        paired(
            line("M-22 -4L-37 -12M-24 10H-39M-20 24L-34 34M-6 -28L-14 -38", width=3.5),
            flat(oval(-14, -38, 3.5), colours.INK),
        ),
        outlined(oval(0, -18, 17, 14), colours.INK),
        paired(eye(-7, -22, 5.5)),
        outlined(oval(0, 12, 28, 27), colours.RED),
        line("M0 -15V39"),
        paired(*spots),
    )


HOURGLASS = group(
    outlined(_GLASS, colours.WHITE),
    flat("M-12 -16H12L0 -2ZM0 12L16 29H-16Z", colours.ORANGE),
    outlined(box(-26, -37, 52, 8), colours.YELLOW),
    outlined(box(-26, 29, 52, 8), colours.YELLOW),
)


def _stop() -> Picture:
    fingers = "M-12 6V-17M-3 6V-23M6 6V-22M14 6V-14M-10 16L-21 4"
    return card(
        colours.WHITE,
        outlined("M-17 -41H17L41 -17V17L17 41H-17L-41 17V-17Z", colours.RED),
        line(fingers, colours.WHITE, 7),
        flat(box(-15.5, -2, 33, 28, 11), colours.WHITE),
    )


CARDS: dict[str, Picture] = {
    "card-forward": card(colours.LIGHT_BLUE, arrow()),
    "card-left": card(colours.YELLOW, bend()),
    "card-right": card(colours.DARK_PURPLE, mirrored(bend())),
    "card-forward2": card(
        colours.DARK_BLUE,
        outlined("M0 -2L24 22H10V39H-10V22H-24Z", colours.WHITE),
        outlined("M0 -41L24 -17H10V-1H-10V-17H-24Z", colours.WHITE),
    ),
    "card-x2": _times(_TWO),
    "card-x3": _times(_THREE),
    "card-bug": _bug(),
    "card-wait": card(colours.STEEL, HOURGLASS),
    "card-stop": _stop(),
    "card-hidden": card(colours.STEEL, outlined(star(0, 0, 30, 4, 0.4), colours.SILVER)),
}
