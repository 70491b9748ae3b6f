"""The tags on MARI on Mars' tiles. Each row is the whole line of one cycle."""

from collections.abc import Iterator, Mapping

from robodrive.errors import InputError
from robodrive.games.mari.rules.game import Mari
from robodrive.sight.cards.deck import CardTags, Face, Laid
from robodrive.text import Message

# Printed tiles last for years, so a number is never changed or used again.
_TILES = (
    *("forward", "forward2", "left", "right", "wait"),
    *("stop", "x2", "guards", "mirror", "battery"),
)
_FACES = {tag: Face(tile) for tag, tile in enumerate(_TILES, 150)}


def _lines(start: Mari, laid: Mapping[str, Laid]) -> Iterator[str]:
    """The last line alone does not show the order in which its tiles went in."""
    for cycle, row in enumerate(laid[""].rows, 1):
        if len(row) != cycle:
            raise InputError("cards-unclear", Message("mari.photo-which-cycle", row=cycle))
        yield " ".join(row)


PART = CardTags(lambda _: _FACES, _lines)
