"""What there is to cut out: the tiles, and the partner's side of each battery."""

from collections import Counter

from robodrive.games.mari.rules.game import Mari
from robodrive.games.mari.rules.level import TILES
from robodrive.model.position import Position
from robodrive.model.tokens import Kind
from robodrive.render.printed.contents import Cutout, Kit, cards_of, tokens_of
from robodrive.text import card_name


def _cards(start: Position | None) -> list[Cutout]:
    hand = Counter(start.hand) if isinstance(start, Mari) else dict.fromkeys(TILES, 3)
    backs = [Cutout("card-battery-partner", card_name("battery"))] * hand.get("battery", 0)
    return cards_of(hand) + backs


PART = Kit(("mari", "partner", "guard1", "guard2", "guard3"), tokens_of({Kind.EXIT: 1}), _cards)
