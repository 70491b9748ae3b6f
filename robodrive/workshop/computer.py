"""What on this computer may stand between robodrive and a robot. It only looks."""

from __future__ import annotations

import asyncio
import json
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from robodrive.errors import Problem
from robodrive.text import listed

SYSTEM = Path("/")
PROBE = (sys.executable, "-P", "-m", "robodrive.workshop.bluetooth_probe")
PROBE_TIMEOUT_S = 150.0 if sys.platform == "darwin" else 40.0
"""On a Mac, a person may first have to allow Bluetooth."""
_USB_SERIAL_MAKERS = {"1a86": "CH340", "0403": "FTDI", "10c4": "CP210x"}
_UDEV_RULES = ("etc/udev/rules.d", "usr/lib/udev/rules.d", "lib/udev/rules.d")


def port_thieves() -> list[Problem]:
    """Linux services that take USB serial ports. Elsewhere these files are missing."""
    running = {_read(path) for path in SYSTEM.glob("proc/[0-9]*/comm")}
    rules = {path.name: _read(path) for at in _UDEV_RULES for path in (SYSTEM / at).glob("*.rules")}
    problems = []
    if chip := next(_chips_without_a_port(), None):
        if "brltty" in running or any("brltty" in name for name in rules):
            problems.append(
                Problem(
                    "brltty",
                    f"A board with a {chip} chip is plugged in but has no port, probably because "
                    "the braille service brltty has taken it. If nobody here uses a braille "
                    "display, run `sudo apt remove brltty` and plug the board in again.",
                )
            )
        else:
            problems.append(
                Problem(
                    "port-driver",
                    f"A board with a {chip} chip is plugged in but has no port. Plug it in again; "
                    "if there is still none, `sudo dmesg` says what its driver makes of it.",
                )
            )
    told_to_ignore = any(
        "ID_MM_DEVICE_IGNORE" in text for name, text in rules.items() if "-mm-" not in name
    )
    if "ModemManager" in running and not told_to_ignore:
        problems.append(
            Problem(
                "modem-manager",
                "ModemManager is running, and keeps a port busy for a while after it is plugged "
                "in. Wait half a minute, or put the line "
                '`ATTRS{idVendor}=="1a86", ENV{ID_MM_DEVICE_IGNORE}="1"` (for a CH340 chip) in '
                "/etc/udev/rules.d/70-robodrive.rules.",
            )
        )
    return problems


def port_sharer(port: str) -> Problem | None:
    """Linux lets a program open a port without locking it, and take a share of what arrives."""
    device, names = os.path.realpath(port), []
    for process in SYSTEM.glob("proc/[0-9]*"):
        files = set(_open_files(process)) if process.name != str(os.getpid()) else set()
        is_far_end = device.startswith("/dev/pts/") and files & {"/dev/ptmx", "/dev/pts/ptmx"}
        if device in files and not is_far_end:
            names.append(f"{_read(process / 'comm')} (process {process.name})")
    if not names:
        return None
    message = f"{port} is also open in {listed(names)}, which may take the robot's replies."
    return Problem("port-busy", f"{message} Close that, then try again.")


def _open_files(process: Path) -> Iterator[str]:
    with suppress(OSError):  # It has ended, or is another user's.
        for descriptor in (process / "fd").iterdir():
            with suppress(OSError):
                yield os.readlink(descriptor)


async def bluetooth_problem(adapter: str | None = None) -> Problem | None:
    """Try a scan in another process: macOS ends one that lacks permission, with no exception."""
    probe = await asyncio.create_subprocess_exec(
        *PROBE,
        *([adapter] if adapter else []),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
    )
    try:
        async with asyncio.timeout(PROBE_TIMEOUT_S):
            output, _ = await probe.communicate()
    except TimeoutError:
        output = b""
    finally:
        if probe.returncode is None:
            probe.kill()
            await probe.wait()
    if probe.returncode == -signal.SIGABRT:
        return Problem(
            "bluetooth-denied",
            "The system stopped robodrive as soon as it used Bluetooth. On a Mac, allow your "
            "terminal under System Settings > Privacy & Security > Bluetooth, and open it again.",
        )
    try:
        failure = json.loads(output)
    except ValueError:
        return Problem(
            "bluetooth-failed",
            "A trial Bluetooth scan hung or crashed. Turn Bluetooth off and on, or restart the "
            "computer. A USB cable works meanwhile.",
        )
    return Problem(*failure) if failure else None


def _chips_without_a_port() -> Iterator[str]:
    for device in (SYSTEM / "sys/bus/usb/devices").glob("*"):
        chip = _USB_SERIAL_MAKERS.get(_read(device / "idVendor"))
        is_hub = _read(device / "bDeviceClass") == "09"
        if chip and not is_hub and not any(device.glob("*:*/tty*")):
            yield chip


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""
