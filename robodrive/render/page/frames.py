"""Turns a run's events into frames, which `board.js` draws.

A frame is all that is on show from one event to the next. Its motions carry their own start and
length, so a page can draw any moment: a replay when it is scrubbed, and a live page after a reload.
Places are in squares, with the middle of a1 at (0, 0), and headings in degrees from east.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from robodrive.compiler.actions import Drive, Gesture, RotateBlock, Spin
from robodrive.compiler.plan import Command, Cue, Note, Task
from robodrive.executor.events import (
    Event,
    Finished,
    Halted,
    Planned,
    Resumed,
    Sampled,
    Started,
    TruePose,
)
from robodrive.executor.progress import Progress
from robodrive.games.witbots.rules.game import EVENT_LABEL
from robodrive.model.effects import Effect, Moved, Noted, TokenChanged, Turned, Won, Zapped
from robodrive.model.grid import Pose, Square
from robodrive.model.mat import Mat
from robodrive.model.scene import Scene
from robodrive.model.tokens import FLOOR_MARKS, NODES, Kind, Token
from robodrive.model.turn import Turn
from robodrive.render.art.catalogue import Cast, pictures
from robodrive.text import Text, titled

Json = dict[str, Any]

_TRAIL_SQUARES = 60
_EARLIER_CARDS = 23
_GLIDE_S = 0.5
"""What a person moves is shown gliding, once it is done."""


def describe_board(game: str, scene: Scene) -> Json:
    """What no move changes."""
    cast = Cast.of(game, scene.pieces)
    return {
        "game": game,
        "width": scene.width,
        "height": scene.height,
        "holes": sorted(scene.holes),
        "cast": {name: describe_piece(cast, name) for name in scene.pieces},
    }


def describe_piece(cast: Cast, name: str) -> Json:
    return {"art": cast.piece(name), "colour": cast.colour(name), "title": titled(name)}


def describe_tokens(cast: Cast, tokens: Iterable[Token]) -> list[Json]:
    """From the bottom of the pile up."""
    ordered = sorted(
        tokens, key=lambda t: (t.kind not in FLOOR_MARKS, t.kind is Kind.MARKER, t[:2], t.name)
    )
    return [
        {"art": cast.token(token), "at": token.square, "name": f"{token.name} on {token.square}"}
        | ({"node": True} if token.kind in NODES else {})
        for token in ordered
    ]


def place_of(pose: Pose) -> list[float]:
    return [*pose.square, 90 * pose.facing]


def true_place(pose: TruePose, mat: Mat) -> list[float]:
    x, y = (round(mm / mat.square_mm - 0.5, 3) for mm in (pose.x_mm, pose.y_mm))
    return [x, y, round(pose.heading_deg, 1)]


class Animator:
    """A listener. After each event, `frame` is what to show."""

    def __init__(self, game: str, scene: Scene, robots: Collection[str], mat: Mat) -> None:
        self.progress = Progress(scene)
        self.time_s = 0.0
        self._cast = Cast.of(game, scene.pieces)
        self._robots = robots
        self._mat = mat
        self._motions: dict[int, Json] = {}
        self._glides: list[Json] = []
        self._trails: dict[str, list[Square]] = {}
        self._truth: dict[str, TruePose] = {}
        self._caption: Text = ""
        self._card: str | None = None
        self._tokens: tuple[frozenset[Token], list[Json]] = (frozenset(), [])
        self._turn: Turn | None = None
        self._lines: list[Json] = []
        self._earlier_cards = 0

    def __call__(self, event: Event) -> None:
        self.progress(event)
        self.time_s = event.time_s
        self._glides = [g for g in self._glides if g["start_s"] + _GLIDE_S > event.time_s]
        match event:
            case Planned(plan) if plan.turn is None:
                self._trails = {}
                self._lay_out(None)
            case Started(task):
                self._start(task)
            case Finished(task):
                self._motions.pop(task.id, None)
                for effect in task.shows:
                    self._show(effect)
            case Halted():
                self._motions = {k: m | {"halt_s": event.time_s} for k, m in self._motions.items()}
                self._caption = event.problem.message
            case Resumed():
                self._motions, self._caption = {}, ""
            case Sampled(poses):
                self._truth |= poses

    @property
    def frame(self) -> Json:
        progress, scene = self.progress, self.progress.scene
        poses = {name: pose for name, pose in scene.pieces.items() if name not in self._robots}
        poses |= {name: pose for name, pose in progress.bodies.items() if name in self._robots}
        places = {name: place_of(pose) for name, pose in poses.items()}
        motions = [*self._motions.values(), *self._glides]
        if progress.halted:
            known = {n: true_place(p, self._mat) for n, p in self._truth.items() if n in places}
            places |= known
            motions = [motion for motion in motions if motion.get("piece") not in known]
        return {
            "tokens": self._described_tokens(scene),
            "pieces": places,
            "ghosts": {name: place_of(pose) for name, pose in self._ghosts(poses).items()},
            "cargo": self._cargo(scene),
            "motions": motions,
            "trails": self._trails,
            "lines": self._lines,
            "lit": progress.spot and [progress.spot[0], progress.spot[1] + self._earlier_cards],
            "card": self._card,
            "caption": self._caption,
        }

    def _ghosts(self, poses: Mapping[str, Pose]) -> Mapping[str, Pose]:
        """Where a piece belongs: after a halt, or while its robot has made way for another."""
        moving = {motion.get("piece") for motion in self._motions.values()}
        if self.progress.halted:
            return {name: pose for name, pose in poses.items() if name in moving}
        return {
            name: pose
            for name, pose in self.progress.scene.pieces.items()
            if name not in moving and (name not in poses or poses[name].square != pose.square)
        }

    def _described_tokens(self, scene: Scene) -> list[Json]:
        if self._tokens[0] is not scene.tokens:
            self._tokens = scene.tokens, describe_tokens(self._cast, scene.tokens)
        return self._tokens[1]

    def _lay_out(self, turn: Turn | None) -> None:
        """A turtle's turns of one card each make one growing row, as they do on a table."""
        lines = turn.lines if turn else ()
        rows = [{"label": n.label, "cards": [card.word for card in n.cards]} for n in lines]
        earlier: list[str] = []
        if self._is_one_card(turn) and self._is_one_card(self._turn):
            same_turtle = self._lines[0]["label"] == rows[0]["label"]
            earlier = self._lines[0]["cards"][-_EARLIER_CARDS:] if same_turtle else []
            rows[0]["cards"] = [*earlier, lines[0].cards[0].word]
        self._turn, self._lines, self._earlier_cards = turn, rows, len(earlier)

    def _is_one_card(self, turn: Turn | None) -> bool:
        lengths = [len(line.cards) for line in turn.lines] if turn else []
        return self._cast.game == "turtles" and lengths == [1]

    def _cargo(self, scene: Scene) -> dict[str, str]:
        """A rover whose drone is not on the ground carries it."""
        if self._cast.game != "witbots":
            return {}
        waiting = {token.owner for token in scene.tokens if token.kind is Kind.DRONE}
        return {
            name: self._cast.token(Token(Kind.DRONE, pose.square, name))
            for name, pose in scene.pieces.items()
            if name not in waiting
        }

    def _start(self, task: Task) -> None:
        if self.progress.turn is not self._turn:
            self._lay_out(self.progress.turn)
        word = task.card.word if task.card else None
        self._card = word if f"card-{word}" in pictures() else None
        if isinstance(task.job, Cue | Note):
            self._caption = task.job.text
            if task.spot and any(isinstance(effect, Noted) for effect in task.shows):
                self._annotate(task.spot[0], task.job.text)
        else:
            self._caption = f"{task.job.text}."
            timing = {"start_s": round(self.time_s, 3), "seconds": round(task.seconds, 3)}
            self._motions[task.id] = _motion_of(task.job, task.shows) | timing

    def _annotate(self, row: int, text: Text) -> None:
        """An event takes no time, so its words stay beside its card."""
        self._lines = [
            line | {"note": text} if index == row and line["label"] == EVENT_LABEL else line
            for index, line in enumerate(self._lines)
        ]

    def _show(self, effect: Effect) -> None:
        timing = {"start_s": round(self.time_s, 3), "seconds": _GLIDE_S}
        if isinstance(effect, Moved):
            self._lay_trail(effect)
        match effect:
            case TokenChanged(Token() as old, Token() as new) if old.square != new.square:
                slide = {"art": self._cast.token(new), "from": old.square, "to": new.square}
                self._glides.append({"type": "slide", **slide, **timing})
            case Moved() | Turned() if effect.piece not in self._robots:
                glide = {"from": place_of(effect.before), "to": place_of(effect.after)}
                self._glides.append({"type": "glide", "piece": effect.piece, **glide, **timing})
            case Won(piece):
                self._caption = f"{titled(piece)} wins!"

    def _lay_trail(self, moved: Moved) -> None:
        trail = self._trails.get(moved.piece, [])
        if trail[-1:] != [moved.before.square]:
            trail = [moved.before.square]
        trail = trail[:-1] if moved.undoing else [*trail, moved.after.square][-_TRAIL_SQUARES:]
        self._trails = {**self._trails, moved.piece: trail}


def _motion_of(command: Command, shows: tuple[Effect, ...]) -> Json:
    action = command.action
    if isinstance(action, RotateBlock):
        return {"type": "rotate", "corner": action.corner, "degrees": 90 * action.quarter_turns}
    motion: Json = {"piece": command.piece}
    if isinstance(action, Drive) and command.after:
        return motion | {"type": "drive", "to": command.after.square}
    if isinstance(action, Spin):
        return motion | {"type": "spin", "degrees": 90 * action.quarter_turns}
    target = next((effect.target for effect in shows if isinstance(effect, Zapped)), None)
    return motion | {"type": action if isinstance(action, Gesture) else None, "to": target}


def film(animator: Animator, events: Iterable[Event]) -> Iterator[Json]:
    """The first frame whole, and after it only what changes, each with its `time_s`."""
    shown: Mapping[str, Any] = animator.frame
    yield {"time_s": 0, **shown}
    for event in events:
        animator(event)
        if isinstance(event, Sampled):
            continue
        frame = animator.frame
        if changes := {k: v for k, v in frame.items() if v is not shown[k] and v != shown[k]}:
            yield {"time_s": round(event.time_s, 3), **changes}
        shown = frame
