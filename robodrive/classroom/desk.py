"""One game at one screen: laying cards, running them, and hints."""

from __future__ import annotations

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import asdict
from itertools import takewhile

from robodrive.classroom import limits
from robodrive.classroom.requests import Action
from robodrive.compiler.plan import Plan
from robodrive.compiler.planner import Planner
from robodrive.control.live_game import not_now
from robodrive.control.start import AnyGame
from robodrive.errors import InputError, RobodriveError
from robodrive.games.mari.rules.game import Mari
from robodrive.model.position import Played
from robodrive.render.page.frames import Json
from robodrive.text import quoted

_MOST_NOTES = 3


def plans_for(planner: Planner, turns: Sequence[Played]) -> list[Plan]:
    """A missed program's undoing gets a plan of its own, which Step does not pause in.

    If a turn is refused, the planner is left as it was.
    """
    stage, plans = planner.stage, []
    try:
        for played in turns:
            undoing = list(takewhile(lambda effect: effect.undoing, played.effects))
            if undoing:
                plans.append(planner.turn(None, undoing))
            plans.append(planner.turn(played.turn, played.effects[len(undoing) :]))
    except InputError:
        planner.stage = stage
        raise
    return plans


class Desk(ABC):
    """Whatever is refused raises InputError, and leaves the game as it was."""

    def __init__(
        self, game: AnyGame, changed: Callable[[], None], searches: asyncio.Semaphore
    ) -> None:
        self.game = game
        self._changed = changed
        self._searches = searches
        self._notes: list[str] = []
        self._hint: Json | None = None
        self._hinting: asyncio.Task[None] | None = None

    def act(self, action: Action) -> None:
        handlers = self._handlers(action)
        if action.do not in handlers:
            raise InputError("bad-request", f"This page cannot {quoted(action.do)}. Reload it.")
        handlers[action.do]()
        self._changed()

    def view(self) -> Json:
        hint = {"text": "Thinking..."} if self._hinting else self._hint
        position = self.game.position
        battery = position.battery if isinstance(position, Mari) else None
        return {"game": self.game.to_dict(), "notes": self._notes, "hint": hint, "battery": battery}

    def drop_hint(self) -> None:
        if self._hinting:
            self._hinting.cancel()
        self._hint = self._hinting = None

    @abstractmethod
    def _require_free(self, *, going_back: bool = False) -> None:
        """Refuse unless the game may change now."""

    @abstractmethod
    def _follow(self, turns: Sequence[Played]) -> None:
        """Have the pieces carry out turns that were just played."""

    @abstractmethod
    def _go_back(self) -> None:
        """Have the pieces return to the game's position."""

    def _handlers(self, action: Action) -> dict[str, Callable[[], None]]:
        game = self.game
        return {
            "lay": lambda: self._arrange(lambda: self._lay(action)),
            "take-back": lambda: self._arrange(
                lambda: game.take_back(action.slot, frog=action.frog)
            ),
            "clear": lambda: self._arrange(self._clear),
            "choose": lambda: self._arrange(lambda: game.choose_player(action.name)),
            "run": lambda: self._play(game.run),
            "bug": lambda: self._play(game.bug),
            "undo": lambda: self._rewind(game.undo),
            "restart": lambda: self._rewind(game.restart),
            "hint": self._ask_for_hint,
        }

    def _arrange(self, change: Callable[[], None]) -> None:
        self._require_free()
        change()
        self.drop_hint()

    def _lay(self, action: Action) -> None:
        line = (self.game.player, "frog" if action.frog else "main")
        rows = (row for row in self.game.rows if (row.player, row.kind) == line)
        if any(len(row.loose) >= limits.CARDS_IN_A_LINE for row in rows):
            message = f"A line holds at most {limits.CARDS_IN_A_LINE} cards here. Take some back."
            raise InputError("too-large", message)
        self.game.lay(action.card, action.slot, frog=action.frog)

    def _clear(self) -> None:
        self.game.clear()
        self.game.clear(frog=True)

    def _play(self, take_turn: Callable[[], Played | None]) -> None:
        self._require_free()
        if len(self.game.history) >= limits.TURNS:
            raise InputError("too-large", f"A game has at most {limits.TURNS} turns. Start again.")
        with self.game.all_or_nothing():
            if played := take_turn():
                self._carry_out([played])
        self.drop_hint()

    def _carry_out(self, turns: Sequence[Played]) -> None:
        effects = sum(not effect.undoing for played in turns for effect in played.effects)
        if effects > limits.EFFECTS_IN_A_TURN:
            raise InputError("too-large", "That would run for too long. Take some cards back.")
        self._follow(turns)
        messages = dict.fromkeys(warning.message for each in turns for warning in each.warnings)
        self._notes = list(messages)[:_MOST_NOTES]

    def _rewind(self, rewind: Callable[[], None]) -> None:
        self._require_free(going_back=True)
        rewind()
        self.drop_hint()
        self._notes = []
        self._go_back()

    def _ask_for_hint(self) -> None:
        self._require_free()
        if self.game.ended:
            raise not_now("The game is over, so there is nothing to hint at. Start again.")
        self._hinting = self._hinting or asyncio.create_task(self._find_hint())

    async def _find_hint(self) -> None:
        try:
            async with self._searches:
                self._hint = asdict(await self.game.hint())
        except RobodriveError as error:
            self._hint = {"text": error.problem.message}
        self._hinting = None
        self._changed()
