"""What there is to cut out for a game: all that one board needs, or else the whole box."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from robodrive.games.mari.rules.game import Mari
from robodrive.games.mari.rules.level import TILES
from robodrive.games.turtles.rules.deck import DECK, TURTLES
from robodrive.games.turtles.rules.game import Turtles
from robodrive.games.witbots.rules.events import EVENTS
from robodrive.games.witbots.rules.field import OBSTACLES_IN_BOX
from robodrive.games.witbots.rules.game import TOKENS, Witbots
from robodrive.model.grid import Square
from robodrive.model.position import Position
from robodrive.model.tokens import Kind, Token
from robodrive.render.art.catalogue import Cast
from robodrive.render.printed.sheet import FIXED

_MOST_OF_A_CARD = 40
"""A board may allow any number, and nobody wants that much paper."""
_BOX_PIECES = {
    "turtles": TURTLES,
    "witbots": ("red", "blue", "green", "yellow"),
    "mari": ("mari", "partner", "guard1", "guard2", "guard3"),
    "rotodo": (),
}
_BOX_TOKENS = {
    "turtles": {Kind.STONE: 20, Kind.ICE: 12, Kind.CRATE: 8, Kind.JEWEL: 4},
    "witbots": {Kind.OBSTACLE: OBSTACLES_IN_BOX},
    "mari": {Kind.EXIT: 1},
    "rotodo": {},
}
_BOX_NODES = {Kind.MAIN_NODE: 1, Kind.BASE_NODE: 17}
_ANYWHERE = Square(0, 0)


@dataclass(frozen=True, slots=True)
class Cutout:
    picture: str
    caption: str = ""
    note: str = ""


@dataclass(frozen=True, slots=True)
class Contents:
    tokens: list[Cutout]
    cards: list[Cutout]


def contents_of(game: str, start: Position | None) -> Contents:
    names = list(start.scene.pieces if start else _BOX_PIECES[game])
    cast = Cast.of(game, names)
    tokens = [Cutout(cast.token(token)) for token in _tokens(game, names, start)]
    tags = [Cutout(cast.piece(name), name) for name in names]
    return Contents(tokens, tags + _cards(game, names, start))


def _tokens(game: str, names: list[str], start: Position | None) -> list[Token]:
    if start:
        tokens = [token for token in start.scene.tokens if token.kind not in FIXED]
    else:
        tokens = [Token(kind, _ANYWHERE) for kind in Counter(_BOX_TOKENS[game]).elements()]
    if not start and game == "witbots":
        tokens += [Token(k, _ANYWHERE, name) for k in (Kind.BASE, Kind.DRONE) for name in names]
    if not start and game == "rotodo":
        kinds = list(Counter(_BOX_NODES).elements())
        tokens += [Token(kind, _ANYWHERE, side) for side in ("grey", "white") for kind in kinds]
    becomes = {Kind.ICE: Kind.PUDDLE, Kind.BASE_NODE: Kind.UP_NODE}
    tokens += [
        token._replace(kind=becomes[token.kind]) for token in tokens if token.kind in becomes
    ]
    if game == "rotodo":
        tokens.append(Token(Kind.MARKER, _ANYWHERE))
    if isinstance(start, Witbots) and start.events:
        laid = sum(token.kind is Kind.OBSTACLE for token in tokens)
        tokens += [Token(Kind.OBSTACLE, _ANYWHERE)] * (OBSTACLES_IN_BOX - laid)
    return sorted(tokens, key=lambda token: token.name)


def _cards(game: str, names: list[str], start: Position | None) -> list[Cutout]:
    if game == "turtles":
        deck = start.deck if isinstance(start, Turtles) and start.deck else DECK
        return _set_of({**deck, "bug": 1}) * (len(names) if start else 1)
    if game == "witbots":
        cards = _set_of(start.tokens if isinstance(start, Witbots) else TOKENS) * len(names)
        if not isinstance(start, Witbots) or start.events:
            cards += [Cutout(f"card-{name}", name, event.text) for name, event in EVENTS.items()]
        return cards
    if game == "mari":
        hand = Counter(start.hand) if isinstance(start, Mari) else dict.fromkeys(TILES, 3)
        backs = [Cutout("card-battery-partner", "battery")] * hand.get("battery", 0)
        return _set_of(hand) + backs
    return []


def _set_of(counts: Mapping[str, int]) -> list[Cutout]:
    return [
        Cutout(f"card-{word}", word)
        for word, count in counts.items()
        for _ in range(min(count, _MOST_OF_A_CARD))
    ]
