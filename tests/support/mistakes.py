"""Boards, programs and fleets that draw an error, a warning or a note. "/" is a line break."""

import tomllib
from pathlib import Path

from tests.support.rotodo import CASES, COLUMN, DUEL, rotodo_board


def turtles(grid=". . J", more=""):
    return f'game = "turtles"/grid = """/{grid}/"""/{more}'


def mari(tiles="forward left", more='mari = "a1 east"', grid=". . E"):
    return f'game = "mari"/tiles = "{tiles}"/grid = """/{grid}/"""/[start]/{more}'


def witbots(more='grid = """/. . . . ./. . . # ./"""', red=("a2 east", "a2", "b2"), name="red"):
    rovers = {name: red, "blue": ("a1 east", "a1", "c1")}
    return f'game = "witbots"/{more}/' + "".join(
        f'[rovers.{rover}]/start = "{start}"/base = "{base}"/drone = "{drone}"/'
        for rover, (start, base, drone) in rovers.items()
    )


_PAIR = '[start]/beep = "a1 east"/dot = "b1 east"'
_WEATHER = witbots('events = true/grid = """/. . . . ./. # . # ./"""')
_ROUND = "red: left left right right/blue: left left right right"
_NEXT_ROUND = "red: forward forward2 x3 clear/blue: dash forward forward2 clear"
_PARTNER = 'mari = "a1 east"/partner = "b1 west"'

_BOARDS = [
    *("forward", "grid = '.'", "gmae = 'mari'", "game = 'zzz'", "game = 'turtle'", "game = = 1"),
    *("game = 'turtles'", "game = 'mari'/tiles = 'left'/grid = '.'", "game = 'witbots'"),
    "game = 'witbots'/grid = '.'",
    "game = 'witbots'/grid = '.'/[rovers.red]/start = 'a1 east'/base = 'a1'/drone = 'a1'",
    *map(turtles, ("", ". ./.", ". z", ".,,J", "." * 100, "# J", ". .")),
    turtles(f". {'#' * 21}{'I' * 13}{'C' * 9}{'J' * 5}"),
    *(
        turtles(more=more)
        for more in (
            *("format = 2", "format = 0", "title = 1", "lesson = 'x'", "start = 1", "zzz = 1"),
            *("laser = 'zzz'", "mode = 'zzz'", "mode = { pi = 'single' }", "deck = 1", "zzz"),
            *("deck = { zzz = 1 }", "deck = { left = -1 }", "hint = ''/HINT = ''", "[start]"),
            *("x = [1", 'x = "y', "x = 1/x = 2", f"x = {'1' * 101}", f"x = {'[' * 17}"),
            *("[start]/title = ''", "[start]/zzz = ''", _PAIR.replace("b1", "a1")),
            *(f"[start]/beep = '{pose}'" for pose in ("a1", "a1 zzz", "11 east", "z9 east")),
            "x = [" + "[]," * 20_000,
        )
    ),
    *map(mari, ("", "zzz", "battery", "left " * 401)),
    *(mari(grid=grid) for grid in (". .", "- E", ". z")),
    *(mari(more=f"mari = 'a1 east'/guards = {x}") for x in (1, ["a1 east"], ["b1 east"] * 501)),
    mari(more=_PARTNER + "/guards = ['b1 east']"),
    "game = 'mari'/tiles = 'left'/grid = '.'/start = 1",
    *(
        witbots(more)
        for more in (
            *("grid = 'z'", "grid = '.'/terrain = 'long'", "terrain = 'zzz'", "terrain = 1"),
            *("terrain = { zzz = '' }", "terrain = 'long'/events = 1"),
            *(f"terrain = {{ crater = 'a1 north', dunes = '{at} north' }}" for at in ("b1", "k9")),
            *(f"terrain = 'long'/tokens = {{ {x} }}" for x in ("zzz = 1", "left = -1")),
            "terrain = 'long'/tokens = { left = 0, right = 0 }",
            f'grid = """/. . ./. . ./{"# # #/" * 6}. . ./. . ./"""',
            'grid = """/- . ./. . ./"""',
        )
    ),
    *(witbots(red=(f"{at} east", "a2", "b2")) for at in ("d1", "a1", "c1", "b1")),
    *(witbots(red=("a2 east", base, drone)) for base, drone in (("d1", "b2"), ("b2", "b2"))),
    witbots(name="event"),
    *map(rotodo_board, ("wm gm", "w wm/g g", "wm wm/g gm", "z")),
]

