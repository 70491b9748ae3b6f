"""What the greeting of our own firmware tells of it, whatever the make."""

from __future__ import annotations

from robodrive.devices.firmware import FirmwareDriver
from robodrive.errors import Problem


def firmware_health(driver: FirmwareDriver, against_noise: str) -> tuple[list[str], list[Problem]]:
    """What passed, and what did not. `against_noise` is the make's advice after a hang."""
    assert driver.welcome is not None
    passed, problems = [], []
    if driver.welcome.firmware < driver.vocabulary.firmware:
        advice = f"Update it with `robodrive flash {driver.vocabulary.name}`."
        problems.append(Problem("old-firmware", f"Its firmware is from an older release. {advice}"))
    else:
        passed.append("Its firmware is up to date.")
    if driver.welcome.watchdog:
        message = f"Its firmware hung, and restarted itself. {against_noise}"
        problems.append(Problem("rebooted", message))
    return passed, problems
