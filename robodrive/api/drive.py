"""One whole run of a program, from checking it to the report."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from robodrive.api.check import CheckResult, legal_trace, result_of
from robodrive.api.compile import plans_of
from robodrive.compiler.plan import Cue, Need
from robodrive.control.session import Session
from robodrive.devices.options import DriveOptions
from robodrive.devices.seating import is_simulated
from robodrive.errors import DeviceError, InputError, Problem, Where
from robodrive.executor.dispatch import Person
from robodrive.executor.events import Planned
from robodrive.executor.journal import Journal, load_journal, require_not_in_use
from robodrive.files.board import Board
from robodrive.files.program import Program, parse_program
from robodrive.text import Message, listed


@dataclass(frozen=True, slots=True)
class RunFigures:
    """What the hardware did. What only the simulator can know is None on hardware."""

    simulated: bool
    seed: int
    seconds: float = 0.0
    commands: int = 0
    resent: int = 0
    fault: Problem | None = None
    collisions: int | None = None
    worst_error_mm: float | None = None
    journal: str | None = None
    truth: Mapping[str, str] | None = field(default=None, hash=False)
    """Where each simulated robot really ended: "c2 north", or "off the mat"."""
    confirmed_by: Mapping[str, str] = field(default_factory=dict, hash=False)
    """What vouches for each robot's last pose: "camera", "sensors" or "wheels"."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"fault": self.fault.to_dict() if self.fault else None}


@dataclass(frozen=True, slots=True, kw_only=True)
class RunResult(CheckResult):
    """What the rules make of a program, and what the hardware did with it."""

    run: RunFigures

    def to_dict(self) -> dict[str, Any]:
        return CheckResult.to_dict(self) | {"run": self.run.to_dict()}


class Drive:
    """Making one checks the program, and raises InputError before any device is touched."""

    def __init__(
        self,
        board: Board,
        program: Program,
        options: DriveOptions,
        *,
        event_seed: int = 0,
        together: bool = False,
        step: bool = False,
        return_home: bool = False,
        journal: Path | None = None,
        resume: Path | None = None,
    ) -> None:
        self.board = board
        self.program = program
        self.options = options
        if path := resume or journal:
            require_not_in_use(path, resuming=bool(resume))
        self.earlier = load_journal(resume) if resume else None
        self._event_seed = self.earlier.heading.event_seed if self.earlier else event_seed
        self.trace = legal_trace(board, program, self._event_seed)
        self.simulated = is_simulated(options, board.start.scene)
        self.result = self._result([], RunFigures(self.simulated, options.seed))
        """Kept up to date however the run ends."""
        self._together = together
        self._step = step
        self._return_home = return_home
        self._journal = resume or journal
        if resume and journal and journal != resume:
            raise InputError("bad-usage", Message("api.one-journal"))
        if self.earlier:
            self._require_same_files(self.earlier)

    async def run(
        self, person: Person | None = None, on_ready: Callable[[Session], None] | None = None
    ) -> RunResult:
        """A fault ends up in the result. `on_ready` may add listeners before anything moves."""
        session = Session(
            self.board, self.options, person=person, together=self._together, step=self._step
        )
        try:
            async with session:
                await self._run(session, on_ready)
        except DeviceError as fault:
            self.result = replace(self.result, run=replace(self.result.run, fault=fault.problem))
        return self.result

    async def _run(self, session: Session, on_ready: Callable[[Session], None] | None) -> None:
        if self.earlier and self._journal:
            self._require_same_robots(self.earlier, session)
            session.log.take_up(self._journal, self.earlier)
        else:
            plans = plans_of(self.trace, session.planner, return_home=self._return_home)
            session.keep_journal(self._journal, self.program, self._event_seed)
            session.queue(plans)
        try:
            if on_ready:
                on_ready(session)
            if self.earlier:
                await session.go_on()
            else:
                await session.begin()
                await session.carry_out()
        finally:
            self.result = self._result(session.warnings, _figures(session))

    def _result(self, warnings: list[Problem], figures: RunFigures) -> RunResult:
        checked = result_of(self.board, self.program, self.trace)
        values = {each.name: getattr(checked, each.name) for each in fields(checked)}
        values["warnings"] += tuple(warnings)
        return RunResult(**values, run=figures)

    def _require_same_files(self, earlier: Journal) -> None:
        heading = earlier.heading
        planned = [e for e in earlier.events if isinstance(e, Planned) and e.plan.turn]
        words = [
            list(map(str, p.lines)) for p in (parse_program(heading.program_text), self.program)
        ]
        if _rows(heading.board_text) != _rows(self.board.text):
            self._refuse(Message("api.board-changed", board=heading.board_name))
        if words[0] != words[1]:
            name = heading.program_name
            self._refuse(Message("api.program-changed" if name else "api.was-live", program=name))
        if len(planned) != len(self.trace.turns):
            self._refuse(Message("api.never-moved"))

    def _require_same_robots(self, earlier: Journal, session: Session) -> None:
        robots = earlier.heading.robots
        if robots.keys() != session.seats.keys():
            self._refuse(Message("api.other-robots", pieces=listed(robots)))
        if earlier.heading.mat != self.options.mat:
            self._refuse(Message("api.other-mat", square_mm=earlier.heading.mat.square_mm))
        if not {*earlier.heading.steered} <= {*session.steered}:
            self._refuse(Message("api.needs-the-camera"))
        if self.simulated and not earlier.heading.simulated:
            self._refuse(Message("api.was-real"))
        if not self.options.attended and _needs_lifting(earlier):
            self._refuse(Message("api.needs-lifting"))

    def _refuse(self, reason: Message) -> None:
        message = Message("api.cannot-resume", reason=reason)
        raise InputError("cannot-resume", message, Where(str(self._journal)))


def _rows(text: str) -> list[list[str]]:
    return [words for line in text.split("\n") if (words := line.split())]


def _needs_lifting(journal: Journal) -> bool:
    jobs = (task.job for task in journal.progress().unfinished.values())
    return any(isinstance(job, Cue) and job.need is Need.LIFT for job in jobs)


def _figures(session: Session) -> RunFigures:
    referee = session.referee if session.simulated else None
    return RunFigures(
        session.simulated,
        session.options.seed,
        round(session.log.time_s, 1),
        session.progress.commands_done,
        sum(driver.resent for driver in session.drivers.values()),
        None,
        referee.collisions if referee else None,
        round(referee.worst_error_mm, 1) if referee else None,
        str(session.log.journal.path) if session.log.journal else None,
        session.referee.truth if session.referee else None,
        {piece: str(evidence) for piece, evidence in session.witnesses.confirmed_by.items()},
    )
