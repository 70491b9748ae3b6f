"""A plain model of a class: who holds which cards, what was handed in, and who is waiting.

It knows nothing of the server. Its two boards cannot be won, so any card may always be laid.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.support.games import turtles_board

WHOLE, SINGLE = "Whole", "Single"
BOARDS = {
    WHOLE: turtles_board(". . # J/. . # #", f'title = "{WHOLE}"\ndeck = false'),
    SINGLE: turtles_board(". . # J/. . # #", f'title = "{SINGLE}"\nmode = "single"'),
}


class Work(NamedTuple):
    played: tuple[str, ...] = ()
    """Only where a turn is one card. A whole program stays on the table when it is run."""
    laid: tuple[str, ...] = ()


class HandIn(NamedTuple):
    name: str
    board: str
    cards: tuple[str, ...]


@dataclass
class ClassModel:
    board: str = WHOLE
    mat_board: str = WHOLE
    works: dict = field(default_factory=lambda: defaultdict(Work))
    """By name and board."""
    files: list = field(default_factory=list)
    queue: list = field(default_factory=list)
    on_mat: HandIn | None = None
    """Laid out there, and not yet run."""

    def work(self, name):
        return self.works[name, self.board]

    def change(self, name, **parts):
        self.works[name, self.board] = self.work(name)._replace(**parts)

    def lay(self, name, card):
        if self.board == WHOLE or not self.work(name).laid:
            self.change(name, laid=(*self.work(name).laid, card))

    def take_back(self, name, slot):
        laid = self.work(name).laid
        self.change(name, laid=laid[:slot] + laid[slot + 1 :])

    def run(self, name):
        if self.board == SINGLE:
            self.change(name, played=sum(self.work(name), ()), laid=())

    def hand_in(self, name, cards):
        """The same cards twice are one hand-in. New ones take the place of those that wait."""
        new = HandIn(name, self.board, cards)
        if new in (*self.queue, self.on_mat):
            return
        self.files.append(new)
        if self.on_mat and self.on_mat[:2] == new[:2]:
            self.on_mat = new
        elif any(each[:2] == new[:2] for each in self.queue):
            self.queue = [new if each[:2] == new[:2] else each for each in self.queue]
        else:
            self.queue.append(new)

    @property
    def queue_as_shown(self):
        return sorted(self.queue, key=lambda each: each.board != self.mat_board)

    def next_pupil(self):
        called = self.queue_as_shown[0]
        self.queue.remove(called)
        self.queue += filter(None, [self.on_mat])
        self.on_mat, self.mat_board = called, called.board

    def choose(self, board):
        self.queue[:0] = filter(None, [self.on_mat])
        self.board, self.mat_board, self.on_mat = board, board, None
