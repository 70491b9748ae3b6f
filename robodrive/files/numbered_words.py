"""Reads cards for a caller that has no `Vocabulary`."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from robodrive.files.file_format import format_of
from robodrive.games import all_games
from robodrive.model.turn import Line


def read_numbered_cards(line: Line, known: Collection[str], noun: str) -> Line:
    found = [each for game in all_games() if (each := format_of(game).vocabulary)]
    spellings = {word: also for each in found for word, also in each.spellings.items()}
    return replace(found[0], words=known, noun=noun, spellings=spellings).read(line)
