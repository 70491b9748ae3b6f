"""The boards on offer: the bundled course, and the teacher's own in the class folder."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from robodrive.classroom import limits
from robodrive.classroom.folder import RECORDS, ClassFolder
from robodrive.classroom.names import label_from
from robodrive.classroom.records import LessonRecord
from robodrive.errors import InputError, Problem
from robodrive.files.board import Board, bundled_boards, parse_board
from robodrive.files.folders import BOARD_COPY
from robodrive.files.text import as_ascii, read_text
from robodrive.games import Game, all_games, find_game
from robodrive.model.mat import Mat
from robodrive.render.art.catalogue import emblem
from robodrive.render.page.frames import Animator, Json, describe_board
from robodrive.text import Message

_VERSIONS_KEPT = 20
_PLAYED = f"{RECORDS}/boards"
"""Holds KEY/NAME.toml for each own board that was set, so that no edit changes a game under way."""

WayBack = tuple[Message, Callable[[], None]]
"""What happened, and what undoes it."""


class BoardFiles(NamedTuple):
    """Each by its path in the folder."""

    boards: dict[str, Board]
    unreadable: list[Problem]


def describe(board: Board) -> Json:
    about = {"title": board.shown_title, "hint": board.shown_hint, "lesson": board.lesson}
    editable = find_game(board.game).has("editor")
    return describe_board(board.game, board.start.scene) | about | {"editable": editable}


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def stem_of(board: Board) -> str:
    return label_from(PureWindowsPath(board.name).stem) or "board"


def read_board_files(folder: Path) -> BoardFiles:
    """In the folder, and one level down. A TOML file with no grid is not meant as a board."""
    found = BoardFiles({}, [])
    paths = [*folder.glob("[!.]*.toml"), *folder.glob("[!.]*/[!.]*.toml")]
    for path in [*sorted(paths), *sorted(folder.glob(f"{_PLAYED}/*/*.toml"))]:
        file = path.relative_to(folder).as_posix()
        try:
            text = read_text(path)
            if _is_a_copy(file) or "grid" in as_ascii(text).lower():
                found.boards[file] = _parsed(text, file)
        except InputError as error:
            found.unreadable.append(error.problem)
    return found


@lru_cache(maxsize=4 * limits.OWN_BOARDS)
def _parsed(text: str, file: str) -> Board:
    board = parse_board(text, file)
    return replace(board, name=Path(file).parent.name) if _is_a_copy(file) else board


def _is_a_copy(file: str) -> bool:
    """Whether it is the one that lies beside a board's programs."""
    return file.endswith(f"/{BOARD_COPY}")


