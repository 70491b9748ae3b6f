"""`run` for Python programs, blocking and async. Callbacks run on the caller's thread."""

from __future__ import annotations

import asyncio
import inspect
import os
import queue
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, InvalidStateError, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypedDict, Unpack, cast

from robodrive.api.background import Background
from robodrive.api.compile import Instruction, instruction_of
from robodrive.api.drive import Drive, RunResult
from robodrive.arguments import require_types
from robodrive.compiler.plan import Cue
from robodrive.control.session import Session
from robodrive.devices.options import DriveOptions
from robodrive.errors import DeviceError, InputError
from robodrive.executor.events import Event, Finished
from robodrive.files.board import Board
from robodrive.files.fleet import Fleet
from robodrive.files.program import Program
from robodrive.sim.clock import time_held
from robodrive.text import did_you_mean, quoted


class RunOptions(TypedDict, total=False):
    """The options of `robodrive run`."""

    robots: Mapping[str, str]
    fleet: Fleet | None
    camera: str | None
    yes: bool
    together: bool
    step: bool
    return_home: bool
    seed: int
    event_seed: int
    uncalibrated: bool
    faults: Sequence[str]
    referee: bool
    journal: str | os.PathLike[str] | None
    resume: str | os.PathLike[str] | None


@dataclass(frozen=True, slots=True)
class RunProgress:
    """An instruction has just been carried out."""

    instruction: Instruction
    seconds: float
    fraction: float
    pieces: Mapping[str, str]


class RunFault(DeviceError):
    """A run was cut short, and everything has been told to stop."""

    result: RunResult


OnCue = Callable[[str], object]
OnProgress = Callable[[RunProgress], object]
_Call = tuple[Callable[[], object], Future[None]]


def run(
    board: Board,
    program: Program,
    *,
    on_cue: OnCue | None = None,
    on_progress: OnProgress | None = None,
    **options: Unpack[RunOptions],
) -> RunResult:
    """Check, compile and drive a program: simulated, unless `robots` or `fleet` is given.

    `on_cue` gets the text of something for a person to do, and returns once it is done. Raises
    InputError before anything has moved, and RunFault after. Any exception, Ctrl-C included,
    stops the robots first.
    """
    calls: queue.SimpleQueue[_Call | None] = queue.SimpleQueue()
    work = _start(_drive(board, program, options), calls.put, on_cue, on_progress)
    try:
        while call := _next_call(calls):
            if inspect.iscoroutine(pending := call[0]()):
                pending.close()
                message = "run() cannot wait for an async callback. Use run_async()."
                raise InputError("bad-usage", message)
            _answer(call[1])
    except BaseException:
        work.cancel()
        wait([work.outcome])
        raise
    return _checked(work.outcome.result())


async def run_async(
    board: Board,
    program: Program,
    *,
    on_cue: OnCue | None = None,
    on_progress: OnProgress | None = None,
    **options: Unpack[RunOptions],
) -> RunResult:
    """Like `run`. Callbacks may be async, and cancelling it stops the robots first."""
    calls: asyncio.Queue[_Call | None] = asyncio.Queue()
    loop = asyncio.get_running_loop()

    def post(call: _Call | None) -> None:
        loop.call_soon_threadsafe(calls.put_nowait, call)

    work = _start(_drive(board, program, options), post, on_cue, on_progress)
    try:
        while call := await calls.get():
            if inspect.isawaitable(pending := call[0]()):
                await pending
            _answer(call[1])
    except BaseException:
        work.cancel()
        await asyncio.to_thread(wait, [work.outcome])
        raise
    return _checked(work.outcome.result())


def _drive(board: Board, program: Program, given: RunOptions) -> Drive:
    if unknown := given.keys() - RunOptions.__annotations__.keys():
        advice = did_you_mean(min(unknown), RunOptions.__annotations__)
        raise InputError("bad-usage", f"{quoted(min(unknown))} is not an option. {advice}")
    given = cast(RunOptions, {name: _kept(value) for name, value in given.items()})
    require_types(**{name: value for name, value in given.items() if name != "fleet"})
    faults = given.get("faults", ())
    options = DriveOptions(
        given.get("robots") or {},
        given.get("fleet"),
        attended=not given.get("yes"),
        seed=given.get("seed", 0),
        calibrated=not given.get("uncalibrated"),
        faults=(faults,) if isinstance(faults, str) else tuple(faults),
        referee=given.get("referee", True),
        camera=given.get("camera") or None,
    )
    journal, resume = given.get("journal"), given.get("resume")
    return Drive(
        board,
        program,
        options,
        event_seed=given.get("event_seed", 0),
        together=given.get("together", False),
        step=given.get("step", False),
        return_home=given.get("return_home", False),
        journal=Path(journal) if journal else None,
        resume=Path(resume) if resume else None,
    )


def _kept(value: object) -> object:
    """Checking a generator of faults would use it up."""
    return tuple(value) if isinstance(value, Iterator) else value


def _start(
    drive: Drive,
    post: Callable[[_Call | None], object],
    on_cue: OnCue | None,
    on_progress: OnProgress | None,
) -> Background[RunResult]:
    """Callbacks are posted for the caller to make, and then None."""
    require_types(on_cue=on_cue, on_progress=on_progress)

    async def person(cue: Cue) -> None:
        assert on_cue is not None
        done: Future[None] = Future()
        post((partial(on_cue, str(cue.text)), done))
        with time_held():
            await asyncio.wrap_future(done)

    def report(session: Session, event: Event) -> None:
        if on_progress and isinstance(event, Finished):
            progress = session.progress
            pieces = {piece: str(pose) for piece, pose in progress.scene.pieces.items()}
            now = RunProgress(instruction_of(event.task), event.time_s, progress.fraction, pieces)
            post((partial(on_progress, now), Future()))

    def on_ready(session: Session) -> None:
        session.listeners.append(partial(report, session))

    work = Background(
        partial(drive.run, person if on_cue else None, on_ready), virtual=drive.simulated
    )
    work.outcome.add_done_callback(lambda _: post(None))
    return work


def _next_call(calls: queue.SimpleQueue[_Call | None]) -> _Call | None:
    while True:
        with suppress(queue.Empty):  # Waiting in short spells lets Ctrl-C through on Windows.
            return calls.get(timeout=0.2)


def _answer(done: Future[None]) -> None:
    with suppress(InvalidStateError):  # A fault has ended the wait.
        done.set_result(None)


def _checked(result: RunResult) -> RunResult:
    if fault := result.run.fault:
        error = RunFault.from_problem(fault)
        error.result = result
        raise error
    return result
