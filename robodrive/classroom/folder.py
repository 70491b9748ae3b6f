"""The class folder on disk.

Changes are staged at once, and written by `flush`, off the event loop. A request is answered only
after that, so what a page has been told outlasts a kill. If the folder cannot be written, the
lesson goes on from memory, and `trouble` tells the teacher.
"""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from pydantic import ValidationError

from robodrive.classroom.records import FORMAT, LessonRecord, Record
from robodrive.errors import InputError, Problem, Where
from robodrive.executor.locking import try_lock
from robodrive.files.document import newer_format
from robodrive.files.writing import cannot_write, write_atomically
from robodrive.text import Message

RECORDS = ".class"
"""Hidden, so that nothing takes its files for programs."""

T = TypeVar("T")
RecordT = TypeVar("RecordT", bound=Record)


class ClassFolder:
    """Files are named by their paths inside it, with forward slashes."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.warnings: list[Problem] = []
        self.on_trouble: Callable[[], None] = lambda: None
        self._texts: dict[str, str | None] = {}
        """What each file should hold, or None if it should not exist."""
        self._staged: set[str] = set()
        self._held_back: set[str] = set()
        self._writing = asyncio.Lock()
        self._failure: Problem | None = None
        """Of the last write."""
        self._refusal: Problem | None = None
        """Why one file could not be written at once, in a folder that is otherwise sound."""
        self._was_there = False
        self._lock_file: BinaryIO | None = None
        self._is_anothers = False

    @property
    def trouble(self) -> Problem | None:
        return self._failure or self._refusal

    def open(self) -> None:
        """For a server. Only the first to open a folder reads and writes its records."""
        if (self.path / RECORDS).is_dir():
            with suppress(OSError):
                self._claim()

    def close(self) -> None:
        if self._lock_file:
            self._lock_file.close()

    def records(self, pattern: str, kind: type[RecordT]) -> Iterator[tuple[str, RecordT]]:
        """With their files' names, less the ending. A damaged one is left out, with a warning."""
        for path in [] if self._is_anothers else sorted((self.path / RECORDS).glob(pattern)):
            try:
                data = path.read_bytes()
                if (version := Record.model_validate_json(data).format) > FORMAT:
                    raise newer_format(version, Where(str(path)))
                record = kind.model_validate_json(data)
            except (OSError, ValidationError):
                self._set_aside(path)
                continue
            self.assume(path.relative_to(self.path).as_posix(), _text_of(record))
            yield path.stem, record

    def put_record(self, name: str, record: Record | None) -> None:
        self.put(f"{RECORDS}/{name}.json", _text_of(record) if record else None)

    def put(self, file: str, text: str | None) -> None:
        """None removes it."""
        if file not in self._texts or self._texts[file] != text:
            self._texts[file] = text
            self._staged |= {file, *self._held_back}
            self._held_back = set()

    def assume(self, file: str, text: str) -> None:
        """That the file holds this text. `make_again` will write it."""
        if file not in self._staged:
            self._texts[file] = text

    def forget(self, files: Iterable[str]) -> None:
        """The teacher has deleted them."""
        for file in files:
            if file not in self._staged and not file.startswith(RECORDS):
                self._texts.pop(file, None)

    def hold_back(self) -> None:
        """What is staged waits for the first real change: an untouched lesson makes no folder."""
        self._held_back, self._staged = self._staged, set()

    async def flush(self, *, look: bool = False) -> None:
        """With `look`, it also notices that the folder has gone, or come back."""
        async with self._writing:
            if not (self._staged or (look and self._was_there)):
                return
            batch, self._staged = {file: self._texts[file] for file in self._staged}, set()
            try:
                await self._off_the_loop(lambda: self._write(batch))
            except InputError:
                pass  # `trouble` has it.
            finally:
                self._staged |= batch.keys()

    async def write_now(self, files: Callable[[], dict[str, str]]) -> None:
        """Or raise InputError, and never write them. `files` is called off the event loop."""

        def write() -> dict[str, str]:
            self._require_folder()
            try:
                self._write(dict(chosen := files()))
            except InputError as error:
                self._refusal = error.problem
                raise
            self._refusal = None
            return chosen

        async with self._writing:
            self._texts |= await self._off_the_loop(write)

    async def read(self, look: Callable[[], T]) -> T | None:
        """Off the event loop, between writes. None unless the disk has all that memory has."""
        await self.flush(look=True)
        async with self._writing:
            found = await asyncio.to_thread(look)
            return None if self._staged or self._failure else found

    async def make_again(self) -> None:
        """Write all that memory holds into a folder at the same path."""
        async with self._writing:
            self._was_there, self._refusal = False, None
            self._staged |= self._texts.keys()
        await self.flush()

    async def _off_the_loop(self, write: Callable[[], T]) -> T:
        before = self.trouble
        try:
            result = await asyncio.to_thread(write)
        except InputError as error:
            self._failure = error.problem
            raise
        else:
            self._failure = None
            return result
        finally:
            if self.trouble != before:
                self.on_trouble()

    def _write(self, batch: dict[str, str | None]) -> None:
        """What it has done leaves the batch. Removals come last, so a rename loses nothing."""
        self._require_folder()
        for file, text in sorted(batch.items(), key=lambda each: (each[1] is None, each[0])):
            path = self.path / file
            try:
                if self._is_anothers and file.startswith(RECORDS):
                    pass
                elif text is None:
                    path.unlink(missing_ok=True)
                else:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    write_atomically(path, text)
            except OSError as error:
                raise cannot_write(path, error) from error
            del batch[file]

    def _require_folder(self) -> None:
        """A folder that has gone is never made again unasked: that would split the class's work."""
        records = self.path / RECORDS
        if self._was_there and not records.is_dir():
            message = Message("classroom.folder-gone")
            raise InputError("cannot-write", message, Where(str(self.path)))
        if not self._was_there:
            try:
                records.mkdir(parents=True, exist_ok=True)
                self._claim()
            except OSError as error:
                raise cannot_write(self.path, error) from error

    def _claim(self) -> None:
        self.close()
        self._lock_file = (self.path / RECORDS / "lock").open("ab")
        self._was_there, self._is_anothers = True, not try_lock(self._lock_file)
        if self._is_anothers:
            where = Where(str(self.path))
            self.warnings.append(Problem("folder-in-use", Message("classroom.in-use"), where))
            return
        for half_written in (self.path / RECORDS).rglob(".*.tmp"):
            half_written.unlink()

    def _set_aside(self, path: Path) -> None:
        message = Message("classroom.damaged")
        self.warnings.append(Problem("damaged-record", message, Where(str(path))))
        if self._lock_file:
            with suppress(OSError):
                os.replace(path, path.with_suffix(".damaged"))


def read_lesson(folder: ClassFolder) -> LessonRecord:
    return next(
        (record for _, record in folder.records("lesson.json", LessonRecord)), LessonRecord()
    )


def _text_of(record: Record) -> str:
    return record.model_dump_json()
