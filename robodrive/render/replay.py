"""A run's journal as one HTML file that needs nothing else."""

from __future__ import annotations

import base64
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PureWindowsPath
from string import Template

from robodrive.errors import InputError
from robodrive.executor.events import Event, Sampled
from robodrive.executor.journal import Journal
from robodrive.render import svg
from robodrive.render.page import FOLDER
from robodrive.render.page.frames import Animator, changing_frames, describe_board, true_place

_MODULES = ("dom.js", "motion.js", "board.js", "lines.js", "replay.js")
_STYLES = ("board.css", "replay.css")
_LAST_FRAME_S = 0.5


def replay_page(journal: Journal) -> str:
    heading = journal.heading
    events = list(_in_order_of_time(journal))
    samples: dict[str, list[list[float]]] = {}
    for event in events:
        for piece, pose in event.poses.items() if isinstance(event, Sampled) else ():
            sample = [round(event.time_s, 3), *true_place(pose, heading.mat)]
            samples.setdefault(piece, []).append(sample)
    # A replay gets passed around, so it names files without their folders.
    board, program = (PureWindowsPath(n).stem for n in (heading.board_name, heading.program_name))
    animator = Animator(heading.game, heading.scene, heading.robots, heading.mat)
    frames = list(changing_frames(animator, _steps(animator, events)))
    named = {name for f in frames for key in ("pieces", "ghosts") for name in f.get(key, ())}
    if not named.union(samples) <= heading.scene.pieces.keys():
        message = "This journal moves a piece that its board lacks. Give one that is unedited."
        raise InputError("bad-journal", message)
    run = {
        "title": (heading.board_title or board) + (f": {program}" if heading.program_text else ""),
        "source": "Simulated robots" if heading.simulated else "Real robots, drawn as commanded",
        "board": describe_board(heading.game, heading.scene),
        "film": frames,
        "samples": samples,
        "seconds": round((events[-1].time_s if events else 0) + _LAST_FRAME_S, 3),
    }
    # An inlined module has no folder, so the modules find each other through an import map.
    scripts = {name: _read(name).replace('from "./', 'from "') for name in _MODULES}
    modules = {name: _data_url("text/javascript", text) for name, text in scripts.items()}
    return Template(_read("replay.html")).substitute(
        icon=_data_url("image/svg+xml", svg.icon("turtle-beep")),
        styles="".join(map(_read, _STYLES)),
        sprite=svg.sprite(),
        run=json.dumps(run, default=str, separators=(",", ":")).replace("<", "\\u003c"),
        modules=json.dumps({"imports": modules}),
    )


def _steps(animator: Animator, events: list[Event]) -> Iterator[None]:
    for event in events:
        animator(event)
        if not isinstance(event, Sampled):
            yield


def _in_order_of_time(journal: Journal) -> Iterator[Event]:
    """Where a run was resumed, its clock may have started again."""
    offset_s = latest_s = 0.0
    for event in journal.events:
        offset_s = max(offset_s, latest_s - event.time_s)
        latest_s = event.time_s + offset_s
        yield replace(event, time_s=latest_s)


def _read(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def _data_url(media_type: str, text: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(text.encode()).decode()}"
