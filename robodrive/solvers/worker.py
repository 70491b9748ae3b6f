"""Runs a search in another process, so that the caller's event loop keeps its heartbeats going.

The process is a fresh interpreter that talks over pipes. `multiprocessing` would import the
user's main script again, and asyncio's subprocesses need one kind of event loop on Windows.
"""

from __future__ import annotations

import asyncio
import contextlib
import inspect
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

from robodrive.errors import InputError
from robodrive.solvers.base import Search, SolveProgress
from robodrive.text import Message

ResultT = TypeVar("ResultT")

_NICENESS = 10


async def in_process(
    function: Callable[..., ResultT],
    *arguments: object,
    time_limit_s: float,
    on_progress: Callable[[SolveProgress], object] | None = None,
) -> ResultT:
    """Await `function(*arguments, search)`, which must be a module's own function.

    Cancelling ends the process. `on_progress` is called in the caller's event loop.
    """
    loop = asyncio.get_running_loop()
    replies: asyncio.Queue[object] = asyncio.Queue()

    def deliver(reply: object) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(replies.put_nowait, reply)

    job = _Job((function, arguments, time_limit_s), deliver)
    # Not the loop's own pool, which a class full of hints would leave with no thread for a link.
    threading.Thread(target=job.run, name="search", daemon=True).start()
    try:
        while isinstance(reply := await replies.get(), SolveProgress):
            if on_progress and inspect.isawaitable(pending := on_progress(reply)):
                await pending
    finally:
        job.cancel()
    if isinstance(reply, BaseException):
        raise reply
    return cast(ResultT, reply)


class _Job:
    """The parent's side. All that can block is in `run`."""

    def __init__(self, request: object, deliver: Callable[[object], None]) -> None:
        self._request = request
        self._deliver = deliver
        self._process: subprocess.Popen[bytes] | None = None
        self._cancelled = False

    def cancel(self) -> None:
        self._cancelled = True
        if self._process:
            self._process.kill()

    def run(self) -> None:
        try:
            reply = self._converse()
        except (OSError, EOFError, pickle.UnpicklingError):
            reply = InputError("search-ended", Message("solvers.ended"))
        except Exception as error:
            reply = error
        self._deliver(reply)

    def _converse(self) -> object:
        request = pickle.dumps(self._request)
        with _start() as process:
            self._process = process
            assert process.stdin
            assert process.stdout
            try:
                if self._cancelled:
                    return None
                process.stdin.write(request)
                process.stdin.flush()
                while isinstance(reply := pickle.load(process.stdout), SolveProgress):
                    self._deliver(reply)
                return reply
            finally:
                process.kill()


def _start() -> subprocess.Popen[bytes]:
    # Ctrl-C at the terminal is for the parent alone, and the robots come before the search.
    options: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS
        options = {"creationflags": flags}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        **options,
    )


def _serve() -> None:
    """The child's side: one request, then progress, then the result or the exception."""
    if sys.platform != "win32":
        os.nice(_NICENESS)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)

    def send(reply: object) -> None:
        try:
            sys.stdout.buffer.write(pickle.dumps(reply))
            sys.stdout.buffer.flush()
        except OSError:  # The parent has gone, and nobody wants the answer.
            os._exit(1)

    try:
        function, arguments, time_limit_s = pickle.load(sys.stdin.buffer)
        send(function(*arguments, Search(time_limit_s, send)))
    except Exception as error:
        send(error)


if __name__ == "__main__":
    _serve()
