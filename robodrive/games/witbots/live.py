"""Witbots, live. Players choose one after another, and their tokens then lie face down."""

from __future__ import annotations

import random
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from robodrive.control.live_game import HIDDEN, Choice, LiveGame, Row, inserted, not_now, removed
from robodrive.errors import InputError
from robodrive.files.board import Board
from robodrive.games.witbots.rules.game import EVENT_LABEL, SLOTS, Witbots
from robodrive.model.position import Played
from robodrive.model.turn import Card, Line, Turn
from robodrive.solvers.base import Question
from robodrive.text import counted, did_you_mean, quoted


@dataclass(frozen=True, slots=True)
class _Draft:
    player: str
    lines: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    done: frozenset[str] = frozenset()
    event: str | None = None


class LiveWitbots(LiveGame[Witbots, _Draft]):
    def __init__(
        self,
        board: Board,
        event_seed: int = 0,
        timer_s: float | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        assert isinstance(board.start, Witbots)
        start = board.start.seeded(event_seed)
        super().__init__(board, start, _Draft(start.order[0]))
        self._timer_s = timer_s
        self._clock = clock
        self._deadlines_s: dict[str, float] = {}

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(self.start.board.rovers)

    @property
    def player(self) -> str:
        return self._draft.player

    @property
    def rows(self) -> list[Row]:
        rows = []
        for name in () if self.ended else self.position.order:
            cards = self._draft.lines.get(name, ())
            if name == self.player:
                rows.append(Row(name, cards, size=SLOTS, loose=tuple(range(len(cards)))))
            else:
                rows.append(Row(name, (HIDDEN,) * len(cards), size=SLOTS))
        return rows

    @property
    def seconds_left(self) -> float | None:
        deadline_s = self._deadlines_s.get(self.player)
        return None if deadline_s is None else max(0.0, deadline_s - self._clock())

    def reset_timer(self) -> None:
        self._deadlines_s.clear()

    def start_timer(self) -> None:
        if self._timer_s and not self.ended:
            self._deadlines_s.setdefault(self.player, self._clock() + self._timer_s)

    def time_up(self) -> Played | None:
        """Fill the player's empty slots by chance, and go on as `run` does."""
        if self.seconds_left != 0:
            return super().time_up()
        spare = [choice.card for choice in self.choices for _ in range(choice.left or 0)]
        chance = random.Random(f"{self.start.event_seed} {self.position.round} {self.player}")
        self.lay_all(chance.sample(spare, min(len(spare), SLOTS - len(self._line))))
        return self.run()

    def choose_event(self, name: str) -> None:
        """Fix this round's event, as an `event:` line does."""
        self._require_playing()
        if not (left := self.position.events_left):
            raise InputError("events-off", "This board has no events.")
        if name not in left:
            message = f"{quoted(name)} is not in the deck now. {did_you_mean(name, left)}"
            raise InputError("event-used", message)
        self._draft = replace(self._draft, event=name)

    def undo(self) -> None:
        super().undo()
        self._draft = self._new_round()

    def restart(self) -> None:
        super().restart()
        self._draft = self._new_round()

    @property
    def _line(self) -> tuple[str, ...]:
        return self._draft.lines.get(self.player, ())

    def _choices(self) -> list[Choice]:
        slots = tuple(range(len(self._line) + 1)) if len(self._line) < SLOTS else ()
        choices = []
        for token, count in self.position.available(self.player).items():
            left = count - self._line.count(token)
            if self.position.tokens[token]:
                note = "" if count else "recharging"
                choices.append(Choice(token, left, slots if left else (), note=note))
        return choices

    def _prompt(self) -> str:
        goal = "base" if self.player in self.position.carrying else "drone"
        return (
            f"Round {self.position.round}. {self.player.title()}, choose {SLOTS} tokens "
            f"in secret, and head for your {goal}."
        )

    def _why_not_ready(self) -> str | None:
        missing = SLOTS - len(self._line)
        return f"Choose {counted(missing, 'more token')} first." if missing else None

    def _laid(self, card: str, slot: int | None, frog: bool) -> _Draft:
        choice = self._choice(card)
        if len(self._line) == SLOTS:
            raise InputError("wrong-card-count", f"A rover plays only {SLOTS} tokens a round.")
        if not choice.left and card in self.position.recharging.get(self.player, ()):
            raise InputError("recharging", f"A {card} token is recharging. Choose another.")
        if not choice.left:
            raise InputError("deck-exceeded", f"There are no more {card} tokens. Choose another.")
        return self._with_line(inserted(self._line, card, slot))

    def _taken_back(self, slot: int, frog: bool) -> _Draft:
        return self._with_line(removed(self._line, slot))

    def _with_line(self, line: tuple[str, ...]) -> _Draft:
        return replace(self._draft, lines={**self._draft.lines, self.player: line})

    def _passed_to(self, name: str) -> _Draft:
        if name in self._draft.done:
            raise not_now(f"{name.title()} has chosen, and those tokens stay face down.")
        return replace(self._draft, player=name)

    def _run(self) -> Played | None:
        done = self._draft.done | {self.player}
        if waiting := [name for name in self.position.order if name not in done]:
            self._draft = replace(self._draft, player=waiting[0], done=done)
            return None
        chosen = self._draft.lines
        lines = [Line(name, tuple(map(Card, chosen[name]))) for name in self.position.order]
        if event := self._draft.event:
            lines.insert(0, Line(EVENT_LABEL, (Card(event),)))
        return self._play(Turn(tuple(lines)))

    def _draft_after(self, played: Played) -> _Draft:
        return self._new_round()

    def _new_round(self) -> _Draft:
        self._deadlines_s.clear()
        return _Draft(self.position.order[0])

    def _question(self) -> Question:
        return Question(self.player, self._line)

    def _turn_texts(self) -> Iterator[str]:
        return (f"\n{text}" for text in super()._turn_texts())
