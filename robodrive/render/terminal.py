"""A board, a turn and a progress bar, drawn for a terminal. Colour is never the only signal."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection

from rich.text import Text

from robodrive.model.grid import Square, block_squares, column_name
from robodrive.model.scene import Scene
from robodrive.model.tokens import Kind, Token
from robodrive.model.turn import Turn
from robodrive.text import titled

COLOURS = {
    "beep": "blue",
    "pangle": "green",
    "dot": "magenta",
    "pi": "red",
    "red": "red",
    "blue": "blue",
    "green": "green",
    "yellow": "yellow",
    "mari": "dark_orange3",
    "partner": "blue",
    "grey": "grey35",
    "white": "grey93",
}
_ARROWS = {True: "\u25ba\u25b2\u25c4\u25bc", False: ">^<v"}
_TOKENS = {
    Kind.STONE: ("###", "grey85 on grey35"),
    Kind.ICE: ("ICE", "black on bright_cyan"),
    Kind.CRATE: ("[C]", "black on orange3"),
    Kind.JEWEL: ("<J>", "bold black on gold1"),
    Kind.OBSTACLE: ("###", "grey85 on orange4"),
    Kind.DRONE: ("*{}*", "bold {}"),
    Kind.BASE: ("[{}]", "bold {}"),
    Kind.EXIT: ("[E]", "bold black on green3"),
    Kind.PUDDLE: (" ~ ", "cyan"),
    Kind.BASE_NODE: (" {} ", "{}"),
    Kind.UP_NODE: ("{}u ", "bold {}"),
    Kind.MAIN_NODE: ("{}M ", "bold underline {}"),
}
"""A square shows the first of these that lies on it."""
_LAYERS = list(_TOKENS)
_CARDS_SHOWN = 24


def draw_board(
    scene: Scene,
    *,
    unicode: bool = True,
    most: tuple[int, int] = (99, 99),
    focus: Square | None = None,
) -> Text:
    """A board with more columns and rows than `most` is cut to the part around `focus`."""
    centre = focus or Square(0, 0)
    columns = _window(scene.width, most[0], centre.column)
    rows = _window(scene.height, most[1], centre.row)
    cells = _cells(scene, unicode)
    marked = {s for t in scene.tokens if t.kind is Kind.MARKER for s in block_squares(t.square)}
    text = Text(no_wrap=True, overflow="crop")
    for row in reversed(rows):
        text.append(f"{row + 1:>2} ", "dim")
        for column in columns:
            square = Square(column, row)
            bare = (" . ", "dim") if scene.has_ground(square) else ("   ", "")
            text.append(*cells.get(square, bare))
            text.append("'" if square in marked else " ", "bold")
        text.append("\n")
    return text.append("   " + "".join(f" {column_name(c):<3}" for c in columns).rstrip(), "dim")


def draw_legend(scene: Scene, *, unicode: bool = True) -> Text:
    text = Text()
    for piece, pose in scene.pieces.items():
        text.append(*_piece_cell(piece, _ARROWS[unicode][pose.facing]))
        text.append(f" {titled(piece)}: {pose}\n")
    named = {token.name: token for token in scene.tokens if token.kind in _TOKENS}
    for name, token in sorted(
        named.items(), key=lambda each: (_LAYERS.index(each[1].kind), each[0])
    ):
        text.append(*_token_cell(token))
        text.append(f" {name}\n")
    if any(token.kind is Kind.MARKER for token in scene.tokens):
        text.append(" '  the block just turned\n")
    text.rstrip()
    return text


def draw_turn(turn: Turn, spot: tuple[int, int] | None = None) -> Text:
    """The current card is in brackets."""
    lines = []
    for row, line in enumerate(turn.lines):
        current = spot[1] if spot and spot[0] == row else None
        shown = _window(len(line.cards), _CARDS_SHOWN, current or 0)
        text = Text()
        if line.label:
            text.append(f"{line.label}:", "bold")
        text.append(" ..." if shown.start else "", "dim")
        for place in shown:
            word = line.cards[place].word
            if place == current:
                text.append(f"[{word}]", "bold reverse")
            else:
                text.append(f" {word} ", "dim" if place < (current or 0) else "")
        lines.append(text.append("..." if shown.stop < len(line.cards) else "", "dim"))
    return Text("\n").join(lines)


def _window(length: int, most: int, centre: int) -> range:
    start = max(0, min(centre - most // 2, length - most))
    return range(start, min(length, start + max(1, most)))


def _cells(scene: Scene, unicode: bool) -> dict[Square, tuple[str, str]]:
    drawn = [token for token in scene.tokens if token.kind in _TOKENS]
    drawn.sort(key=lambda token: (_LAYERS.index(token.kind), token.name), reverse=True)
    cells = {token.square: _token_cell(token) for token in drawn}
    standing = defaultdict(list)
    for piece, pose in scene.pieces.items():
        standing[pose.square].append(piece)
    for square, pieces in standing.items():
        arrow = _ARROWS[unicode][scene.pieces[pieces[0]].facing]
        cells[square] = _piece_cell(pieces[0], arrow) if len(pieces) == 1 else _shared_cell(pieces)
    return cells


def _piece_cell(piece: str, arrow: str) -> tuple[str, str]:
    short = piece[0] + piece[-1] if piece[-1].isdigit() else piece[:2]
    return f"{short.title():<2}{arrow}", f"bold bright_white on {COLOURS.get(piece, 'grey30')}"


def _shared_cell(pieces: Collection[str]) -> tuple[str, str]:
    initials = [piece[0].upper() for piece in pieces]
    return ("+" if len(pieces) == 2 else "").join(initials)[:3], "bold reverse"


def _token_cell(token: Token) -> tuple[str, str]:
    glyph, style = _TOKENS[token.kind]
    owner = token.owner or " "
    colour = COLOURS.get(owner, "default")
    if owner in ("grey", "white"):
        colour = f"{'black' if owner == 'white' else 'bright_white'} on {colour}"
    return glyph.format(owner[0]), style.format(colour)
