"""The numbers that the firmware's headers declare."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIRMWARE = ROOT / "firmware"


def defines(header):
    """Each `#define NAME NUMBER` of a header, such as "ports/avr/rover/pins.h"."""
    text = (FIRMWARE / header).read_text(encoding="utf-8")
    found = re.findall(r"^#define (\w+) (-?[\d.]+)[fuUL]*\s*(?:/\*.*)?$", text, re.MULTILINE)
    return {name: float(number) if "." in number else int(number) for name, number in found}


def built_image(name):
    """The committed file, such as "rover.hex"."""
    return ROOT / "robodrive" / "makes" / name.partition(".")[0] / "images" / name
