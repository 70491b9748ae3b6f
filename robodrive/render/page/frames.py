"""Turns a run into frames, which `board.js` draws.

A frame is all that is on show from one event to the next. Its motions carry their own start and
length, so a page can draw any moment: a replay when it is scrubbed, and a live page after a reload.
Places are in squares, with the middle of a1 at (0, 0), and headings in degrees from east.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from robodrive.compiler.actions import Drive, Gesture, RotateBlock, Spin
from robodrive.compiler.plan import Command, Cue, Plan, Task
from robodrive.executor import events
from robodrive.model.effects import Effect, Moved, Noted, TokenChanged, Turned, Won, Zapped
from robodrive.model.grid import Pose, Square
from robodrive.model.mat import Mat
from robodrive.model.scene import Scene
from robodrive.model.tokens import FLOOR_MARKS, NODES, Kind, Token
from robodrive.model.turn import Turn
from robodrive.render.art.catalogue import Cast, pictures
from robodrive.render.page.view import view_of
from robodrive.text import Message, Text, titled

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
        {"art": cast.token(token), "at": token.square}
        | {"name": Message("page.token-on", token=token.text, square=token.square)}
        | ({"node": True} if token.kind in NODES else {})
        for token in ordered
    ]


def place_of(pose: Pose) -> list[float]:
    return [*pose.square, 90 * pose.facing]


def true_place(pose: events.TruePose, mat: Mat) -> list[float]:
    x, y = (round(mm / mat.square_mm - 0.5, 3) for mm in (pose.x_mm, pose.y_mm))
    return [x, y, round(pose.heading_deg, 1)]


class Animator:
    """`frame` is what to show. It is a run's listener, or is told of each task by `show_plans`."""

    def __init__(self, game: str, scene: Scene, robots: Collection[str], mat: Mat) -> None:
        self.time_s = 0.0
        self._view = view_of(game)
        self._cast = Cast.of(game, scene.pieces)
        self._scene = scene
        self._robots = robots
        self._bodies: dict[str, Pose | None] = dict(scene.pieces)
        self._mat = mat
        self._halted = False
        self._motions: dict[int, Json] = {}
        self._glides: list[Json] = []
        self._trails: dict[str, list[Square]] = {}
        self._truth: dict[str, events.TruePose] = {}
        self._caption: Text = ""
        self._card: str | None = None
        self._tokens: tuple[frozenset[Token], list[Json]] = (frozenset(), [])
        self._turn_of_task: dict[int, Turn | None] = {}
        self._turn: Turn | None = None
        self._lines: list[Json] = []
        self._spot: tuple[int, int] | None = None
        self._via: tuple[int, ...] = ()
        self._earlier_cards = 0

    def __call__(self, event: events.Event) -> None:
        self.advance(event.time_s)
        match event:
            case events.Planned(plan):
                self.expect(plan)
            case events.Started(task):
                self.start(task)
            case events.Finished(task):
                self.finish(task)
            case events.Halted():
                self._motions = {k: m | {"halt_s": event.time_s} for k, m in self._motions.items()}
                self._halted, self._caption = True, event.problem.text
            case events.Resumed():
                self._halted, self._motions, self._caption = False, {}, ""
                if event.abandoning:
                    self._turn_of_task.clear()
            case events.Sampled(poses):
                self._truth |= poses

    def advance(self, time_s: float) -> None:
        self.time_s = time_s
        self._glides = [glide for glide in self._glides if glide["start_s"] + _GLIDE_S > time_s]

    def expect(self, plan: Plan) -> None:
        if not self._turn_of_task:  # The last words of the turn before are stale by now.
            self._caption, self._card = "", None
        self._turn_of_task |= {task.id: plan.turn for task in plan.tasks}
        if plan.turn is None:
            self._trails = {}
            self._lay_out(None)

    def start(self, task: Task) -> None:
        if (turn := self._turn_of_task.get(task.id)) is not self._turn:
            self._lay_out(turn)
        word = task.card.word if task.card else None
        self._spot, self._card = task.spot, word if f"card-{word}" in pictures() else None
        self._via = task.card.address.via if task.card and task.spot else ()
        if isinstance(task.job, Command):
            self._caption = Message("page.doing", command=task.job.text)
            timing = {"start_s": round(self.time_s, 3), "seconds": round(task.seconds, 3)}
            self._motions[task.id] = _motion_of(task.job, task.shows) | timing
        else:
            self._caption = task.job.text
            if task.spot and any(isinstance(effect, Noted) for effect in task.shows):
                self._annotate(task.spot[0], task.job.text)

    def finish(self, task: Task) -> None:
        self._motions.pop(task.id, None)
        self._turn_of_task.pop(task.id, None)
        self._scene = self._scene.after(task.shows)
        if isinstance(task.job, Cue):
            self._bodies |= {each.piece: each.pose for each in task.job.placements}
        elif isinstance(task.job, Command) and task.job.after:
            self._bodies[task.job.piece] = task.job.after
        for effect in task.shows:
            self._show(effect)

    @property
    def frame(self) -> Json:
        scene = self._scene
        poses = {name: pose for name, pose in scene.pieces.items() if name not in self._robots}
        poses |= {n: pose for n, pose in self._bodies.items() if pose and n in self._robots}
        places = {name: place_of(pose) for name, pose in poses.items()}
        motions = [*self._motions.values(), *self._glides]
        if self._halted:
            known = {n: true_place(p, self._mat) for n, p in self._truth.items() if n in places}
            places |= known
            motions = [motion for motion in motions if motion.get("piece") not in known]
        if self._tokens[0] is not scene.tokens:
            self._tokens = scene.tokens, describe_tokens(self._cast, scene.tokens)
        return {
            "tokens": self._tokens[1],
            "pieces": places,
            "ghosts": {name: place_of(pose) for name, pose in self._ghosts(poses).items()},
            "cargo": {name: self._cast.token(t) for name, t in self._view.cargo(scene).items()},
            "motions": motions,
            "trails": self._trails,
            "lines": self._lines,
            "lit": self._spot and [self._spot[0], self._spot[1] + self._earlier_cards],
            "via": self._via,
            "card": self._card,
            "caption": self._caption,
        }

    def _ghosts(self, poses: Mapping[str, Pose]) -> Mapping[str, Pose]:
        """Where a piece belongs: after a halt, or while its robot has made way for another."""
        moving = {motion.get("piece") for motion in self._motions.values()}
        if self._halted:
            return {name: pose for name, pose in poses.items() if name in moving}
        return {
            name: pose
            for name, pose in self._scene.pieces.items()
            if name not in moving and (name not in poses or poses[name].square != pose.square)
        }

    def _lay_out(self, turn: Turn | None) -> None:
        lines = turn.lines if turn else ()
        rows: list[Json] = [{"label": n.label, "cards": [c.word for c in n.cards]} for n in lines]
        earlier = []
        if turn and self._turn and self._view.continues(self._turn, turn):
            earlier = self._lines[0]["cards"][-_EARLIER_CARDS:]
            rows[0]["cards"][:0] = earlier
        self._turn, self._lines, self._earlier_cards = turn, rows, len(earlier)

    def _annotate(self, row: int, text: Text) -> None:
        self._lines = [
            line | {"note": text} if n == row and line["label"] in self._view.noted_lines else line
            for n, line in enumerate(self._lines)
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
                self._caption = Message("page.wins", name=titled(piece))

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


def changing_frames(animator: Animator, steps: Iterable[None]) -> Iterator[Json]:
    """The first frame whole, then what each step has changed, each with its `time_s`."""
    shown = animator.frame
    yield {"time_s": 0, **shown}
    for _ in steps:
        frame = animator.frame
        if changes := {k: v for k, v in frame.items() if v is not shown[k] and v != shown[k]}:
            yield {"time_s": round(animator.time_s, 3), **changes}
        shown = frame
