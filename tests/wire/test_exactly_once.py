"""The host's session against the real firmware, over a link that an adversary runs."""

import itertools

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from robodrive.makes.rover import protocol as rover
from robodrive.wire.session import Accepted, Faulted, Finished, Forgotten, HostSession, Silent
from tests.support.rovers import rover_world

WAYS = st.sampled_from(["in", "out"])


class Adversary(RuleBasedStateMachine):
    """Each command turns the left motor forwards, so its count of steps tells all."""

    def __init__(self):
        super().__init__()
        self.device = rover_world().devices["beep"]
        self.session = HostSession(77, rover.VOCABULARY)
        self.now_s = 0.0
        self.wire = {"in": [], "out": []}
        self.owed = {}
        """For each unfinished command, the count that the motor has at its end."""
        self.accepted = set()
        self.total = 0
        self.sizes = itertools.cycle([20, 47, 101, 33, 150, 5, 71])
        self.stop_ticket = None
        self.rebooted = self.faulted = self.forgotten = False
        self.heal(5)

    @property
    def steps(self):
        return self.device.body.left.rotor_steps

    def send(self):
        self.wire["in"] += [packet.data for packet in self.session.outgoing(self.now_s)]

    def handle(self, events):
        for event in events:
            match event:
                case Accepted(ticket):
                    assert ticket not in self.accepted
                    self.accepted.add(ticket)
                case Finished(ticket) if ticket == self.stop_ticket:
                    self.total, self.stop_ticket, self.faulted = self.steps, None, False
                case Finished(ticket):
                    assert ticket in self.accepted
                    assert ticket == min(self.owed)
                    assert self.steps >= self.owed.pop(ticket)
                case Faulted():
                    self.owed, self.faulted = {}, True
                case Forgotten():
                    assert self.rebooted
                    self.forgotten = True
                case Silent():
                    self.stop()
        self.send()

    def arrive(self, way, data):
        if way == "in":
            self.device.feed(data)
        else:
            self.handle(self.session.receive(data))

    @precondition(lambda self: not (self.stop_ticket or self.faulted))
    @rule(losses=st.lists(st.booleans(), min_size=1, max_size=6), beats=st.integers(0, 12))
    def submit(self, losses, beats):
        for lost in losses:
            steps = next(self.sizes)
            self.total += 0 if self.rebooted else steps
            ticket = self.session.submit(rover.TurnWheels(steps, 0, 900))
            self.owed[ticket] = float("inf") if self.rebooted else self.total
            packets = self.session.outgoing(self.now_s)
            self.wire["in"] += [] if lost else [packet.data for packet in packets]
        self.heal(beats)

    @rule()
    def stop(self):
        self.stop_ticket, self.owed = self.session.stop(), {}
        self.send()

    @rule(beats=st.sampled_from([1, 1, 2, 7, 110]))
    def wait(self, beats):
        for _ in range(beats):
            self.now_s += 0.1
            self.wire["out"] += self.device.advance(0.1)
            self.handle(self.session.beat(self.now_s))

    @rule(way=WAYS, at=st.integers(0, 30), fate=st.sampled_from(["arrive", "repeat", "damage"]))
    def deliver_out_of_order(self, way, at, fate):
        if frames := self.wire[way]:
            data = frames[at % len(frames)] if fate == "repeat" else frames.pop(at % len(frames))
            self.arrive(
                way, data[:3] + bytes([data[3] ^ 4]) + data[4:] if fate == "damage" else data
            )

    @rule(way=WAYS, every=st.integers(1, 3))
    def lose(self, way, every):
        del self.wire[way][::every]

    @rule(beats=st.integers(1, 5))
    def heal(self, beats):
        for _ in range(beats):
            for way in ("out", "in"):
                frames, self.wire[way] = self.wire[way], []
                for data in frames:
                    self.arrive(way, data)
            self.wait(1)

    @precondition(lambda self: self.now_s > 8 and not self.rebooted)
    @rule()
    def reboot(self):
        self.device.reboot()
        self.rebooted, self.total = True, self.steps

    @invariant()
    def nothing_is_done_twice_or_after_a_stop_or_a_reboot(self):
        assert self.steps <= self.total

    def teardown(self):
        self.heal(60 + 3 * len(self.owed))
        assert self.forgotten == self.rebooted
        if not self.rebooted:
            assert (self.owed, self.stop_ticket) == ({}, None)
            assert self.faulted or self.steps == self.total


TestExactlyOnce = Adversary.TestCase
TestExactlyOnce.settings = settings(max_examples=60, stateful_step_count=40)
