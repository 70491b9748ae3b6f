"""The simulated lifter: how well it hears faults, how often it cries wolf, and how fast it plays.

Every machine is built from its own seed, with its own errors, and is calibrated by `calibrate`
itself at the usual noise. The truth comes from the table's physics.
"""

from __future__ import annotations

import asyncio
import random
import sys
from collections import Counter

from robodrive.files.board import load_board
from robodrive.makes.lifter.driver import NodeFault
from robodrive.makes.lifter.protocol import Axis, NodeLayout
from robodrive.makes.lifter.workshop.calibration import calibrate
from robodrive.sim.world import SLICE_S
from tests.support.lifters import at_table, lifter_world, nodes_of, random_move

FIRST_SEED = 70_000
"""Nothing was tuned on these: the tests use seeds below 1,000."""
MOVES = 1000
MOVES_A_LOUDER_LEVEL = 200
MOVES_A_MACHINE = 100
TARGET_MOVE_S = 6
NOISE_LEVELS = (1, 2, 3, 4)
BOARDS = ("small-duel", "palace-guards", "small-duel", "long-bridge", "wide-front")
FAULTS = {
    "missed-grip": "missed-grip",
    "node-drop": "node-dropped",
    "stuck-node": "node-stuck",
    "dead-disk": "disk-silent",
}
"""Each with the code that it should be reported by."""


def trial(board, seed, moves, *, faulty, noise=1):
    """Random legal moves on one machine. A new game begins whenever one ends."""

    async def scenario(table):
        tally, chance = Counter(), random.Random(seed)
        assert not (await calibrate(table.driver, table.guide())).problems
        table.inject(f"noise={noise}")
        await table.driver.prepare()
        position = start = load_board(board).start
        for number in range(moves):
            if faulty:
                table.inject(list(FAULTS)[number % len(FAULTS)])
            position = await _one_move(table, position, random_move(position, chance), tally)
            position = start if position.ended else position
            if position is start or nodes_of(position.scene) != table.body.nodes():
                table.set_out(position.scene)
        tally["lost steps"] = sum(slide.lost_steps for slide in table.body.gantry.slides)
        return tally

    return at_table(scenario, lifter_world(board, seed=seed, calibrated=False))


async def _one_move(table, position, move, tally):
    body, began_s = table.body, table.world.time_s
    after, fault = position.play(move.turn).position, None
    body.tray.mishaps.clear()
    belts, travelling = [body.gantry.slides[axis] for axis in (Axis.X, Axis.Y)], []
    table.world.watchers.append(lambda: travelling.append(any(belt.speed for belt in belts)))
    try:
        await table.play(position, move)
    except NodeFault as raised:
        fault = raised
    table.world.watchers.pop()
    tally["moves"] += 1
    if body.tray.mishaps:
        tally["faults"] += 1
        tally["stopped"] += bool(fault)
        tally["caught"] += bool(fault) and fault.problem.code == FAULTS[body.tray.mishaps[0].name]
        tally["named"] += bool(fault and fault.square == body.tray.mishaps[0].square)
    else:
        tally["alarms"] += bool(fault)
    if fault is None:
        tally["done"] += 1
        tally["seconds"] += table.world.time_s - began_s
        tally["travel seconds"] += sum(travelling) * SLICE_S
        tally["wrong table"] += body.nodes() != nodes_of(after.scene)
        return after
    await asyncio.sleep(0.1)  # A node that has just been let go is still falling.
    tally["misstated"] += fault.layout == NodeLayout.AS_BEFORE and body.nodes() != nodes_of(
        position.scene
    )
    tally["misstated"] += fault.layout == NodeLayout.TURNED and bool(body.tray.strays)
    await table.driver.stop()
    body.disks.dead.clear()
    table.set_out(after.scene)
    await table.driver.prepare()
    return after


def measure(moves, first_seed, **conditions):
    """A tally for each board."""
    tallies = {board: Counter() for board in BOARDS}
    for machine in range(moves // MOVES_A_MACHINE):
        board = BOARDS[machine % len(BOARDS)]
        tallies[board] += trial(board, first_seed + machine, MOVES_A_MACHINE, **conditions)
    return tallies


def too_slow(by_board):
    """Prints each board's time for a move, and returns the boards that miss the target."""
    print(
        "| Set-up | Moves | Mean time for a move | Travelling | The rest |\n|---|---|---|---|---|"
    )
    slow = []
    for board, tally in by_board.items():
        move_s, travel_s = (tally[key] / tally["done"] for key in ("seconds", "travel seconds"))
        times = " | ".join(f"{each:.2f} s" for each in (move_s, travel_s, move_s - travel_s))
        print(f"| {board} | {tally['done']} | {times} |")
        if move_s > TARGET_MOVE_S:
            slow.append(board)
    return slow


def main() -> int:
    print("SIMULATED. Noise is the motors' loudness, as a multiple of the model's usual.\n")
    print("| Noise | Faults | Caught | Right square | Clean moves | False alarms | Wrong table |")
    print("|---|---|---|---|---|---|---|")
    results = {}
    for noise in NOISE_LEVELS:
        moves, seed = MOVES if noise == 1 else MOVES_A_LOUDER_LEVEL, FIRST_SEED + 100 * noise
        faulty = sum(measure(moves, seed, faulty=True, noise=noise).values(), Counter())
        by_board = measure(moves, seed + 50, faulty=False, noise=noise)
        clean = sum(by_board.values(), Counter())
        results[noise] = faulty, clean, by_board
        shares = (faulty[key] / faulty["faults"] for key in ("caught", "named"))
        cells = (f"{noise}x", faulty["faults"], *(f"{share:.1%}" for share in shares))
        cells += (clean["moves"], f"{clean['alarms'] / clean['moves']:.1%}")
        print("|", *(f"{cell} |" for cell in (*cells, (clean + faulty)["wrong table"])), flush=True)
    faulty, clean, by_board = results[1]
    print()
    slow = too_slow(by_board)
    print()
    everything = sum((one + other for one, other, _ in results.values()), Counter())
    print(f"Lost steps: {everything['lost steps']}.")
    print(f"Faults that stopped nothing: {everything['faults'] - everything['stopped']}.")
    print(f"Misstated: {(faulty + clean)['misstated']} at 1x, {everything['misstated']} in all.")
    targets = {
        "every fault strikes": faulty["faults"] == MOVES,
        "99.8 % caught": faulty["caught"] >= 0.998 * MOVES,
        "99 % on the right square": faulty["named"] >= 0.99 * MOVES,
        "0.5 % false alarms": clean["alarms"] <= 0.005 * MOVES,
        "no wrong table": not everything["wrong table"],
        "no lost step": not everything["lost steps"],
    }
    missed = [target for target, met in targets.items() if not met]
    missed += [f"{TARGET_MOVE_S} s a move on {board}" for board in slow]
    for target in missed:
        print("MISSED:", target)
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