_PROGRAMS = {
    turtles(): (
        *("", "zzz", "froward", "3", "twice", "90", "left*44", "game", "???", "turn around"),
        *("turn", "go left", "left->left", "leftleft", "forward \u2192 left", "# 1. left"),
        *("name: zzz left", "3: left", "zzz.left()", "# format: 2", "f" * 100_001, "zzz: left"),
        *("bep: left", "bug", "left bug", "frog", "frog: frog/left", "beep:", "l" * 9, "laser"),
        *("forward forward left", "left forward", "use laser zap x", "fx\u2192 left", "zap3"),
    ),
    turtles(". C # J"): ("forward", "frog: forward/frog"),
    turtles(more="laser = 'adjacent'/deck = { left = 0, right = 1 }"): ("x", "left", "r r"),
    turtles(more="mode = 'single'/deck = { left = 0 }"): ("bug", "r/bug", "r r", "r bug", "l", "2"),
    turtles(more="mode = 'play3'"): ("left", "frog"),
    turtles(more="mode = 'on-jewel'"): ("left", "left/" * 1001),
    turtles(more=_PAIR): ("left", "frog: left", "zzz: left", "beep: f", "dot: f/beep: left"),
    mari(): ("zzz: left", "90", "zzz", "zzz f2", "left left", "right", "left/forward forward"),
    mari("left right wait"): ("left/left right/right left wait", "left/left right/l r wait"),
    mari("forward wait stop x2 mirror guards", grid="." * 9 + "E"): (
        "wait/x 2 wait/x2 wait mirror/stop x2 wait mirror",
        "guards/guards wait",
    ),
    mari("left forward wait"): ("left/left forward", "left/forward left/forward left wait"),
    mari("battery forward", _PARTNER): ("forward", "battery/forward battery"),
    mari("guards forward", 'mari = "a1 east"/guards = ["c1 east", "b1 west"]'): ("guards", "f"),
    mari("x2 " * 18): ("/".join("x2 " * n for n in range(1, 18)),),
    mari("x2 " * 18 + "left"): ("/".join("x2 " * n + "left" for n in range(18)),),
    witbots(): (
        *("left", "zzz: left", "red: 90", "red: 2", "red: left", "red: left/blue: left"),
        *("event: zzz", f"event: calm/{_ROUND}", f"{_ROUND}/{_ROUND}", _NEXT_ROUND),
        "red: dash dash left left/blue: left",
        "red: forward left left forward/blue: right forward dash forward 2",
        "red: right forward2 forward clear/blue: left forward2 forward 3x",
    ),
    witbots("terrain = 'long'/tokens = { dash = 0 }"): ("red: dash l l r/blue: left",),
    _WEATHER: (
        f"event: calm static/{_ROUND}",
        f"event: calm/{_ROUND}/event: calm/{_NEXT_ROUND}",
        f"event: tailwind/{_ROUND}",
        "/".join([_ROUND, _NEXT_ROUND] * 7),
    ),
    rotodo_board(DUEL): (
        *("d1 cw", "a2 cw up z9", "a2 cw up c1", "white: a2 cw", "zzz: a2 cw", "a2", "cw a2"),
        *("a2 cw c2 cw", "a2 cw up", "grey:", "a2 halv", "a2cw", "a1 cw/c3 cw/" * 3),
    ),
    rotodo_board(COLUMN): ("a2 cw up a4 up a1", "a2 cw up b1"),
    rotodo_board("g w wm/g w w/g g w/g g gm"): ("b1 cw up a1",),
    rotodo_board("g w wm w/w gu w w/g g w g/g g g gm"): ("a2 cw up a4",),
    rotodo_board("wm g w/g g w/w w g/g g gm"): ("a1 half up a1",),
    rotodo_board("wm w/gm g"): ("a1 half",),
}

GAMES = [
    (board.replace("/", "\n"), program.replace("/", "\n"))
    for board, program in (
        *((board, "") for board in _BOARDS),
        *((board, program) for board, programs in _PROGRAMS.items() for program in programs),
        *((rotodo_board(case.grid), case.moves) for case in CASES),
    )
] + [
    (case["board"], case["program"])
    for path in sorted((Path(__file__).parent.parent / "cases").glob("*.toml"))
    for case in tomllib.loads(path.read_text())["case"]
]
"""Each is a board and a program. The worked cases are among them."""

FLEETS = [
    *("", "line_mm = 1", "line_mm = 31", "square_mm = 9", "square_mm = 'x'", "square_mm = nan"),
    *("[robots.x]", "[robots.x]\nline_mm = 1", "[robots.x]\nlink = ''\ntuning = { x = 0.1 }"),
]

FILES = [b"PK\x03\x04", b"PK\x03\x04project.json", b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0"]
FILES += [b"\0\0\0\1" * 9 + b"\xff", b"# Zo\xeb\nleft", b" " * 2_000_001]
"""Programs that are not plain UTF-8 text, or are too long."""
