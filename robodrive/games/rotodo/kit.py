"""On paper: the nodes and the marker, for squares that fit the block turner, and a move sheet."""

from robodrive.games.rotodo import OPPONENT
from robodrive.games.rotodo.rules.move import TURNS, UP
from robodrive.model.mat import Mat
from robodrive.model.position import Position
from robodrive.model.tokens import Kind
from robodrive.render.printed.contents import Kit, tokens_of
from robodrive.render.printed.task import Slots, Solved, Task
from robodrive.text import Message, titled

_MOVES_EACH = 7


def _task(start: Position, solved: Solved) -> Task:
    """A move has a box for its block, its turn and its flips."""
    lines = [
        Slots(Message("printed.move", number=number, side=titled(side)), 3, beside=True)
        for number, side in enumerate(OPPONENT.sides * _MOVES_EACH, 1)
    ]
    return Task(Message("printed.ask-moves"), dict.fromkeys([*TURNS, UP]), lines)


PART = Kit(
    box_tokens=tokens_of({Kind.MAIN_NODE: 1, Kind.BASE_NODE: 17}, ("grey", "white")),
    spares=lambda _: tokens_of({Kind.MARKER: 1}),
    becomes={Kind.BASE_NODE: Kind.UP_NODE},
    table=Mat(square_mm=40, line_mm=0),
    task=_task,
)
