"""Listening. The teacher's server is always on loopback; the pupils' has a port of its own."""

from __future__ import annotations

import asyncio
import errno
import socket
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass

from robodrive.classroom import limits
from robodrive.classroom.lesson import Classroom, Lesson
from robodrive.classroom.requests import BoardChoice
from robodrive.devices.clearance import check_room
from robodrive.devices.seating import seat_robots
from robodrive.errors import InputError
from robodrive.text import Message
from robodrive.web import lan
from robodrive.web.connections import Listener, Server
from robodrive.web.editor import Judge
from robodrive.web.guard import Guard
from robodrive.web.routes import pupil_app, teacher_app

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True, slots=True)
class Serving:
    classroom: Classroom
    teacher_link: str
    pupil_link: str | None


async def serve(
    lesson: Lesson, port: int, pupils_address: str | None, on_ready: Callable[[Serving], None]
) -> None:
    """Until cancelled. Port 0 takes any free ones; otherwise the pupils' is the next one up."""
    options = lesson.options
    check_room(await seat_robots(options, lesson.board.start.scene, offline=True), options.mat)
    classroom, judge = Classroom(lesson), Judge()
    with ExitStack() as sockets:
        listener = sockets.enter_context(_listen(LOOPBACK, port))
        hosts = [_host(name, listener) for name in (LOOPBACK, "localhost")]
        app = Guard(teacher_app(classroom, judge), hosts)
        servers = {listener: Server(app, limits.TEACHER_CONNECTIONS)}
        pupil_link = None
        if pupils_address:
            listener = sockets.enter_context(_listen(pupils_address, port and port + 1))
            host, token = _host(pupils_address, listener), lan.new_token()
            app = Guard(pupil_app(classroom, token), [host], token)
            servers[listener] = Server(app, limits.PUPIL_CONNECTIONS)
            pupil_link = f"http://{host}/{token}/"
            classroom.invitation = {"link": pupil_link, "code": lan.qr_rows(pupil_link)}
        await classroom.choose(BoardChoice(key=classroom.key))
        running = [asyncio.create_task(server.serve([each])) for each, server in servers.items()]
        try:
            on_ready(Serving(classroom, f"http://{hosts[0]}/", pupil_link))
            await classroom.run()
        finally:
            judge.cancel()
            for server in servers.values():
                server.should_exit = True
            await asyncio.gather(*running)


def _host(name: str, listener: socket.socket) -> str:
    """As a browser writes it."""
    return f"{name}:{listener.getsockname()[1]}".removesuffix(":80")


def _listen(address: str, port: int) -> socket.socket:
    try:
        listener = Listener(fileno=socket.create_server((address, port)).detach())
    except OSError as error:
        key = "web.not-our-address" if error.errno == errno.EADDRNOTAVAIL else "web.port-taken"
        reason = (error.strerror or "").partition(" (")[0]
        message = Message(key, port=port, address=address, reason=reason)
        raise InputError("cannot-listen", message) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
