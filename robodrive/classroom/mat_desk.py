"""The teacher's desk for one mat: a game, and the robots that follow it."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence

from robodrive.classroom.desk import Desk
from robodrive.classroom.hand_ins import HandIn, Queue
from robodrive.classroom.requests import Action
from robodrive.classroom.station import Station
from robodrive.control.live_game import not_now
from robodrive.control.start import AnyGame
from robodrive.errors import RobodriveError
from robodrive.model.position import Played
from robodrive.render.art.catalogue import Cast
from robodrive.render.page.frames import Json, describe_tokens


class MatDesk(Desk):
    def __init__(
        self, game: AnyGame, station: Station, queue: Queue, changed: Callable[[], None]
    ) -> None:
        super().__init__(game, changed, asyncio.Semaphore())
        self.station = station
        self.pupil: HandIn | None = None
        """Whose program is on the table."""
        self._queue = queue
        self._pupil_waits = False
        self._follows_pupil = False
        """Whether the robots' last work was a pupil's program, not a turn played after it."""
        self._thinking: asyncio.Task[None] | None = None

    def view(self) -> Json:
        view = super().view() | self.station.view()
        view["pupil"] = self.pupil and self.pupil.name
        view["program"] = self.pupil and self.pupil.lines
        view["waiting"] = view["program"] if self._pupil_waits else None
        scene = self.game.scene
        if scene != self.game.position.scene:
            cast = Cast.of(self.game.board.game, scene.pieces)
            view["trial"] = describe_tokens(cast, scene.tokens)
        return view

    def tick(self) -> None:
        """Start whatever waits for no person: the timer, and the computer's move."""
        game, station = self.game, self.station
        station.notice_faults()
        if station.trouble:
            game.reset_timer()
        if station.busy or station.trouble or game.ended:
            return
        if game.computer_to_move and not self._thinking:
            self._thinking = asyncio.create_task(self._think())
        before = game.seconds_left
        game.start_timer()
        if before is None and game.seconds_left is not None:
            self._changed()
        if game.seconds_left == 0:
            self._play_unasked(game.time_up)

    async def stop(self) -> None:
        """Nothing may start by itself afterwards, either."""
        if self.game.computer_to_move or self.game.seconds_left is not None:
            self.station.hold()
        self._stop_thinking()
        await self.station.stop()
        self._changed()

    async def close(self) -> None:
        self.drop_hint()
        self._stop_thinking()
        self._give_back_pupil()
        await self.station.close()

    def _handlers(self, action: Action) -> dict[str, Callable[[], None]]:
        station = self.station
        return super()._handlers(action) | {
            "run": lambda: self._run(one_card=False),
            "step": lambda: self._run(one_card=True),
            "undo": lambda: self._rewind(self.game.restart if self._owes_a_go else self.game.undo),
            "done": lambda: station.cue_done(action.number),
            "continue": station.go_on,
            "ask-cues": lambda: self._ask_cues(action.on),
            "next-pupil": lambda: self._next_pupil(action.number),
        }

    def _require_free(self, *, going_back: bool = False) -> None:
        station = self.station
        if station.busy:
            raise not_now("The robots are busy. Wait for them, or press Stop.")
        if station.trouble and not (going_back and station.began):
            raise not_now("The robots have stopped. Press Continue first.")
        if self._pupil_waits and not going_back:
            raise not_now("A pupil's program is on the table. Run it, or start again.")

    def _follow(self, turns: Sequence[Played]) -> None:
        self.station.follow(turns)
        self._follows_pupil = self._pupil_waits

    def _go_back(self) -> None:
        self._stop_thinking()
        self._give_back_pupil()
        self.pupil, self._pupil_waits = None, False
        self.station.go_back(self.game.position.scene)

    @property
    def _owes_a_go(self) -> bool:
        """Whether the pupil's program has not run to its end. The game is then ahead of the mat."""
        cut_short = self._follows_pupil and self.station.unfinished
        return bool(self.pupil) and (self._pupil_waits or cut_short)

    def _give_back_pupil(self, *, last: bool = False) -> None:
        if self.pupil and self._owes_a_go:
            self._queue.put_back(self.pupil, last=last)
            self.pupil, self._pupil_waits = None, False

    def _ask_cues(self, on: bool) -> None:
        self.station.asks_cues = on or not self.station.simulated

    def _run(self, *, one_card: bool) -> None:
        was_busy = self.station.busy
        self.station.pace(one_card=one_card)
        if was_busy:
            return
        if self.pupil and self._pupil_waits and not self.station.trouble:
            self._run_program(self.pupil)
        else:
            self._play(self.game.run)

    def _run_program(self, pupil: HandIn) -> None:
        with self.game.all_or_nothing():
            self.game.load(pupil.turns)
            self._carry_out(self.game.history)
        self._pupil_waits = False

    def _next_pupil(self, number: int | None) -> None:
        self._require_free(going_back=True)
        pupil = self._queue.take(number)
        self._give_back_pupil(last=number is None)
        self._rewind(self.game.restart)
        self.pupil, self._pupil_waits = pupil, pupil is not None

    def _play_unasked(self, take_turn: Callable[[], Played | None]) -> None:
        try:
            self.station.pace(one_card=False)
            self._play(take_turn)
        except RobodriveError as error:
            self.station.trouble = error.problem
        self._changed()

    async def _think(self) -> None:
        try:
            await self.game.think()
        except RobodriveError as error:
            self.station.trouble = error.problem
        else:
            if not self.game.choices:
                self._play_unasked(self.game.run)
        self._thinking = None
        self._changed()

    def _stop_thinking(self) -> None:
        if self._thinking:
            self._thinking.cancel()
            self._thinking = None
