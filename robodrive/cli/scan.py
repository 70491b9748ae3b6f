"""robodrive scan"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from robodrive.cli import bench, options, output
from robodrive.cli.loop import run_main
from robodrive.compiler.actions import Gesture
from robodrive.errors import DeviceError, InputError, Problem, RobodriveError
from robodrive.files.fleet import Robot
from robodrive.status import Status
from robodrive.text import counted, quoted
from robodrive.workshop.discovery import SCAN_S, Found, Search, Survey, discover, namesakes
from robodrive.workshop.fleet_edits import Change, FleetFile

_BLINKS = 2


def command(
    write: Annotated[
        Path | None,
        typer.Option(
            "--write", "--fleet", metavar="FILE", help="Make or update a fleet file with them."
        ),
    ] = None,
    blink: Annotated[
        str | None,
        typer.Option(metavar="ROBOT", help="Make one blink: its name, its link, or `all` in turn."),
    ] = None,
    ports: bench.Ports = None,
    serial: bench.Serial = True,
    ble: bench.Ble = True,
    adapter: bench.Adapter = None,
    seconds: bench.Seconds = SCAN_S,
    ask: Annotated[
        bool, typer.Option(help="Connect to Bluetooth UART modules to ask what is behind them.")
    ] = True,
    as_json: options.Json = False,
) -> None:
    """List the robots that are plugged in or in range."""
    fleet_file = FleetFile(write) if write else None
    search = Search(serial, ports or (), ble, adapter, seconds, ask)
    output.tell("Looking for robots...")
    status = run_main(_scan(search, fleet_file, blink, as_json), virtual=False)
    raise typer.Exit(status)


async def _scan(
    search: Search, fleet_file: FleetFile | None, blink: str | None, as_json: bool
) -> Status:
    survey = await discover(search)
    duplicates = namesakes(survey.robots)
    warnings = [survey.no_bluetooth] if survey.no_bluetooth else []
    warnings += [] if fleet_file else duplicates
    if not as_json:
        _print(survey)
        output.warn(warnings)
    changes: list[Change] = []
    errors: list[Problem] = []
    status = Status.DONE
    try:
        for robot in _chosen(blink, survey.robots) if blink else ():
            await _blink(robot)
        if fleet_file and survey.robots:
            changes = _write(fleet_file, survey.robots, duplicates)
            if not as_json:
                _print_changes(fleet_file.path, changes)
    except RobodriveError as error:
        if not as_json:
            raise
        errors = [error.problem]
        status = Status.FAULT if isinstance(error, DeviceError) else Status.BAD_INPUT
    if as_json:
        output.emit(
            {
                "format": 1,
                "robots": [robot.to_dict() for robot in survey.robots],
                "others": [other.to_dict() for other in survey.others],
                "changes": [change._asdict() for change in changes],
                "warnings": [warning.to_dict() for warning in warnings],
                "errors": [error.to_dict() for error in errors],
            }
        )
    return status


def _chosen(wanted: str, robots: list[Found]) -> list[Found]:
    chosen = [
        robot
        for robot in robots
        if wanted.casefold() in ((robot.name or "").casefold(), robot.link.casefold())
    ]
    if wanted.lower() == "all":
        return chosen or robots
    if not chosen:
        message = f"{quoted(wanted)} was not found, so it cannot blink. Give a name from the list."
        raise DeviceError("no-robot", message)
    return chosen


async def _blink(robot: Found) -> None:
    if robot.problem and robot.problem.code == "ble-held":
        raise DeviceError(robot.problem.code, f"{robot.link}: {robot.problem.message}")
    async with bench.Bench(Robot(robot.link, make=robot.make)) as connected:
        output.tell(f"Blinking now: {robot.name or 'a robot with no name'}, at {robot.link}")
        for _ in range(_BLINKS):
            await connected.driver.perform(Gesture.BLINK)


def _write(fleet_file: FleetFile, robots: list[Found], duplicates: list[Problem]) -> list[Change]:
    if duplicates:
        message = f"{duplicates[0].message} {fleet_file.path} has not been changed."
        raise InputError(duplicates[0].code, message)
    fleet_file = FleetFile(fleet_file.path)  # It may have been edited during the scan.
    changes = fleet_file.record(robots)
    output.warn(fleet_file.displaced(robots))
    fleet_file.save()
    return changes


def _print(survey: Survey) -> None:
    if survey.robots:
        rows = [
            (
                robot.name or "-",
                robot.make or "",
                robot.link,
                f"{robot.rssi_dbm} dBm" if robot.rssi_dbm is not None else "",
            )
            for robot in survey.robots
        ]
        output.say_table([("Name", "Make", "Link", "Signal"), *rows])
    else:
        output.say("No robot was found. Switch them on, then try `robodrive doctor`.")
    for found in survey.found:
        if found.problem or not found.make:
            note = found.problem or "It may be a robot, but was not asked."
            output.say(f"\n{found.link}: {note}")


def _print_changes(path: Path, changes: list[Change]) -> None:
    output.say()
    for name, link, old_link in changes:
        news = "is another make now" if old_link == link else f"has moved from {old_link} to {link}"
        output.say(f"{name} {news}." if old_link else f"Added {name}.")
    done = f"{counted(len(changes), 'change')} written to {path}"
    output.say(f"{done if changes else f'{path} is up to date'}. Use it with --fleet.")
