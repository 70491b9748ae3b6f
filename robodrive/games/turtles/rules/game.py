"""Turns of Robot Turtles: the five modes, Bug, and the undoing of a program that missed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from robodrive.errors import InputError, Problem
from robodrive.games.turtles.rules.deck import Mode, require_legal
from robodrive.games.turtles.rules.field import Field
from robodrive.model.effects import Effect, Moved, Noted, TokenChanged, Turned
from robodrive.model.grid import Pose, grid_rows
from robodrive.model.position import Outcome, Played, Position
from robodrive.model.scene import Scene
from robodrive.model.turn import Address, Card, Line, Turn
from robodrive.text import Message, card_name, listed, titled

HELD_CARDS = 1_000
"""The most that one turtle can lay while it waits for a jewel."""


@dataclass(frozen=True, slots=True)
class _LastTurn:
    """What it takes to undo the turn just played."""

    turtle: str
    field: Field
    held: tuple[Card, ...]
    effects: tuple[Effect, ...]


@dataclass(frozen=True, slots=True)
class Turtles(Position):
    """A turn's last line is the turtle's own; a line before it is its frog line."""

    board: Field
    modes: Mapping[str, Mode]
    deck: Mapping[str, int] | None
    held: Mapping[str, tuple[Card, ...]] = field(default_factory=dict)
    """Cards laid but not yet run."""
    took_turns: frozenset[str] = frozenset()
    warned: frozenset[str] = frozenset()
    """Winners that have had their one warning about cards left over."""
    last: _LastTurn | None = None
    card_count: int = 0

    @property
    def ended(self) -> bool:
        return len(self.board.winners) == len(self.board.turtles)

    @property
    def outcome(self) -> Outcome:
        won = self.took_turns and self.took_turns.issubset(self.board.winners)
        return Outcome.WON if won else Outcome.UNFINISHED

    @property
    def winners(self) -> Sequence[str]:
        return self.board.winners

    @property
    def scene(self) -> Scene:
        return self.board.scene

    @property
    def grid(self) -> list[str]:
        return grid_rows(self.board.width, self.board.height, self.board.cell)

    @property
    def pieces(self) -> Mapping[str, Pose]:
        return self.board.turtles

    @property
    def cards(self) -> int:
        return self.card_count

    def cards_used(self, turns: Sequence[Turn]) -> int | None:
        """A lone turtle's last program, or in the other modes all of its turns."""
        if len(self.modes) > 1:
            return None
        if Mode.PROGRAM in self.modes.values():
            return self.cards
        return sum(card.word != "bug" for turn in turns for card in turn.lines[-1].cards)

    def play(self, turn: Turn) -> Played:
        line = turn.lines[-1]
        frog = turn.lines[0] if len(turn.lines) > 1 else None
        is_bug = [card.word for card in line.cards] == ["bug"]
        turtle = self._player(line)
        if turtle in self.board.winners:
            after, warnings = self._left_over(turtle, line)
            return Played(turn, after, (), warnings)
        if is_bug and self.modes[turtle] is not Mode.PROGRAM:
            return self._bug(turn, turtle)
        require_legal(line, frog, self.modes[turtle], self.deck)
        tidied, undoing = self.tidied()
        played = tidied._take_turn(turn, turtle, frog.cards if frog else ())
        return replace(played, effects=undoing + played.effects)

    def tidied(self) -> tuple[Turtles, tuple[Effect, ...]]:
        """With the undoing done that a program which missed the jewel is due for."""
        if self.last is None or self.modes[self.last.turtle] is not Mode.PROGRAM:
            return self, ()
        return self._undone(self.last)

    def _player(self, line: Line) -> str:
        names = list(self.board.turtles)
        if line.label in names:
            return line.label
        if line.label is None and len(names) == 1:
            return names[0]
        choices = listed([f'"{name}:"' for name in names], "or")
        raise InputError("name-missing", Message("turtles.whose-turn", choices=choices), line.where)

    def _bug(self, turn: Turn, turtle: str) -> Played:
        card = turn.lines[-1].cards[0]
        if self.last is None or self.last.turtle != turtle:
            message = Message("turtles.bug-too-late", name=titled(turtle))
            raise InputError("bad-bug", message, card.where)
        position, undoing = self._undone(self.last)
        note = Noted(Message("turtles.bug", name=titled(turtle)), card=card)
        return Played(turn, position, (note, *undoing))

    def _undone(self, last: _LastTurn) -> tuple[Turtles, tuple[Effect, ...]]:
        held = {**self.held, last.turtle: last.held}
        return replace(self, board=last.field, held=held, last=None), _reversed(last.effects)

    def _take_turn(self, turn: Turn, turtle: str, frog: tuple[Card, ...]) -> Played:
        laid = turn.lines[-1].cards
        mode = self.modes[turtle]
        held_before = self.held.get(turtle, ())
        cards = held_before + laid
        if held_before and len(cards) > HELD_CARDS:
            message = Message("turtles.holds-too-many", most=HELD_CARDS)
            raise InputError("too-large", message, turn.where)
        card_count = len(laid) + len(frog)
        position = replace(self, took_turns=self.took_turns | {turtle}, card_count=card_count)
        if mode is Mode.ON_JEWEL or (mode is Mode.EVERY3 and len(cards) < 3):
            last = _LastTurn(turtle, self.board, held_before, ())
            held = (*held_before, laid[0].at(Address(None, len(held_before))))
            position = replace(position, held={**self.held, turtle: held}, last=last)
            note = Message("turtles.holds", name=titled(turtle), card=card_name(laid[0].word))
            return Played(turn, position, (Noted(note, card=laid[0]),))
        played = position._run(Played(turn, position, ()), turtle, _with_calls(cards, frog))
        assert isinstance(played.position, Turtles)
        if turtle not in played.position.winners:
            last = _LastTurn(turtle, self.board, (), played.effects)
            return replace(played, position=replace(played.position, last=last))
        # A win sets off every waiting turtle, so one pass also covers the wins that follow.
        for other, waiting in self.modes.items():
            if waiting is Mode.ON_JEWEL and self.held.get(other):
                assert isinstance(played.position, Turtles)
                played = played.position._run(played, other, self.held[other])
        return played

    def _run(self, so_far: Played, turtle: str, cards: Iterable[Card]) -> Played:
        """Run and spend cards from this position, adding to what the turn has done so far."""
        board, position = self.board, self
        effects, warnings = list(so_far.effects), list(so_far.warnings)
        for card in cards:
            if turtle in board.winners:
                position, left_over = self._left_over(turtle, card)
                warnings += left_over
                break
            board, caused, warning = board.play(turtle, card)
            effects += caused
            warnings += [warning] if warning else []
        position = replace(position, board=board, held={**self.held, turtle: ()}, last=None)
        return Played(so_far.turn, position, tuple(effects), tuple(warnings))

    def _left_over(self, turtle: str, first: Card | Line) -> tuple[Turtles, tuple[Problem, ...]]:
        if turtle in self.warned:
            return self, ()
        message = Message("turtles.left-over", name=titled(turtle))
        warning = Problem("left-over", message, first.where)
        return replace(self, warned=self.warned | {turtle}), (warning,)


def _with_calls(cards: Iterable[Card], frog: Sequence[Card]) -> Iterator[Card]:
    for card in cards:
        if card.word == "frog":
            yield from (called.via(card.address.place) for called in frog)
        else:
            yield card


def _reversed(effects: Sequence[Effect]) -> tuple[Effect, ...]:
    """Back the way it came."""
    undoing: list[Effect] = []
    for effect in reversed(effects):
        match effect:
            case Moved(_, before, after):
                undoing.append(replace(effect, before=after, after=before, undoing=True))
            case TokenChanged(old, new):
                undoing.append(replace(effect, before=new, after=old, undoing=True))
            case Turned(_, _, turns):
                back = replace(effect, before=effect.after, quarter_turns=-turns, undoing=True)
                undoing.append(back)
    return tuple(undoing)
