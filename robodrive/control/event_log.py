"""Stamps a session's events with the time, and hands them to all that listen."""

from __future__ import annotations

import asyncio
from dataclasses import replace
from pathlib import Path

from robodrive.errors import DeviceError, InputError, Problem, Where
from robodrive.executor.events import Event, Halted, Listener, Warned
from robodrive.executor.journal import Journal, JournalWriter
from robodrive.executor.progress import Progress
from robodrive.text import Message


class EventLog:
    def __init__(self, progress: Progress, listeners: list[Listener]) -> None:
        self.warnings: list[Problem] = []
        self.referee: Listener | None = None
        """It hears first, and may raise a fault that keeps a task from counting as finished."""
        self.journal: JournalWriter | None = None
        self.began_s: float | None = None
        """When the pieces were first in place, by the event loop's clock."""
        self._earlier_s = 0.0
        self._progress = progress
        self._listeners = listeners

    @property
    def time_s(self) -> float:
        now_s = asyncio.get_running_loop().time()
        return self._earlier_s + (0.0 if self.began_s is None else now_s - self.began_s)

    def start_clock(self) -> None:
        if self.began_s is None:
            self.began_s = asyncio.get_running_loop().time()

    def emit(self, event: Event) -> None:
        event = replace(event, time_s=self.time_s)
        if isinstance(event, Warned):
            self.warnings.append(event.warning)
        if self.referee:
            self.referee(event)
        try:
            if self.journal:
                self.journal(event)
        except DeviceError:
            if not isinstance(event, Halted):  # A full disk may be the very cause of this halt.
                raise
        self._progress(event)
        for listener in self._listeners:
            listener(event)

    def take_up(self, path: Path, journal: Journal) -> None:
        """Recall an earlier run, and go on writing its journal."""
        for event in journal.events:
            self._progress(event)
            self._earlier_s = max(self._earlier_s, event.time_s)
        halted = self._progress.halted
        if not (self._progress.unfinished or (halted and halted.fault)):
            raise InputError("cannot-resume", Message("control.run-finished"), Where(str(path)))
        self.journal = JournalWriter(path, journal)
