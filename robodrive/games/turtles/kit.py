"""What there is to cut out: the maze's tokens, and a deck for each turtle."""

from robodrive.games.turtles.rules.deck import DECK, TURTLES
from robodrive.games.turtles.rules.game import Turtles
from robodrive.model.position import Position
from robodrive.model.tokens import Kind
from robodrive.render.printed.contents import Cutout, Kit, cards_of, tokens_of


def _cards(start: Position | None) -> list[Cutout]:
    deck = start.deck if isinstance(start, Turtles) and start.deck else DECK
    return cards_of({**deck, "bug": 1}) * (len(start.scene.pieces) if start else 1)


_BOX = tokens_of({Kind.STONE: 20, Kind.ICE: 12, Kind.CRATE: 8, Kind.JEWEL: 4})
PART = Kit(TURTLES, _BOX, _cards, becomes={Kind.ICE: Kind.PUDDLE})
