"""How a user says what to drive."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from robodrive.arguments import require_loaded
from robodrive.errors import InputError
from robodrive.files.fleet import Fleet, Robot
from robodrive.model.mat import Mat
from robodrive.text import Message, did_you_mean, quoted

CAMERA_OFF = "off"


@dataclass(frozen=True, slots=True)
class DriveOptions:
    """With no robots given, every piece is a simulated one."""

    robots: Mapping[str, str] = field(default_factory=dict)
    """For each piece, a link or the name of a fleet robot."""
    fleet: Fleet | None = None
    attended: bool = True
    seed: int = 0
    calibrated: bool = True
    faults: tuple[str, ...] = ()
    referee: bool = True
    """Whether the simulator may fail a run for what only its physical model knows."""
    camera: str | None = None
    """A source, or "off". It overrides the fleet's."""

    def __post_init__(self) -> None:
        if self.fleet is not None:
            require_loaded(self.fleet, Fleet)

    @property
    def mat(self) -> Mat:
        return self.fleet.mat if self.fleet else Mat()

    @property
    def camera_source(self) -> str | None:
        source = self.camera or (self.fleet.camera.source if self.fleet else None)
        return None if source is None or source.lower() == CAMERA_OFF else source

    @property
    def fleet_robots(self) -> Mapping[str, Robot]:
        return self.fleet.robots if self.fleet else {}

    def robot_for(self, link: str) -> Robot:
        """What `--robot PIECE=LINK` stands for."""
        known = self.fleet_robots
        if link.lower() in known:
            return known[link.lower()]
        if link.isalpha() and link.lower() != "sim":
            advice = did_you_mean(link, known) if known else Message("devices.give-fleet")
            raise InputError(
                "bad-link",
                Message("devices.not-in-fleet", name=quoted(link), link=link[:40], advice=advice),
            )
        same = (robot for robot in known.values() if robot.link == link and not robot.simulated)
        return next(same, Robot(link))
