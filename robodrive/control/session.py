"""Devices, real or simulated, following one game turn by turn.

    async with Session(board, options, person=ask, listeners=[show]) as session:
        await session.begin()
        await session.follow(played.turn, played.effects)

A fault, `stop()` or a cancellation halts every device. `go_on()` then has a person put the pieces
where the last finished tasks left them, and carries out the rest. After a doubt about a robot's
place, that happens by itself if somebody is there to look.
"""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Self, TypeGuard

from robodrive.compiler import wording
from robodrive.compiler.plan import Command, Cue, Need, Placement, Plan
from robodrive.compiler.planner import Planner
from robodrive.compiler.stage import Stage
from robodrive.control.attendant import Attendant
from robodrive.control.devices import Devices
from robodrive.devices.base import Aftermath, Driver
from robodrive.devices.clearance import abilities_of, check_room
from robodrive.devices.options import DriveOptions
from robodrive.devices.seating import fleet_warnings, is_simulated, seat_robots
from robodrive.devices.witness import DOUBT_CODES, LOST
from robodrive.errors import DeviceError, InputError, Problem, Where
from robodrive.executor.dispatch import Dispatch, Person, PieceFault
from robodrive.executor.events import Event, Finished, Halted, Listener, Planned, Resumed, Warned
from robodrive.executor.halting import HaltingRunner
from robodrive.executor.journal import Heading, Journal, JournalWriter, new_journal_path
from robodrive.executor.progress import Progress
from robodrive.executor.whereabouts import whereabouts
from robodrive.executor.witnesses import Witnesses
from robodrive.files.board import Board
from robodrive.files.program import Program
from robodrive.model.effects import Effect
from robodrive.model.scene import Scene
from robodrive.model.turn import Turn
from robodrive.sim.person import SimulatedPerson
from robodrive.sim.referee import Referee
from robodrive.text import lines

_AFTERMATH_S = 1.5
_SET_UP_TRIES = 3
"""How often a person is asked to put a robot in place that says it is not."""


