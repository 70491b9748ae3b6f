"""The two web applications. The pupils' has no route that reaches a robot."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route

from robodrive.classroom import limits
from robodrive.classroom.lesson import Classroom
from robodrive.classroom.requests import Action, BoardChoice, Posted
from robodrive.errors import InputError, RobodriveError
from robodrive.files.board import Board
from robodrive.render.page.words import worded_json
from robodrive.text import Message
from robodrive.web import editor
from robodrive.web.guard import refusal
from robodrive.web.pages import page_routes

PostedT = TypeVar("PostedT", bound=Posted)
Endpoint = Callable[[Request], Awaitable[object]]

_STATUSES = {"bad-request": 400, "too-large": 413, "too-fast": 429}


def teacher_app(classroom: Classroom, judge: editor.Judge) -> Starlette:
    async def state(request: Request) -> object:
        await classroom.changes.wait_past(request.query_params.get("after"))
        return classroom.view()

    async def act(request: Request) -> object:
        classroom.act(await _read(request, Action))
        return classroom.view()

    async def stop(request: Request) -> object:
        await asyncio.shield(classroom.stop())
        return classroom.view()

    async def course(request: Request) -> object:
        return classroom.course.view()

    async def choose(request: Request) -> object:
        await classroom.choose(await _read(request, BoardChoice))
        return classroom.view()

    async def program(request: Request) -> object:
        game = classroom.mat((await _read(request, Action)).mat).game
        return {"text": f"# board: {game.board.name}\n{game.source()}"}

    return _application(
        _api("GET", state=state, course=course)
        + _api("POST", act=act, stop=stop, choose=choose, program=program)
        + _editor_routes(classroom, judge)
        + page_routes()
    )


def _editor_routes(classroom: Classroom, judge: editor.Judge) -> list[BaseRoute]:
    async def board_in(request: Request) -> Board:
        return editor.board_of(await _read(request, editor.Drawing))

    async def drawing(request: Request) -> object:
        return editor.start_editing(classroom.board)

    async def verdict(request: Request) -> object:
        return await judge.verdict(await board_in(request))

    async def keep(request: Request) -> object:
        board = await board_in(request)
        return {"key": classroom.course.add(board), "file": board.name, "text": board.text}

    return _api("GET", drawing=drawing) + _api("POST", verdict=verdict, keep=keep)


def pupil_app(classroom: Classroom, token: str) -> Starlette:
    async def state(request: Request) -> object:
        tablet = request.headers.get("tablet", "")
        await classroom.pupil(tablet).changes.wait_past(request.query_params.get("after"))
        return classroom.view_for(tablet)

    async def act(request: Request) -> object:
        tablet = request.headers.get("tablet", "")
        await classroom.act_for(tablet, await _read(request, Action, limits.PUPIL_REQUEST_BYTES))
        return classroom.view_for(tablet)

    routes = _api("GET", state=state) + _api("POST", act=act) + page_routes()
    return _application([Mount(f"/{token}", routes=routes)])


def _application(routes: list[BaseRoute]) -> Starlette:
    async def refuse(request: Request, error: Exception) -> Response:
        assert isinstance(error, RobodriveError)
        problem = error.problem
        return refusal(_STATUSES.get(problem.code, 409), problem.code, problem.text)

    return Starlette(routes=routes, exception_handlers={RobodriveError: refuse})


def _api(method: str, **endpoints: Endpoint) -> list[BaseRoute]:
    def route(name: str, endpoint: Endpoint) -> Route:
        async def respond(request: Request) -> Response:
            """This is where the messages in a reply are put into words."""
            return Response(worded_json(await endpoint(request)), media_type="application/json")

        return Route(f"/api/{name}", respond, methods=[method])

    return [route(name, endpoint) for name, endpoint in endpoints.items()]


async def _read(
    request: Request, kind: type[PostedT], most_bytes: int = limits.TEACHER_REQUEST_BYTES
) -> PostedT:
    body = b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > most_bytes:
                raise InputError(
                    "too-large", Message("web.request-too-large", most=f"{most_bytes:,}")
                )
        return kind.model_validate_json(body)
    except (ValidationError, ClientDisconnect):
        raise InputError("bad-request", Message("web.bad-request")) from None
