"""On paper: the tiles with the partner's side of each battery, and a worksheet's cycles."""

from collections import Counter

from robodrive.games.mari.rules.game import Mari
from robodrive.games.mari.rules.level import TILES
from robodrive.model.position import Position
from robodrive.model.tokens import Kind
from robodrive.render.printed.contents import Cutout, Kit, cards_of, tokens_of
from robodrive.render.printed.task import Slots, Solved, Task
from robodrive.text import Message

_MOST_CYCLES = 8
"""On a worksheet, unless the answer has more."""


def _cards(start: Position | None) -> list[Cutout]:
    hand = Counter(start.hand) if isinstance(start, Mari) else dict.fromkeys(TILES, 3)
    batteries = cards_of({"battery": hand.get("battery", 0)})
    return cards_of(hand) + [each._replace(picture="card-battery-partner") for each in batteries]


def _task(start: Mari, solved: Solved) -> Task:
    """A row for each tile in the hand, whether or not the answer uses it."""
    answers = [[card.word for card in turn.lines[-1].cards] for turn in solved.best]
    answers += [[]] * (min(len(start.hand), _MOST_CYCLES) - len(answers))
    lines = [
        Slots(Message("printed.cycle", number=number), number, answer)
        for number, answer in enumerate(answers, 1)
    ]
    hand = {tile: start.hand.count(tile) for tile in TILES if tile in start.hand}
    return Task(Message("printed.ask-cycles"), hand, lines, numbers_turns=True)


_PIECES = ("mari", "partner", "guard1", "guard2", "guard3")
PART = Kit(_PIECES, tokens_of({Kind.EXIT: 1}), _cards, task=_task)
