"""On paper: each rover's tokens, the events and their obstacles, and a sheet to plan rounds on."""

from robodrive.games.witbots.rules.events import EVENTS
from robodrive.games.witbots.rules.field import OBSTACLES_IN_BOX
from robodrive.games.witbots.rules.game import EVENT_LABEL, SLOTS, TOKENS, Witbots
from robodrive.model.position import Position
from robodrive.model.tokens import Kind, Token
from robodrive.render.printed.contents import Cutout, Kit, cards_of, tokens_of
from robodrive.render.printed.task import Slots, Solved, Task
from robodrive.sight.cards.deck import Face
from robodrive.text import Message, card_name

_ROVERS = ("red", "blue", "green", "yellow")
_ROUNDS = range(1, 9)


def _cards(start: Position | None) -> list[Cutout]:
    events = [
        Cutout(f"card-{name}", card_name(name), each.text, Face(name, EVENT_LABEL))
        for name, each in EVENTS.items()
    ]
    if not isinstance(start, Witbots):
        return cards_of(TOKENS) * len(_ROVERS) + events
    return cards_of(start.tokens) * len(start.scene.pieces) + (events if start.events else [])


def _obstacles(start: Position | None) -> list[Token]:
    if isinstance(start, Witbots) and not start.events:
        return []
    laid = sum(token.kind is Kind.OBSTACLE for token in start.scene.tokens) if start else 0
    return tokens_of({Kind.OBSTACLE: OBSTACLES_IN_BOX - laid})


def _task(start: Witbots, _: Solved) -> Task:
    lines = [Slots(Message("printed.round", number=n), SLOTS, beside=True) for n in _ROUNDS]
    tokens = {word: count for word, count in start.tokens.items() if count}
    return Task(Message("printed.ask-rounds", slots=SLOTS), tokens, lines)


_BOX = tokens_of({Kind.BASE: 1, Kind.DRONE: 1}, _ROVERS)
PART = Kit(_ROVERS, _BOX, _cards, spares=_obstacles, task=_task)
