"""What there is to cut out: each rover's tokens, the events, and obstacles for them to drop."""

from robodrive.games.witbots.rules.events import EVENTS
from robodrive.games.witbots.rules.field import OBSTACLES_IN_BOX
from robodrive.games.witbots.rules.game import TOKENS, Witbots
from robodrive.model.position import Position
from robodrive.model.tokens import Kind, Token
from robodrive.render.printed.contents import Cutout, Kit, cards_of, tokens_of
from robodrive.text import card_name

_ROVERS = ("red", "blue", "green", "yellow")


def _cards(start: Position | None) -> list[Cutout]:
    events = [Cutout(f"card-{name}", card_name(name), each.text) for name, each in EVENTS.items()]
    if not isinstance(start, Witbots):
        return cards_of(TOKENS) * len(_ROVERS) + events
    return cards_of(start.tokens) * len(start.scene.pieces) + (events if start.events else [])


def _obstacles(start: Position | None) -> list[Token]:
    if isinstance(start, Witbots) and not start.events:
        return []
    laid = sum(token.kind is Kind.OBSTACLE for token in start.scene.tokens) if start else 0
    return tokens_of({Kind.OBSTACLE: OBSTACLES_IN_BOX - laid})


PART = Kit(_ROVERS, tokens_of({Kind.BASE: 1, Kind.DRONE: 1}, _ROVERS), _cards, spares=_obstacles)
