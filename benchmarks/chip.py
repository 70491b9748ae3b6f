"""The committed .hex files on an emulated ATmega328P: size, timing, stopping and hangs.

Times are the chip's own, counted in cycles, so they are the same on any computer.
"""

from __future__ import annotations

import sys

from tests.support import avr_trials
from tests.support.avr_rover import avr_world
from tests.support.avr_trials import BYTE_S, MOST_FLASH_BYTES, MOST_STATIC_BYTES, mid_drive
from tests.support.simavr import BOOTLOADERS, HEX_IMAGES, Chip, read_hex

SEEDS = range(100, 105)
CARDS = 60
MOMENTS_S = [1 + 0.15 * n for n in range(30)]
"""When each mishap strikes: through a whole square, and at each millisecond of a tick in turn."""


def report(what: str, value: float, unit: str, most: float | None = None) -> bool:
    met = most is None or value <= most
    target = "" if most is None else f"  (at most {most:.0f}{'' if met else ': MISSED'})"
    print(f"{what:<52}{value:>9.{0 if unit == 'bytes' else 1}f} {unit}{target}", flush=True)
    return met


def sizes() -> list[bool]:
    met = []
    for image in HEX_IMAGES:
        chip = Chip(image)
        chip.run(2)
        most_flash, most_static = MOST_FLASH_BYTES[image.stem], MOST_STATIC_BYTES[image.stem]
        met += [
            report(f"{image.name}: flash", len(read_hex(image)[1]), "bytes", most_flash),
            report(f"{image.name}: static RAM", chip.ram_bytes()[0], "bytes", most_static),
            report(f"{image.name}: asleep when idle", 100 * chip.asleep_s / chip.time_s, "%"),
        ]
    return met


def load() -> list[bool]:
    chips = [avr_trials.hard_lesson(CARDS, seed) for seed in SEEDS]
    masked_s = max(chip.longest_masked_s for chip in chips)
    tick_s = max(chip.longest_awake_s for chip in chips)
    return [
        report("Deepest stack", max(chip.ram_bytes()[2] for chip in chips), "bytes"),
        report("RAM never touched", min(chip.ram_bytes()[1] for chip in chips), "bytes"),
        report("Longest interrupt, or time with them off", 1e6 * masked_s, "us", 1e6 * BYTE_S),
        report("Longest control tick", 1e3 * tick_s, "ms", 1e3 * avr_trials.LONGEST_TICK_S),
        report("Asleep while driving", 100 * min(c.asleep_s / c.time_s for c in chips), "%"),
    ]


def stopping() -> list[bool]:
    def worst_ms(mishap: object, moments_s: list[float], bootloader: str | None = None) -> float:
        trials = (
            mid_drive(mishap, at_s, avr_world(bootloader=bootloader, head_start_s=n % 10 / 1000))
            for n, at_s in enumerate(moments_s)
        )
        return 1e3 * max(drove_on_s for drove_on_s, _ in trials)

    return [
        report("Host gone, to the last step", worst_ms(avr_trials.lose_host, MOMENTS_S), "ms", 600),
        report("Bump, to the last step", worst_ms(avr_trials.bump, MOMENTS_S), "ms", 50),
        *(
            report(
                f"Hang, to the last step ({name})",
                worst_ms(avr_trials.hang, MOMENTS_S[::6], name),
                "ms",
            )
            for name in BOOTLOADERS
        ),
    ]


if __name__ == "__main__":
    sys.exit(0 if all([*sizes(), *load(), *stopping()]) else 1)
