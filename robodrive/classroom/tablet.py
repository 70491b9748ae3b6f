"""A pupil's table. It has no robots: the tablet is sent each turn as frames, and plays those."""

from __future__ import annotations

import asyncio
import re
import time
import unicodedata
from collections.abc import Sequence

from robodrive.classroom import limits
from robodrive.classroom.changes import Changes
from robodrive.classroom.hand_ins import Queue
from robodrive.classroom.requests import Action
from robodrive.classroom.table import Table
from robodrive.compiler import actions
from robodrive.compiler.planner import Planner
from robodrive.compiler.stage import Abilities, Stage
from robodrive.control.controller import State
from robodrive.control.live_game import not_now, start_game
from robodrive.errors import InputError, Problem
from robodrive.files.board import Board
from robodrive.games import find_game
from robodrive.model.mat import Mat
from robodrive.model.position import Played
from robodrive.model.scene import Scene
from robodrive.render.page.frames import Animator, Json
from robodrive.render.page.showing import show_plans
from robodrive.text import Message


def _seconds(action: actions.Action) -> float:
    if isinstance(action, actions.Drive):
        return 0.55 * abs(action.squares)
    return 0.45 if isinstance(action, actions.Spin) else 0.7


class _DrawnPieces:
    """They are wherever the game says at once. The page takes its own time to show that."""

    state = State.READY

    def __init__(self, board: Board, changes: Changes) -> None:
        self._board, self._changes = board, changes
        self.go_back(board.start.scene)

    def follow(self, turns: Sequence[Played]) -> None:
        showing = show_plans(self.animator, self._planner.turns(turns))
        self.showing: Json | None = {"id": self._changes.version, **showing}

    def go_back(self, scene: Scene) -> None:
        pieces = dict.fromkeys(self._board.start.scene.pieces, Abilities(_seconds))
        self._planner = Planner(Stage.set_up(scene, pieces), step=True)
        self.animator = Animator(self._board.game, scene, pieces, Mat())
        self.showing = None

    def hold(self, why: Problem) -> None:
        """Nothing starts by itself on a tablet, so there is nothing to hold back."""


class Tablet(Table):
    def __init__(self, board: Board, tablet: str, name: str, searches: asyncio.Semaphore) -> None:
        self.changes = Changes()
        self._pieces = _DrawnPieces(board, self.changes)
        super().__init__(start_game(board), self._pieces, self.changes, searches=searches)
        self.tablet = tablet
        self.name = name
        """The tablet's own, for a child who types none."""
        self.seen_s = time.monotonic()
        self._second, self._actions = 0, 0

    def act(self, action: Action) -> None:
        if action.do in self._handlers(action):
            self._require_solo()
        super().act(action)

    def view(self) -> Json:
        return super().view() | {"frame": self._pieces.animator.frame, "film": self._pieces.showing}

    def count_action(self) -> None:
        second = int(time.monotonic())
        self._actions = self._actions + 1 if second == self._second else 1
        self._second = second
        if self._actions > limits.PUPIL_ACTIONS_A_SECOND:
            raise InputError("too-fast", Message("classroom.too-fast"))

    async def hand_in(self, name: str, queue: Queue) -> None:
        self._require_solo()
        name = unicodedata.normalize("NFC", " ".join(name.split()))
        if len(name) > limits.NAME_LETTERS or not re.sub("[\u200c\u200d]", "", name).isprintable():
            raise InputError("bad-value", Message("classroom.bad-name", most=limits.NAME_LETTERS))
        cards = self.game.work_to_hand_in()
        await queue.add(self.tablet, name or self.name, cards, named=bool(name))

    def _require_solo(self) -> None:
        if not find_game(self.game.board.game).solo:
            raise not_now(Message("classroom.played-together"))
