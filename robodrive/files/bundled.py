"""The boards that come with robodrive. Each GAME/NAME.toml has its solution in GAME/NAME.txt."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from robodrive.games import all_games

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the boards inside the package; a checkout has them beside it.
FOLDER = _PACKAGE / "boards" if (_PACKAGE / "boards").is_dir() else _PACKAGE.parent / "boards"


@cache
def bundled_paths() -> dict[str, Path]:
    """By full name, which is GAME/NAME."""
    paths = (path for game in all_games() for path in sorted((FOLDER / game).glob("*.toml")))
    return {f"{path.parent.name}/{path.stem}": path for path in paths}


def find_bundled(name: str) -> str | None:
    """The full name of a board, given that or its last part, which is unique."""
    wanted = name.lower().replace("\\", "/")
    found = (full for full, path in bundled_paths().items() if wanted in (full, path.stem))
    return next(found, None)


def example_board() -> str:
    """The name to give in a message that shows how to name one."""
    return next(game.demo for game in all_games().values() if game.demo)


def solution_path(full_name: str) -> Path:
    return bundled_paths()[full_name].with_suffix(".txt")
