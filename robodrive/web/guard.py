"""Keeps other web sites, and anybody without the pupils' link, away from a server."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import HTMLResponse, JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as AsgiMessage

from robodrive.text import Message, Text
from robodrive.web.pages import dead_end

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def refusal(status: int, code: str, message: Text) -> JSONResponse:
    return JSONResponse({"code": code, "message": str(message)}, status)


class Guard:
    """Host is checked against DNS rebinding, and Origin against forms and scripts elsewhere."""

    def __init__(
        self, app: ASGIApp, hosts: Collection[str], token: Callable[[], str] | None = None
    ) -> None:
        """With a token, every path must start with it. The teacher can change it."""
        self._app = app
        self._hosts = hosts
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: AsgiMessage) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        reason = self._why_not(scope)
        app = self._app
        if reason and "text/html" in Headers(scope=scope).get("accept", ""):
            app = HTMLResponse(dead_end(reason), 403)
        elif reason:
            app = refusal(403, "forbidden", reason)
        await app(scope, receive, send_with_headers)

    def _why_not(self, scope: Scope) -> Message | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if host not in self._hosts:
            return Message("web.wrong-host")
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        foreign = foreign and headers.get("sec-fetch-mode") != "navigate"
        changes = scope["method"] not in ("GET", "HEAD")
        if foreign or ((origin or changes) and origin != f"http://{host}"):
            return Message("web.foreign-page")
        first = f"{scope['path']}/".split("/")[1].encode(errors="replace")
        if self._token and not secrets.compare_digest(first, self._token().encode()):
            return Message("web.wrong-link")
        return None
