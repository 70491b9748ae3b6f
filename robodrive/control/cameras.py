"""The camera that a plan asks for. Picture libraries are loaded here, and only if there is one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from robodrive.devices.witness import Witness
from robodrive.sight import require_extra
from robodrive.sight.plan import CameraPlan
from robodrive.sim.world import World

if TYPE_CHECKING:
    from robodrive.sight.camera import Camera


def add_webcam(world: World, plan: CameraPlan | None) -> None:
    if plan and plan.simulated:
        require_extra()
        from robodrive.sim.camera.webcam import Webcam

        world.webcam = Webcam(world, plan)


def camera_for(plan: CameraPlan, world: World | None) -> Camera:
    """It is not yet open."""
    require_extra()
    from robodrive.sight.camera import Camera
    from robodrive.sight.capture import Capture

    return Camera(plan, world.webcam if world and world.webcam else Capture(plan.source))


def witnesses_of(camera: Camera | None) -> dict[str, Witness]:
    if camera is None:
        return {}
    from robodrive.sight.witness import CameraWitness

    return {piece: CameraWitness(camera, piece) for piece in camera.plan.robots}
