"""A pupil's desk. It has no robots: the tablet is sent a film of each turn, and plays that."""

from __future__ import annotations

import asyncio
import re
import time
import unicodedata
from collections.abc import Iterator, Sequence

from robodrive.classroom import limits
from robodrive.classroom.changes import Changes
from robodrive.classroom.desk import Desk, plans_for
from robodrive.classroom.hand_ins import Queue
from robodrive.compiler.actions import Action as Deed
from robodrive.compiler.actions import Drive, Spin
from robodrive.compiler.plan import Cue, Need, Plan
from robodrive.compiler.planner import Planner
from robodrive.compiler.stage import Abilities, Stage
from robodrive.control.live_game import not_now
from robodrive.control.start import start_game
from robodrive.errors import InputError
from robodrive.executor.events import Event, Finished, Planned, Started
from robodrive.files.board import Board
from robodrive.games.turtles.rules.deck import Mode
from robodrive.games.turtles.rules.game import Turtles
from robodrive.model.mat import Mat
from robodrive.model.position import Played
from robodrive.render.page.frames import Animator, Json, film

SOLO_GAMES = ("turtles", "mari")
"""The others need an opponent, and are played together at the teacher's screen."""

_CUE_S = 0.5


def _seconds(deed: Deed) -> float:
    if isinstance(deed, Drive):
        return 0.55 * abs(deed.squares)
    return 0.45 if isinstance(deed, Spin) else 0.7


class PupilDesk(Desk):
    def __init__(self, board: Board, tablet: str, name: str, searches: asyncio.Semaphore) -> None:
        self.changes = Changes()
        super().__init__(start_game(board), self.changes, searches)
        self.tablet = tablet
        self.name = name
        """The tablet's own, for a child who types none."""
        self.seen_s = time.monotonic()
        self._second, self._actions = 0, 0
        self._go_back()

    def view(self) -> Json:
        return super().view() | {"frame": self._animator.frame, "film": self._film}

    def count_action(self) -> None:
        second = int(time.monotonic())
        self._actions = self._actions + 1 if second == self._second else 1
        self._second = second
        if self._actions > limits.PUPIL_ACTIONS_A_SECOND:
            raise InputError("too-fast", "That was too fast. Try again.")

    async def hand_in(self, name: str, queue: Queue) -> None:
        self._require_free()
        name = unicodedata.normalize("NFC", " ".join(name.split()))
        if len(name) > limits.NAME_LETTERS or not re.sub("[\u200c\u200d]", "", name).isprintable():
            message = (
                f"A name can have up to {limits.NAME_LETTERS} ordinary letters. Type it again."
            )
            raise InputError("bad-value", message)
        await queue.add(self.tablet, name or self.name, self._cards(), named=bool(name))

    def _cards(self) -> str:
        """One turtle's program is what lies on the table; anything else is the turns played."""
        game, start = self.game, self.game.start
        if isinstance(start, Turtles) and list(start.modes.values()) == [Mode.PROGRAM]:
            rows = {row.kind: " ".join(row.cards) for row in game.rows}
            if not rows["main"]:
                raise not_now("Lay some cards first.")
            frog = f"frog: {rows['frog']}\n" if rows.get("frog") else ""
            return f"{frog}{game.player}: {rows['main']}\n"
        if not game.history:
            raise not_now("Play some turns first.")
        return "".join(line for line in game.source().splitlines(True) if line[0] != "#")

    def _require_free(self, *, going_back: bool = False) -> None:
        if self.game.board.game not in SOLO_GAMES:
            raise not_now("This game is played together, on the big screen.")

    def _go_back(self) -> None:
        scene = self.game.position.scene
        robots = dict.fromkeys(self.game.start.scene.pieces, Abilities(_seconds))
        self._planner = Planner(Stage.set_up(scene, robots), step=True)
        self._animator = Animator(self.game.board.game, scene, robots, Mat())
        self._film: Json | None = None

    def _follow(self, turns: Sequence[Played]) -> None:
        """A program that missed is undone at once: on a screen, nothing has to drive back."""
        plans = plans_for(self._planner, turns)
        undoing = [plan for plan in plans if not plan.turn]
        for event in _acted_out(undoing, self._animator.time_s, []):
            self._animator(event)
        start_s = self._animator.time_s + _CUE_S
        pauses: list[float] = []
        events = _acted_out([plan for plan in plans if plan.turn], start_s, pauses)
        self._film = {
            "id": self.changes.version,
            "frames": list(film(self._animator, events)),
            "start_s": start_s,
            "end_s": self._animator.time_s + _CUE_S,
            "pauses": pauses[1:],
        }


def _acted_out(plans: list[Plan], time_s: float, pauses: list[float]) -> Iterator[Event]:
    """The events of a faultless run. `pauses` gets the times at which cards begin."""
    for plan in plans:
        yield Planned(plan, time_s=time_s)
        for task in plan.tasks:
            yield Started(task, time_s=time_s)
            if not isinstance(task.job, Cue):
                time_s += task.seconds
            elif task.job.need is not Need.STEP:
                time_s += _CUE_S
            else:
                pauses.append(round(time_s - 0.002, 3))
            yield Finished(task, time_s=time_s)
