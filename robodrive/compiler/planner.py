"""Gives steps their order, turn after turn.

A task waits for the last one before it that used any of the same pieces or squares. Since the
steps are safe one after another, they are safe in any order that keeps to those waits, however late
any robot is: the action dependency graph of Hönig et al. (2019).
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import takewhile

from robodrive.compiler.actions import RotateBlock
from robodrive.compiler.plan import Command, Job, Plan, Resource, Task
from robodrive.compiler.restore import compile_restore
from robodrive.compiler.script import Script, Step
from robodrive.compiler.stage import Stage
from robodrive.compiler.turns import compile_turn
from robodrive.errors import InputError
from robodrive.model.effects import Effect
from robodrive.model.position import Played
from robodrive.model.scene import Scene
from robodrive.model.turn import Turn
from robodrive.text import Text


class Planner:
    """Without `together`, each task simply waits for the one before it."""

    def __init__(
        self, stage: Stage, *, together: bool = False, step: bool = False, first_serial: int = 0
    ) -> None:
        self.stage = stage
        self.next_id = 1
        self._first_serial = first_serial
        self._together = together and not step
        self.step = step
        self._last_users: dict[Resource, int] = {}
        self._warned: set[Text] = set()

    def turn(self, turn: Turn | None, effects: Sequence[Effect]) -> Plan:
        """With no turn, the effects only put things back, and Step does not pause in them."""
        step = self.step and turn is not None
        return self._plan(turn, compile_turn(effects, self.stage, step=step))

    def turns(self, turns: Sequence[Played]) -> list[Plan]:
        """Of a live game. If one is refused, the planner is left as it was."""
        stage, plans = self.stage, []
        try:
            for played in turns:
                # A program that missed is first undone, which is no part of the new turn.
                if undoing := list(takewhile(lambda effect: effect.undoing, played.effects)):
                    plans.append(self.turn(None, undoing))
                plans.append(self.turn(played.turn, played.effects[len(undoing) :]))
        except InputError:
            self.stage = stage
            raise
        return plans

    def restore(self, scene: Scene, lifted: Collection[str] = ()) -> Plan:
        return self._plan(None, compile_restore(scene, self.stage, lifted))

    def _plan(self, turn: Turn | None, script: Script) -> Plan:
        self.stage = script.stage
        tasks = []
        for step in script.steps:
            tasks.append(
                Task(
                    self.next_id,
                    self._numbered(step.job),
                    self._waits(step),
                    step.shows,
                    step.card,
                    step.spot if turn else None,
                )
            )
            self.next_id += 1
        warnings = {w.text: w for w in reversed(script.warnings) if w.text not in self._warned}
        self._warned.update(warnings)
        return Plan(turn, tuple(tasks), tuple(warnings.values()))

    def _numbered(self, job: Job) -> Job:
        if isinstance(job, Command) and isinstance(job.action, RotateBlock):
            serial = (self._first_serial + self.next_id) % 0xFFFF + 1
            return replace(job, action=replace(job.action, serial=serial))
        return job

    def _waits(self, step: Step) -> tuple[int, ...]:
        if not self._together or not step.uses:
            return (self.next_id - 1,) if self.next_id > 1 else ()
        waits = {self._last_users[used] for used in step.uses if used in self._last_users}
        self._last_users.update(dict.fromkeys(step.uses, self.next_id))
        return tuple(sorted(waits))
