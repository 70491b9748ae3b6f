"""The tags on Robot Turtles' cards, and how rows of them become turns."""

from collections.abc import Iterator, Mapping
from itertools import chain, zip_longest

from robodrive.games.turtles.rules.deck import TURTLES, Mode
from robodrive.games.turtles.rules.game import Turtles
from robodrive.model.position import Position
from robodrive.sight.cards.deck import SECOND_LINE, CardTags, Face, Laid, require_named

# Printed cards last for years, so a number is never changed or used again.
_CARDS = {100: "forward", 101: "left", 102: "right", 103: "laser", 104: "frog", 106: "bug"}
_FROG_LINE = 105
_NAMES = dict(enumerate(TURTLES, 107))


def _faces(start: Position | None) -> dict[int, Face]:
    names = {tag: name for tag, name in _NAMES.items() if not start or name in start.pieces}
    faces = {tag: Face(word) for tag, word in _CARDS.items()} | {_FROG_LINE: SECOND_LINE}
    return faces | {tag: Face(label=name) for tag, name in names.items()}


def _lines(start: Turtles, laid: Mapping[str, Laid]) -> Iterator[str]:
    """A turtle's rows are one line that has wrapped. Turtles take turns, from the top one."""
    if len(start.modes) > 1 or len(laid) > 1:
        require_named(laid, start.modes)
    turns = []
    for name, own in laid.items():
        if own.second_line is not None:
            yield " ".join([f"{name} frog:".lstrip(), *own.second_line])
        mode = start.modes[name or next(iter(start.modes))]
        label = f"{name}: " if name else ""
        turns.append([[label + line for line in turn] for turn in _turns(own.cards, mode)])
    for turn in chain(*zip_longest(*turns, fillvalue=[])):
        yield from turn


def _turns(cards: list[str], mode: Mode) -> list[list[str]]:
    """The lines of each. Bug stays with the turn that it undoes, and the turtle goes again."""
    if mode.cards_a_turn is None:
        return [[" ".join(cards)]] if cards else []
    lines: list[list[str]] = []
    for card in cards:
        if not lines or "bug" in (card, *lines[-1]) or len(lines[-1]) == mode.cards_a_turn:
            lines.append([])
        lines[-1].append(card)
    turns: list[list[str]] = []
    for line in map(" ".join, lines):
        if not turns or "bug" not in (line, turns[-1][-1]):
            turns.append([])
        turns[-1].append(line)
    return turns


PART = CardTags(_faces, _lines, rows_wrap=True, second_line_call="frog")
