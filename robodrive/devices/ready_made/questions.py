"""Which question a reply answers, when a question asked again looks just like the first.

A link keeps packets in order. So a reply is given to the oldest open question of its kind, and all
that were asked before that one are lost. After a loss, a reply may be given to an earlier question
than its own, but never to a later one. That matters: an answer is taken as proof that all that was
sent before its question has arrived, and on that proof a move may be sent again.
"""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

ReplyT = TypeVar("ReplyT")

LATEST_REPLY_S = 15.0
"""A link this slow falls silent for long enough to be opened afresh."""


@dataclass(slots=True)
class Question(Generic[ReplyT]):
    kind: Hashable
    asked_s: float
    reply: ReplyT | None = None


class Questions(Generic[ReplyT]):
    def __init__(self, copy_within_s: float) -> None:
        """The same reply again within that time may be a copy, and so answers nothing."""
        self._copy_within_s = copy_within_s
        self._open: deque[Question[ReplyT]] = deque()
        self._last: tuple[ReplyT | None, float] = (None, 0.0)

    def ask(self, kind: Hashable = None) -> Question[ReplyT]:
        now_s = asyncio.get_running_loop().time()
        while self._open and now_s - self._open[0].asked_s > LATEST_REPLY_S:
            self._open.popleft()
        self._open.append(Question(kind, now_s))
        return self._open[-1]

    def answer(self, reply: ReplyT, kind: Hashable = None) -> None:
        now_s = asyncio.get_running_loop().time()
        (last, last_s), self._last = self._last, (reply, now_s)
        if reply == last and now_s - last_s < self._copy_within_s:
            return
        if any(question.kind == kind for question in self._open):
            while (question := self._open.popleft()).kind != kind:
                pass
            question.reply = reply

    def forget(self) -> None:
        """Nothing is left on its way when a link is opened afresh."""
        self._open.clear()


def replies_to(questions: list[Question[ReplyT]]) -> list[ReplyT]:
    return [question.reply for question in questions if question.reply is not None]
