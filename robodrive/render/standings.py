"""How the game in a journal stands at each moment: the round, whose move it is, and how it ended.

A journal holds the board and the turns, so the rules can play them again. It does not say how many
turns an undo took back. So every game that fits the scenes is kept, until a turn rules it out.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from robodrive.compiler.plan import Plan, Task
from robodrive.errors import InputError, Problem
from robodrive.executor.events import Event, Finished, Planned, Resumed, Started
from robodrive.executor.records import Heading
from robodrive.files.board import parse_board
from robodrive.files.program import parse_program
from robodrive.model.position import Outcome, Position
from robodrive.model.scene import Scene
from robodrive.model.turn import Turn
from robodrive.render.page.frames import Json
from robodrive.render.page.view import View, view_of
from robodrive.text import Message, Text, listed, sentences, titled

_MOST_GUESSES = 32


@dataclass(frozen=True, slots=True, eq=False)
class _Game:
    position: Position
    turns: int = 0
    earlier: _Game | None = None
    warnings: tuple[Problem, ...] = ()

    def after(self, turn: Turn) -> _Game:
        played = self.position.play(turn)
        return _Game(played.position, self.turns + 1, self, played.warnings)


@dataclass(frozen=True, slots=True, eq=False)
class _Guess:
    """The game after one plan, and the guess about the plan before that it rests on."""

    game: _Game
    before: _Guess | None = None


def standings(heading: Heading, events: Sequence[Event]) -> list[Json]:
    """Each has its `time_s` and `turn`, and once a game is over its `outcome` and `result`."""
    follower = _Follower(heading, events)
    found: list[Json] = [{"time_s": 0, **follower.standing}]
    for event in events:
        before = follower.standing
        follower.hear(event)
        if follower.standing != before:
            found.append({"time_s": round(event.time_s, 3), **follower.standing})
    end_s = round(events[-1].time_s, 3) if events else 0
    return [*found, {"time_s": end_s, **follower.standing, **follower.at_the_end()}]


class _Follower:
    def __init__(self, heading: Heading, events: Sequence[Event]) -> None:
        self.standing: Json = {"turn": ""}
        self._view = view_of(heading.game)
        self._plans = [event.plan for event in events if isinstance(event, Planned)]
        self._plan_of_task = {t.id: n for n, plan in enumerate(self._plans) for t in plan.tasks}
        self._games = dict(enumerate(_games(heading, events)))
        """By the number of plans done."""
        self._unfinished: set[int] = set()
        self._latest = 0
        last = len(self._plans)
        self._drives_home = False
        if last and last in self._games and not self._plans[-1].turn:
            # To drive home at the very end takes nothing back.
            self._drives_home = self._games[last].position.scene == heading.scene
        if self._drives_home:
            self._games[last] = self._games[last - 1]
        if last and self._plans[0].tasks:
            self._start(self._plans[0].tasks[0])

    def hear(self, event: Event) -> None:
        match event:
            case Planned(plan):
                self._unfinished |= {task.id for task in plan.tasks}
            case Resumed(abandoning=True):
                self._unfinished.clear()
            case Started(task) if self._plan_of_task[task.id] >= self._latest:
                self._latest = self._plan_of_task[task.id]
                self._start(task)
            case Finished(task):
                self._unfinished.discard(task.id)
                game = self._games.get(self._latest + 1)
                tasks = reversed(self._plans[self._latest].tasks)
                if (
                    game
                    and game.position.ended
                    and all(t.id not in self._unfinished for t in tasks)
                ):
                    self.standing = self.standing | _ending(self._view, game)

    def at_the_end(self) -> Json:
        game = self._games.get(len(self._plans))
        if self._unfinished and "result" not in self.standing:
            return _unfinished(Message("page.ended-unfinished"), Message("page.cut-short"))
        return _ending(self._view, game) if game else _unfinished(Message("page.unknown-game"))

    def _start(self, task: Task) -> None:
        turn, is_last = self._plans[self._latest].turn, self._latest + 1 == len(self._plans)
        if self._latest + 1 not in self._games:
            self.standing = {"turn": ""}
        elif turn:
            before = self._games[self._latest]
            self.standing = {"turn": _turn_words(self._view, before, turn, task.spot)}
        elif not (is_last and self._drives_home and "result" in self.standing):
            self.standing = {"turn": Message("page.going-back")}


def _turn_words(view: View, before: _Game, turn: Turn, spot: tuple[int, int] | None) -> Text:
    count = Message(f"page.count-{view.turn_noun}", number=before.turns + 1)
    row = spot[0] if spot and 0 <= spot[0] < len(turn.lines) else -1
    mover = view.mover(before.position, turn, row)
    return Message("page.whose-move", turn=count, name=titled(mover)) if mover else count


def _ending(view: View, game: _Game) -> Json:
    outcome, winners = game.position.outcome, game.position.winners
    result: Text = Message(f"page.ended-{outcome}")
    if outcome is Outcome.WON:
        result = Message("model.winners", names=listed(map(titled, winners)), count=len(winners))
    elif outcome is Outcome.LOST:
        reasons = [warning.text for warning in game.warnings if warning.code != "left-over"]
        return {"outcome": outcome, "result": result, "why": reasons[-1] if reasons else None}
    elif outcome is Outcome.UNFINISHED:
        mover = view.mover(game.position, None, -1)
        to_move = Message("page.to-move", name=titled(mover)) if mover else ""
        won = [Message("model.has-won", name=titled(winner)) for winner in winners]
        result = sentences(result, *won, to_move)
    return {"outcome": outcome, "result": result}


def _unfinished(*why: Text) -> Json:
    return {"outcome": Outcome.UNFINISHED, "result": sentences(*why)}


def _games(heading: Heading, events: Sequence[Event]) -> list[_Game]:
    """Before the first plan and after each, as far as the rules can follow the journal."""
    try:
        board = parse_board(heading.board_text)
        game = _Game(board.start.seeded(heading.event_seed))
        if board.game != heading.game:
            return []
        for turn in board.turns_of(parse_program(heading.played_before)):
            game = game.after(turn)
    except InputError:
        return []
    guesses = [_Guess(game)]
    for plan, scene in _plans_and_their_scenes(heading.scene, events):
        fitting: dict[_Game, _Guess] = {}
        for guess in guesses:
            for game in islice(_games_after(guess.game, plan, scene), _MOST_GUESSES):
                fitting.setdefault(game, _Guess(game, guess))
        if not fitting:
            break
        guesses = list(fitting.values())[:_MOST_GUESSES]
    games, best = [guesses[0].game], guesses[0]
    while best.before:
        best = best.before
        games.append(best.game)
    return games[::-1]


def _games_after(game: _Game, plan: Plan, scene: Scene) -> Iterator[_Game]:
    """Those that the plan can have led to, the likeliest first."""
    tidied, undoing = game.position.tidied()
    if plan.turn and plan.turn.lines and not game.position.ended:
        with suppress(InputError):
            if (after := game.after(plan.turn)).position.scene == scene:
                yield after
            return
        # In live play, a program that missed can be undone by a turn that no file may hold.
        if tidied != game.position and tidied.scene == scene:
            yield _Game(tidied, game.turns, game)
    elif undoing and any(effect.undoing for task in plan.tasks for effect in task.shows):
        yield game
    elif not plan.turn:
        earlier = game.earlier
        while earlier:
            if earlier.position.scene == scene:
                yield earlier
            earlier = earlier.earlier
        if game.position.scene == scene:
            yield game


def _plans_and_their_scenes(start: Scene, events: Sequence[Event]) -> Iterator[tuple[Plan, Scene]]:
    planned = done = start
    for event in events:
        match event:
            case Planned(plan):
                planned = planned.after(effect for task in plan.tasks for effect in task.shows)
                yield plan, planned
            case Finished(task):
                done = done.after(task.shows)
            case Resumed(abandoning=True):
                planned = done
