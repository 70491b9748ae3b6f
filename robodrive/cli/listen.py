"""robodrive listen"""

from __future__ import annotations

import asyncio
import csv
import io
import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from rich.console import Console
from rich.live import Live
from rich.text import Text
from typer import Option

from robodrive.cli import bench, options, output
from robodrive.cli.loop import run_main
from robodrive.compiler.actions import RotateBlock
from robodrive.devices.makes.lifter import LifterDriver
from robodrive.errors import InputError
from robodrive.files.writing import refuse_other_kinds, write_atomically
from robodrive.model.grid import Square
from robodrive.model.scene import BLOCK_TURNER
from robodrive.text import quoted
from robodrive.wire.lifter import MAGNETS, Levels, ReadLevels
from robodrive.workshop.makes.lifter.calibration import store_thresholds
from robodrive.workshop.makes.lifter.jogging import block_named, play_alone

_EVERY_S = 0.1
_SIMULATED_S = 15.0
_BAR_CELLS, _LEVEL_PER_CELL = 26, 20
_PER_DISK = ("peak", "floor", "threshold", "clicks")
_COLUMNS = (
    "time_s",
    *(f"{name}_{disk + 1}" for name in _PER_DISK for disk in range(MAGNETS)),
    "knocks",
)

Reading = dict[str, Any]


def command(
    turn: Annotated[
        str | None,
        Option(metavar="BLOCK", help="Keep turning this block, such as a1, to hear real moves."),
    ] = None,
    seconds: Annotated[
        float | None, Option(metavar="N", min=0.1, max=86_400, help="Stop after this long.")
    ] = None,
    csv_file: Annotated[
        Path | None, Option("--csv", metavar="FILE", help="Save the readings, ten a second.")
    ] = None,
    thresholds: Annotated[
        str | None,
        Option(metavar="A,B,C,D", help="First store these in the lifter, for disks 1 to 4."),
    ] = None,
    robots: bench.WhichRobot = None,
    fleet: options.FleetFile = None,
    as_json: options.Json = False,
    seed: options.Seed = 0,
    faults: options.Faults = None,
) -> None:
    """Show what the lifter's four acoustic disks hear, to tune their thresholds."""
    block, levels = _read_block(turn), _read_thresholds(thresholds)
    if csv_file:
        refuse_other_kinds(csv_file, ".csv", opening=_COLUMNS[0])
    robot = bench.one_robot(robots, fleet, BLOCK_TURNER, seed=seed, faults=faults)
    if robot.robot.simulated:
        block, seconds = block or Square(0, 0), seconds or _SIMULATED_S
    console = Console(highlight=False)
    listening = _listen(robot, block, levels, seconds or math.inf, csv_file, as_json, console)
    watched = console.is_terminal and not as_json
    run_main(listening, virtual=robot.robot.simulated, speed=1.0 if watched else None)


def _read_block(text: str | None) -> Square | None:
    block = block_named(text.strip()) if text is not None else None
    if text is not None and block is None:
        message = f"{quoted(text)} is not a block. Give its bottom-left square, such as a1."
        raise InputError("bad-usage", message)
    return block


def _read_thresholds(text: str | None) -> list[int]:
    if text is None:
        return []
    words = text.replace(",", " ").split()
    levels = [int(word) if re.fullmatch("[0-9]{1,3}", word) else 0 for word in words]
    if len(levels) != MAGNETS or not all(10 <= level <= 900 for level in levels):
        message = "--thresholds takes four whole numbers from 10 to 900, such as 90,90,80,100."
        raise InputError("bad-usage", message)
    return levels


async def _listen(
    robot: bench.Bench,
    block: Square | None,
    thresholds: list[int],
    seconds: float,
    csv_file: Path | None,
    as_json: bool,
    console: Console,
) -> None:
    async with robot:
        driver = robot.driver
        if not isinstance(driver, LifterDriver):
            raise InputError("bad-usage", f"A {robot.make.title} has no disks. Give a lifter.")
        output.tell(robot.title)
        with _kept(csv_file) as readings, _shown(console, as_json) as show:
            if thresholds:
                await store_thresholds(driver, thresholds)
            until_s = asyncio.get_running_loop().time() + seconds
            tasks = [
                asyncio.create_task(_take_readings(driver, readings, show)),
                asyncio.create_task(_exercise(driver, block, until_s)),
            ]
            try:
                done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
            for task in done:
                task.result()


