"""What a typed line of cards does to a live game. Cards are spelt as in a program file."""

from __future__ import annotations

from dataclasses import replace

from robodrive.control.live_game import not_now
from robodrive.control.start import AnyGame
from robodrive.errors import InputError
from robodrive.files.numbered_words import read_numbered_cards
from robodrive.files.program import parse_program
from robodrive.games.mari.live import LiveMari
from robodrive.games.mari.rules.level import TILES
from robodrive.games.rotodo.rules.move import TURNS, UP
from robodrive.games.turtles.rules.deck import DECK
from robodrive.games.witbots.live import LiveWitbots
from robodrive.games.witbots.rules.game import EVENT_LABEL, TOKENS
from robodrive.model.turn import Line

_CARDS = {"turtles": (DECK, "card"), "witbots": (TOKENS, "token"), "mari": (TILES, "tile")}

HOW_TO_LAY = {
    "turtles": 'Type cards, like "forward left" or "ffl". "left at 2" puts one in the middle.',
    "witbots": 'Type tokens, like "dash left f2 right". With the fourth, they turn face down.',
    "mari": 'Type a tile and its place, like "left at 1". A tile by itself goes last.',
    "rotodo": 'Type a block (its bottom-left square) and cw, ccw or half, like "a2 cw".',
}


def begins_a_turn(game: AnyGame, line: Line) -> bool:
    """Whether, in a program file, this line would end the turn above it."""
    if game.board.game == "rotodo" and line.cards:
        return any(char.isdigit() for char in line.cards[0].word)
    return line.label is not None


def lay_line(game: AnyGame, line: Line) -> bool:
    """Lay all of a line, or none of it. Returns whether the turn is now full, and should run."""
    if isinstance(game, LiveWitbots) and line.label == EVENT_LABEL:
        game.choose_event("-".join(card.word for card in line.cards))
        return False
    with game.all_or_nothing():
        frog = _follow_label(game, line)
        if game.board.game == "rotodo":
            game.lay_all(_rotodo_cards(game, line))
            return False
        line, slot = _split_place(line)
        known, noun = _CARDS[game.board.game]
        cards = [card.word for card in read_numbered_cards(line, known, noun).cards]
        if isinstance(game, LiveMari):
            _insert(game, cards, slot)
            return bool(cards)
        for offset, card in enumerate(cards):
            game.lay(card, None if slot is None else slot + offset, frog=frog)
        rows = [row for row in game.rows if row.player == game.player]
        return bool(cards) and any(row.size == len(row.cards) for row in rows)


def _follow_label(game: AnyGame, line: Line) -> bool:
    """A label picks the player, and cards after it replace their line. True for a frog line."""
    if line.label is None or game.board.game == "mari":
        return False
    frog = game.board.game == "turtles" and line.label.split()[-1] == "frog"
    name = line.label.removesuffix("frog").strip() if frog else line.label
    game.choose_player({"gray": "grey"}.get(name, name) or game.player)
    if line.cards or frog:
        game.clear(frog=frog)
    return frog


def _split_place(line: Line) -> tuple[Line, int | None]:
    """Take "at 2" off the end of a line."""
    words = [card.word for card in line.cards]
    if "at" not in words:
        return line, None
    if words.index("at") != len(words) - 2 or len(words) < 3:
        raise not_now('Put the place last, like "left at 2".')
    return replace(line, cards=line.cards[:-2]), read_place(words[-1])


def read_place(word: str) -> int:
    """Players count from 1."""
    if not (word.isdecimal() and len(word) < 9):
        raise not_now("A place is a number. The first in the line is 1.")
    return int(word) - 1


def _insert(game: LiveMari, cards: list[str], slot: int | None) -> None:
    """One tile, or else the whole line with one tile more."""
    if len(cards) <= 1:
        for card in cards:
            game.lay(card, slot)
        return
    for insertion in game.position.insertions if slot is None else ():
        if list(insertion.line) == cards:
            game.lay(insertion.tile, insertion.slot)
            return
    raise InputError("wrong-card-count", f"One tile goes in each cycle. {HOW_TO_LAY['mari']}")


def _rotodo_cards(game: AnyGame, line: Line) -> list[str]:
    spelt = parse_program(" ".join(card.word for card in line.cards))
    cards: list[str] = []
    for turn in game.board.turns_of(spelt):
        for card in turn.lines[0].cards:
            if cards[-1:] == [UP]:
                cards[-1] += f" {card.word}"
            else:
                cards.append(card.word)
    if UP in cards:
        raise not_now('"up" needs the square of a node to flip, like "up b3".')
    if sum(card in TURNS for card in cards) > 1:
        raise not_now("Try one turn at a time.")
    return cards
