"""The event cards, on the orange sky of Mars."""

from robodrive.games.witbots.art.field import obstacle, rover
from robodrive.render.art.cards import CARDS, arrow, bend, card
from robodrive.render.art.colours import BLUE, GREEN, INK, PURPLE, RED, SKY, WHITE, YELLOW
from robodrive.render.art.groups import Picture, group, mirrored, paired, ribbon
from robodrive.render.art.liveries import LIVERIES
from robodrive.render.art.shapes import box, flat, line, outlined, oval, star

_MARS_SKY = "#ffd9b3"
_SAND = "#e9a35c"
_SLOT_XS = (-30, -10, 10, 30)
_ROVER = rover(LIVERIES["orange"])
_SUN = group(
    outlined(star(0, 0, 40, 12, 0.72), YELLOW),
    outlined(oval(0, 0, 23), "#ffe68a", 2),
    paired(flat(oval(-8, -5, 2.8), INK)),
    line("M-10 6Q0 16 10 6"),
)


def _cross() -> Picture:
    return ribbon("M-20 -20L20 20M20 -20L-20 20", RED, 8)


def _slots(*over: Picture, skipped: int | None = None) -> Picture:
    four = [outlined(box(x - 8, 10, 16, 22), BLUE, 2) for x in _SLOT_XS]
    struck = [] if skipped is None else [group(_cross(), x=_SLOT_XS[skipped], y=21, scale=0.48)]
    return card(_MARS_SKY, *four, *struck, *over)


def _wind(degrees: int) -> Picture:
    gusts = line("M-16 40V24M0 42V22M16 40V24", BLUE, 4.5)
    blown = group(gusts, group(arrow(SKY), y=-31, scale=0.34), degrees=degrees)
    return card(_MARS_SKY, group(_ROVER, scale=0.4), blown)


EVENTS: dict[str, Picture] = {
    "calm": card(
        _MARS_SKY,
        outlined(oval(0, 0, 33), _SAND),
        paired(line("M-20 -6Q-13 2 -6 -6", width=3.2)),
        line("M-9 13Q0 20 9 13", width=3.2),
    ),
    "crossed-wires": card(
        _MARS_SKY,
        group(bend(YELLOW), x=-22, y=-18, scale=0.5),
        mirrored(group(bend(PURPLE), x=-22, y=-18, scale=0.5)),
        ribbon("M-26 10C-26 26 26 20 26 36", YELLOW, 4),
        ribbon("M26 10C26 26 -26 20 -26 36", PURPLE, 4),
    ),
    "soft-sand": card(
        _MARS_SKY,
        group(CARDS["card-forward2"], x=-22, y=-18, scale=0.4),
        group(_cross(), x=-22, y=-18, scale=0.42),
        group(CARDS["card-forward"], x=22, y=-18, scale=0.4),
        outlined("M-38 36Q-30 6 -10 22Q10 -2 38 36Z", _SAND),
    ),
    "rewind": _slots(group(arrow(), y=-18, scale=0.78, degrees=-90)),
    "static": _slots(ribbon("M-30 -16L-18 -30L-6 -8L6 -30L18 -8L30 -22", YELLOW, 4), skipped=0),
    "sunset": _slots(
        outlined("M-24 -6A24 24 0 0 1 24 -6Z", YELLOW),
        line("M-36 -6H36M0 -36V-40M-24 -28L-28 -32M24 -28L28 -32", width=3),
        skipped=3,
    ),
    "tailwind": _wind(0),
    "headwind": _wind(180),
    "crosswind": _wind(90),
    "dust-devil": card(
        _MARS_SKY,
        *(outlined(oval(12 - n, 30 - 13 * n, 7 + 5 * n, 8), _SAND) for n in range(5)),
        group(bend(YELLOW), x=-23, y=22, scale=0.46),
    ),
    "rockfall": card(
        _MARS_SKY,
        line("M-18 -38V-22M0 -40V-28M18 -38V-22", width=3.5),
        group(obstacle(), y=9, scale=0.75),
    ),
    "marsquake": card(
        _MARS_SKY,
        group(obstacle(), y=2, scale=0.75),
        ribbon("M2 -32L-8 -14L6 -4L-6 12L4 32", WHITE, 3),
        paired(line("M-34 -28L-40 -18L-34 -8", width=3)),
    ),
    "sunshine": card(
        _MARS_SKY,
        group(_SUN, x=-10, y=-10, scale=0.8),
        outlined(box(24, 2, 8, 6, 2), WHITE, 2),
        outlined(box(18, 7, 20, 32, 4), GREEN),
        flat("M30 11L21 25H27L26 35L35 21H29Z", WHITE),
    ),
}
