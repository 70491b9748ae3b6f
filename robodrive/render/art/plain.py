"""The art of a game that has none, and of any token or card that no game draws."""

from collections.abc import Sequence

from robodrive.render.art.cards import card
from robodrive.render.art.colours import SILVER
from robodrive.render.art.groups import Picture, group
from robodrive.render.art.liveries import LIVERIES, livery_of, side_lamps
from robodrive.render.art.part import Art, Look
from robodrive.render.art.shapes import outlined, oval


def plain_look(name: str, players: Sequence[str]) -> Look:
    livery = livery_of(name, players)
    return Look(f"plain-piece-{livery}", LIVERIES[livery].colour, livery)


_DISC = outlined(oval(0, 0, 36), SILVER)
_PICTURES: dict[str, Picture] = {"plain-token": _DISC, "plain-card": card(SILVER)}
for _name, _livery in LIVERIES.items():
    _body = outlined("M0 -46L42 42L0 28L-42 42Z", _livery.colour)
    _PICTURES[f"plain-piece-{_name}"] = group(_body, side_lamps(32, 20), _livery.badged())
    _PICTURES[f"plain-token-{_name}"] = group(_DISC, _livery.badged(_livery.colour))

PLAIN = Art(_PICTURES, "plain-piece-teal", plain_look)
