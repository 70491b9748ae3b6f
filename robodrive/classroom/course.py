"""The boards on offer: the bundled course, and the teacher's own."""

from __future__ import annotations

from dataclasses import asdict

from robodrive.classroom import limits
from robodrive.errors import InputError
from robodrive.files.board import Board, bundled_boards
from robodrive.games import Game, all_games, find_game
from robodrive.model.mat import Mat
from robodrive.render.art.catalogue import emblem
from robodrive.render.page.frames import Animator, Json, describe_board
from robodrive.text import Message


def describe(board: Board) -> Json:
    about = {"title": board.shown_title, "hint": board.shown_hint, "lesson": board.lesson}
    editable = find_game(board.game).has("editor")
    return describe_board(board.game, board.start.scene) | about | {"editable": editable}


def _describe_game(game: Game) -> Json:
    about = {"name": game.name, "title": game.text, "art": emblem(game.name)}
    return about | {
        "timer": bool(game.timer_s),
        "opponent": game.opponent and asdict(game.opponent),
    }


class Course:
    """A page names a board by a key of this class's making, and never by a path."""

    def __init__(self) -> None:
        self.won: set[str] = set()
        self._own: dict[str, Board] = {}
        self._bundled = {board.name: board for board in bundled_boards()}

    def add(self, board: Board) -> str:
        """Its key."""
        if board.name in self._bundled and self._bundled[board.name].text == board.text:
            return board.name
        if known := next((key for key, own in self._own.items() if own.text == board.text), None):
            return known
        if len(self._own) >= limits.OWN_BOARDS:
            raise InputError("too-large", Message("classroom.course-full"))
        key = f"own-{len(self._own) + 1}"
        self._own[key] = board
        return key

    def find(self, key: str) -> Board:
        if board := self._own.get(key) or self._bundled.get(key):
            return board
        raise InputError("board-not-found", Message("classroom.course-no-such-board"))

    def after(self, key: str) -> str | None:
        keys = list(self._bundled)
        following = keys[keys.index(key) + 1 :][:1] if key in keys else []
        game = self.find(key).game
        return next((each for each in following if self._bundled[each].game == game), None)

    def view(self) -> Json:
        boards = [
            {
                "key": key,
                "own": key in self._own,
                "won": key in self.won,
                "board": describe(board),
                "frame": Animator(board.game, board.start.scene, (), Mat()).frame,
            }
            for key, board in (self._own | self._bundled).items()
        ]
        games = all_games().values()
        levels = next((game.opponent.levels for game in games if game.opponent), ())
        return {"boards": boards, "games": list(map(_describe_game, games)), "levels": levels}