async def _exercise(driver: LifterDriver, block: Square | None, until_s: float) -> None:
    """Half turns come in pairs, so that the nodes end as they began."""
    loop = asyncio.get_running_loop()
    while loop.time() < until_s:
        if block is None:
            await asyncio.sleep(_EVERY_S)
            continue
        for _ in range(2):
            await play_alone(driver, RotateBlock(block, 2))


async def _take_readings(
    driver: LifterDriver, readings: list[Reading], show: Callable[[list[Reading]], None]
) -> None:
    loop = asyncio.get_running_loop()
    settings = await driver.read_settings()
    thresholds = [settings[f"threshold_{disk + 1}"] for disk in range(MAGNETS)]
    before, started_s = await driver.ask(ReadLevels()), loop.time()
    while True:
        await asyncio.sleep(started_s + len(readings) * _EVERY_S - loop.time())
        now = await driver.ask(ReadLevels())
        readings.append(_reading(loop.time() - started_s, before, now, thresholds))
        show(readings)
        before = now


def _reading(time_s: float, before: Levels, now: Levels, thresholds: list[int]) -> Reading:
    clicks = [(new - old) % 256 for old, new in zip(before.clicks, now.clicks, strict=True)]
    knocks = (now.knocks - before.knocks) % 256
    values = (round(time_s, 2), *now.peaks, *now.floors, *thresholds, *clicks, knocks)
    return dict(zip(_COLUMNS, values, strict=True))


@contextmanager
def _kept(path: Path | None) -> Iterator[list[Reading]]:
    """The file is tried before anything moves, and written however the listening ends."""
    readings: list[Reading] = []

    def save() -> None:
        text = io.StringIO()
        writer = csv.DictWriter(text, _COLUMNS)
        writer.writeheader()
        writer.writerows(readings)
        if path is not None:
            write_atomically(path, text.getvalue())

    if path is not None and (path.is_dir() or not path.exists()):
        save()
    try:
        yield readings
    finally:
        if path is not None and readings:
            save()
            output.tell(f"Saved {len(readings)} readings in {path}.")


@contextmanager
def _shown(console: Console, as_json: bool) -> Iterator[Callable[[list[Reading]], None]]:
    """Without a terminal, only the last picture is printed."""
    if as_json:
        yield lambda readings: output.emit({"format": 1, **readings[-1]})
        return
    totals = dict.fromkeys(_COLUMNS, 0)
    with Live(console=console, auto_refresh=False) as live:

        def show(readings: list[Reading]) -> None:
            for column in _COLUMNS[1:]:
                totals[column] += readings[-1][column]
            live.update(_meters(readings[-10:], totals), refresh=True)

        yield show


def _meters(last_second: list[Reading], totals: dict[str, int]) -> Text:
    """Each bar is the level now, and its ! is the level that a click must pass."""
    now = last_second[-1]
    text = Text(f"disk {'':{_BAR_CELLS + 2}}  level  last second  floor  threshold  clicks\n")
    for disk in range(1, MAGNETS + 1):
        peak, floor, threshold, _ = (now[f"{name}_{disk}"] for name in _PER_DISK)
        cells = list(("#" * (peak // _LEVEL_PER_CELL)).ljust(_BAR_CELLS)[:_BAR_CELLS])
        cells[min((floor + threshold) // _LEVEL_PER_CELL, _BAR_CELLS - 1)] = "!"
        recent = max(reading[f"peak_{disk}"] for reading in last_second)
        clicked = any(reading[f"clicks_{disk}"] for reading in last_second[-3:])
        text.append(
            f"{disk:4} [{''.join(cells)}]{peak:7}{recent:13}{floor:7}{threshold:11}"
            f"{totals[f'clicks_{disk}']:8}\n",
            style="bold green" if clicked else "",
        )
    text.append(f"{now['time_s']:.0f} s. Knocks on the table, ignored: {totals['knocks']}\n")
    return text
