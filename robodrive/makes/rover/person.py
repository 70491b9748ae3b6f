"""Somebody at a simulated rover, who does as asked and answers from what physically happened."""

from __future__ import annotations

import asyncio

from robodrive.devices.guide import Question
from robodrive.makes.rover.emulator import Rover
from robodrive.model.grid import Facing, Pose, Square
from robodrive.sim.world import World

_PRESS_S = 0.3
_HANDLING_S = 0.6
_TURNING_S = 3.5
_VISIBLE_TURN_MM = 10.0


class Helper:
    def __init__(self, world: World, piece: str) -> None:
        rover = world.devices[piece]
        assert isinstance(rover, Rover)
        self._body = rover.body
        self._floor = world.floor
        self._piece = piece
        self._mark_mm = (0.0, 0.0)
        self._saw_light = self._heard_tone = False
        self._turned_before_mm = list(self._body.turned_mm)
        self._way = "forwards"
        world.watchers.append(self._watch)

    async def __call__(self, question: Question) -> str:
        if question.choices or question.unit:
            answer = self._observe(question.key)
        else:
            self._do(question.key)
            await asyncio.sleep(_TURNING_S if question.key == "turn-left-by-hand" else _HANDLING_S)
            answer = ""
        self._saw_light = self._heard_tone = False
        self._turned_before_mm = list(self._body.turned_mm)
        return answer

    def _watch(self) -> None:
        body = self._body
        self._saw_light |= body.light and "light-dead" not in body.mistakes
        self._heard_tone |= bool(body.tone_hz) and "buzzer-dead" not in body.mistakes

    def _put_down(self, square: Square) -> None:
        self._floor.place(self._piece, Pose(square, Facing.EAST))

    def _do(self, key: str) -> None:
        match key:
            case "on-paper" | "on-first-square":
                self._put_down(Square(0, 0))
            case "on-straight-line":
                start = Square(0, self._floor.scene.height // 2)
                self._put_down(start)
                self._mark_mm = self._floor.mat.centre_mm(start)
            case "press-bumper":
                self._body.suffer("bump", _PRESS_S)
            case "press-button":
                self._body.suffer("button", _PRESS_S)
            case "left-sensor-on-line" | "right-sensor-on-line":
                self._put_down(Square(0, 0))
                sensor = self._body.sensors[0 if key.startswith("left") else 1]
                self._body.disc.y_mm = self._floor.mat.square_mm - sensor.left_mm
            case "rear-sensor-on-line":
                self._put_down(Square(0, 0))
                self._body.disc.x_mm = self._floor.mat.square_mm - self._body.rear_sensor.ahead_mm
            case "turn-left-by-hand":
                self._body.suffer("turned-left", 90)
            case "wheels-free" | "in-the-air":
                self._floor.place(self._piece, None)
            case _:
                raise KeyError(key)

    def _observe(self, key: str) -> str:
        disc = self._body.disc
        answers = {
            "saw-light": "yes" if self._saw_light else "no",
            "heard-buzzer": "yes" if self._heard_tone else "no",
            "which-way": self._way,
            # A ruler is read to the millimetre.
            "square-size": f"{self._floor.mat.square_mm:.0f}",
            "distance-ahead": f"{disc.x_mm - self._mark_mm[0]:.0f}",
            "distance-left": f"{disc.y_mm - self._mark_mm[1]:.0f}",
        }
        return self._which_wheel() if key == "which-wheel" else answers[key]

    def _which_wheel(self) -> str:
        wheels = zip(("left", "right"), self._body.turned_mm, self._turned_before_mm, strict=True)
        turned = {
            side: now_mm - before_mm
            for side, now_mm, before_mm in wheels
            if abs(now_mm - before_mm) > _VISIBLE_TURN_MM
        }
        self._way = "forwards" if sum(turned.values()) > 0 else "backwards"
        return "both" if len(turned) > 1 else next(iter(turned), "neither")
