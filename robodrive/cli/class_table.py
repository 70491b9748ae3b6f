"""A whole class's results, for the terminal and for a spreadsheet."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from robodrive.api.check import CheckResult
from robodrive.cli import output
from robodrive.cli.verdict import verdict
from robodrive.errors import InputError, Where
from robodrive.files.board import Board
from robodrive.files.folders import CLASS_COLUMNS
from robodrive.files.program import Program
from robodrive.files.writing import write_atomically
from robodrive.model.position import Outcome, card_noun
from robodrive.solvers.api import has_frog, solve
from robodrive.text import counted

_WORDS = {Outcome.UNFINISHED: "not yet", Outcome.INVALID: "mistake"}
_LIKE_A_DATE = re.compile(r"(?i)(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\W_]*\d")


class ClassTable:
    def __init__(
        self,
        board: Board,
        checked: Sequence[tuple[CheckResult, Program | None]],
        time_limit_s: float,
    ) -> None:
        self._board = board
        self._results = [result for result, _ in checked]
        self._names = [_pupil(result, program) for result, program in checked]
        self._troubles = [self._first_trouble(result, program) for result, program in checked]
        frog = any(result.winners and _has_frog_line(program) for result, program in checked)
        wanted = time_limit_s > 0 and any(result.cards_used for result in self._results)
        self._shortest = _shortest(board, time_limit_s, frog) if wanted else None
        self._frog_left_out = has_frog(board) and not frog

    def show(self) -> None:
        repeats = Counter(self._names)
        rows = [
            (
                f"{name} ({Path(result.program).name})" if repeats[name] > 1 else name,
                _WORDS.get(result.outcome, result.outcome),
                self._cards(result),
                trouble,
            )
            for name, result, trouble in self._rows()
        ]
        output.say_table([("Name", "Result", "Cards", "What went wrong first"), *rows])
        output.warn(self._board.warnings)
        won = sum(result.outcome is Outcome.WON for result in self._results)
        best = ""
        if self._shortest:
            cards = counted(self._shortest, card_noun(self._board.game))
            best = f" The shortest program has {cards}{', without the frog' * self._frog_left_out}."
        output.say(f"\n{won} of {len(self._results)} won.{best}")

    def write_csv(self, path: Path) -> None:
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(CLASS_COLUMNS)
        for name, result, problem in self._rows():
            cards = result.cards_used
            trouble, file = _as_text(problem), _as_text(result.program)
            writer.writerow([_as_text(name), result.outcome, cards, self._shortest, trouble, file])
        # Excel takes a file for UTF-8 only if it starts with a byte order mark.
        write_atomically(path, f"\ufeff{text.getvalue()}")

    def _rows(self) -> Iterator[tuple[str, CheckResult, str]]:
        return zip(self._names, self._results, self._troubles, strict=True)

    def _cards(self, result: CheckResult) -> str:
        cards = result.cards_used
        if cards is None or result.outcome is not Outcome.WON or not self._shortest:
            return "" if cards is None else str(cards)
        extra = cards - self._shortest
        return f"{cards} ({f'{extra:+}' if extra else 'shortest'})"

    def _first_trouble(self, result: CheckResult, program: Program | None) -> str:
        problems = result.errors or result.warnings[len(self._board.warnings) :]
        if problems:
            where, message = problems[0].where, problems[0].message
            card = program and _card_at(where, self._board, program)
            place = f"{card}, line {where.line}" if card else f"Line {where.line}"
            return f"{place}: {message}" if where.line else message
        return (
            "" if result.outcome is Outcome.WON else verdict(result).removeprefix("Not won yet. ")
        )


def _card_at(where: Where, board: Board, program: Program) -> str | None:
    """A child counts a turtle's cards, and has perhaps never seen the file's lines."""
    try:
        turns = board.turns_of(program) if board.game == "turtles" else ()
    except InputError:
        return None
    main = [card.where for turn in turns for card in turn.lines[-1].cards]
    if where in main:
        return f"Card {main.index(where) + 1}"
    for frog in (line for turn in turns for line in turn.lines[:-1]):
        if where in (places := [card.where for card in frog.cards]):
            return f"Frog card {places.index(where) + 1}"
    return None


def _pupil(result: CheckResult, program: Program | None) -> str:
    named = program.directives.get("pupil") if program else None
    return named[0][:60] if named and named[0] else Path(result.program).stem


def _has_frog_line(program: Program | None) -> bool:
    return any((line.label or "").endswith("frog") for line in (program.lines if program else ()))


def _shortest(board: Board, time_limit_s: float, frog: bool) -> int | None:
    """Only if it is proved."""
    solution = solve(board, frog=frog, time_limit_s=time_limit_s)
    return solution.cards if solution.optimal else None


def _as_text(cell: str) -> str:
    """Stop a spreadsheet from taking a cell for a formula, a number or a date."""
    first = cell.lstrip()[:1]
    plain = (first.isalpha() or not first) and cell.upper() not in ("TRUE", "FALSE")
    plain = plain and not _LIKE_A_DATE.match(cell.lstrip())
    return output.harmless(cell if plain else f"'{cell}")
