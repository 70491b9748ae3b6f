"""Writing an image through an Arduino's bootloader. avrdude does the writing."""

from __future__ import annotations

import asyncio
import os
import re
import shutil
import sys
import tempfile
import time
from asyncio.subprocess import DEVNULL, PIPE, STDOUT
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import serial

from robodrive.errors import DeviceError, InputError
from robodrive.files.writing import write_atomically
from robodrive.links import ports

SYNC, IN_SYNC = b"0 ", b"\x14\x10"
"""The bootloaders' greeting and its answer, from the STK500 protocol."""
RESET_PULSE_S = 0.05
BLINKING_S = 0.45
"""A bootloader starts by blinking, and garbles what it is sent meanwhile."""
ANSWER_S = 0.5
GREETINGS = 3
WRITE_LIMIT_S = 90.0


@dataclass(frozen=True, slots=True)
class Bootloader:
    name: str
    baud: int


BOOTLOADERS = (Bootloader("optiboot", 115200), Bootloader("old-nano", 57600))
"""Optiboot is on the Uno and on newer Nanos. Many Nano clones have the old one."""

_HOW_TO_INSTALL = {
    "win32": "run `winget install avrdude`, then open a new terminal",
    "darwin": "run `brew install avrdude`",
}
_HOW_ON_LINUX = "run `sudo apt install avrdude` (on Fedora, `sudo dnf install avrdude`)"
_ARDUINO_FOLDERS = {"win32": "AppData/Local/Arduino15", "darwin": "Library/Arduino15"}


def find_avrdude() -> list[str]:
    """The start of its command line: the one on the PATH, or else the Arduino IDE's own."""
    if program := shutil.which("avrdude"):
        return [os.path.abspath(program)]
    arduino = Path(os.path.expanduser("~"), _ARDUINO_FOLDERS.get(sys.platform, ".arduino15"))
    for release in sorted(arduino.glob("packages/arduino/tools/avrdude/*"), reverse=True):
        if program := shutil.which("avrdude", path=release / "bin"):
            return [program, "-C", str(release / "etc" / "avrdude.conf")]
    raise InputError(
        "no-avrdude",
        "Flashing needs the free program avrdude, which is not on this computer. To get it, "
        f"{_HOW_TO_INSTALL.get(sys.platform, _HOW_ON_LINUX)}. Or install the Arduino IDE and "
        "start it once: robodrive can use its copy.",
    )


async def find_bootloader(port: str) -> Bootloader:
    """avrdude takes a minute to give up on a wrong speed, so we ask first. Each gets two tries."""
    for bootloader in BOOTLOADERS * 2:
        try:
            if await asyncio.to_thread(_answers, port, bootloader.baud):
                return bootloader
        except Exception as error:  # pyserial lets ValueError and termios.error through.
            raise ports.explain(port, error) from error
    raise DeviceError(
        "no-bootloader",
        f"No Arduino answers on {port}, so nothing was changed. Take off the Bluetooth module's "
        "jumper, which blocks USB, and try again. If it is off already, check that this is the "
        "right port, and that the board is a Nano or an Uno with an ATmega328P.",
    )


def _answers(port: str, baud: int) -> bool:
    with serial.Serial(port, baud, timeout=ANSWER_S, write_timeout=1, exclusive=True) as line:
        with suppress(OSError):  # Some ports have no such lines.
            line.dtr = line.rts = False
            time.sleep(RESET_PULSE_S)
            line.dtr = line.rts = True
        time.sleep(BLINKING_S)
        line.reset_input_buffer()
        heard = b""
        for _ in range(GREETINGS):
            line.write(SYNC)
            heard += line.read_until(IN_SYNC)
            if IN_SYNC in heard:
                return True
    return False


async def write_image(avrdude: list[str], port: str, bootloader: Bootloader, image: bytes) -> None:
    """Write an Intel HEX image and read it back. The EEPROM is left alone."""
    arguments = ["-c", "arduino", "-p", "m328p", "-P", port, "-b", str(bootloader.baud), "-D"]
    # From the file's own folder, since avrdude may misread colons or accents in a path.
    with tempfile.TemporaryDirectory() as folder:
        await asyncio.to_thread(write_atomically, Path(folder, "image.hex"), image)
        try:
            async with asyncio.timeout(WRITE_LIMIT_S):
                status, report = await _run([*avrdude, *arguments, "-Uflash:w:image.hex:i"], folder)
        except TimeoutError:
            raise _failed(port, f"avrdude had not finished after {WRITE_LIMIT_S:g} s") from None
    if status != 0:
        raise _explain(port, report)


async def _run(command: list[str], folder: str) -> tuple[int, str]:
    try:
        process = await asyncio.create_subprocess_exec(
            *command, cwd=folder, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT
        )
    except OSError as error:
        message = f"{command[0]} will not start ({error.strerror}). Install avrdude again."
        raise InputError("no-avrdude", message) from error
    try:
        report, _ = await process.communicate()
        return await process.wait(), report.decode(errors="replace")
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()


def _explain(port: str, report: str) -> DeviceError:
    if re.search("expected signature", report, re.IGNORECASE):
        return DeviceError(
            "wrong-chip",
            f"The chip on {port} is not an ATmega328P, so nothing was changed. "
            "Use a Nano or an Uno whose chip is marked 328P, and not 168 or 328PB.",
        )
    complaints = [
        line.strip()
        for line in report.splitlines()
        if re.search("error|cannot|can't|mismatch|not respond", line, re.IGNORECASE)
        and "ioctl" not in line
    ]
    return _failed(port, complaints[0] if complaints else "avrdude gave no reason")


def _failed(port: str, reason: str) -> DeviceError:
    return DeviceError(
        "flash-failed",
        f"The firmware could not be written to {port} ({reason}). The board is not harmed, but it "
        "may not work until it has been flashed. Try again, with another cable or USB socket.",
    )