class Session:
    """Entering finds out what the devices are; nothing is connected before `begin`."""

    def __init__(
        self,
        board: Board,
        options: DriveOptions,
        *,
        person: Person | None = None,
        listeners: Iterable[Listener] = (),
        together: bool = False,
        step: bool = False,
    ) -> None:
        """`person` returns once a cue is done. The simulator then does it too, or else alone."""
        self.board = board
        self.options = options
        self.simulated = is_simulated(options, board.start.scene)
        self.progress = Progress(board.start.scene)
        self.listeners = list(listeners)
        self.referee: Referee | None = None
        self.journal: JournalWriter | None = None
        self._person = person
        self._pace = {"together": together, "step": step}
        self._hands: SimulatedPerson | None = None
        self._dispatch: Dispatch | None = None
        self._runner = HaltingRunner(self._halt)
        self.idle_fault: DeviceError | None = None
        self._began_s: float | None = None
        self._earlier_s = 0.0
        self._abandoning = False
        """Whether what is unfinished has been given up, even if the recovery was itself stopped."""
        if options.attended and not self.simulated and person is None:
            raise InputError(
                "needs-a-person",
                "Real robots need somebody at the mat, and there is no terminal to ask on. "
                "If the robots are in place and no tokens are on the mat, add --yes.",
            )

    async def __aenter__(self) -> Self:
        scene, mat = self.progress.scene, self.options.mat
        self.seats = await seat_robots(self.options, scene)
        self.warnings = fleet_warnings(self.options, scene) + check_room(self.seats, mat)
        stage = Stage.set_up(scene, abilities_of(self.seats, mat), self.options.attended)
        # A real lifter remembers a move of the last run, which must not pass for one of these.
        first_serial = 0 if self.simulated else secrets.randbelow(0xFFFF)
        self.planner = Planner(stage, first_serial=first_serial, **self._pace)
        self.devices = Devices(self.seats, scene, self.options, self._fail)
        self.witnesses = Witnesses(self.drivers, self.progress)
        if world := self.devices.world:
            self._hands = SimulatedPerson(
                world, scene.pieces.keys() - self.seats if self.options.attended else ()
            )
            silent = not self.options.referee
            self.referee = Referee(world, self.progress, self._emit, self._fail, silent=silent)
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            await self.devices.close()
        finally:
            if self.journal:
                self.journal.close()

    @property
    def drivers(self) -> Mapping[str, Driver]:
        return self.devices.drivers

    @property
    def time_s(self) -> float:
        """Since the pieces were first in place."""
        now_s = asyncio.get_running_loop().time()
        return self._earlier_s + (0.0 if self._began_s is None else now_s - self._began_s)

    def keep_journal(
        self, path: Path | None, program: Program | None = None, event_seed: int = 0
    ) -> None:
        """Call it before `begin`. With no path, only a run on hardware keeps one."""
        if path is None and self.simulated:
            return
        board = self.board
        heading = Heading(
            *(board.game, board.name, board.title, board.text),
            *((program.name, program.text) if program else ("", "")),
            scene=board.start.scene,
            mat=self.options.mat,
            robots={piece: seat.make.name for piece, seat in self.seats.items()},
            simulated=self.simulated,
            seed=self.options.seed,
            event_seed=event_seed,
        )
        self.journal = JournalWriter(path or new_journal_path(), heading)

    def take_up(self, path: Path, journal: Journal) -> None:
        """Recall an earlier run, in place of `keep_journal`. Call `go_on` next."""
        for event in journal.events:
            self.progress(event)
            self._earlier_s = max(self._earlier_s, event.time_s)
        halted = self.progress.halted
        if not (self.progress.unfinished or (halted and halted.fault)):
            message = "This run has already finished. Leave --resume out to start a new one."
            raise InputError("cannot-resume", message, Where(str(path)))
        self.journal = JournalWriter(path, journal)

    async def begin(self, *, astray: bool = False) -> None:
        """Connect, and wait until the board has been set up: even unattended, if `astray`."""
        await self._runner.run(lambda: self._get_ready(astray=astray))

    async def follow(self, turn: Turn | None, effects: Sequence[Effect]) -> None:
        """Compile a turn and carry it out. A turn that is refused changes nothing."""
        self.queue([self.planner.turn(turn, effects)])
        await self.carry_out()

    async def restore(self, scene: Scene) -> None:
        """Drive back to an earlier scene. After a halt, what was unfinished is dropped."""

        async def work() -> None:
            if self.progress.halted:
                self._abandoning = True
                await self._recover()
            lifted = {} if self.idle_fault else await self.witnesses.lifted(self._somebody_can_look)
            self.queue([self.planner.restore(scene, lifted)])

        await self._runner.run(work)
        await self.carry_out()

    def queue(self, plans: Iterable[Plan]) -> None:
        for plan in plans:
            self.warnings += plan.warnings
            self._emit(Planned(plan))

    async def carry_out(self) -> None:
        """Do all that is queued. Raises DeviceError after a fault or `stop`."""
        if halted := self.progress.halted:
            raise DeviceError.from_problem(halted.problem)
        await self._runner.run(self._finish)

    async def go_on(self) -> None:
        async def work() -> None:
            await self._recover()
            await self._finish()

        await self._runner.run(work)

    async def stop(self) -> None:
        """Halt everything, from another task. The call that was under way raises `stopped`."""
        if not await self._runner.interrupt() and (unconfirmed := await self.devices.stop()):
            self._fail(unconfirmed[0])

    async def _halt(self, failure: DeviceError | None) -> Halted:
        unconfirmed = await self.devices.stop()
        if dispatch := self._dispatch:
            await dispatch.wind_down()
            self._dispatch = None
        # Stop does not clear a doubt: only putting the robot back does.
        fault = failure.problem if failure else self.progress.doubt
        self.witnesses.halted(failure.piece if _is_doubt(failure) else None)
        sentences = [str(each) for each in unconfirmed if not _has_said(failure, each)]
        if self._began_s is not None:
            with suppress(DeviceError, TimeoutError):
                async with asyncio.timeout(_AFTERMATH_S):
                    known = [str(each.text) for each in await self._aftermaths(settle=False)]
                    sentences += [text for text in known if not fault or text not in fault.message]
                    if _is_doubt(failure) and not self.progress.halted:
                        lost = failure.problem.code == LOST
                        await self.witnesses.note_landings(self.progress.bodies, just_lifted=lost)
            unheard = [each.piece for each in unconfirmed]
            sentences.append(whereabouts(self.progress, self.seats, failure, unheard))
            sentences.append(str(self.referee.remark()) if self.referee else "")
        halted = Halted(fault, " ".join(filter(None, sentences)))
        try:
            self._emit(halted)
        except DeviceError:
            self.progress(halted)  # The journal is what failed.
        return halted

    async def _aftermaths(self, *, settle: bool) -> list[Aftermath]:
        """Ask about the commands that were cut short. One that proves done is not done again."""
        known = []
        for task in list(self.progress.sent.values()):
            assert isinstance(task.job, Command)
            driver = self.drivers[task.job.piece]
            if aftermath := await driver.aftermath(task.job.action, settle=settle):
                known.append(aftermath)
                if aftermath.done:
                    self._emit(Finished(task))
        return known

    async def _get_ready(self, *, again: bool = False, astray: bool = False, why: str = "") -> None:
        await self.devices.connect()
        # A robot that stopped in mid-move, or is in doubt, is on no square, whatever --yes says.
        astray = (astray or bool(self.progress.sent or self.progress.doubt)) and not self.simulated
        by_hand = [
            str(each.by_hand) for each in await self._aftermaths(settle=True) if each.by_hand
        ]
        if by_hand and not (self._person or self.simulated):
            advice = "Resume on a terminal, where you can confirm how the board lies."
            raise DeviceError("needs-a-person", f"The last move was broken off. {advice}")
        wanted = astray or (self.options.attended and (again or not self.simulated))
        ask = wanted and self._person is not None
        for tries_left in reversed(range(_SET_UP_TRIES)):
            try:
                await self._set_up(why, by_hand, ask=ask, again=again)
                break
            except PieceFault as fault:
                if not (_is_doubt(fault) and tries_left and self._person and not self.simulated):
                    raise
                why, ask = str(fault), True
        if again and self.progress.bodies and not (ask or self.simulated):
            places = wording.places(self.progress.bodies, self.seats)
            message = f"Nobody was asked, so this is taken as done: {places}"
            self._emit(Warned(Problem("taken-as-placed", message)))
        if self._began_s is None:
            self._began_s = asyncio.get_running_loop().time()

    async def _set_up(self, why: str, by_hand: list[str], *, ask: bool, again: bool) -> None:
        scene, bodies = self.progress.scene, self.progress.bodies
        if self._person and ask:
            placements = tuple(Placement(piece, pose) for piece, pose in bodies.items())
            text = lines(
                why,
                *by_hand,
                *wording.set_up_pieces(scene, bodies, self.seats),
                *wording.set_up_tokens(scene),
            )
            await self._person(Cue(text, Need.SET_UP, placements=placements, why=why))
        if again and self._hands:
            self._hands.set_out(scene, bodies)
        # Being carried to its square may have upset a robot.
        await self.devices.connect()
        self.idle_fault = None
        await self.devices.prepare()
        left = await self.witnesses.left_elsewhere()
        if left and (ask or again):
            raise left[0]
        await self.witnesses.placed(bodies, astray=[doubt.piece for doubt in left])
        # Scripts chain unattended runs to drive a robot about, so a new run only warns.
        for doubt in left:
            message = (
                f"This run began away from its start, so it will not end where it says. {doubt}"
            )
            self._emit(Warned(Problem("not-put-back", message)))

    async def _recover(self, why: str = "") -> None:
        await self._get_ready(again=True, why=why)
        self._emit(Resumed(self._abandoning))
        if self._abandoning:
            self._abandoning = False
            scene, bodies = self.progress.scene, dict(self.progress.bodies)
            self.planner.stage = replace(self.planner.stage, scene=scene, bodies=bodies, drifts={})

    async def _finish(self) -> None:
        """Do all that is unfinished, and have a person clear any doubt on the way."""
        tried: set[int] = set()
        while True:
            try:
                return await self._dispatch_unfinished()
            except PieceFault as fault:
                if not (_is_doubt(fault) and self._somebody_can_look(fault.piece)):
                    raise
                await self._clear_doubt(fault, tried)

    def _somebody_can_look(self, piece: str) -> bool:
        """A referee lets nobody mend a run, so that a dry run shows its trouble."""
        return self.options.attended and not (self.referee and self.referee.judges(piece))

    async def _clear_doubt(self, doubt: PieceFault, tried: set[int]) -> None:
        """A move gets two tries. Then the person makes it, so that one bad line ends no lesson."""
        halted = await self._halt(doubt)
        why = halted.problem.message if self.devices.failed - {doubt.piece} else str(doubt)
        for task in self.progress.sent.values():
            if isinstance(task.job, Command) and task.job.piece == doubt.piece:
                if task.id in tried:
                    why += "\nThat was its second try, so this move is made by hand."
                    self._emit(Finished(task))
                tried.add(task.id)
                break
        await self._recover(why)
        self._emit(Warned(Problem("put-back", f"{doubt} It is taken to have been put back.")))

    async def _dispatch_unfinished(self) -> None:
        await self._confirm_all_is_well()
        tasks = self.progress.unfinished.values()
        attend = Attendant(
            *(self._person, self._hands, self.witnesses, self._emit),
            attended=self.options.attended,
            can_look=self._somebody_can_look,
        )
        self._dispatch = Dispatch(tasks, self.drivers, attend, self._emit, self._make_durable)
        await self._dispatch.run(self.witnesses.keep_watch)
        self._dispatch = None
        await self._confirm_all_is_well()

    async def _confirm_all_is_well(self) -> None:
        if not self.idle_fault:
            await self.witnesses.confirm()
        if self.idle_fault:
            raise self.idle_fault

    async def _make_durable(self) -> None:
        if self.journal and not self.simulated:
            await self.journal.make_durable()

    def _emit(self, event: Event) -> None:
        event = replace(event, time_s=self.time_s)
        if isinstance(event, Warned):
            self.warnings.append(event.warning)
        for listener in (self.referee, self.journal, self.progress, *self.listeners):
            if listener:
                listener(event)

    def _fail(self, fault: DeviceError) -> None:
        if self._dispatch:
            self._dispatch.fail(fault)
        else:
            self.idle_fault = self.idle_fault or fault


def _is_doubt(failure: DeviceError | None) -> TypeGuard[PieceFault]:
    return isinstance(failure, PieceFault) and failure.problem.code in DOUBT_CODES


def _has_said(failure: DeviceError | None, unconfirmed: PieceFault) -> bool:
    """A robot that has gone silent cannot confirm a stop, and its fault may already say so."""
    if not isinstance(failure, PieceFault) or failure.piece != unconfirmed.piece:
        return False
    said = failure.problem
    return said.code == "link-lost" or str(unconfirmed.reason) in said.message
