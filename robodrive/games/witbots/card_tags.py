"""The tags on Witbots' tokens and events. Each row is one rover's round."""

from collections.abc import Iterator, Mapping

from robodrive.errors import InputError
from robodrive.games.witbots.rules.game import EVENT_LABEL, Witbots
from robodrive.model.position import Position
from robodrive.sight.cards.deck import CardTags, Face, Laid, require_named
from robodrive.text import Message

# Printed cards last for years, so a number is never changed or used again.
_TOKENS = dict(enumerate(("forward", "forward2", "dash", "left", "right", "x3", "clear"), 120))
_ROVERS = dict(enumerate(("red", "blue", "green", "yellow"), 127))
_EVENTS = (
    *("calm", "crossed-wires", "soft-sand", "rewind", "static", "sunset", "tailwind"),
    *("headwind", "crosswind", "dust-devil", "rockfall", "marsquake", "sunshine"),
)


def _faces(start: Position | None) -> dict[int, Face]:
    """A rover that is not named after a colour takes the first name card that is free."""
    names = list(start.pieces if start else _ROVERS.values())
    rovers = {tag: name for tag, name in _ROVERS.items() if name in names}
    free = [tag for tag in _ROVERS if tag not in rovers]
    rovers |= zip(free, [name for name in names if name not in rovers.values()], strict=False)
    faces = {tag: Face(word) for tag, word in _TOKENS.items()}
    faces |= {tag: Face(event, EVENT_LABEL) for tag, event in enumerate(_EVENTS, 131)}
    return faces | {tag: Face(label=name) for tag, name in rovers.items()}


def _lines(start: Witbots, laid: Mapping[str, Laid]) -> Iterator[str]:
    require_named(laid, start.pieces)
    rounds = max(len(own.rows) for own in laid.values())
    if EVENT_LABEL in laid and len(laid[EVENT_LABEL].rows) < rounds:
        raise InputError("cards-unclear", Message("witbots.photo-which-round"))
    for index in range(rounds):
        for label, own in laid.items():
            if index < len(own.rows):
                yield f"{label}: {' '.join(own.rows[index])}"


PART = CardTags(_faces, _lines)
