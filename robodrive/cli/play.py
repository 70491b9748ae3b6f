"""robodrive play"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from robodrive.api.check import check, legal_trace
from robodrive.cli import keyboard, options, output
from robodrive.cli.loop import run_main
from robodrive.cli.play_host import Host
from robodrive.cli.play_saving import Saver
from robodrive.cli.play_screen import FullScreen, PlainScreen
from robodrive.cli.verdict import verdict
from robodrive.compiler.plan import Cue
from robodrive.compiler.wording import wheels_only
from robodrive.control.session import Session
from robodrive.control.start import AnyGame, start_game
from robodrive.devices.options import DriveOptions
from robodrive.devices.seating import is_simulated
from robodrive.errors import DeviceError, InputError
from robodrive.executor.events import Halted
from robodrive.executor.journal import require_not_in_use
from robodrive.files.board import Board, board_named_in, bundled_boards, load_board
from robodrive.files.program import Program, load_program, parse_program
from robodrive.games.rotodo.solver import LEVELS
from robodrive.games.witbots.rules.game import TIMER_S
from robodrive.sim.clock import set_speed
from robodrive.status import Status

_WATCHABLE_SPEED = 6.0
_GAME = "Game"


def command(
    board: options.BoardArgument,
    save: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save the game after each turn.", rich_help_panel=_GAME),
    ] = None,
    load: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Go on with a saved game.", rich_help_panel=_GAME),
    ] = None,
    timer: Annotated[
        bool,
        typer.Option("--timer", help=f"Witbots: {TIMER_S} s to choose.", rich_help_panel=_GAME),
    ] = False,
    computer: Annotated[
        str | None,
        typer.Option(
            metavar="SIDE", help="ROTODO: the computer plays grey or white.", rich_help_panel=_GAME
        ),
    ] = None,
    level: Annotated[
        str | None,
        typer.Option(
            "--level",
            metavar="LEVEL",
            help=f"How well the computer plays: {', '.join(LEVELS)}.",
            rich_help_panel=_GAME,
        ),
    ] = None,
    step: Annotated[bool, typer.Option("--step", help="Wait for Enter before each card.")] = False,
    together: options.Together = False,
    return_home: options.Return = False,
    journal: options.JournalFile = None,
    event_seed: options.EventSeed = 0,
    as_json: options.Json = False,
    robots: options.Robots = None,
    fleet: options.FleetFile = None,
    yes: options.Yes = False,
    seed: options.Seed = 0,
    uncalibrated: options.Uncalibrated = False,
    faults: options.Faults = None,
    no_referee: options.NoReferee = False,
    speed: options.Speed = None,
) -> None:
    """Play turn by turn while the robots follow: simulated, unless --robot or --fleet is given."""
    if journal:
        require_not_in_use(journal, resuming=False)
    loaded = load_board(board)
    output.warn(loaded.warnings)
    side = computer or (level and "white")
    game = start_game(
        loaded,
        event_seed=event_seed,
        timer_s=TIMER_S if timer else None,
        computer=side and side.lower().replace("gray", "grey"),
        level=level and level.lower(),
        seed=seed,
    )
    if load:
        saved = load_program(load)
        _require_its_board(saved, loaded)
        game.load(turn for turn, _ in legal_trace(loaded, saved, event_seed).turns)
    if step and not keyboard.is_terminal():
        raise InputError("needs-a-person", "--step needs a terminal to ask on. Leave it out.")
    rig = options.drive_options(
        robots,
        fleet,
        yes=yes,
        seed=seed,
        uncalibrated=uncalibrated,
        faults=faults,
        no_referee=no_referee,
    )
    saver = Saver(game, save, load)
    sitting = _Sitting(game, rig, saver, together, step, return_home, journal, event_seed, speed)
    try:
        run_main(sitting.play(), virtual=is_simulated(rig, loaded.start.scene), speed=speed)
    except KeyboardInterrupt:
        halted = sitting.session and sitting.session.progress.halted
        output.fail((halted or Halted(None, "")).problem, as_json)
        raise typer.Exit(Status.INTERRUPTED) from None
    finally:
        _lose_nothing(game, saver)
    _report(game, as_json)
    if halted := sitting.session and sitting.session.progress.halted:
        output.tell(f"That is by the rules. On the mat: {halted.problem.message}")
    elif sitting.session and (caveat := wheels_only(sitting.session.witnesses.confirmed_by)):
        output.tell(caveat)


@dataclass
class _Sitting:
    """One game, from connecting to the robots to letting go of them."""

    game: AnyGame
    rig: DriveOptions
    saver: Saver
    together: bool
    step: bool
    return_home: bool
    journal: Path | None
    event_seed: int
    speed: float | None
    session: Session | None = None

    async def play(self) -> None:
        async def ask(cue: Cue) -> None:
            await host.typing.ask(cue)

        person = ask if keyboard.is_terminal() else None
        board = self.game.board
        session = Session(board, self.rig, person=person, together=self.together, step=self.step)
        async with session:
            self.session = session
            session.keep_journal(self.journal, event_seed=self.event_seed)
            animated = FullScreen.is_possible()
            set_speed(self.speed or (_WATCHABLE_SPEED if animated else None))
            screen = (FullScreen if animated else PlainScreen)(self.game, session)
            host = Host(self.game, session, screen, self.saver)
            with screen.showing():
                await host.play()
                if halted := session.progress.halted:
                    if halted.fault:
                        raise DeviceError.from_problem(halted.problem)
                elif self.return_home:
                    await host.typing.during(lambda: session.restore(board.start.scene))
                else:
                    # Packing a robot away before quitting is no fault, but nothing then sees it.
                    with suppress(DeviceError):
                        await session.witnesses.confirm()


def _require_its_board(saved: Program, board: Board) -> None:
    if "board" in saved.directives:
        name, where = saved.directives["board"]
        try:
            its_own = board_named_in(saved.name, name)
        except InputError:
            return  # It has been moved, and may well be this one.
        if its_own.start.scene != board.start.scene:
            message = f"This game was played on {its_own.name}. Give that board."
            raise InputError("cannot-resume", message, where)


def _lose_nothing(game: AnyGame, saver: Saver) -> None:
    with suppress(InputError):
        saver.keep_up()
    if saver.unsaved and not game.ended and keyboard.is_terminal():
        with suppress(InputError):
            path = saver.rescue()
            output.tell(f'To go on with this game, give the same command with --load "{path}"')


def _report(game: AnyGame, as_json: bool) -> None:
    board, source = game.board, game.source()
    result = check(board, parse_program(source, "<live>"))
    if as_json:
        output.emit(result.to_dict() | {"source": source})
        return
    output.say(verdict(result))
    course = [each.name for each in bundled_boards(board.game)] if result.winners else []
    if board.lesson and board.name in course[:-1]:
        output.say(f"Next: robodrive play {course[course.index(board.name) + 1]}")
