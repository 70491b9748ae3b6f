from robodrive.games.snail.rules import CARDS, SNAIL, Race

from robodrive.files.board_parts import FLOOR, BoardFile, read_grid
from robodrive.files.cards import Vocabulary
from robodrive.files.file_format import FileFormat
from robodrive.model.scene import Scene
from robodrive.model.tokens import Kind, Token
from robodrive.model.turn import Turn

_VOCABULARY = Vocabulary(CARDS)


class _SnailFile(BoardFile):
    start: str


def read_board(document):
    file = document.read(_SnailFile)
    grid = read_grid(document, file.grid, {".": FLOOR, "E": Kind.EXIT.text})
    exits = frozenset(Token(Kind.EXIT, square) for square in grid.squares_of("E"))
    pieces = {SNAIL: grid.read_pose(file.start, "start")}
    return Race(Scene(grid.width, grid.height, exits, pieces)), []


def read_turns(start, program):
    return [Turn((_VOCABULARY.read(line),)) for line in program.lines]


PART = FileFormat(read_board, read_turns, _VOCABULARY)
