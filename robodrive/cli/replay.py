"""`robodrive replay`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from robodrive.cli import options, output
from robodrive.files.writing import refuse_other_kinds, refuse_to_replace, write_atomically
from robodrive.text import Message


def command(
    journal: Annotated[
        Path, Argument(metavar="JOURNAL", help="The journal of a run, as from `run --journal`.")
    ],
    file: Annotated[Path, Option("--output", "-o", metavar="FILE.html", help="The page to write.")],
    as_json: options.Json = False,
) -> None:
    """Turn a run into one web page, with play, pause and scrubbing."""
    from robodrive.executor.journal import load_journal
    from robodrive.render.replay import replay_page

    loaded = load_journal(journal)
    refuse_to_replace(file, [journal])
    refuse_other_kinds(file, ".html", ".htm", opening="<!doctype html>")
    write_atomically(file, replay_page(loaded))
    if as_json:
        output.emit({"format": 1, "file": str(file), "simulated": loaded.heading.simulated})
    else:
        output.say(Message("cli.replay-wrote", file=file))
