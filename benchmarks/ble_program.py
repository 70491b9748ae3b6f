"""A program over BLE at 9600 baud, against the sum of its motions. It runs in real time.

The command line runs as a process, through bleak and the BlueZ stand-in. Its time is its own
report, from the start of the run to the last confirmation. Each motion is timed apart, with no
link delay, as the time for which the simulated wheels turn.
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from robodrive.compiler.actions import Drive, Spin
from robodrive.files.board import load_board
from robodrive.model.mat import Mat
from robodrive.sim.firmware import TICK_S
from robodrive.sim.world import World
from tests.support.bluez import BlueZ
from tests.support.cli import cli_process, write_game
from tests.support.peripherals import HM10, NORDIC_UART, Peripheral
from tests.support.rovers import on_bench, rover_world

TARGET = 1.05
BOARD = 'game = "turtles"\nmode = "program"\ngrid = """\n...J\n....\n....\n....\n"""\n'
CARDS = {"forward": Drive(1), "left": Spin(1), "right": Spin(-1)}
# No two cards merge into one move, and it stops short of the jewel, so there is no cheer.
PROGRAM = ["forward", "left", "forward", "right"] * 2 + ["forward", "left"]


def sum_of_motions_s() -> float:
    world = rover_world(size=(4, 4))
    rover = world.devices["beep"]
    turning_s: list[float] = []
    run = rover.run

    def run_tick_by_tick(ticks: int) -> None:
        for _ in range(ticks):
            before_mm = list(rover.body.turned_mm)
            run(1)
            if rover.body.turned_mm != before_mm:
                turning_s.append(TICK_S)

    async def one_at_a_time(bench) -> None:
        for card in PROGRAM:
            await bench.driver.perform(CARDS[card])

    rover.run = run_tick_by_tick
    on_bench(one_at_a_time, world)
    return sum(turning_s)


def over_ble_s(folder: Path, profile, options: str, latency_s: float) -> float:
    board, program = write_game(folder, BOARD, " ".join(PROGRAM))
    world = World(Mat(), load_board(board).start.scene)
    world.add("beep")
    with BlueZ(world) as bluez:
        bluez.add(Peripheral("beep", "beep", profile, latency_s=latency_s))
        link = ["--robot", f"beep=ble:beep{options}", "--journal", folder / "journal"]
        ran = cli_process("run", board, program, *link, "--yes", "--json")
    run = ran.record["run"]
    assert (run["fault"], run["commands"]) == (None, len(PROGRAM)), ran
    assert str(world.floor.pose_of("beep")) == "d3 north"
    return run["seconds"]


def main() -> int:
    motions_s = sum_of_motions_s()
    print(f"{len(PROGRAM)} cards; the wheels turn for {motions_s:.2f} s")
    trials = {
        "HM-10, 15 ms each way": (HM10, "", 0.015),
        "HM-10, 50 ms each way": (HM10, "", 0.05),
        "Nordic UART with responses, 15 ms each way": (NORDIC_UART, "?response=on", 0.015),
    }
    ratios = []
    for name, trial in trials.items():
        with tempfile.TemporaryDirectory() as folder:
            seconds = over_ble_s(Path(folder), *trial)
        ratios.append(seconds / motions_s)
        print(f"{name}: {seconds:.1f} s, {ratios[-1]:.3f} times the motions (target {TARGET})")
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
