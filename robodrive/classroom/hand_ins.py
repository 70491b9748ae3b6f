"""Pupils' programs: the queue for the robots, and the folder that `robodrive check` reads."""

from __future__ import annotations

import asyncio
import hashlib
import itertools
import re
import time
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from robodrive.api.check import legal_trace
from robodrive.classroom import limits
from robodrive.control.live_game import Live, not_now
from robodrive.errors import InputError
from robodrive.files.board import Board
from robodrive.files.program import parse_program
from robodrive.files.writing import cannot_write, write_atomically
from robodrive.games import find_game
from robodrive.model.turn import Turn
from robodrive.render.page.frames import Json
from robodrive.text import Message

BOARD_FILE = "board.toml"
_DOUBLE_TAP_S = 2.0


@dataclass(frozen=True, slots=True)
class HandIn:
    number: int
    tablet: str
    name: str
    turns: Sequence[Turn]
    lines: list[Json]
    """Its cards, to show before it runs."""
    at_s: float


def label_from(text: str) -> str:
    """Letters, their marks and digits only, so that it can be part of a file's name anywhere."""
    kept = (char if unicodedata.category(char)[0] in "LMN" else " " for char in text)
    return "-".join("".join(kept).split())[: limits.NAME_LETTERS]


class Queue:
    """For one board, with a folder of its own that also holds a copy of that board."""

    def __init__(self, board: Board, parent: Path) -> None:
        self.waiting: list[HandIn] = []
        self.folder: Path | None = None
        """Made when the first program comes."""
        self._board = board
        self._parent = parent
        self._saved = 0
        self._last_number = 0
        self._saving = asyncio.Lock()

    def place_of(self, tablet: str) -> int | None:
        """Of the last program from that tablet, which is the one of the child who holds it."""
        own = [(each.number, n) for n, each in enumerate(self.waiting, 1) if each.tablet == tablet]
        return max(own)[1] if own else None

    def find(self, number: int | None = None) -> HandIn | None:
        """The first, unless a number is given."""
        found = next((each for each in self.waiting if number in (None, each.number)), None)
        if not found and number is not None:
            raise not_now(Message("classroom.left-the-queue"))
        return found

    def take(self, number: int | None = None) -> HandIn | None:
        if found := self.find(number):
            self.waiting.remove(found)
        return found

    def put_back(self, hand_in: HandIn, *, last: bool = False) -> None:
        self.waiting.insert(len(self.waiting) if last else 0, hand_in)

    async def add(self, tablet: str, name: str, cards: str, *, named: bool = True) -> None:
        """A pupil who is still waiting keeps their place. No earlier file is ever changed.

        Children share tablets, so one who is not `named` may be anybody.
        """
        program = parse_program(cards)
        trace = legal_trace(self._board, program, 0)
        turns = [turn for turn, _ in trace.turns]
        if sum(len(effects) for _, effects in trace.turns) > limits.EFFECTS_IN_A_TURN:
            raise InputError("too-large", Message("classroom.too-long-to-hand-in"))
        text = f"# pupil: {name}\n# board: {BOARD_FILE}\n# expect: {trace.outcome}\n{cards}"
        async with self._saving:
            namesakes = [
                each
                for each in self.waiting
                if (each.tablet, each.name.casefold()) == (tablet, name.casefold())
            ]
            now_s = time.monotonic()
            if any(e.turns == turns and now_s - e.at_s < _DOUBLE_TAP_S for e in namesakes):
                return
            number = await asyncio.to_thread(self._save, name, text)
            new = HandIn(number, tablet, name, turns, _lines_of(self._board.game, turns), now_s)
            if named and namesakes and namesakes[0] in self.waiting:
                self.waiting[self.waiting.index(namesakes[0])] = new
            else:
                self.waiting.append(new)

    def _save(self, name: str, text: str) -> int:
        folder = self.folder = self.folder or self._make_folder()
        if self._saved >= limits.HAND_INS:
            raise InputError("too-large", Message("classroom.folder-full"))
        # Earlier lessons, and other queues for the same board, have files here too.
        numbers = (re.match("[0-9]{1,9}", file.name) for file in folder.glob("*"))
        number = 1 + max([self._last_number, *(int(found[0]) for found in numbers if found)])
        write_atomically(folder / f"{number:03}-{label_from(name) or 'pupil'}.txt", text)
        self._saved, self._last_number = self._saved + 1, number
        return number

    def _make_folder(self) -> Path:
        """An earlier lesson's programs for the same board stay, and the numbers go on."""
        board = self._board
        stem = label_from(PureWindowsPath(board.name).stem) or "board"
        folder = self._parent / stem
        try:
            copy = folder / BOARD_FILE
            if copy.exists() and copy.read_bytes() != board.text.encode():
                digest = hashlib.sha256(board.text.encode()).hexdigest()
                folder = self._parent / f"{stem}-{digest[:8]}"
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise cannot_write(folder, error) from error
        write_atomically(folder / BOARD_FILE, board.text)
        return folder


def _lines_of(game: str, turns: Sequence[Turn]) -> list[Json]:
    """One player's turns in a row are shown as one line."""
    shown = turns[-1:] if find_game(game).part("live", Live).lines_grow else turns
    lines = [line for turn in shown for line in turn.lines]
    return [
        {"label": label, "cards": [card.word for line in run for card in line.cards]}
        for label, run in itertools.groupby(lines, lambda line: line.label)
    ]
