"""The firmware of Root and Create 3, as far as its protocol is published and robodrive uses it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import ClassVar

from robodrive.sim.chassis import Build, ReadyMadeRobot, Wheel
from robodrive.sim.faults import FaultKind
from robodrive.sim.floor import Body
from robodrive.sim.world import World
from robodrive.wire import irobot
from robodrive.wire.irobot import Message, Packet

STALL_AFTER_S = 0.5
REVERSE_LIMIT_MM = 60.0
CHATTER_EVERY_S = 7.0
STALL_TOO_SLOW = 3


@dataclass(frozen=True, slots=True)
class Quirks:
    """What is not documented, or differs between firmwares. Each is drawn from the seed."""

    finishes_on_stop: bool
    finishes_on_stall: bool
    finishes_before_event: bool
    """The "finished" reply of a halted move overtakes the event that explains it."""
    halts_on_bump: bool
    """If not, its wheels slip against the obstacle until the move is "finished"."""
    runs_on_unlinked: bool
    ignores_ids_out_of_order: bool
    pose_works: bool
    old_stall_event: bool
    limits_reversing: bool


@dataclass(frozen=True, slots=True)
class Kind:
    build: Build
    speed_mm_s: float
    spin_deg_s: float
    versions: tuple[int, ...]
    """Firmware, hardware, bootloader and protocol, each as major and minor, and then a patch."""
    known: dict[str, bool]
    """The quirks that are not in doubt for this kind."""


class IRobot(ReadyMadeRobot):
    faults: ClassVar[Mapping[str, FaultKind]] = {
        **ReadyMadeRobot.faults,
        "button": FaultKind("presses the nose or power button", 0.3),
    }

    def __init__(self, world: World, piece: str, kind: Kind) -> None:
        super().__init__(world, piece, kind.build)
        chance = world.random(f"{piece} quirks")
        drawn = Quirks(*(chance.random() < 0.5 for _ in fields(Quirks)))
        self.quirks = replace(drawn, **kind.known)
        self.versions = kind.versions
        self.reports_cliffs = True
        self._kind = kind
        self._name = piece
        self._linked = True
        self._uptime_s = chance.uniform(60, 600)
        self._outbox: list[Packet] = []
        self._next_id = 0
        self._event_id = 0
        self._move: Packet | None = None
        self._tone: Packet | None = None
        self._tone_ends_s = 0.0
        self._stuck_s = 0.0
        self._reversed_mm = 0.0
        self._chatter_due_s = self._uptime_s + CHATTER_EVERY_S
        self._pressed = self._lifted = False
        self._zero_pose()

    def suffer(self, name: str, value: float) -> None:
        super().suffer(name, value)
        if name == "button":
            self._halt(event=self._event(irobot.BUTTON), finishes=self.quirks.finishes_on_stop)
            self._zero_pose()

    def characteristics(self) -> Mapping[str, bytes]:
        chassis = self.chassis
        sensors = irobot.STATE_BUMPERS * chassis.pressed
        sensors |= irobot.STATE_CLIFF * (not chassis.body.on_mat)
        return {irobot.STATE: bytes([sensors, chassis.battery_percent])}

    def reboot(self) -> None:
        self._halt(finishes=False)
        self._linked, self._uptime_s, self._event_id = False, 0.0, 0
        self.colour, self.tone_hz, self._tone = (0, 0, 0), 0, None

    def link_changed(self, up: bool) -> None:
        self._linked = up
        self._outbox.clear()
        if up:
            self._next_id = 0
            self._zero_pose()
        elif not self.quirks.runs_on_unlinked:
            self._halt(finishes=False)

    def take(self, packet: bytes) -> None:
        request = Packet.decode(packet)
        if request is None or not self._linked:
            return
        if request.message in (irobot.DRIVE, irobot.ROTATE) and self._loses_this_move():
            return
        in_order = request.id in (irobot.RESTART_ID, self._next_id)
        if in_order or not self.quirks.ignores_ids_out_of_order:
            self._next_id = (request.id + 1) % 256
            if request.message is not None:
                self._obey(request, request.message)

    def run(self, dt_s: float) -> list[bytes]:
        self._uptime_s += dt_s
        left_mm, right_mm = self.chassis.advance(dt_s)
        self._odometry.roll(left_mm, right_mm)
        self._reversed_mm = max(0.0, self._reversed_mm - (left_mm + right_mm) / 2)
        self._sense(dt_s)
        too_far_back = self.quirks.limits_reversing and self._reversed_mm > REVERSE_LIMIT_MM
        if not self.chassis.running or (too_far_back and left_mm + right_mm < 0):
            self._halt(finishes=True)
        if self._uptime_s >= self._tone_ends_s:
            self._end_tone()
        if self._uptime_s >= self._chatter_due_s:
            self._chatter_due_s = self._uptime_s + CHATTER_EVERY_S
            self._outbox.append(self._event(irobot.LIGHT_LEVEL, self._uptime_ms))
        sent, self._outbox = self._outbox, []
        return [packet.encode() for packet in sent] if self._linked else []

    @property
    def _uptime_ms(self) -> int:
        return round(self._uptime_s * 1000)

    def _obey(self, packet: Packet, message: Message) -> None:
        values = packet.numbers(message.to_robot)
        match message:
            case irobot.STOP:
                self._halt(finishes=self.quirks.finishes_on_stop)
                self._end_tone()
                self._zero_pose()
            case irobot.DISCONNECT if self._lines is None:
                self.link_changed(False)
            case irobot.DRIVE | irobot.ROTATE | irobot.WHEEL_SPEEDS:
                self._halt(finishes=True)
                self.chassis.run(*self._wheels(message, values))
                self._move = None if message == irobot.WHEEL_SPEEDS else packet
            case irobot.LIGHTS:
                mode, red, green, blue = values
                self.colour = (0, 0, 0) if mode == irobot.LIGHTS_OFF else (red, green, blue)
            case irobot.TONE:
                self._end_tone()
                self._tone, self.tone_hz = packet, values[0]
                self._tone_ends_s = self._uptime_s + values[1] / 1000
            case _:
                self._answer(packet, message)

    def _answer(self, packet: Packet, message: Message) -> None:
        percent = self.chassis.battery_percent
        answers: dict[Message, tuple[int | bytes, ...]] = {
            irobot.VERSIONS: (packet.payload[0], *self.versions),
            irobot.NAME: (self._name.encode(),),
            irobot.POSE: self._pose(),
            irobot.BATTERY: (self._uptime_ms, 3300 + 9 * percent, percent),
        }
        if message in answers:
            self._outbox.append(message.reply(packet.id, *answers[message]))

    def _wheels(self, message: Message, values: tuple[int, ...]) -> tuple[Wheel, Wheel]:
        kind = self._kind
        if message == irobot.WHEEL_SPEEDS:
            left, right = (max(-kind.speed_mm_s, min(kind.speed_mm_s, each)) for each in values)
            return Wheel(left, math.inf), Wheel(right, math.inf)
        if message == irobot.DRIVE:
            wheel = Wheel(math.copysign(kind.speed_mm_s, values[0]), abs(values[0]))
            return wheel, replace(wheel)
        mm_per_deg = math.pi * kind.build.track_mm / 360
        speed_mm_s = math.copysign(kind.spin_deg_s * mm_per_deg, values[0])
        to_go_mm = abs(values[0]) / 10 * mm_per_deg
        return Wheel(speed_mm_s, to_go_mm), Wheel(-speed_mm_s, to_go_mm)

    def _sense(self, dt_s: float) -> None:
        chassis, now_ms = self.chassis, self._uptime_ms
        if chassis.pressed != self._pressed:
            self._pressed = chassis.pressed
            sides = (irobot.LEFT_BUMPER | irobot.RIGHT_BUMPER) * self._pressed
            event = self._event(irobot.BUMPER, now_ms, sides)
            if self._pressed and self.quirks.halts_on_bump:
                self._halt(event=event, finishes=True)
            else:
                self._outbox.append(event)
        if chassis.body.on_mat == self._lifted and self.reports_cliffs:
            self._lifted = not self._lifted
            reading_mv = 20 if self._lifted else 900
            self._outbox.append(self._event(irobot.CLIFF, now_ms, self._lifted, reading_mv, 200))
        self._stuck_s = self._stuck_s + dt_s if chassis.running and chassis.stuck else 0.0
        if self._stuck_s >= STALL_AFTER_S:
            message = irobot.OLD_STALL if self.quirks.old_stall_event else irobot.STALL
            event = self._event(message, now_ms, 0, STALL_TOO_SLOW)
            self._halt(event=event, finishes=self.quirks.finishes_on_stall)

    def _event(self, message: Message, *values: int) -> Packet:
        event = message.reply(self._event_id, *values)
        self._event_id = (self._event_id + 1) % 256
        return event

    def _halt(self, *, finishes: bool, event: Packet | None = None) -> None:
        """The reply to a move is the same, however it has ended."""
        self.chassis.halt()
        move, self._move = self._move, None
        packets = [event] if event else []
        if finishes and move is not None and move.message is not None:
            finish = move.message.reply(move.id, *self._pose())
            packets.insert(0 if self.quirks.finishes_before_event else 1, finish)
        self._outbox += packets

    def _end_tone(self) -> None:
        if self._tone is not None:
            self._outbox.append(irobot.TONE.reply(self._tone.id))
        self._tone, self.tone_hz = None, 0

    def _zero_pose(self) -> None:
        self._odometry = Body(0, self._kind.build.track_mm, heading_rad=math.pi / 2)

    def _pose(self) -> tuple[int, int, int, int]:
        if not self.quirks.pose_works:
            return 0, 0, 0, 0
        pose = self._odometry
        heading_tenths = round(pose.heading_deg * 10) % 3600
        return self._uptime_ms, round(pose.x_mm), round(pose.y_mm), heading_tenths
