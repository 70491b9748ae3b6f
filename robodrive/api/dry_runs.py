"""Programs that say what they expect, dry-run and compared with that."""

from __future__ import annotations

import difflib
import multiprocessing
import os
import re
import signal
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from robodrive.api.check import CheckResult, check, unreadable
from robodrive.errors import InputError, Problem, Where
from robodrive.files.board import board_named_in
from robodrive.files.bundled import example_board, find_bundled
from robodrive.files.document import not_one_of
from robodrive.files.folders import list_programs
from robodrive.files.program import parse_program, read_directives
from robodrive.files.text import read_text, untypeset
from robodrive.model.position import Outcome
from robodrive.text import Message

_LIKE_A_DIRECTIVE = re.compile(
    r'[^#]*#\s*(\w+)(?: outcome)?[\s:=;"-]+([^\s,;"]+?)(?:[\s,]+\w+-[\w-]+)?[\s.,;"]*$'
)
"""A word, a value and perhaps a code, and no more."""


@dataclass(frozen=True, slots=True)
class Case:
    program: str
    text: str
    board: str
    outcome: Outcome
    code: str | None
    seed: int | None = None
    """None judges it by the rules alone."""
    event_seed: int = 0

    @property
    def name(self) -> str:
        return f"{self.program} (seed {self.seed})" if self.seed else self.program

    @property
    def expected(self) -> str:
        return f"{self.outcome} {self.code or ''}".strip()


@dataclass(frozen=True, slots=True)
class Trial:
    case: Case
    result: dict[str, Any]
    mismatch: str | None
    wall_s: float

    def to_dict(self) -> dict[str, Any]:
        verdict = {"passed": self.mismatch is None, "mismatch": self.mismatch}
        run = self.result.get("run")
        return self.result | {"run": run, "expected": self.case.expected, **verdict}


def find_cases(paths: Iterable[str]) -> tuple[list[Case], list[str]]:
    """Every program with a `# board:` comment, and the likely ones in folders that have none."""
    cases, passed_over = [], []
    for given in paths:
        for path in list_programs([given], recursive=True).programs:
            if case := _case_in(path, named=path == given):
                cases.append(case)
            else:
                passed_over.append(path)
    if not cases:
        raise InputError("no-programs", Message("api.test-no-programs", example=example_board()))
    return cases, passed_over


def _case_in(path: str, *, named: bool) -> Case | None:
    try:
        text = read_text(Path(path))
    except InputError as error:
        if named or error.problem.code not in ("not-plain-text", "too-large"):
            raise
        return None
    directives = read_directives(text, path)
    if "board" not in directives:
        _refuse_near_miss("board", text, path)
        if not named:
            return None
        message = Message("api.test-no-board", example=example_board())
        raise InputError("no-programs", message, Where(path))
    if "expect" not in directives:
        _refuse_near_miss("expect", text, path)
    outcome, code = _expectation(*directives.get("expect", ("won", Where())))
    return Case(path, text, directives["board"][0], outcome, code)


def _refuse_near_miss(key: str, text: str, path: str) -> None:
    """A slip must not make a test pass. Prose is told from one by what follows the word."""
    for number, line in enumerate(text.split("\n"), 1):
        if not (found := _LIKE_A_DIRECTIVE.match(untypeset(line[:300]))):
            continue
        word, value = found[1].lower(), found[2].lower()
        is_board = value.endswith(".toml") or find_bundled(value)
        fits = is_board if key == "board" else value in list(Outcome)
        if fits and difflib.get_close_matches(word[:40], [key], cutoff=0.75):
            message = Message("api.test-near-miss", key=key, value=found[2][:60])
            raise InputError("unknown-key", message, Where(path, number, found.start(1) + 1))


def try_all(cases: Sequence[Case]) -> Iterator[Trial]:
    """In order, on every core."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(cores or 1, sum(case.seed is not None for case in cases) // 2)
    if workers < 2:
        yield from map(try_case, cases)
        return
    ignore_ctrl_c = (signal.SIGINT, signal.SIG_IGN)
    with multiprocessing.get_context("spawn").Pool(workers, signal.signal, ignore_ctrl_c) as pool:
        yield from pool.imap(try_case, cases)


def try_case(case: Case) -> Trial:
    began_s = time.perf_counter()
    result, fault = _play(case)
    problems = (*result.errors, *result.warnings)
    mismatch = None
    if fault:
        mismatch = f"the dry run failed: {fault}"
    elif result.outcome is not case.outcome or (
        case.code and case.code not in {problem.code for problem in problems}
    ):
        reason = f" ({problems[0].code}: {problems[0]})" if problems else ""
        mismatch = f"expected {case.expected}, got {result.outcome}{reason}"
    elif result.errors and result.errors[0].where.file != case.program and not case.code:
        mismatch = f"the fault is in the board, not the program: {result.errors[0]}"
    return Trial(case, result.to_dict(), mismatch, time.perf_counter() - began_s)


def _play(case: Case) -> tuple[CheckResult, Problem | None]:
    try:
        board = board_named_in(case.program, case.board)
        program = parse_program(case.text, case.program)
    except InputError as error:
        return unreadable(case.board, case.program, error), None
    result = check(board, program, event_seed=case.event_seed)
    if result.errors or case.seed is None:
        return result, None

    from robodrive.api.drive import Drive
    from robodrive.devices.options import DriveOptions
    from robodrive.sim.clock import run_virtual

    drive = Drive(board, program, DriveOptions(seed=case.seed), event_seed=case.event_seed)
    driven = run_virtual(drive.run())
    return driven, driven.run.fault


def _expectation(text: str, where: Where) -> tuple[Outcome, str | None]:
    outcome, *codes = re.findall(r'[^\s,;"]+', untypeset(text).partition("#")[0].lower()) or [""]
    if outcome not in list(Outcome):
        raise InputError("bad-value", not_one_of("api.test-no-outcome", outcome, Outcome), where)
    if len(codes) > 1:
        raise InputError("bad-value", Message("api.test-many-codes"), where)
    return Outcome(outcome), codes[0] if codes else None
