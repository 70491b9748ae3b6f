"""Pictures by name, and which one stands for each piece and token of a game."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from robodrive.model.tokens import NODES, Kind, Token
from robodrive.render.art import pieces, tokens
from robodrive.render.art.cards import CARDS
from robodrive.render.art.events import EVENTS
from robodrive.render.art.icons import ICONS
from robodrive.render.art.pieces import LIVERIES, TURTLE_COLOURS
from robodrive.render.art.shapes import ORANGE, STEEL, TEAL, Picture

_SIDES = ("grey", "white")
_ALIKE_FOR_ALL = {
    Kind.STONE: tokens.stone,
    Kind.ICE: tokens.ice,
    Kind.PUDDLE: tokens.puddle,
    Kind.CRATE: tokens.crate,
    Kind.JEWEL: tokens.jewel,
    Kind.OBSTACLE: tokens.obstacle,
    Kind.EXIT: tokens.exit_hatch,
    Kind.MARKER: tokens.marker,
}


def _token_name(kind: Kind, owner: str | None = None) -> str:
    return "-".join(filter(None, [kind.name.lower().replace("_", "-"), owner]))


@cache
def pictures() -> dict[str, Picture]:
    found = {_token_name(kind): draw() for kind, draw in _ALIKE_FOR_ALL.items()}
    found |= {_token_name(k, side): tokens.node(k, side) for k in sorted(NODES) for side in _SIDES}
    for name, colour in TURTLE_COLOURS.items():
        found[f"turtle-{name}"] = pieces.turtle(LIVERIES[colour])
    for colour, livery in LIVERIES.items():
        found[f"rover-{colour}"] = pieces.rover(livery)
        found[_token_name(Kind.BASE, colour)] = tokens.base(livery)
        found[_token_name(Kind.DRONE, colour)] = tokens.drone(livery)
    found |= {"mari": pieces.mari(), "partner": pieces.partner(), "guard": pieces.guard()}
    found |= {f"icon-{name}": picture for name, picture in ICONS.items()}
    return found | {f"card-{word}": picture for word, picture in (CARDS | EVENTS).items()}


@dataclass(frozen=True, slots=True)
class Cast:
    """How the pieces of one board look."""

    game: str
    liveries: dict[str, str]

    @classmethod
    def of(cls, game: str, names: Iterable[str]) -> Cast:
        """A rover that is named after a colour has it, and the others take those left."""
        if game != "witbots":
            return cls(game, TURTLE_COLOURS if game == "turtles" else {})
        names = list(names)
        spare = (colour for colour in LIVERIES if colour not in names)
        return cls(game, {name: name if name in LIVERIES else next(spare, "red") for name in names})

    def piece(self, name: str) -> str:
        """The picture's name. A side of ROTODO is shown by its MainNode."""
        match self.game:
            case "turtles":
                return f"turtle-{name}"
            case "witbots":
                return f"rover-{self.liveries[name]}"
            case "rotodo":
                return _token_name(Kind.MAIN_NODE, name)
        return name if name in ("mari", "partner") else "guard"

    def token(self, token: Token) -> str:
        if token.kind in _ALIKE_FOR_ALL or token.owner is None:
            return _token_name(token.kind)
        return _token_name(token.kind, self.liveries.get(token.owner, token.owner))

    def colour(self, name: str) -> str:
        if name in self.liveries:
            return LIVERIES[self.liveries[name]].colour
        return {"mari": ORANGE, "partner": TEAL}.get(name, STEEL)
