"""Several robots on one mat, simulated: random games with late commands, and --together."""

from __future__ import annotations

import argparse
import multiprocessing
import sys
from functools import partial

from robodrive.compiler.plan import Cue, Need
from robodrive.devices.options import DriveOptions
from robodrive.executor.events import Finished
from tests.support.crowds import drive_game, random_crowd, true_poses
from tests.support.games import turtles_board

GAMES = 200
FIRST_SEED = 2_000_000
"""The tests draw their games from seeds up to a million."""
LONGEST_DELAY_S = 10
TOGETHER_TARGET = 1.1


def play(seed: int, *, calibrated: bool) -> dict[str, float]:
    lifts = []

    def count(session, event):
        job = event.task.job if isinstance(event, Finished) else None
        lifts.append(isinstance(job, Cue) and job.need is Need.LIFT)

    result, session = drive_game(
        *random_crowd(seed),
        seed=seed,
        delay_s=LONGEST_DELAY_S,
        options=DriveOptions(seed=seed, calibrated=calibrated),
        together=True,
        listener=count,
    )
    if result.run.fault:
        print(f"seed {seed}: {result.run.fault}")
    return {
        "commands": result.run.commands,
        "games with a lift": any(lifts),
        "collisions": result.run.collisions,
        "faults": result.run.fault is not None,
        "misplaced": true_poses(session) != session.planner.stage.bodies,
        "worst": result.run.worst_error_mm,
    }


def together_ratio() -> float:
    starts = {"beep": "a1 east", "pangle": "a3 east", "dot": "a5 east", "pi": "a7 east"}
    board = turtles_board("......../.......J/......../...I..J./" * 2, **starts)
    routes = ["beep: XFFFFFF", "pangle: FFLFRFFRFLFFF", "dot: FFXFFFF", "pi: FFFFFFF"]
    longest_s = max(drive_game(board, route)[0].run.seconds for route in routes)
    result, _ = drive_game(board, "\n".join(routes), together=True)
    assert (result.outcome, result.run.fault) == ("won", None)
    print(f"four turtles together: {result.run.seconds} s; the longest alone: {longest_s} s")
    return result.run.seconds / longest_s


def failures_of(count: int, *, calibrated: bool) -> float:
    print(f"{count} games, {'calibrated' if calibrated else 'uncalibrated'}:", flush=True)
    seeds = range(FIRST_SEED, FIRST_SEED + count)
    with multiprocessing.Pool() as pool:
        games = pool.map(partial(play, calibrated=calibrated), seeds, chunksize=2)
    totals = {key: sum(game[key] for game in games) for key in games[0] if key != "worst"}
    print(", ".join(f"{total} {key}" for key, total in totals.items()))
    print(f"worst error: {max(game['worst'] for game in games)} mm\n", flush=True)
    return totals["collisions"] + totals["faults"] + totals["misplaced"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=GAMES)
    count = parser.parse_args().games
    failures = failures_of(count, calibrated=True) + failures_of(count, calibrated=False)
    ratio = together_ratio()
    print(f"ratio {ratio:.3f} (at most {TOGETHER_TARGET})")
    return int(failures > 0 or ratio > TOGETHER_TARGET)


if __name__ == "__main__":
    sys.exit(main())
