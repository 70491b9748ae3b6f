"""What live play is in every game.

Players lay cards into a *draft*, and `run` makes a turn of it. The rules then have the last word.
A turn's record keeps the position and the draft before it, so undoing is going back to those.
A method that refuses raises InputError, in words for the players, and changes nothing.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from robodrive.errors import InputError
from robodrive.files.board import Board
from robodrive.model.position import Outcome, Played, Position
from robodrive.model.scene import Scene
from robodrive.model.turn import Turn
from robodrive.solvers.api import hint_async
from robodrive.solvers.base import Hint, Question
from robodrive.text import did_you_mean, listed, quoted, titled

PositionT = TypeVar("PositionT", bound=Position)
DraftT = TypeVar("DraftT")

HIDDEN = "?"
"""Stands for a card that lies face down."""


@dataclass(frozen=True, slots=True)
class Choice:
    """A card to show in the hand. `lay` takes it if it has any `slots`."""

    card: str
    left: int | None = None
    """How many there are to lay, where they are counted."""
    slots: tuple[int, ...] = ()
    """Where in the main line it may go."""
    frog_slots: tuple[int, ...] = ()
    note: str = ""
    """Such as "locked", "recharging", or the side that a flip is for."""


@dataclass(frozen=True, slots=True)
class Row:
    """Cards on the table."""

    player: str
    cards: tuple[str, ...]
    kind: str = "main"
    """Or "frog", or "held" for cards that wait to be run."""
    size: int | None = None
    """How many cards it must have, if that is fixed."""
    loose: tuple[int, ...] = ()
    """The slots whose cards `take_back` takes."""


class _Record(NamedTuple, Generic[PositionT, DraftT]):
    position: PositionT
    draft: DraftT
    played: Played


def not_now(message: str) -> InputError:
    return InputError("not-now", message)


class LiveGame(ABC, Generic[PositionT, DraftT]):
    def __init__(self, board: Board, start: PositionT, draft: DraftT) -> None:
        self.board = board
        self.start = start
        self.position = start
        self._first_draft = draft
        self._draft = draft
        self._records: list[_Record[PositionT, DraftT]] = []

    @property
    @abstractmethod
    def players(self) -> tuple[str, ...]: ...

    @property
    @abstractmethod
    def player(self) -> str:
        """Whose cards `lay` lays. It means nothing once the game has ended."""

    @property
    @abstractmethod
    def rows(self) -> list[Row]: ...

    @property
    def choices(self) -> list[Choice]:
        return [] if self.ended else self._choices()

    @property
    def prompt(self) -> str:
        """What to do now, or how the game has ended."""
        if not self.ended:
            return self._prompt()
        winners = [titled(name) for name in self.position.winners]
        if winners:
            return f"{listed(winners)} {'wins' if len(winners) == 1 else 'win'}!"
        return "It is a draw." if self.position.outcome is Outcome.DRAWN else "Oh no! Try again."

    @property
    def ended(self) -> bool:
        return self.position.ended

    @property
    def scene(self) -> Scene:
        """What to draw between turns. The robots follow `position.scene`."""
        return self.position.scene

    @property
    def history(self) -> list[Played]:
        return [record.played for record in self._records]

    @property
    def ready(self) -> bool:
        """Whether `run` would take the cards as they lie."""
        return not self.ended and self._why_not_ready() is None

    @property
    def can_bug(self) -> bool:
        return False

    @property
    def can_undo(self) -> bool:
        return bool(self._records)

    @property
    def seconds_left(self) -> float | None:
        """On the timer, while one runs. At 0, call `time_up`."""
        return None

    @property
    def computer_to_move(self) -> bool:
        """If so, await `think`."""
        return False

    def lay(self, card: str, slot: int | None = None, *, frog: bool = False) -> None:
        """Put a card in the player's line, by default as far to the right as it may go."""
        self._require_playing()
        self._draft = self._laid(card, slot, frog)

    def lay_all(self, cards: Iterable[str], *, frog: bool = False) -> None:
        """All of them, or none."""
        with self.all_or_nothing():
            for card in cards:
                self.lay(card, frog=frog)

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """After an InputError in the block, such as a turn that the robots cannot follow, the
        game is as it was before."""
        before = self.position, self._draft, list(self._records)
        try:
            yield
        except InputError:
            self.position, self._draft, self._records = before
            raise

    def take_back(self, slot: int | None = None, *, frog: bool = False) -> None:
        """Pick up a card that has not been run, by default the last."""
        self._require_playing()
        loose = self._loose(frog)
        if not loose or slot not in (None, *loose):
            raise not_now("There is no card to take back there. Undo takes back a whole turn.")
        self._draft = self._taken_back(loose[-1] if slot is None else slot, frog)

    def clear(self, *, frog: bool = False) -> None:
        while self._loose(frog):
            self.take_back(frog=frog)

    def choose_player(self, name: str) -> None:
        """Let someone else go now, where the rules allow it."""
        self._require_playing()
        if name not in self.players:
            message = f"{quoted(name)} is not playing. {did_you_mean(name, self.players)}"
            raise InputError("unknown-name", message)
        if name != self.player:
            self._draft = self._passed_to(name)

    def run(self) -> Played | None:
        """Play the cards as they lie. None if others must still choose theirs."""
        self._require_playing()
        if reason := self._why_not_ready():
            raise not_now(reason)
        return self._run()

    def bug(self) -> Played:
        raise not_now("Bug is for Robot Turtles. Use Undo to take a turn back.")

    def undo(self) -> None:
        """Take the last turn out of the game. The robots must go back to `position.scene`."""
        if not self.can_undo:
            raise not_now("There is no turn to undo.")
        self.position, self._draft, _ = self._records.pop()

    def restart(self) -> None:
        """The robots must go back to `position.scene`."""
        self.position, self._draft = self.start, self._first_draft
        self._records.clear()

    def load(self, turns: Iterable[Turn]) -> None:
        """Go on from a saved game."""
        for turn in turns:
            if not self.ended:
                self._play(turn)

    def reset_timer(self) -> None:
        """Whoever is choosing gets the whole time again, from the next `start_timer`."""
        return

    def start_timer(self) -> None:
        """Call when the player can see the board and choose. Calling again does no harm."""

    def time_up(self) -> Played | None:
        raise not_now("No timer has run out.")

    async def think(self) -> None:
        """Lay the computer's move, in another process. If `choices` is then empty, `run` it."""
        raise not_now("It is not the computer's move.")

    async def hint(self) -> Hint:
        """Found in another process, for the cards as they lie at the call."""
        self._require_playing()
        return await hint_async(self.board.game, self.position, self._question())

    def source(self) -> str:
        """The game so far as a program file, without its `# board:` comment."""
        lines = [f"# expect: {self.position.outcome}", *self._turn_texts()]
        return "\n".join(lines) + "\n"

    def to_dict(self) -> dict[str, Any]:
        """All that a screen shows, but for the scene. It gives away no hidden choice."""
        return {
            "game": self.board.game,
            "players": list(self.players),
            "player": None if self.ended else self.player,
            "prompt": self.prompt,
            "outcome": str(self.position.outcome),
            "ended": self.ended,
            "winners": list(self.position.winners),
            "turns": len(self._records),
            "rows": [asdict(row) for row in self.rows],
            "choices": [asdict(choice) for choice in self.choices],
            "ready": self.ready,
            "can_bug": self.can_bug,
            "can_undo": self.can_undo,
            "seconds_left": self.seconds_left,
            "computer_to_move": self.computer_to_move,
        }

    @abstractmethod
    def _choices(self) -> list[Choice]: ...

    @abstractmethod
    def _prompt(self) -> str: ...

    @abstractmethod
    def _why_not_ready(self) -> str | None: ...

    @abstractmethod
    def _laid(self, card: str, slot: int | None, frog: bool) -> DraftT: ...

    @abstractmethod
    def _taken_back(self, slot: int, frog: bool) -> DraftT: ...

    @abstractmethod
    def _run(self) -> Played | None: ...

    @abstractmethod
    def _draft_after(self, played: Played) -> DraftT:
        """Called with `position` already moved on."""

    def _passed_to(self, name: str) -> DraftT:
        raise InputError("out-of-turn", f"It is {titled(self.player)}'s turn.")

    def _question(self) -> Question:
        return Question(self.player)

    def _turn_texts(self) -> Iterator[str]:
        return (str(played.turn) for played in self.history)

    def _play(self, turn: Turn) -> Played:
        return self._record(self.position.play(turn))

    def _record(self, played: Played) -> Played:
        assert isinstance(played.position, type(self.start))
        self._records.append(_Record(self.position, self._draft, played))
        self.position = played.position
        self._draft = self._draft_after(played)
        return played

    def _loose(self, frog: bool) -> tuple[int, ...]:
        mine = (self.player, "frog" if frog else "main")
        return next((row.loose for row in self.rows if (row.player, row.kind) == mine), ())

    def _choice(self, card: str) -> Choice:
        choices = {choice.card: choice for choice in self.choices}
        if card not in choices:
            message = f"{quoted(card)} is not in the hand. {did_you_mean(card, choices)}"
            raise InputError("not-in-hand", message)
        return choices[card]

    def _require_playing(self) -> None:
        if self.ended:
            raise not_now("The game is over. Undo a turn, or start again.")


def inserted(line: tuple[str, ...], card: str, slot: int | None) -> tuple[str, ...]:
    slot = len(line) if slot is None else slot
    if not 0 <= slot <= len(line):
        raise not_now(f"A card cannot go there. Choose a place from 1 to {len(line) + 1}.")
    return (*line[:slot], card, *line[slot:])


def removed(line: tuple[str, ...], slot: int) -> tuple[str, ...]:
    return line[:slot] + line[slot + 1 :]
