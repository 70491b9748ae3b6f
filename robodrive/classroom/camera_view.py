"""What the teacher's page shows of a mat's camera. No tablet's route leads here."""

from __future__ import annotations

import asyncio
import base64

from robodrive.control.session import Session
from robodrive.render.page.frames import Json
from robodrive.sight.places import pose_at
from robodrive.text import Message, titled

_FRESH_S = 0.1
_WAIT_S = 1.5


def has_camera(session: Session | None) -> bool:
    return bool(session and session.devices.camera)


async def camera_view(session: Session | None) -> Json:
    """A JPEG in base 64, if there is a fresh one, and what is seen in words."""
    camera = session.devices.camera if session else None
    now_s = asyncio.get_running_loop().time()
    glimpse = await camera.glimpse(now_s - _FRESH_S, now_s + _WAIT_S) if camera else None
    if not (camera and glimpse):
        return {"picture": None, "lines": [Message("classroom.no-picture")]}
    view = glimpse.view
    trouble = view.trouble or camera.surveyor.doubt
    lines = [trouble.text] if trouble else []
    for piece, tag in () if view.trouble else camera.plan.robots.items():
        place = view.places.get(piece)
        pose = pose_at(place, camera.surveyor.mat) if place else None
        if pose:
            lines.append(Message("executor.is-on", name=titled(piece), **pose._asdict()))
        elif piece in view.twice:
            lines.append(Message("sight.seen-twice", name=titled(piece), tag=tag.number))
        else:
            lines.append(Message("classroom.not-seen", name=titled(piece), tag=tag.number))
    return {"picture": base64.b64encode(await camera.picture(glimpse)).decode(), "lines": lines}
