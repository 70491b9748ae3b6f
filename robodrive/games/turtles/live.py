"""Robot Turtles, live. Turtles take turns in the board's order, and each keeps its own cards."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from robodrive.control.live_game import Choice, LiveGame, Row, inserted, not_now, removed
from robodrive.errors import InputError
from robodrive.files.board import Board
from robodrive.games.turtles.rules.deck import DECK, Mode
from robodrive.games.turtles.rules.game import Turtles
from robodrive.model.effects import Noted
from robodrive.model.position import Played
from robodrive.model.turn import Card, Line, Turn
from robodrive.solvers.base import Question
from robodrive.text import counted

_LONGEST_LINE = 300
"""Where the deck has no limit. Two such lines stay within what a program file may play."""


@dataclass(frozen=True, slots=True)
class _Draft:
    player: str
    lines: Mapping[tuple[str, bool], tuple[str, ...]] = field(default_factory=dict)
    """By turtle, and by whether it is the frog line."""


class LiveTurtles(LiveGame[Turtles, _Draft]):
    def __init__(self, board: Board) -> None:
        assert isinstance(board.start, Turtles)
        super().__init__(board, board.start, _Draft(next(iter(board.start.modes))))

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(self.start.modes)

    @property
    def player(self) -> str:
        return self._draft.player

    @property
    def mode(self) -> Mode:
        return self.start.modes[self.player]

    @property
    def rows(self) -> list[Row]:
        rows = [
            Row(turtle, tuple(card.word for card in cards), "held")
            for turtle, cards in self.position.held.items()
            if cards
        ]
        kinds = [("main", self._line(), self.mode.cards_a_turn)]
        kinds += [("frog", self._line(frog=True), None)] if self._has_frog else []
        for kind, cards, size in kinds:
            loose = () if self.ended else tuple(range(len(cards)))
            rows.append(Row(self.player, cards, kind, size, loose))
        return rows

    @property
    def can_bug(self) -> bool:
        return self.position.last is not None

    def bug(self) -> Played:
        """The turtle that has just played goes back, and goes again."""
        if (last := self.position.last) is None:
            raise not_now("Bug must come straight after a turn, and a win cannot be bugged.")
        card = Card("bug")
        turn = Turn((Line(last.turtle, (card,)),))
        if self.start.modes[last.turtle] is not Mode.PROGRAM:
            return self._play(turn)
        position, undoing = self.position.tidied()
        note = Noted(f"Bug! {last.turtle.title()} goes back to the start.", card=card)
        return self._record(Played(turn, position, (note, *undoing)))

    @property
    def _has_frog(self) -> bool:
        return self.mode is Mode.PROGRAM and (self.start.deck or DECK)["frog"] > 0

    def _line(self, frog: bool = False) -> tuple[str, ...]:
        return self._draft.lines.get((self.player, frog), ())

    def _choices(self) -> list[Choice]:
        deck, main, frog = self.start.deck, self._line(), self._line(frog=True)
        room = len(main) < (self.mode.cards_a_turn or _LONGEST_LINE)
        frog_room = self._has_frog and len(frog) < _LONGEST_LINE
        choices = []
        for card in DECK:
            if card == "frog" and not self._has_frog:
                continue
            if deck and not deck[card]:
                choices.append(Choice(card, 0, note="locked"))
                continue
            left = deck[card] - (main + frog).count(card) if deck else None
            left = left if self.mode is Mode.PROGRAM else None
            slots = range(len(main) + 1 if room and left != 0 else 0)
            frog_slots = range(len(frog) + 1 if frog_room and left != 0 and card != "frog" else 0)
            choices.append(Choice(card, left, tuple(slots), tuple(frog_slots)))
        return choices

    def _prompt(self) -> str:
        name, last = self.player.title(), self.position.last
        if self.mode is Mode.PROGRAM:
            if last and last.turtle == self.player:
                return f"No jewel yet. Change the cards and run them again, {name}."
            return f"{name}, lay a whole program, then run it."
        if self.mode is Mode.ON_JEWEL:
            return f"{name}, lay a card. Your cards run when another turtle wins."
        if self.mode is Mode.EVERY3:
            return f"{name}, lay a card. Your cards run when there are three."
        return f"{name}, lay {'three cards' if self.mode is Mode.PLAY3 else 'a card'}."

    def _why_not_ready(self) -> str | None:
        main = self._line()
        if (missing := (self.mode.cards_a_turn or 1) - len(main)) > 0:
            return f"Lay {counted(missing, 'more card' if main else 'card')} first."
        if "frog" in main and not self._line(frog=True):
            return "The frog has no cards to play. Put some in the frog line first."
        return None

    def _laid(self, card: str, slot: int | None, frog: bool) -> _Draft:
        if (frog or card == "frog") and not self._has_frog:
            raise InputError("frog-not-allowed", "The frog is not playing on this board.")
        choice = self._choice(card)
        if choice.note:
            raise InputError("card-locked", f"The {card} card is still locked on this board.")
        if choice.left == 0:
            raise InputError("deck-exceeded", f"There are no more {card} cards. Take one back.")
        if frog and card == "frog":
            raise InputError("bad-frog-line", "The frog cannot go in its own line.")
        if not (choice.frog_slots if frog else choice.slots):
            most = counted(self.mode.cards_a_turn or _LONGEST_LINE, "card")
            raise InputError("wrong-card-count", f"There is room for only {most} in a turn here.")
        return self._with_line(inserted(self._line(frog), card, slot), frog)

    def _taken_back(self, slot: int, frog: bool) -> _Draft:
        return self._with_line(removed(self._line(frog), slot), frog)

    def _with_line(self, line: tuple[str, ...], frog: bool) -> _Draft:
        return replace(self._draft, lines={**self._draft.lines, (self.player, frog): line})

    def _passed_to(self, name: str) -> _Draft:
        if name in self.position.winners:
            raise not_now(f"{name.title()} already has a jewel.")
        return replace(self._draft, player=name)

    def _run(self) -> Played:
        main = Line(self.player, tuple(map(Card, self._line())))
        frog = Line(f"{self.player} frog", tuple(map(Card, self._line(frog=True))))
        return self._play(Turn((frog, main) if frog.cards else (main,)))

    def undo(self) -> None:
        super().undo()
        if self.mode is not Mode.PROGRAM:
            self._draft = self._with_line((), frog=False)

    def _draft_after(self, played: Played) -> _Draft:
        *frog, main = ([card.word for card in line.cards] for line in played.turn.lines)
        turtle = self._turtle_of(played)
        if main == ["bug"]:
            return replace(self._draft, player=turtle)
        # A program stays on the table, to be mended.
        kept = main if self.start.modes[turtle] is Mode.PROGRAM else []
        lines = {(turtle, False): tuple(kept), (turtle, True): tuple(frog[0] if frog else ())}
        after = self.players.index(turtle) + 1
        waiting = self.players[after:] + self.players[:after]
        player = next((name for name in waiting if name not in self.position.winners), turtle)
        return _Draft(player, {**self._draft.lines, **lines})

    def _turtle_of(self, played: Played) -> str:
        return played.turn.lines[-1].label or self.players[0]

    def _question(self) -> Question:
        return Question(self.player, self._line(), self._line(frog=True))

    def _turn_texts(self) -> Iterator[str]:
        frogs = {self._turtle_of(played) for played in self.history if played.turn.lines[1:]}
        for played in self.history:
            turtle, (*frog, main) = self._turtle_of(played), played.turn.lines
            if self.start.modes[turtle] is Mode.PROGRAM and main.cards[:1] == (Card("bug"),):
                continue  # In a file, a program that misses is undone without being asked.
            # In a file a frog line serves every turn below it, so each turn gets its own.
            if turtle in frogs:
                yield str(Line(f"{turtle} frog", frog[0].cards if frog else ()))
            yield str(Line(turtle, main.cards))