class Course:
    """A page names a board by a key of this class's making, and never by a path.

    A bundled board's key is its name. Any other's comes from its text, and so outlasts the server.
    """

    def __init__(self, folder: ClassFolder, lesson: LessonRecord) -> None:
        self.unreadable: list[Problem] = []
        self.revision = 0
        """Goes up whenever a board is saved or removed."""
        self._folder, self._lesson = folder, lesson
        self._bundled = {board.name: board for board in bundled_boards()}
        self._bundled_texts = {board.text: name for name, board in self._bundled.items()}
        self._known = dict(self._bundled)
        self._files: dict[str, Board] = {}
        self._named: list[str] = []
        """The keys of boards from outside the folder."""
        self.take_in(read_board_files(folder.path))

    @property
    def won(self) -> set[str]:
        return set(self._lesson.stars)

    @property
    def keys(self) -> list[str]:
        """Of all that Boards shows: the teacher's own, and then the course."""
        files = self._own_files
        copies = [self.key_of_copy(b) for file, b in self._files.items() if _is_a_copy(file)]
        others = [key for key in (*self._named, *copies) if key not in self._lesson.hidden_boards]
        own = dict.fromkeys([*files, *others])
        return [*(key for key in own if key not in self._bundled), *self._bundled]

    def take_in(self, files: BoardFiles) -> None:
        self._folder.forget(self._files.keys() - files.boards.keys())
        self._files, self.unreadable = files
        self._recognise_reworded_files()
        # The teacher's file has the latest words, so it comes last.
        for file in sorted(self._files, key=lambda f: (f[0] != ".", not _is_a_copy(f))):
            self._know(self._files[file])
            self._folder.assume(file, self._files[file].text)

    def add(self, board: Board) -> str:
        """One that the command line names. Returns its key."""
        if (key := self._know(board)) not in self._bundled:
            self._named.append(key)
            self._show(key)
        return key

    def key_of(self, board: Board) -> str:
        of_text = self._bundled_texts.get(board.text) or f"own-{digest(board.text)}"
        return self._lesson.board_keys.get(of_text, of_text)

    def key_of_copy(self, copy: Board) -> str:
        """A board whose words have been edited since is still the same board."""
        key, listed = self.key_of(copy), [*self._own_files, *self._bundled]
        if key in listed or key in self._named:
            return key
        twins = (k for k in listed if stem_of(self._known[k]) == stem_of(copy))
        return next((k for k in twins if self._known[k].start == copy.start), key)

    def copy_in(self, subfolder: str) -> Board | None:
        return self._files.get(f"{subfolder}/{BOARD_COPY}")

    def is_bundled(self, key: str) -> bool:
        return key in self._bundled

    def has(self, key: str) -> bool:
        return key in self._known

    def find(self, key: str) -> Board:
        if key not in self._known:
            raise InputError("board-not-found", Message("classroom.course-no-such-board"))
        return self._known[key]

    def hold(self, key: str) -> None:
        """Keep a copy of a board that is set, whatever becomes of its file."""
        if key not in self._bundled:
            self._folder.put(self._held_file(key), self.find(key).text)

    def file_of(self, key: str) -> str | None:
        """The teacher's own file for it in the folder."""
        return self._own_files.get(key)

    def name_for_programs(self, key: str) -> str:
        """For a `# board:` line. It holds wherever the program is saved, whatever is edited."""
        if key in self._bundled:
            return key
        if key in self._named and (path := Path(self.find(key).name)).is_file():
            return str(path.absolute())
        self.hold(key)
        return str(self._folder.path / self._held_file(key))

    def save(self, board: Board, in_place_of: str | None = None) -> tuple[str, WayBack | None]:
        """As a file in the folder. Returns its key, and the way back to any that it replaces."""
        key = self.key_of(board)
        if key in self._bundled or (self.file_of(key) and self.find(key).text == board.text):
            return key, None
        old = in_place_of if in_place_of in self.keys and in_place_of not in self._bundled else None
        file = self.file_of(old or "")
        if not file and len(self._own_files) >= limits.OWN_BOARDS:
            message = Message("classroom.course-full", most=limits.OWN_BOARDS)
            raise InputError("too-large", message)
        file = file or self._free_file(stem_of(board))
        way_back = None
        if old:
            message = Message("classroom.board-replaced", title=board.shown_title)
            way_back = message, self._restorer(old, file)
            if self.find(old).start == board.start:
                self._lesson.board_keys[f"own-{digest(board.text)}"] = old
            else:
                self._hide(old)
                self._lesson.earlier_versions[key] = self._lesson.versions_of(old)[:_VERSIONS_KEPT]
        self._put(file, replace(board, name=file))
        return self.key_of(board), way_back

    def remove(self, key: str) -> WayBack:
        if key in self._bundled or key not in self.keys:
            raise InputError("board-not-found", Message("classroom.course-not-own"))
        undo = self._restorer(key, self.file_of(key))
        self._hide(key)
        while file := self.file_of(key):
            self._put(file, None)
        return Message("classroom.board-removed", title=self.find(key).shown_title), undo

    def star(self, key: str) -> None:
        if key not in self._lesson.stars:
            self._lesson.stars.append(key)

    def after(self, key: str) -> str | None:
        keys = list(self._bundled)
        following = keys[keys.index(key) + 1 :][:1] if key in keys else []
        game = self.find(key).game
        return next((each for each in following if self._bundled[each].game == game), None)

    def view(self) -> Json:
        won = self.won
        boards = [
            {
                "key": key,
                "own": key not in self._bundled,
                "won": key in won,
                "board": describe(board := self._known[key]),
                "frame": Animator(board.game, board.start.scene, (), Mat()).frame,
            }
            for key in self.keys
        ]
        games = all_games().values()
        return {
            "boards": boards,
            "games": list(map(_describe_game, games)),
            "levels": next((game.opponent.levels for game in games if game.opponent), ()),
            "unreadable": list(map(str, self.unreadable)),
        }

    @property
    def _own_files(self) -> dict[str, str]:
        return {
            self.key_of(board): file
            for file, board in self._files.items()
            if not (_is_a_copy(file) or file.startswith(RECORDS))
        }

    def _recognise_reworded_files(self) -> None:
        """A board that was set keeps its key, if only the words in its file have been edited."""
        own = self._own_files
        held = {Path(f).parent.name: b for f, b in self._files.items() if f.startswith(_PLAYED)}
        for key, file in own.items():
            board = self._files[file]
            for old_key, old in () if key in held or key in self._bundled else held.items():
                if old_key not in own and (stem_of(old), old.start) == (
                    stem_of(board),
                    board.start,
                ):
                    self._lesson.board_keys[f"own-{digest(board.text)}"] = old_key

    def _know(self, board: Board) -> str:
        if (key := self.key_of(board)) not in self._bundled:
            self._known[key] = board
        return key

    def _put(self, file: str, board: Board | None) -> None:
        self._folder.put(file, board.text if board else None)
        self._files.pop(file, None)
        self.revision += 1
        if board:
            self._files[file] = board
            self._know(board)

    def _restorer(self, key: str, file: str | None) -> Callable[[], None]:
        """It makes this board and this file what they are now."""
        board, in_file = self.find(key), self._files.get(file or "")

        def restore() -> None:
            self._show(key)
            self._known[key] = board
            if file:
                self._put(file, in_file)

        return restore

    def _show(self, key: str) -> None:
        self._lesson.hidden_boards = [each for each in self._lesson.hidden_boards if each != key]

    def _hide(self, key: str) -> None:
        if key not in self._lesson.hidden_boards:
            self._lesson.hidden_boards.append(key)

    def _held_file(self, key: str) -> str:
        return f"{_PLAYED}/{key}/{stem_of(self.find(key))}.toml"

    def _free_file(self, stem: str) -> str:
        taken = {file.casefold() for file in self._files}
        stems = (f"{stem}-{n}" if n > 1 else stem for n in range(1, 10 * limits.OWN_BOARDS))
        files = (f"{each}.toml" for each in stems)
        path = self._folder.path
        return next(f for f in files if f.casefold() not in taken and not (path / f).exists())


def _describe_game(game: Game) -> Json:
    about = {"name": game.name, "title": game.text, "art": emblem(game.name), "solo": game.solo}
    return about | {
        "timer": bool(game.timer_s),
        "opponent": game.opponent and asdict(game.opponent),
    }
